package godot

import (
	"encoding/binary"
	"math"
)

// The low three bits of a packet's first byte.
const (
	commandCall     = 0
	commandAnnounce = 1 // the engine's "simplify path"
	commandConfirm  = 2
	commandMask     = 7
)

// The other bits of a call's first byte.
const (
	nodeWidthShift = 4
	wideMethodFlag = 1 << 6
	rawFlag        = 1 << 7
)

// longFormFlag, in place of a node id, says the rest is the offset of a path.
const longFormFlag = 1 << 31

const checksumLength = 32

// callFrame is a call as it travels: to a path or, if that is nil, to an id
// that the sender has announced.
type callFrame struct {
	path     []byte
	nodeID   uint32
	methodID uint16
	args     encodedArgs
}

func parseCall(packet []byte) (callFrame, error) {
	r := reader{rest: packet}
	first := r.unsigned(1)
	nodeWidth := first >> nodeWidthShift & 3
	if nodeWidth == 3 {
		r.fail("bad node width")
	}
	frame := callFrame{nodeID: uint32(r.unsigned(1 << nodeWidth))}
	frame.methodID = uint16(r.unsigned(1 + int(bit(first&wideMethodFlag != 0))))
	frame.args.raw = first&rawFlag != 0
	if frame.nodeID&longFormFlag == 0 {
		frame.args.data = r.rest
		return frame, r.err
	}
	pathOffset, headerLength := int(frame.nodeID&^longFormFlag), len(packet)-len(r.rest)
	frame.nodeID = 0
	frame.args.data = r.take(pathOffset - headerLength)
	frame.path = r.path()
	return frame, r.err
}

func (f callFrame) append(out []byte) []byte {
	methodSize := 1 + int(bit(f.methodID > math.MaxUint8))
	node := f.nodeID
	if f.path != nil {
		node = longFormFlag | uint32(1+4+methodSize+len(f.args.data))
	}
	nodeWidth := bit(node > math.MaxUint8) + bit(node > math.MaxUint16)
	out = append(out, byte(nodeWidth<<nodeWidthShift|bit(methodSize == 2)*wideMethodFlag|bit(f.args.raw)*rawFlag))
	out = appendSized(out, uint64(node), 1<<nodeWidth)
	out = appendSized(out, uint64(f.methodID), methodSize)
	out = append(out, f.args.data...)
	if f.path != nil {
		out = append(append(out, f.path...), 0)
	}
	return out
}

// announcement gives a path a short id, and says which methods the sender has there.
type announcement struct {
	checksum string
	nodeID   uint32
	path     string
}

func parseAnnouncement(packet []byte) (announcement, error) {
	r := reader{rest: packet[1:]}
	a := announcement{checksum: string(r.take(checksumLength))}
	r.take(1)
	a.nodeID = r.uint32()
	a.path = string(r.path())
	return a, r.err
}

func (a announcement) append(out []byte) []byte {
	out = append(append(out, commandAnnounce), a.checksum...)
	out = binary.LittleEndian.AppendUint32(append(out, 0), a.nodeID)
	return append(append(out, a.path...), 0)
}

// confirmation answers an announcement.
type confirmation struct {
	matched bool
	nodeID  uint32
}

// parseConfirmation tolerates the path that engines before 4.3 send in place
// of the id. It reads as an id nobody announced, so calls stay in long form.
func parseConfirmation(packet []byte) (confirmation, error) {
	r := reader{rest: packet[1:]}
	c := confirmation{matched: r.unsigned(1) != 0}
	if len(r.rest) == 4 {
		c.nodeID = r.uint32()
	} else {
		r.path()
	}
	return c, r.err
}

func (c confirmation) append(out []byte) []byte {
	return binary.LittleEndian.AppendUint32(append(out, commandConfirm, byte(bit(c.matched))), c.nodeID)
}
