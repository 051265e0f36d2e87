// Package settingsdoc holds docs/settings.md to the flags that the programs really take.
package settingsdoc

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"waystone/internal/cli"
	"waystone/internal/testkit/stack"
)

var rewrite = flag.Bool("rewrite-settings", false, "rewrite docs/settings.md instead of checking it")

// Check compares the program's part of the page with its grammar.
func Check(t *testing.T, program cli.Program) {
	parser, err := program.Parser(new(cli.Globals), cli.Streams{Out: io.Discard, Err: io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(stack.Root(t), "docs", "settings.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	begin := fmt.Sprintf("<!-- make generate writes what follows from the flags of %s -->\n", program.Name)
	end := fmt.Sprintf("<!-- end of %s -->\n", program.Name)
	before, rest, _ := strings.Cut(string(page), begin)
	written, after, found := strings.Cut(rest, end)
	if !found {
		t.Fatalf("%s lacks the lines %q and %q", path, begin, end)
	}

	current := describe(parser.Model.Node)
	if written == current {
		return
	}
	if !*rewrite {
		t.Fatalf("%s is out of date: run make generate", path)
	}
	if err := os.WriteFile(path, []byte(before+begin+current+end+after), 0o644); err != nil {
		t.Fatal(err)
	}
}

// describe gives each flag one row, under the first command that takes it.
func describe(program *kong.Node) string {
	var page strings.Builder
	var seen []string
	section := func(title, about string, flags []*kong.Flag, arguments []*kong.Positional) {
		var rows, repeated []string
		for _, argument := range arguments {
			rows = append(rows, row("", argument.Summary(), argument))
		}
		for _, f := range flags {
			line := row(strings.Join(f.Envs, ", "), "--"+f.Name, f.Value)
			switch {
			case f.Hidden || f.Name == "help":
			case len(f.Envs) > 0 && slices.Contains(seen, line):
				repeated = append(repeated, code(f.Envs[0]))
			default:
				rows, seen = append(rows, line), append(seen, line)
			}
		}
		fmt.Fprintf(&page, "\n%s\n\n%s\n", title, about)
		if len(rows) > 0 {
			fmt.Fprintf(&page, "\n| Variable | Flag | Default | Meaning |\n| --- | --- | --- | --- |\n%s", strings.Join(rows, ""))
		}
		if len(repeated) > 0 {
			fmt.Fprintf(&page, "\nAs above: %s.\n", strings.Join(repeated, ", "))
		}
	}

	section("## "+program.Name, "Every command takes these.", program.Flags, nil)
	for _, command := range program.Leaves(true) {
		var flags []*kong.Flag
		for node := command; node != program; node = node.Parent {
			flags = append(flags, node.Flags...)
		}
		section("### "+command.FullPath(), command.Help, flags, command.Positional)
	}
	return page.String() + "\n"
}

func row(variable, name string, value *kong.Value) string {
	required := ""
	if value.Required {
		required = "required"
	}
	help := strings.NewReplacer("|", `\|`, "<", `\<`).Replace(value.Help)
	return fmt.Sprintf("| %s | %s | %s | %s |\n", code(variable), code(name), cmp.Or(code(value.Default), required), help)
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}
