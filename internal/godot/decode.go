package godot

import (
	"bytes"
	"math"
	"unicode/utf8"
)

// arguments reads a count and that many top-level values.
func (r *reader) arguments() []any {
	var args []any
	for count := r.unsigned(1); count > 0 && r.err == nil; count-- {
		args = append(args, r.argument())
	}
	return args
}

// argument reads a top-level value, where bools and ints have a compact form.
func (r *reader) argument() any {
	if len(r.rest) > 0 {
		switch r.rest[0] & compactTypeMask {
		case typeBool:
			return r.unsigned(1)&0x80 != 0
		case typeInt:
			return r.signed(1 << (r.unsigned(1) >> 6))
		}
	}
	return r.value(0)
}

func (r *reader) value(depth int) any {
	header := r.uint32()
	size := 4
	if header&wideFlag != 0 {
		size = 8
	}
	switch kind := header & 0xff; kind {
	case typeNil:
		return nil
	case typeBool:
		return r.uint32() != 0
	case typeInt:
		return r.signed(size)
	case typeFloat:
		return r.float(size)
	case typeString, typeStringName:
		return r.text()
	case typeVector2:
		return Vector2{float32(r.float(size)), float32(r.float(size))}
	case typeVector3:
		return Vector3{float32(r.float(size)), float32(r.float(size)), float32(r.float(size))}
	case typeBytes:
		return bytes.Clone(r.padded())
	case typeArray:
		return r.array(header, depth+1)
	case typeDictionary:
		return r.dictionary(header, depth+1)
	default:
		r.fail("values of type %d are not accepted", kind)
		return nil
	}
}

func (r *reader) float(size int) float64 {
	if size == 8 {
		return math.Float64frombits(r.unsigned(8))
	}
	return float64(math.Float32frombits(r.uint32()))
}

func (r *reader) padded() []byte {
	body := r.take(int(r.uint32()))
	r.take(padding(len(body)))
	return body
}

func (r *reader) text() string {
	text := r.padded()
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		r.fail("a string is not UTF-8 text")
	}
	return string(text)
}

func (r *reader) array(header uint32, depth int) []any {
	r.skipElementType(header >> 16)
	items := []any{}
	for left := r.count(depth); left > 0 && r.err == nil; left-- {
		items = append(items, r.value(depth))
	}
	return items
}

func (r *reader) dictionary(header uint32, depth int) Dictionary {
	r.skipElementType(header >> 16)
	r.skipElementType(header >> 18)
	entries := Dictionary{}
	for left := r.count(depth); left > 0 && r.err == nil; left-- {
		entries = append(entries, Entry{r.value(depth), r.value(depth)})
	}
	return entries
}

// skipElementType passes over a typed container's declaration; the elements
// state their own types anyway.
func (r *reader) skipElementType(bits uint32) {
	const untyped, builtIn = 0, 1
	switch bits & 3 {
	case untyped:
	case builtIn:
		r.take(4)
	default:
		r.fail("containers of a class or script are not accepted")
	}
}

// count reads a container's length. Nothing is allocated on its word, so a
// false one only runs into the end of the packet.
func (r *reader) count(depth int) uint32 {
	if depth > MaxDepth {
		r.fail("containers are nested more than %d deep", MaxDepth)
	}
	return r.uint32() &^ (1 << 31)
}
