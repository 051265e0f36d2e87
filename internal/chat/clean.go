// Package chat decides what players may say and how often, and stores what they said.
package chat

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// MaxLength is the longest line, in characters.
	MaxLength = 500
	// NearbyRange is how far a nearby line carries, in metres.
	NearbyRange = 40

	// maxMarks is more than any script stacks on one letter, and too few to scribble over other lines.
	maxMarks = 4
)

// Clean makes text safe to show as one line. It drops invalid UTF-8 and whatever would control a
// terminal or reverse the text around it, and turns each run of white space into one space. Text
// with nothing to see becomes empty.
func Clean(text string) string {
	marks := 0
	kept := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case r == utf8.RuneError, unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			return -1
		case unicode.In(r, unicode.Mn, unicode.Me):
			if marks++; marks > maxMarks {
				return -1
			}
		case !invisible(r):
			marks = 0
		}
		return r
	}, norm.NFC.String(text))

	if !strings.ContainsFunc(kept, func(r rune) bool { return r != ' ' && !invisible(r) }) {
		return ""
	}
	return strings.Join(strings.Fields(kept), " ")
}

// invisible characters stay in a line, since emoji and Persian need the joiners among them.
func invisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
