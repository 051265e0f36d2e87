package packet

const (
	// MaxNameBytes is the longest name that a roster entry carries.
	MaxNameBytes = 200

	entryBytes = 16 // before the name
)

// Profile is what every player in the world is told about a character.
type Profile struct {
	CharacterID int64
	Name        string
	Color       uint32 // 0xRRGGBB
}

// Entry says that an entity is in the world or, if its Kind is Gone, that it has left. The payload
// of the roster call is entries, one after another.
type Entry struct {
	ID   uint16
	Kind Kind
	Profile
}

// Append adds the entry to b. The name must be at most MaxNameBytes.
func (e *Entry) Append(b []byte) []byte {
	if e.Kind == Gone {
		return AppendGone(b, e.ID)
	}
	b = append(b, byte(entryBytes+len(e.Name)), byte(e.ID), byte(e.ID>>8), byte(e.Kind))
	b = order.AppendUint64(b, uint64(e.CharacterID))
	b = append(b, byte(e.Color>>16), byte(e.Color>>8), byte(e.Color), byte(len(e.Name)))
	return append(b, e.Name...)
}

// ParseRoster reads one chunk. Entries of unknown kinds are left out.
func ParseRoster(b []byte) ([]Entry, error) {
	var entries []Entry
	for len(b) > 0 {
		part, rest, ok := cut(b, GoneBytes)
		if !ok {
			return nil, ErrMalformed
		}
		b = rest
		entry := Entry{ID: order.Uint16(part[1:]), Kind: Kind(part[3])}
		if entry.Kind == Player {
			if len(part) < entryBytes || len(part) < entryBytes+int(part[15]) {
				return nil, ErrMalformed
			}
			entry.CharacterID = int64(order.Uint64(part[4:]))
			entry.Color = uint32(part[12])<<16 | uint32(part[13])<<8 | uint32(part[14])
			entry.Name = string(part[entryBytes:][:part[15]])
		}
		if entry.Kind <= Player {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}
