// Package sqlite keeps a graph in one SQLite file: two blobs for each job, and an index of the names that it mentions.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

const (
	applicationID = 0x52497672 // "RIvr", in the file's header
	formatVersion = 3
	busyTimeout   = "600000" // in milliseconds
)

var errNotWritable = errors.New("the file and its folder must be writable")

const schema = `
CREATE TABLE pages (name TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE outlines (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, outline BLOB NOT NULL, shelf INTEGER);
CREATE TABLE details (job INTEGER PRIMARY KEY, detail BLOB NOT NULL);
CREATE TABLE terms (key INTEGER, term TEXT, job INTEGER, PRIMARY KEY (key, term, job)) WITHOUT ROWID;
CREATE TABLE folders (folder TEXT, holds TEXT, job INTEGER, PRIMARY KEY (holds, folder, job)) WITHOUT ROWID;
CREATE TABLE writes (sequence INTEGER PRIMARY KEY, version INTEGER NOT NULL, jobs BLOB NOT NULL);
`

type backend struct {
	path, absolute string
	file           fs.FileInfo // as it was opened
	readers        *sql.DB
	writer         *sql.DB // one connection, so that this process's writers queue in order
	copyIn         string  // the folder of a copy that is read in place of the file

	scrubbing sync.Mutex
	scrubber  *time.Timer // set while a scrub is due
	closed    bool
}

// Open opens the store in a file, and creates it if there is none.
func Open(ctx context.Context, path string) (store.Store, error) { return open(ctx, path, true) }

// OpenExisting opens the store in a file, or gives graph.ErrNoStore and creates nothing.
func OpenExisting(ctx context.Context, path string) (store.Store, error) {
	return open(ctx, path, false)
}

func open(ctx context.Context, path string, create bool) (store.Store, error) {
	b, err := openBackend(ctx, path, create)
	if err != nil {
		return nil, err
	}
	return store.NewStore(b), nil
}

func openBackend(ctx context.Context, path string, create bool) (*backend, error) {
	b := &backend{path: path}
	if err := b.connect(create); err != nil {
		return nil, b.explain(err)
	}
	err := checkFormat(ctx, b.readers)
	if create && errors.Is(err, store.ErrNoStore) {
		err = b.create(ctx)
	}
	if errors.Is(err, errEarlierFormat) {
		if err = b.migrate(ctx); isReadOnly(err) && !create {
			copied, err := b.migratedCopy(ctx)
			return copied, errors.Join(b.explain(err), b.Close())
		} else if err != nil {
			return nil, errors.Join(fmt.Errorf("upgrading the %w", b.explain(err)), b.Close())
		}
	}
	if err == nil {
		b.file, err = os.Stat(path)
	}
	if err != nil {
		return nil, errors.Join(b.explain(err), b.Close())
	}
	return b, nil
}

func (b *backend) connect(create bool) error {
	// SQLite's own word for every one of these failures is "unable to open database file".
	switch info, err := os.Stat(b.path); {
	case errors.Is(err, fs.ErrNotExist) && !create:
		return store.ErrNoStore
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(filepath.Dir(b.path)); err != nil {
			return fmt.Errorf("there is no folder %s", filepath.Dir(b.path))
		}
		if err := createPrivate(b.path); err != nil {
			return err
		}
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a folder, not a file")
	case info.Size() == 1: // SQLite would take it for empty
		return store.ErrForeign
	}
	var err error
	if b.absolute, err = filepath.Abs(b.path); err != nil {
		return err
	}
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(b.absolute), "/")}
	name := file.String() + "?mode=rw&_pragma=busy_timeout(" + busyTimeout + ")"
	if b.readers, err = sql.Open("sqlite", name); err != nil {
		return err
	}
	b.readers.SetMaxIdleConns(8)
	b.readers.SetMaxOpenConns(8)
	// With a write-ahead log, NORMAL may lose the last writes in a power cut, but never tears one.
	b.writer, err = sql.Open("sqlite", name+"&_txlock=immediate&_pragma=synchronous(NORMAL)&_pragma=cache_size(-65536)"+
		"&_pragma=wal_autocheckpoint(8192)&_pragma=journal_size_limit(134217728)&_pragma=secure_delete(ON)")
	if err != nil {
		return err
	}
	b.writer.SetMaxOpenConns(1)
	return nil
}

type queryer interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func checkFormat(ctx context.Context, db queryer) error {
	var application, format, tables int
	err := db.QueryRowContext(ctx, `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &format, &tables)
	switch {
	case err != nil:
		return err
	case application == 0 && tables == 0:
		return store.ErrNoStore
	case application != applicationID:
		return store.ErrForeign
	case format > formatVersion:
		return fmt.Errorf("%w: its format is %d, and this one reads up to %d", store.ErrNewerFormat, format, formatVersion)
	case format == 1:
		return errFormat1
	case format == 2:
		return errEarlierFormat
	}
	return nil
}

func (b *backend) create(ctx context.Context) error {
	// Changing the journal does not wait for another process that is creating the same file.
	for attempt := 0; ; attempt++ {
		_, err := b.writer.ExecContext(ctx, `PRAGMA page_size = 8192; PRAGMA journal_mode = WAL`)
		if err == nil {
			break
		}
		if code(err) != codes.SQLITE_BUSY || attempt == 500 {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
	return inTransaction(ctx, b.writer, func(tx *sql.Tx) error {
		if err := checkFormat(ctx, tx); !errors.Is(err, store.ErrNoStore) {
			return err
		}
		w := newWriter(ctx, tx)
		w.script(fmt.Sprintf(`PRAGMA application_id = %d; PRAGMA user_version = %d;`, applicationID, formatVersion) + schema)
		return w.finish(nil)
	})
}

func inTransaction(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // fails only after a commit, or with the work's own error
	if err = work(tx); err == nil {
		err = tx.Commit()
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (b *backend) Close() error {
	if b.takeScrub(true) {
		b.scrub()
	}
	return errors.Join(b.readers.Close(), b.writer.Close(), os.RemoveAll(b.copyIn))
}

func (b *backend) Version(ctx context.Context) (int64, error) {
	if err := b.checkFile(); err != nil {
		return 0, err
	}
	version, err := latestVersion(ctx, b.readers)
	return version, b.explain(err)
}

// checkFile notices that the file is gone. SQLite would go on reading it, and lose what is written.
func (b *backend) checkFile() error {
	if now, err := os.Stat(b.absolute); err != nil || !os.SameFile(now, b.file) {
		return b.explain(fmt.Errorf("%w: the file was removed or replaced while in use; restart Riverhead", store.ErrUnavailable))
	}
	return nil
}

func latestVersion(ctx context.Context, db queryer) (version int64, err error) {
	err = db.QueryRowContext(ctx, `SELECT version FROM writes ORDER BY sequence DESC LIMIT 1`).Scan(&version)
	if errors.Is(err, sql.ErrNoRows) {
		err = store.ErrDamaged
	}
	return version, err
}

func (b *backend) Read(ctx context.Context, use func(store.Snapshot) error) error {
	return b.withSnapshot(ctx, b.readers, func(s *snapshot) error { return use(s) })
}

func (b *backend) withSnapshot(ctx context.Context, db *sql.DB, use func(*snapshot) error) error {
	if err := b.checkFile(); err != nil {
		return err
	}
	if db == b.writer && b.copyIn != "" {
		return b.explain(errNotWritable)
	}
	err := inTransaction(ctx, db, func(tx *sql.Tx) error {
		version, err := latestVersion(ctx, tx)
		if err != nil {
			return err
		}
		return use(&snapshot{tx, version})
	})
	if code(err) != 0 || errors.Is(err, store.ErrDamaged) {
		return b.explain(err)
	}
	return err
}

// code gives SQLite's primary result code, or 0 for any other error.
func code(err error) int {
	if failure, is := errors.AsType[*driver.Error](err); is {
		return failure.Code() & 0xff
	}
	return 0
}

// explain names the file, and says in plain words what SQLite's failure means.
func (b *backend) explain(err error) error {
	if err == nil {
		return nil
	}
	switch code(err) {
	case codes.SQLITE_NOTADB:
		err = fmt.Errorf("%w, or a damaged one", store.ErrForeign)
	case codes.SQLITE_CORRUPT:
		err = store.ErrDamaged
	case codes.SQLITE_FULL:
		err = errors.New("the disk is full; what was stored before is intact")
	case codes.SQLITE_IOERR:
		err = fmt.Errorf("the disk failed or is full; what was stored before is intact: %w", err)
	case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN:
		err = errNotWritable
	case codes.SQLITE_BUSY:
		err = fmt.Errorf("%w: another process keeps it locked", store.ErrUnavailable)
	}
	if errors.Is(err, store.ErrDamaged) {
		return fmt.Errorf("store %s: %w; restore a backup, or ingest into a new file", b.path, err)
	}
	return fmt.Errorf("store %s: %w", b.path, err)
}
