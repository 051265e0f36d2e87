// Package programs finds PostgreSQL's own programs, which most systems keep off the PATH.
package programs

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

// Where Debian, Red Hat and Homebrew install each major version.
var versionedDirs = []string{
	"/usr/lib/postgresql/*/bin",
	"/usr/pgsql-*/bin",
	"/opt/homebrew/opt/postgresql@*/bin",
	"/usr/local/opt/postgresql@*/bin",
}

var firstNumber = regexp.MustCompile(`\d+`)

// Find returns the newest installed version of a program such as initdb.
func Find(name string) (string, error) {
	found := installed(name)
	if len(found) == 0 {
		return "", fmt.Errorf("PostgreSQL's %s is not installed: install the postgresql package", name)
	}
	return found[0], nil
}

// FindVersion returns the program of one major version, such as "15".
func FindVersion(name, major string) (string, error) {
	for _, path := range installed(name) {
		output, err := exec.Command(path, "--version").Output()
		if err == nil && string(firstNumber.Find(output)) == major {
			return path, nil
		}
	}
	return "", fmt.Errorf("PostgreSQL %s's %s is not installed: install the postgresql-%[1]s package", major, name)
}

// installed lists the versioned copies, newest first, and then the one on the PATH.
func installed(name string) []string {
	var found []string
	for _, dir := range versionedDirs {
		matches, _ := filepath.Glob(filepath.Join(dir, name)) // Fails only on a bad pattern.
		found = append(found, matches...)
	}
	slices.SortFunc(found, func(a, b string) int { return cmp.Compare(versionIn(b), versionIn(a)) })
	if onPath, err := exec.LookPath(name); err == nil {
		found = append(found, onPath)
	}
	return found
}

func versionIn(path string) int {
	version, _ := strconv.Atoi(firstNumber.FindString(path))
	return version
}
