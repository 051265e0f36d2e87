package godot

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// writer appends values and remembers the first that could not be sent.
type writer struct {
	out []byte
	err error
}

func (w *writer) fail(format string, args ...any) {
	if w.err == nil {
		w.err = fmt.Errorf(format, args...)
	}
}

func appendSized(out []byte, n uint64, size int) []byte {
	return binary.LittleEndian.AppendUint64(out, n)[:len(out)+size]
}

func (w *writer) words(words ...uint32) {
	for _, word := range words {
		w.out = binary.LittleEndian.AppendUint32(w.out, word)
	}
}

func (w *writer) arguments(args []any) {
	if len(args) > MaxArguments {
		w.fail("%d arguments, but the limit is %d", len(args), MaxArguments)
	}
	w.out = append(w.out, byte(len(args)))
	for _, arg := range args {
		switch arg := plain(arg).(type) {
		case bool:
			w.out = append(w.out, typeBool|byte(bit(arg))<<7)
		case int64:
			w.compactInt(arg)
		default:
			w.value(arg, 0)
		}
	}
}

func (w *writer) compactInt(n int64) {
	width := 0
	for width < 3 && !fits(n, 1<<width) {
		width++
	}
	w.out = appendSized(append(w.out, typeInt|byte(width)<<6), uint64(n), 1<<width)
}

func (w *writer) value(value any, depth int) {
	switch v := plain(value).(type) {
	case nil:
		w.words(typeNil)
	case bool:
		w.words(typeBool, bit(v))
	case int64:
		w.number(typeInt, fits(v, 4), uint32(v), uint64(v))
	case float64:
		w.number(typeFloat, float64(float32(v)) == v, math.Float32bits(float32(v)), math.Float64bits(v))
	case string:
		// The engine drops a call with broken UTF-8 and cuts a string at a zero byte.
		w.padded(typeString, []byte(strings.ReplaceAll(strings.ToValidUTF8(v, "\uFFFD"), "\x00", "\uFFFD")))
	case Vector2:
		w.words(typeVector2, math.Float32bits(v.X), math.Float32bits(v.Y))
	case Vector3:
		w.words(typeVector3, math.Float32bits(v.X), math.Float32bits(v.Y), math.Float32bits(v.Z))
	case []byte:
		w.padded(typeBytes, v)
	case []any:
		w.container(typeArray, len(v), v, depth+1)
	case Dictionary:
		flat := make([]any, 0, 2*len(v))
		for _, entry := range v {
			flat = append(flat, entry.Key, entry.Value)
		}
		w.container(typeDictionary, len(v), flat, depth+1)
	default:
		w.fail("a %T cannot be sent to Godot", value)
	}
}

func (w *writer) number(kind uint32, isNarrow bool, narrow uint32, wide uint64) {
	if isNarrow {
		w.words(kind, narrow)
		return
	}
	w.words(kind|wideFlag, uint32(wide), uint32(wide>>32))
}

func (w *writer) padded(kind uint32, body []byte) {
	w.words(kind, uint32(len(body)))
	w.out = appendSized(append(w.out, body...), 0, padding(len(body)))
}

func (w *writer) container(kind uint32, count int, values []any, depth int) {
	if depth > MaxDepth {
		w.fail("containers are nested more than %d deep", MaxDepth)
	}
	w.words(kind, uint32(count))
	for i := 0; i < len(values) && w.err == nil; i++ {
		w.value(values[i], depth)
	}
}

// plain converts Go's many numeric, slice and map types to the few that
// decoding yields. What has no such form comes back unchanged.
func plain(value any) any {
	switch value.(type) {
	case []byte, []any, Dictionary:
		return value
	}
	v := reflect.ValueOf(value)
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return v.Bool()
	case kind == reflect.String:
		return v.String()
	case v.CanInt():
		return v.Int()
	case v.CanUint() && v.Uint() <= math.MaxInt64:
		return int64(v.Uint())
	case v.CanFloat():
		return v.Float()
	case kind == reflect.Slice || kind == reflect.Array:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = v.Index(i).Interface()
		}
		return items
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		return sortedEntries(v)
	}
	return value
}

func sortedEntries(m reflect.Value) Dictionary {
	keys := m.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	entries := make(Dictionary, len(keys))
	for i, key := range keys {
		entries[i] = Entry{key.String(), m.MapIndex(key).Interface()}
	}
	return entries
}

// fits reports whether n survives being cut to size bytes.
func fits(n int64, size int) bool {
	unused := 64 - 8*size
	return n<<unused>>unused == n
}

func bit(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}
