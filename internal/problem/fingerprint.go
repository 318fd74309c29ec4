package problem

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// fingerprint identifies a cause, and is stored. Changing anything in this file
// would split the problems that exist from their new recordings.
func (c Cause) fingerprint() string {
	sum := sha256.Sum256([]byte(strings.Join([]string{string(c.Kind), c.Game, cmp.Or(c.Key, c.Title), c.Location}, "\x00")))
	return hex.EncodeToString(sum[:16]) + c.Environment
}

// The keys read like titles because the first release fingerprinted its titles. They
// are never shown.

const overflowKey = "More causes than the inbox has room for"

func invariantKey(name string) string { return "The invariant “" + name + "” fails" }

var divergenceKeys = map[string]string{
	"turn":         "Turns are numbered differently in the rerun",
	"outcome":      "The game ends differently in the rerun",
	"piece":        "The rerun fires another piece",
	"landed":       "A shot landed elsewhere than in the rerun",
	"popped":       "A shot popped other pieces than in the rerun",
	"fallen":       "Other pieces have fallen than in the rerun",
	"score":        "The score differs from the rerun’s",
	"tick":         "A shot settles at another tick in the rerun",
	"hash":         "The state’s hash differs from the rerun’s",
	"skipped turn": "The recording lacks a turn that the rerun has",
	"extra turn":   "The recording has a turn that the rerun lacks",
}

func divergenceKey(cause string) string {
	return cmp.Or(divergenceKeys[cause], "The rerun differs in "+cause)
}
