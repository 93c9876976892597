package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	codes "modernc.org/sqlite/lib"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

var errEarlierFormat = errors.New("the store is of an earlier format")

// migrate brings the file to the present format in one transaction. It drops or renames a table that every earlier
// Riverhead reads, so that one which is still running fails, and writes nothing.
func (b *backend) migrate(ctx context.Context) error {
	store.Notify(ctx, "Upgrading the store %s to format %d; earlier versions of Riverhead will no longer open it.", b.path, formatVersion)
	wasFormat1 := errors.Is(checkFormat(ctx, b.readers), errFormat1)
	if wasFormat1 { // which left removed text in free pages; from here on, whatever is freed is overwritten
		if _, err := b.writer.ExecContext(ctx, `VACUUM`); err != nil {
			return err
		}
	}
	err := inTransaction(ctx, b.writer, func(tx *sql.Tx) error {
		s, w := &snapshot{tx: tx}, newWriter(ctx, tx)
		err := checkFormat(ctx, tx)
		switch {
		case errors.Is(err, errFormat1):
			err = s.migrate1(ctx, w)
		case errors.Is(err, errEarlierFormat):
			err = s.migrate2(ctx, w)
		default:
			return err // another process came first
		}
		if err != nil {
			return err
		}
		w.script(fmt.Sprintf(`PRAGMA user_version = %d`, formatVersion))
		return w.finish(nil)
	})
	if err == nil {
		if b.scrub(); wasFormat1 {
			makePrivate(b.absolute)
		}
	}
	return err
}

// migrate2 puts the jobs on shelves, which is all that format 2 lacks.
func (s *snapshot) migrate2(ctx context.Context, w *writer) error {
	w.script(`ALTER TABLE changes RENAME TO writes; ALTER TABLE outlines ADD COLUMN shelf INTEGER`)
	for last := int64(0); w.err == nil; {
		var update store.Update
		var data string
		const query = `SELECT number, CAST(outline AS TEXT) FROM outlines WHERE number > ? ORDER BY number LIMIT 1024`
		err := s.each(ctx, query, []any{last}, []any{&last, &data}, func() error {
			job, err := store.ParseOutline(data)
			if err == nil {
				update.Jobs = append(update.Jobs, store.Change{ID: job.ID, Old: job, New: &store.Record{Outline: job}})
			}
			return err
		})
		if err != nil || update.Empty() {
			return err
		}
		if update, err = store.Shelve(ctx, s, update); err != nil {
			return err
		}
		for _, change := range update.Jobs {
			w.exec(`UPDATE outlines SET shelf = ? WHERE id = ?`, change.Shelf, change.ID)
		}
		w.apply(store.Update{Pages: update.Pages})
	}
	return w.err
}

// migratedCopy reads a file that may not be written through a private copy, which takes no writes either.
func (b *backend) migratedCopy(ctx context.Context) (*backend, error) {
	dir, err := os.MkdirTemp("", "riverhead-")
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, filepath.Base(b.path))
	var copied *backend
	if _, err = b.readers.ExecContext(ctx, `VACUUM INTO ?`, path); err == nil {
		copied, err = openBackend(store.WithNotices(ctx, func(string) {}), path, false)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	store.Notify(ctx, "It cannot be written, so it stays as it is, and a copy is read.")
	copied.path, copied.copyIn = b.path, dir
	return copied, nil
}

func isReadOnly(err error) bool { return code(err) == codes.SQLITE_READONLY }
