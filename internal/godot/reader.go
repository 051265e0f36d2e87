package godot

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unicode/utf8"
)

// reader consumes bytes from the front. After the first failure it yields
// zeros, so callers check err once, at the end.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
	}
	r.rest = nil
}

func (r *reader) take(n int) []byte {
	if n < 0 || n > len(r.rest) {
		r.fail("it ends too soon")
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

// unsigned reads a little-endian number of up to eight bytes.
func (r *reader) unsigned(size int) uint64 {
	var widened [8]byte
	copy(widened[:], r.take(size))
	return binary.LittleEndian.Uint64(widened[:])
}

func (r *reader) signed(size int) int64 {
	unused := 64 - 8*size
	return int64(r.unsigned(size)) << unused >> unused
}

func (r *reader) uint32() uint32 { return uint32(r.unsigned(4)) }

// path reads a zero-terminated node path that ends the packet.
func (r *reader) path() []byte {
	path, after, terminated := bytes.Cut(r.take(len(r.rest)), []byte{0})
	if !terminated || len(after) > 0 || len(path) == 0 || len(path) > MaxPathLength || !utf8.Valid(path) {
		r.fail("bad node path")
	}
	return path
}

func (r *reader) finish() error {
	if len(r.rest) > 0 {
		r.fail("%d bytes are left over", len(r.rest))
	}
	return r.err
}
