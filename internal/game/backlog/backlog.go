// Package backlog holds what the game server has yet to write, so that the tick never waits for
// the database and an outage loses nothing. Every write in it is safe to repeat.
package backlog

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"waystone/internal/admin/commands"
	"waystone/internal/characters"
	"waystone/internal/chat"
	"waystone/internal/database"
	"waystone/internal/game/admission"
)

const (
	// MaxLines bounds the chat that may wait; past it, players are asked to hold off. Nothing else
	// needs a bound, since joins, commands and warnings all come from the database.
	MaxLines = 50_000

	linesPerWrite = 1000
)

// Backlog may be added to from any goroutine, and written by one at a time.
type Backlog struct {
	serverID string
	log      *slog.Logger
	added    chan struct{}

	mu       sync.Mutex
	saves    map[int64]characters.Save // The newest of each character.
	lines    []chat.Line
	warnings []int64
	outcomes []commands.Outcome
}

// New returns an empty backlog.
func New(serverID string, log *slog.Logger) *Backlog {
	return &Backlog{serverID: serverID, log: log, added: make(chan struct{}, 1), saves: map[int64]characters.Save{}}
}

// Added receives when there is something new to Write.
func (b *Backlog) Added() <-chan struct{} { return b.added }

func (b *Backlog) add(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	select {
	case b.added <- struct{}{}:
	default:
	}
}

// AddSaves queues saves, each in place of any older one of its character.
func (b *Backlog) AddSaves(saves ...characters.Save) {
	b.add(func() {
		for _, save := range saves {
			if save.LeaseNumber >= b.saves[save.CharacterID].LeaseNumber {
				b.saves[save.CharacterID] = save
			}
		}
	})
}

// AddLine queues a line of chat. Ask HasRoomForChat first.
func (b *Backlog) AddLine(line chat.Line) { b.add(func() { b.lines = append(b.lines, line) }) }

// AddDelivered queues the news that a warning has reached its player.
func (b *Backlog) AddDelivered(warningID int64) {
	b.add(func() { b.warnings = append(b.warnings, warningID) })
}

// AddOutcome queues what came of a command.
func (b *Backlog) AddOutcome(outcome commands.Outcome) {
	b.add(func() { b.outcomes = append(b.outcomes, outcome) })
}

// HasRoomForChat reports whether fewer than MaxLines wait.
func (b *Backlog) HasRoomForChat() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.lines) < MaxLines
}

// Len counts the writes that wait.
func (b *Backlog) Len() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.saves) + len(b.lines) + len(b.warnings) + len(b.outcomes)
}

// SavesOf returns the character's waiting save, or nothing.
func (b *Backlog) SavesOf(characterID int64) []characters.Save {
	b.mu.Lock()
	defer b.mu.Unlock()
	if save, ok := b.saves[characterID]; ok {
		return []characters.Save{save}
	}
	return nil
}

// CommandIDs lists the commands whose outcomes wait.
func (b *Backlog) CommandIDs() (ids []int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, outcome := range b.outcomes {
		ids = append(ids, outcome.CommandID)
	}
	return ids
}

// Write stores what waited when it was called. Whatever fails stays for the next call. Outcomes go
// last, so that a kick shown as done has been saved.
func (b *Backlog) Write(ctx context.Context, db database.Querier) (err error) {
	waiting := b.contents()
	for _, write := range []func(context.Context, database.Querier, contents) error{
		b.writeSaves, b.writeLines, b.writeWarnings, b.writeOutcomes,
	} {
		failure := write(ctx, db, waiting)
		if database.Unavailable(failure) {
			return failure
		}
		err = errors.Join(err, failure) // A fault in one kind of write does not hold up the others.
	}
	return err
}

// contents borrows the backlog's slices, which is safe because adding only appends to them.
func (b *Backlog) contents() contents {
	b.mu.Lock()
	defer b.mu.Unlock()
	saves := slices.AppendSeq(make([]characters.Save, 0, len(b.saves)), maps.Values(b.saves))
	return contents{Saves: saves, Lines: b.lines, Warnings: b.warnings, Outcomes: b.outcomes}
}

func (b *Backlog) writeSaves(ctx context.Context, db database.Querier, waiting contents) error {
	rejected, err := characters.StoreSaves(ctx, db, waiting.Saves)
	if err != nil {
		return err
	}
	if rejected > 0 {
		b.log.Info("stale saves were rejected, because their characters have joined again or are gone", "saves", rejected)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, save := range waiting.Saves {
		if newest := b.saves[save.CharacterID]; newest.SavedAt.Equal(save.SavedAt) && newest.Final == save.Final {
			delete(b.saves, save.CharacterID)
		}
	}
	return nil
}

func (b *Backlog) writeLines(ctx context.Context, db database.Querier, waiting contents) error {
	for lines := range slices.Chunk(waiting.Lines, linesPerWrite) {
		if err := chat.Store(ctx, db, b.serverID, lines); err != nil {
			return err
		}
		drop(b, &b.lines, len(lines))
	}
	return nil
}

func (b *Backlog) writeWarnings(ctx context.Context, db database.Querier, waiting contents) error {
	if len(waiting.Warnings) == 0 {
		return nil
	}
	if err := admission.MarkDelivered(ctx, db, waiting.Warnings); err != nil {
		return err
	}
	drop(b, &b.warnings, len(waiting.Warnings))
	return nil
}

func (b *Backlog) writeOutcomes(ctx context.Context, db database.Querier, waiting contents) error {
	for _, outcome := range waiting.Outcomes {
		if err := commands.Record(ctx, db, outcome); err != nil {
			return err
		}
		drop(b, &b.outcomes, 1)
	}
	return nil
}

// drop removes what has been written from the front of a queue.
func drop[T any](b *Backlog, queue *[]T, written int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if *queue = (*queue)[written:]; len(*queue) == 0 {
		*queue = nil // Lets go of what an outage piled up.
	}
}
