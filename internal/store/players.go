package store

import (
	"crypto/sha256"
	"encoding/binary"
)

// PlayerHashes is above every [HashPlayer].
const PlayerHashes = int64(1) << 47

// HashPlayer returns the number by which derived tables know a player's id.
func HashPlayer(player string) int64 {
	sum := sha256.Sum256([]byte(player))
	return int64(binary.BigEndian.Uint64(sum[:]) % uint64(PlayerHashes))
}
