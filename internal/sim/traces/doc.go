// Package traces records what the Go code does, in ../testdata, for the JavaScript and GDScript
// ports to match. It holds only tests; docs/payloads.md describes the files.
//
// After a change that the ports must follow: go test ./internal/sim/traces -update
package traces
