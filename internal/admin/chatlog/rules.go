package chatlog

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"waystone/internal/admin/audit"
	"waystone/internal/chat"
	"waystone/internal/database"
	"waystone/internal/problem"
	"waystone/internal/settings"
)

// The bounds of the rules.
const (
	MaxSlowModeSeconds = 3600
	MaxFilteredWords   = 3000
	MaxWordLength      = 100
)

// Rules say how fast players may talk and what is masked. In a change, a nil field stays as it is.
type Rules struct {
	SlowModeSeconds *int     `json:"slow_mode_seconds"`
	FilteredWords   []string `json:"filtered_words"`

	// Replaces, if set, is the Fingerprint of the words that the change was made from.
	Replaces string `json:"-"`
}

var errFilterChanged = problem.New(problem.Conflict, "filter_changed",
	"Someone has changed the filter since you opened it. Copy your new words, reload the page and add them again.")

// Fingerprint tells one list of words from another.
func Fingerprint(words []string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(words, "\n"))))
}

// RulesOf returns the part of the settings that governs chat.
func RulesOf(s settings.Settings) Rules {
	return Rules{SlowModeSeconds: &s.SlowModeSeconds, FilteredWords: s.FilteredWords}
}

// SetRules changes the rules on every server at once, and returns them whole.
func SetRules(ctx context.Context, db database.Querier, actor audit.Actor, change Rules) (rules Rules, err error) {
	err = pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error {
		changed, err := settings.Change(ctx, tx, func(s *settings.Settings) error {
			if change.SlowModeSeconds != nil {
				if err := setSlowMode(ctx, tx, actor, s, *change.SlowModeSeconds); err != nil {
					return err
				}
			}
			if change.Replaces != "" && change.Replaces != Fingerprint(s.FilteredWords) {
				return errFilterChanged
			}
			if change.FilteredWords != nil {
				return setFilter(ctx, tx, actor, s, change.FilteredWords)
			}
			return nil
		})
		rules = RulesOf(changed)
		return err
	})
	return rules, err
}

func setSlowMode(ctx context.Context, tx pgx.Tx, actor audit.Actor, s *settings.Settings, seconds int) error {
	if seconds < 0 || seconds > MaxSlowModeSeconds {
		return problem.InField("slow_mode_seconds", "Slow mode is from 0 to %d seconds.", MaxSlowModeSeconds)
	}
	s.SlowModeSeconds = seconds
	detail := "Off"
	if seconds > 0 {
		detail = fmt.Sprintf("One line every %d s", seconds)
	}
	return audit.Record(ctx, tx, actor, audit.Event{Action: "settings.slow_mode", Detail: detail})
}

func setFilter(ctx context.Context, tx pgx.Tx, actor audit.Actor, s *settings.Settings, typed []string) error {
	words := []string{}
	for _, word := range typed {
		if word = strings.ToLower(chat.Clean(word)); utf8.RuneCountInString(word) > MaxWordLength {
			return problem.InField("filtered_words", "A filtered word has up to %d characters. Put each on a line of its own.", MaxWordLength)
		} else if word != "" {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	if words = slices.Compact(words); len(words) > MaxFilteredWords {
		return problem.InField("filtered_words", "The filter holds up to %d words.", MaxFilteredWords)
	}
	detail := fmt.Sprintf("Added: %s. Removed: %s.", missing(words, s.FilteredWords), missing(s.FilteredWords, words))
	s.FilteredWords = words
	return audit.Record(ctx, tx, actor, audit.Event{Action: "settings.word_filter", Detail: detail})
}

// missing names the first few of words that others lacks.
func missing(words, others []string) string {
	const named = 20
	only := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(others, word) })
	switch {
	case len(only) == 0:
		return "none"
	case len(only) > named:
		return fmt.Sprintf("%s and %d more", strings.Join(only[:named], ", "), len(only)-named)
	}
	return strings.Join(only, ", ")
}
