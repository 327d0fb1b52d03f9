BENCH ?= .bench

.PHONY: build test lint docs fuzz bench microbench

build:
	go build -o bin/contract-gate ./cmd/contract-gate

test:
	go test ./...

lint:
	go vet -tags bench ./...
	golangci-lint run

# Rewrites the generated parts of the docs.
docs:
	go test ./e2e -run 'TestDocs' -update

FUZZTIME ?= 10m
fuzz:
	for package in $$(grep -rl --include='*_test.go' '^func Fuzz' . | xargs -n1 dirname | sort -u); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $$package || exit 1; \
		done; \
	done

microbench:
	go test -run '^$$' -bench . ./...

bench: $(BENCH)/vacuum $(BENCH)/node_modules
	go build -o $(BENCH)/contract-gate ./cmd/contract-gate
	go build -tags bench -o $(BENCH)/bench ./bench
	$(BENCH)/bench -tools $(BENCH) $(BENCHFLAGS)

$(BENCH)/vacuum:
	GOBIN=$(abspath $(BENCH)) go install github.com/daveshanley/vacuum@v0.30.3

$(BENCH)/node_modules:
	npm install --prefix $(BENCH) --ignore-scripts --no-audit --no-fund @redocly/cli@2.83.0 @bufbuild/buf@1.75.0 google-proto-files@5.0.3
