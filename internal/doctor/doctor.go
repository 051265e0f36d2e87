// Package doctor examines an installation and says how to fix what it finds. It changes no data.
package doctor

import (
	"fmt"
	"io"
	"strings"
)

// Report prints findings as they are made.
type Report struct {
	Out      io.Writer
	Failures int
	Warnings int
}

func (r *Report) ok(subject, format string, args ...any) {
	r.print("ok", subject, fmt.Sprintf(format, args...))
}

// warn is for what works today but should not be left so.
func (r *Report) warn(subject, found, fix string) {
	r.Warnings++
	r.print("warn", subject, found)
	r.print("", "", "Fix: "+fix)
}

// Fail records something that stops players or staff.
func (r *Report) Fail(subject, found, fix string) {
	r.Failures++
	r.print("FAIL", subject, found)
	r.print("", "", "Fix: "+fix)
}

func (r *Report) print(verdict, subject, text string) {
	fmt.Fprintf(r.Out, "%-5s %-10s %s\n", verdict, subject, strings.Join(strings.Fields(text), " "))
}
