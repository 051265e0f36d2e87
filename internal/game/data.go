package game

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// MaxDataBytes is the most that all features together may keep for one character, as JSON.
const MaxDataBytes = 64 << 10

// Data is something that a feature keeps for each character. It is stored as JSON under its key
// in characters.data, in the same save as the position and under the same lease.
type Data[T any] struct {
	key string
}

// NewData reserves a key. Keys that no feature uses any more are kept as they are.
func NewData[T any](g *Game, key string) Data[T] {
	if slices.Contains(g.dataKeys, key) {
		panic(fmt.Sprintf("the data key %q is used twice", key))
	}
	g.dataKeys = append(g.dataKeys, key)
	return Data[T]{key}
}

// Get returns a character's value, or T's zero if it has none. It is cheap enough for every tick.
// A change to what it returns is saved only by Set.
func (d Data[T]) Get(p *Player) T {
	if value, ok := p.data.decoded[d.key].(T); ok {
		return value
	}
	var value T
	if encoded := p.data.fields[d.key]; encoded != nil {
		if err := json.Unmarshal(encoded, &value); err != nil {
			p.server.log.Error("saved data does not fit its type", "character", p.ID(), "key", d.key, "error", err)
		}
	}
	p.data.decoded[d.key] = value
	return value
}

// Set replaces a character's value. It fails, changing nothing, if the value cannot be stored or
// the player has left.
func (d Data[T]) Set(p *Player, value T) error {
	delete(p.data.decoded, d.key) // The caller may have changed it in place.
	if p.saved {
		return fmt.Errorf("set %s: the player has left", d.key)
	}
	encoded, err := json.Marshal(value)
	if err == nil {
		err = p.data.put(d.key, encoded)
	}
	if err != nil {
		return fmt.Errorf("set %s: %w", d.key, err)
	}
	return nil
}

// characterData holds the column whole, so that a save encodes nothing on the tick.
type characterData struct {
	whole   json.RawMessage // Replaced and never changed, since the backlog shares it.
	fields  map[string]json.RawMessage
	decoded map[string]any
}

func readData(whole json.RawMessage) (characterData, error) {
	data := characterData{whole: whole, decoded: map[string]any{}}
	if err := json.Unmarshal(whole, &data.fields); err != nil || data.fields == nil {
		return data, errors.New("the character's data column is not a JSON object")
	}
	return data, nil
}

// put refuses what PostgreSQL would, because there it would fail the save of every player.
func (d *characterData) put(key string, encoded json.RawMessage) error {
	fields := maps.Clone(d.fields)
	fields[key] = encoded
	whole, err := json.Marshal(fields)
	switch {
	case err != nil:
		return err
	case len(whole) > MaxDataBytes:
		return fmt.Errorf("the character's data would be %d bytes, and the limit is %d", len(whole), MaxDataBytes)
	case bytes.Contains(bytes.ReplaceAll(whole, []byte(`\\`), nil), []byte(`\u0000`)):
		return errors.New("text with a NUL character cannot be stored")
	}
	d.whole, d.fields = whole, fields
	return nil
}
