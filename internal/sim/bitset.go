package sim

type bitset []uint64

func newBitset(size int) bitset { return make(bitset, size/64+1) }

func (b bitset) bit(n uint16) uint64 { return b[n/64] >> (n % 64) & 1 }
func (b bitset) has(n uint16) bool   { return b.bit(n) != 0 }
func (b bitset) set(n uint16)        { b[n/64] |= 1 << (n % 64) }
func (b bitset) clear(n uint16)      { b[n/64] &^= 1 << (n % 64) }
