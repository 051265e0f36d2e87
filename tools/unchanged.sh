#!/bin/sh
# Runs a generator, and fails if it changed any file.
set -eu

checksums() {
	find . \( -name .git -o -name node_modules -o -path ./bin -o -path ./dist \) -prune -o -type f -exec cksum {} + | sort
}

before=$(mktemp)
trap 'rm -f "$before"' EXIT
checksums >"$before"
"$@"
changed=$(checksums | comm -13 "$before" - | cut -d ' ' -f 3-)
if [ -n "$changed" ]; then
	printf 'These generated files were out of date and have been rewritten:\n%s\n' "$changed" >&2
	exit 1
fi
