package sqlite

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/storetest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// filled gives the path of a closed store that holds one job.
func filled(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "riverhead.db")
	db, err := Open(t.Context(), path)
	check(t, err)
	check(t, db.Put(t.Context(), []*graph.Job{storetest.FullJob()}))
	check(t, db.Close())
	return path
}

func execute(t *testing.T, path, script string) string {
	db, err := sql.Open("sqlite", path)
	check(t, err)
	_, err = db.ExecContext(t.Context(), script)
	check(t, errors.Join(err, db.Close()))
	return path
}

func rewrite(t *testing.T, change func([]byte) []byte) string {
	path := filled(t)
	data, err := os.ReadFile(path)
	check(t, err)
	check(t, os.WriteFile(path, change(data), 0o600))
	return path
}

func TestBadFileIsRefusedAndLeftAlone(t *testing.T) {
	replace := func(old, with string) func([]byte) []byte {
		return func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(old), []byte(with)) }
	}
	for name, c := range map[string]struct {
		path string
		want error
	}{
		"text":           {rewrite(t, func([]byte) []byte { return []byte("my notes\n") }), store.ErrForeign},
		"one byte":       {rewrite(t, func([]byte) []byte { return []byte("x") }), store.ErrForeign},
		"other database": {execute(t, filepath.Join(t.TempDir(), "shop.db"), `CREATE TABLE jobs (id)`), store.ErrForeign},
		"newer":          {execute(t, filled(t), `PRAGMA user_version = 4`), store.ErrNewerFormat},
		"cut short":      {rewrite(t, func(data []byte) []byte { return data[:len(data)/2] }), store.ErrDamaged},
		"zeroed pages":   {rewrite(t, func(data []byte) []byte { clear(data[8192:]); return data }), store.ErrDamaged},
		"changed name":   {rewrite(t, replace("\x0aods.orders", "\x0aods.orderz")), store.ErrDamaged},
		"changed SQL":    {rewrite(t, replace("WHERE paid", "WHERE void")), store.ErrDamaged},
	} {
		before, err := os.ReadFile(c.path)
		check(t, err)
		db, err := Open(t.Context(), c.path)
		if err == nil {
			err = errors.Join(db.Put(t.Context(), []*graph.Job{storetest.FullJob()}), db.Close())
		}
		if !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.path) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %v, want one line with the path and %v", name, err, c.want)
		}
		if after, _ := os.ReadFile(c.path); !bytes.Equal(before, after) {
			t.Errorf("%s: the file was changed", name)
		}
	}
}

func TestBadPlace(t *testing.T) {
	dir := t.TempDir()
	if _, err := OpenExisting(t.Context(), filepath.Join(dir, "none.db")); !errors.Is(err, store.ErrNoStore) {
		t.Errorf("a missing file gives %v", err)
	}
	for path, want := range map[string]string{dir: "it is a folder", filepath.Join(dir, "no", "a.db"): "there is no folder"} {
		if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", path, err, want)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("%s was created", entries[0].Name())
	}
}

func TestFullDisk(t *testing.T) {
	b, err := openBackend(t.Context(), filled(t), false)
	check(t, err)
	db := store.NewStore(b)
	defer db.Close()
	_, err = b.writer.ExecContext(t.Context(), `PRAGMA max_page_count = 20`) // SQLite reports this as it does a full disk
	check(t, err)
	large := storetest.FullJob()
	large.Steps[0].SQL = strings.Repeat("x", 1<<20)
	err = db.Put(t.Context(), []*graph.Job{storetest.Job("a", "a -> b"), large})
	if err == nil || !strings.Contains(err.Error(), "the disk is full") {
		t.Fatalf("got %v", err)
	}
	heads, err := db.JobHeads(t.Context(), store.JobFilter{})
	if err != nil || len(heads) != 1 || heads[0].Digest != store.Digest(storetest.FullJob()) {
		t.Errorf("after the failed write the store has %v, %v", heads, err)
	}
	check(t, db.Put(t.Context(), []*graph.Job{storetest.Job("a", "a -> b")}))
}

func TestFileRemovedWhileOpen(t *testing.T) {
	path := filled(t)
	db, err := Open(t.Context(), path)
	check(t, err)
	defer db.Close()
	check(t, os.Remove(path))
	for _, err := range []error{db.Ping(t.Context()), db.Put(t.Context(), []*graph.Job{storetest.Job("a")})} {
		if !errors.Is(err, store.ErrUnavailable) {
			t.Errorf("got %v", err)
		}
	}
}

func TestManyCreateOneFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "riverhead.db")
	var group errgroup.Group
	for i := range 6 {
		group.Go(func() error {
			db, err := Open(t.Context(), path)
			if err != nil {
				return err
			}
			return errors.Join(db.Put(t.Context(), []*graph.Job{storetest.Job(fmt.Sprint(i))}), db.Close())
		})
	}
	check(t, group.Wait())
	db, err := OpenExisting(t.Context(), path)
	check(t, err)
	defer db.Close()
	if stats, err := db.Stats(t.Context()); err != nil || stats.Jobs != 6 {
		t.Errorf("got %+v, %v", stats, err)
	}
}

// The dump is of a released format. It is never rewritten; a new format gets its own.
func format1File(t *testing.T) string {
	dump, err := os.ReadFile("testdata/format1.sql")
	check(t, err)
	return execute(t, filepath.Join(t.TempDir(), "riverhead.db"), string(dump))
}

func holdsFullJob(t *testing.T, path string) {
	storetest.HoldsFullJob(t, storetest.Database{Open: func() (store.Store, error) { return Open(t.Context(), path) }})
}

func TestFormat1OpensInManyAtOnce(t *testing.T) {
	path := format1File(t)
	var group errgroup.Group
	for range 4 {
		group.Go(func() error {
			db, err := OpenExisting(t.Context(), path)
			if err != nil {
				return err
			}
			return db.Close()
		})
	}
	check(t, group.Wait())
	holdsFullJob(t, path)
}

func connected(t *testing.T, path, pragma string) *backend {
	b := &backend{path: path}
	check(t, b.connect(false))
	t.Cleanup(func() { check(t, b.Close()) })
	_, err := b.writer.ExecContext(t.Context(), pragma)
	check(t, err)
	return b
}

func TestFailedMigrationLeavesFormat1(t *testing.T) {
	path := format1File(t)
	b := connected(t, path, `PRAGMA max_page_count = 1`) // it cannot grow
	if err := b.explain(b.migrate(t.Context())); err == nil || !strings.Contains(err.Error(), "the disk is full") {
		t.Errorf("got %v", err)
	}
	if err := checkFormat(t.Context(), b.readers); !errors.Is(err, errFormat1) {
		t.Errorf("its format gives %v", err)
	}
	holdsFullJob(t, path)
}

func TestReadOnlyFormat1IsReadThroughACopy(t *testing.T) {
	b := connected(t, format1File(t), `PRAGMA query_only = ON`)
	if err := b.migrate(t.Context()); !isReadOnly(err) {
		t.Fatalf("got %v", err)
	}
	copied, err := b.migratedCopy(t.Context())
	check(t, err)
	db := store.NewStore(copied)
	_, err = db.Job(t.Context(), storetest.FullJob().ID())
	check(t, err)
	if err := db.DeleteSource(t.Context(), "etl"); !errors.Is(err, errNotWritable) {
		t.Errorf("a write gives %v", err)
	}
	check(t, db.Close())
	if _, err := os.Stat(copied.copyIn); err == nil {
		t.Error("the copy was left behind")
	}
}
