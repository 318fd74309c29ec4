package store

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Deleting rows from SQLite takes room before it frees any, so a full disk would stay full.
// The reserve is a file beside the database that holds that room. While the disk cannot
// spare a whole reserve, uploads may only reuse the database's free pages.
const (
	// maxReserveBytes is enough to delete the largest recording, since SQLite logs the
	// zeros that overwrite it.
	maxReserveBytes = 80 << 20
	// reserveSlackBytes is the free space that a reserve leaves for SQLite's log.
	reserveSlackBytes = 4 << 20
)

var errDiskFull = fmt.Errorf("%w: its disk is nearly full", ErrUnavailable)

func (f sqliteFile) reservePath() string { return string(f) + "-reserve" }

// reserveBytes returns the size that the reserve should have.
func (f sqliteFile) reserveBytes() int64 {
	return min(fileBytes(string(f))+fileBytes(string(f)+"-wal"), maxReserveBytes)
}

// reserveGap returns how many bytes the reserve lacks, and how many the disk can spare.
func (f sqliteFile) reserveGap() (missing, spare int64, _ error) {
	free, err := freeBytes(filepath.Dir(string(f)))
	return f.reserveBytes() - fileBytes(f.reservePath()), free - reserveSlackBytes, err
}

// fillReserve grows the reserve as far as the disk allows. It runs in a write, so that it
// cannot take back the room that a deletion in any process is using.
func (f sqliteFile) fillReserve(*Tx) error {
	missing, spare, err := f.reserveGap()
	if err != nil {
		return err
	}
	return appendNoise(f.reservePath(), max(0, min(missing, spare)))
}

// appendNoise writes random bytes, since a file system may store zeros in no space at all.
func appendNoise(path string, bytes int64) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], rand.Uint64())
	_, err = io.CopyN(file, rand.NewChaCha8(seed), bytes)
	return errors.Join(err, file.Close())
}

// fileBytes returns 0 for a file that cannot be found.
func fileBytes(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// KeepReserve fills a SQLite database's reserve, and notes whether the disk is nearly full.
// A server calls it every few seconds.
func (s *Store) KeepReserve(ctx context.Context) error {
	file, ok := s.dialect.(sqliteFile)
	if !ok {
		return nil
	}
	if s.diskFull.Load() {
		// The log has little room, so it is emptied often. That fails while the disk is quite full.
		_ = file.scrub(ctx)
	}
	missing, spare, err := file.reserveGap()
	if err != nil {
		return err
	}
	s.diskFull.Store(missing > spare)
	if missing > 0 && spare > 0 {
		err = s.Write(ctx, file.fillReserve)
	}
	if missing > spare {
		return errDiskFull
	}
	return err
}

// checkRoom refuses more bytes if they would make the file grow on a disk that is nearly full.
func (s *Store) checkRoom(ctx context.Context, bytes int) error {
	if !s.diskFull.Load() {
		return nil
	}
	var reusable int
	err := s.reader.QueryRowContext(ctx, `SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size`).Scan(&reusable)
	if err == nil && reusable <= bytes {
		return errDiskFull
	}
	return classify(err)
}

// MakeRoom gives up the reserve if the disk has less free space than a deletion may take.
// The room lasts until the write ends.
func (s *Store) MakeRoom(*Tx) {
	if file, ok := s.dialect.(sqliteFile); ok && file.releaseReserve(file.reserveBytes()) {
		s.diskFull.Store(true)
	}
}

// releaseReserve removes the reserve if fewer bytes than some are free, and reports whether it did.
func (f sqliteFile) releaseReserve(neededBytes int64) bool {
	free, err := freeBytes(filepath.Dir(string(f)))
	return err == nil && free < neededBytes && os.Remove(f.reservePath()) == nil
}
