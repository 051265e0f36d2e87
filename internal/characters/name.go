package characters

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"waystone/internal/problem"
)

// The bounds of a name, in characters.
const (
	MinNameLength = 2
	MaxNameLength = 24
	maxMarksInRow = 3 // Enough for any language, too few to spill over other text.
)

const separators = " -_'.・"

// The ways a well-formed name is refused.
var (
	ErrNameTaken    = problem.New(problem.Conflict, "name_taken", "Someone has that name, or one that looks just like it.").At("name")
	ErrNameReserved = problem.New(problem.Invalid, "name_reserved", "That name could be taken for staff. Choose another.").At("name")
)

// parseName returns a name as it is stored and shown.
func parseName(typed string) (string, error) {
	name := strings.Map(dropInvisible, strings.ReplaceAll(typed, "’", "'"))
	name = strings.Join(strings.Fields(norm.NFKC.String(name)), " ")
	if length := utf8.RuneCountInString(name); length < MinNameLength || length > MaxNameLength {
		return "", problem.InField("name", "A name has %d to %d characters.", MinNameLength, MaxNameLength)
	}
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) {
		return "", problem.InField("name", "A name starts with a letter.")
	}
	marks := 0
	for _, r := range name {
		if marks++; !unicode.IsMark(r) {
			marks = 0
		}
		if marks > maxMarksInRow || !unicode.In(r, unicode.L, unicode.Mn, unicode.Mc, unicode.Nd) && !strings.ContainsRune(separators, r) {
			return "", problem.InField("name", "Use only letters, digits, spaces and - _ ' . in a name.")
		}
	}
	if isReserved(name) {
		return "", ErrNameReserved
	}
	return name, nil
}

func dropInvisible(r rune) rune {
	if unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
		return -1
	}
	return r
}

// looks returns the ways a name can appear, by Unicode's table of confusable characters: as
// written, in capitals and in small letters. Names that share one collide. No single form would
// do: Cyrillic В passes for B only as a capital, г for r only as a small letter, and I for l only
// in mixed case. The result is sorted, so that racing inserts cannot deadlock.
func looks(name string) []string {
	bare := strings.Map(func(r rune) rune {
		if strings.ContainsRune(separators, r) {
			return -1
		}
		return r
	}, name)
	fold := cases.Fold().String
	// Punctuation counts for nothing, but some letters pass for it, as ʼ does in OʼBrien.
	forms := []string{bare, strings.ToUpper(bare), fold(bare), name, strings.ToUpper(name), fold(name)}
	for i, form := range forms {
		// Folding can bring up letters with twins of their own: M becomes m, which passes for rn.
		forms[i] = dropHiddenMarks(fold(confusables.Skeleton(fold(confusables.Skeleton(form)))))
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

var ownDots = strings.NewReplacer("i\u0307", "i", "j\u0307", "j", "ȷ\u0307", "j")

// dropHiddenMarks removes the marks that are drawn over their like: a repeated accent, or a dot on an i.
func dropHiddenMarks(decomposed string) string {
	repeated := func(a, b rune) bool { return a == b && unicode.Is(unicode.Mn, a) }
	return ownDots.Replace(string(slices.CompactFunc([]rune(decomposed), repeated)))
}

func lookAlike(a, b string) bool {
	others := looks(b)
	return slices.ContainsFunc(looks(a), func(look string) bool { return slices.Contains(others, look) })
}
