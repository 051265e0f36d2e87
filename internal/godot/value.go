// Package godot speaks Godot's high-level multiplayer format, so that an
// unmodified engine can call and be called with rpc_id.
//
// A [Node] lists the methods of one scene node, a [Call] is one invocation,
// and a [Conn] turns calls into packets and back for one connection. The
// package opens no socket.
//
// Arguments arrive as nil, bool, int64, float64, string, [Vector2], [Vector3],
// []byte, []any and [Dictionary]. A StringName arrives as a string, and a
// typed container as an untyped one. Besides those, any integer, float, string
// or slice type and any map with string keys can be sent.
package godot

import (
	"errors"
	"slices"
)

// Limits on what is decoded. Everything else is bounded by the packet's size,
// which the transport caps.
const (
	MaxDepth      = 16  // containers within containers
	MaxArguments  = 255 // the count travels in one byte
	MaxPathLength = 256 // bytes
)

// ErrMalformed is wrapped by every error about bytes that no engine sends, or
// that hold a type this package refuses.
var ErrMalformed = errors.New("malformed packet")

// Vector2 is Godot's Vector2 at single precision.
type Vector2 struct{ X, Y float32 }

// Vector3 is Godot's Vector3 at single precision.
type Vector3 struct{ X, Y, Z float32 }

// Dictionary keeps its entries in order, as Godot's does, and allows any key.
type Dictionary []Entry

// Entry is one key of a Dictionary with its value.
type Entry struct{ Key, Value any }

// Get returns the value under a string key, or nil. Of repeated keys the last
// counts, as in the engine.
func (d Dictionary) Get(key string) any {
	for _, entry := range slices.Backward(d) {
		if name, ok := entry.Key.(string); ok && name == key {
			return entry.Value
		}
	}
	return nil
}

// Field returns the value under key, or T's zero if it is absent or not a T.
func Field[T any](d Dictionary, key string) T {
	value, _ := d.Get(key).(T)
	return value
}

// The engine's numbers for the types that may travel. Object is left out on
// purpose: decoding one can run code.
const (
	typeNil        = 0
	typeBool       = 1
	typeInt        = 2
	typeFloat      = 3
	typeString     = 4
	typeVector2    = 5
	typeVector3    = 9
	typeStringName = 21
	typeDictionary = 27
	typeArray      = 28
	typeBytes      = 29
)

const (
	wideFlag        = 1 << 16 // in a value's header: 64-bit numbers follow
	compactTypeMask = 0x3f    // in an argument's first byte; the rest is a bool's value or an int's width
)

func padding(length int) int { return -length & 3 }
