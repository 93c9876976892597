package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	codes "modernc.org/sqlite/lib"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

var errFormat1 = errors.New("the store is of format 1")

// migrate brings the file to the present format in one transaction. It drops the tables that a Riverhead of format 1
// reads, so that one which is still running fails, and writes nothing.
func (b *backend) migrate(ctx context.Context) error {
	store.Notify(ctx, "Upgrading the store %s to format %d; earlier versions of Riverhead will no longer open it.", b.path, formatVersion)
	// Format 1 left removed text in free pages. From here on, whatever is freed is overwritten.
	if _, err := b.writer.ExecContext(ctx, `VACUUM`); err != nil {
		return err
	}
	err := inTransaction(ctx, b.writer, func(tx *sql.Tx) error {
		if err := checkFormat(ctx, tx); !errors.Is(err, errFormat1) {
			return err // another process came first
		}
		w := newWriter(ctx, tx)
		w.script(`ALTER TABLE details RENAME TO details1; DROP TABLE terms; DROP TABLE folders; DROP TABLE changes;` + schema)
		s := &snapshot{tx: tx}
		if err := cmp.Or(w.err, s.migrateSources(ctx, w), s.migrateJobs(ctx, w)); err != nil {
			return err
		}
		w.script(fmt.Sprintf(`DROP TABLE sources; DROP TABLE jobs; DROP TABLE details1; PRAGMA user_version = %d`, formatVersion))
		return w.finish(nil)
	})
	if err == nil {
		b.scrub()
		makePrivate(b.absolute)
	}
	return err
}

func (s *snapshot) migrateSources(ctx context.Context, w *writer) error {
	var source store.Source1
	var ingested string
	var update store.Update
	row := []any{&source.Name, &source.Place, &ingested, &source.Digest}
	err := s.each(ctx, `SELECT name, place, ingested, digest FROM sources`, nil, row, func() (err error) {
		if source.Ingested, err = time.Parse(time.RFC3339Nano, ingested); err != nil {
			return store.ErrDamaged
		}
		page, err := store.SourcePage(source.Upgrade())
		update.Pages = append(update.Pages, page)
		return err
	})
	w.apply(update)
	return err
}

// migrateJobs removes each batch as it goes, so that the file grows little.
func (s *snapshot) migrateJobs(ctx context.Context, w *writer) error {
	const query = `SELECT number, CAST(outline AS TEXT), detail FROM jobs LEFT JOIN details1 ON job = number ORDER BY number LIMIT 1000`
	for w.err == nil {
		var update store.Update
		var number int64
		var outline string
		var detail []byte
		err := s.each(ctx, query, nil, []any{&number, &outline, &detail}, func() error {
			record, err := store.UpgradeRecord(outline, detail)
			if err == nil {
				update.Jobs = append(update.Jobs, store.Change{ID: record.Outline.ID, New: record})
			}
			return err
		})
		if err != nil || update.Empty() {
			return err
		}
		w.exec(`DELETE FROM jobs WHERE number <= ?`, number)
		w.exec(`DELETE FROM details1 WHERE job <= ?`, number)
		w.apply(update)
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
