package engine

// Hash returns the hash of a game's encoded state, pose left out. It is a
// checksum against accidents, short enough to write in any host's language:
// starting from the length, it mixes in each little-endian 64-bit word, the
// last one padded with zeros.
func Hash(state []byte) uint64 {
	h := uint64(len(state))
	for ; len(state) >= 8; state = state[8:] {
		h = mix(h, word(state))
	}
	if len(state) > 0 {
		var last [8]byte
		copy(last[:], state)
		h = mix(h, word(last[:]))
	}
	return h
}

func mix(h, word uint64) uint64 {
	h = (h ^ word) * 0x9e3779b97f4a7c15
	return h ^ h>>32
}

// word is binary.LittleEndian.Uint64, whose package would link reflect.
func word(b []byte) uint64 {
	_ = b[7]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}
