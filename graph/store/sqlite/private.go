package sqlite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"
)

const ownerOnly = 0o600

// createPrivate makes the file before SQLite would, whose files beside it then get the same mode.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, ownerOnly)
	switch {
	case errors.Is(err, fs.ErrExist):
		return nil
	case errors.Is(err, fs.ErrPermission):
		return errNotWritable
	case err != nil:
		return err
	}
	return file.Close()
}

// makePrivate takes a store from everyone's view. One that its owner shared with only a group stays so.
func makePrivate(path string) {
	for _, file := range []string{path, path + "-wal", path + "-shm"} {
		if info, err := os.Stat(file); err == nil && info.Mode()&0o007 != 0 {
			_ = os.Chmod(file, ownerOnly) // only its owner can
		}
	}
}

// scrubDelay lets a run of writes share one scrub.
const scrubDelay = time.Second

// scrubSoon follows a write that removed text. That is overwritten at once in the write-ahead log's newest pages, but
// stays in its older ones, and in the file, until the log is emptied.
func (b *backend) scrubSoon() {
	b.scrubbing.Lock()
	defer b.scrubbing.Unlock()
	if b.scrubber == nil && !b.closed {
		b.scrubber = time.AfterFunc(scrubDelay, func() {
			if b.takeScrub(false) && !b.scrub() {
				b.scrubSoon()
			}
		})
	}
}

// takeScrub reports whether a scrub is due, and leaves it to the caller.
func (b *backend) takeScrub(closing bool) (due bool) {
	b.scrubbing.Lock()
	defer b.scrubbing.Unlock()
	if due = b.scrubber != nil; due {
		b.scrubber.Stop()
	}
	b.scrubber, b.closed = nil, b.closed || closing
	return due
}

// scrub empties the log into the file, unless that means a long wait for another user of the store.
func (b *backend) scrub() (done bool) {
	ctx := context.Background()
	connection, err := b.writer.Conn(ctx)
	if err != nil {
		return false
	}
	defer connection.Close()
	var busy, logged, moved int
	if _, err = connection.ExecContext(ctx, `PRAGMA busy_timeout = 200`); err == nil {
		err = connection.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &logged, &moved)
	}
	_, reset := connection.ExecContext(ctx, `PRAGMA busy_timeout = `+busyTimeout)
	return err == nil && reset == nil && busy == 0
}
