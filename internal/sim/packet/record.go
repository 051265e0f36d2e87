package packet

import (
	"waystone/internal/sim/move"
	"waystone/internal/sim/world"
)

// Kind says what an entity is.
type Kind uint8

// The kinds of entity.
const (
	Gone   Kind = iota // it has left the observer's view, or in a roster the world
	Player             // a character
)

const (
	// RecordBytes is the size of a player's record.
	RecordBytes = 22
	// GoneBytes is the size of a record of kind Gone, with which every record begins.
	GoneBytes = 4

	speedQuantum = 16
	yawQuantum   = world.Turn / 256
)

// Record is an entity's state as others see it. It carries the wish as well as the velocity, so an
// observer can follow a whole turn or stop from one record.
type Record struct {
	ID        uint16
	Kind      Kind
	Step      uint8 // the low byte of the step at which the state held
	Teleports uint8 // the low four bits of the entity's count
	Body      move.Body
	Wish      move.Wish
}

// Put writes a player's record, and rounds r.Body to what an observer will read.
func (r *Record) Put(b *[RecordBytes]byte) {
	body := &r.Body
	b[0] = RecordBytes
	order.PutUint16(b[1:], r.ID)
	b[3], b[4], b[5] = byte(r.Kind), r.Teleports<<4|flag(body.OnGround, groundFlag), r.Step
	put24(b[6:], centimetres(&body.X))
	put24(b[9:], centimetres(&body.Y))
	put24(b[12:], centimetres(&body.Z))
	b[15], b[16], b[17] = coarseSpeed(&body.VX), coarseSpeed(&body.VY), coarseSpeed(&body.VZ)
	b[18] = byte((body.Yaw + yawQuantum/2) / yawQuantum)
	body.Yaw = uint16(b[18]) * yawQuantum
	put24(b[19:], r.Wish.X&0xfff|r.Wish.Z<<12)
}

// AppendGone adds a record saying that an entity has gone.
func AppendGone(b []byte, id uint16) []byte {
	return append(b, GoneBytes, byte(id), byte(id>>8), byte(Gone))
}

func parseRecord(b *[RecordBytes]byte) Record {
	length := func(at int) int { return get24(b[at:]) * world.Centimetre }
	speed := func(at int) int { return int(int8(b[at])) * speedQuantum }
	wish := get24(b[19:])
	return Record{
		ID: order.Uint16(b[1:]), Kind: Kind(b[3]), Teleports: b[4] >> 4, Step: b[5],
		Body: move.Body{
			Point: world.Point{X: length(6), Y: length(9), Z: length(12)},
			VX:    speed(15), VY: speed(16), VZ: speed(17),
			Yaw: uint16(b[18]) * yawQuantum, OnGround: b[4]&groundFlag != 0,
		},
		Wish: move.Wish{X: int(int16(wish<<4) >> 4), Z: wish >> 12},
	}
}

func centimetres(length *int) int {
	n := nearest(*length, world.Centimetre)
	*length = n * world.Centimetre
	return n
}

func coarseSpeed(speed *int) byte {
	n := max(-127, min(nearest(*speed, speedQuantum), 127))
	*speed = n * speedQuantum
	return byte(n)
}

func nearest(value, quantum int) int {
	return (value + max(-1, min(value, 1))*(quantum/2)) / quantum
}

func put24(b []byte, n int) { b[2], b[1], b[0] = byte(n>>16), byte(n>>8), byte(n) }
func get24(b []byte) int    { return int(int8(b[2]))<<16 | int(b[1])<<8 | int(b[0]) }
