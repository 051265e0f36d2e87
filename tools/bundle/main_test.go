package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// Without this, the browser tests could pass on a script older than its sources.
func TestTheBundleIsUpToDate(t *testing.T) {
	const root = "../.."
	want, err := bundle(root)
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(filepath.Join(root, output))
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is out of date: run make generate (read error: %v)", output, err)
	}
}
