module github.com/contract-gate/contract-gate

go 1.26.0

require (
	github.com/go-json-experiment/json v1.27.2
	go.yaml.in/yaml/v4 v4.0.0
	golang.org/x/text v0.45.0
)
