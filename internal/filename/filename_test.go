package filename_test

import (
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/internal/filename"
)

func TestIsBare(t *testing.T) {
	bare := "events/order Order Profile a/1-0-0 a/1.0.0 a/v2.1 a/2.1.0-rc.1 order.v2 order-1.2.0 " +
		"a.b/latest cabin/order parcel.1.0.0 a/1.0.0-SNAPSHOT order_2.1-preview.3 a/1.0.0+7 acme.audit.log.v1"
	others := "a.json main.go song.mp3 libz.so.1.2.3 app-1.0.0-linux.bz2 git.1 a.7z " +
		"LICENSE BUILD Makefile a/Dockerfile .gitignore bin/server corpus/0123456789abcdef0123456789abcdef01234567"
	for name := range strings.FieldsSeq(bare) {
		if !filename.IsBare(name) {
			t.Errorf("%s would not be looked into", name)
		}
	}
	for name := range strings.FieldsSeq(others) {
		if filename.IsBare(name) {
			t.Errorf("%s would be read", name)
		}
	}
}
