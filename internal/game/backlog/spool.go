package backlog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"waystone/internal/admin/commands"
	"waystone/internal/characters"
	"waystone/internal/chat"
	"waystone/internal/database"
)

// spoolVersion rises only when an older binary would misread the file.
const spoolVersion = 1

// contents is everything in a backlog, and the format of the spool file.
type contents struct {
	Version  int                `json:"version"`
	Saves    []characters.Save  `json:"saves"`
	Lines    []chat.Line        `json:"chat"`
	Warnings []int64            `json:"delivered_warnings"`
	Outcomes []commands.Outcome `json:"command_outcomes"`
}

// SpoolPath is where a server that stops without its database leaves its backlog.
func SpoolPath(dataDir, serverID string) string {
	return filepath.Join(dataDir, "spool-"+serverID+".json")
}

// Spool puts the backlog in a file for Recover. The file appears whole or not at all.
func (b *Backlog) Spool(path string) error {
	waiting := b.contents()
	waiting.Version = spoolVersion
	encoded, err := json.Marshal(waiting)
	if err == nil {
		err = writeDurably(path, encoded)
	}
	if err != nil {
		return fmt.Errorf("%d writes are lost, because neither the database nor a file would take them: %w", b.Len(), err)
	}
	return nil
}

// Recover stores what a Spool left at path, if anything, and then removes the file.
func (b *Backlog) Recover(ctx context.Context, db database.Querier, path string) error {
	encoded, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("read the last run's unwritten saves: %w", err)
	}
	var spooled contents
	err = json.Unmarshal(encoded, &spooled)
	if spooled.Version > spoolVersion {
		return fmt.Errorf("%s was written by a newer Waystone (format %d): upgrade, or move it away to lose its saves", path, spooled.Version)
	}
	if err != nil || spooled.Version < 1 {
		return fmt.Errorf("%s is damaged: repair it, or move it away to lose its saves", path)
	}

	b.AddSaves(spooled.Saves...)
	b.add(func() { b.lines, b.warnings, b.outcomes = spooled.Lines, spooled.Warnings, spooled.Outcomes })
	if err := b.Write(ctx, db); err != nil {
		return fmt.Errorf("apply %s: %w", path, err)
	}
	b.log.Info("applied what the last run could not write", "saves", len(spooled.Saves), "chat_lines", len(spooled.Lines))
	return os.Remove(path)
}

func writeDurably(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.OpenFile(path+".draft", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	directory, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(directory.Sync(), directory.Close())
}
