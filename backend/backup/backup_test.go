package backup

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
	"github.com/riverhead-lineage/riverhead/graph/store/storetest"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func storeOf(t *testing.T, jobs ...*graph.Job) store.Store {
	db, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "riverhead.db"))
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	for _, job := range jobs {
		check(t, db.Put(t.Context(), []*graph.Job{job}), db.PutSource(t.Context(), graph.Source{Name: job.Source, Place: "/\xd6"}))
	}
	return db
}

func backupOf(t *testing.T, db store.Store) []byte {
	path := filepath.Join(t.TempDir(), "backup.gz")
	_, err := Write(t.Context(), db, path)
	data, unread := os.ReadFile(path)
	check(t, err, unread)
	return data
}

func gzipped(t *testing.T, text string) []byte {
	var out bytes.Buffer
	packed := gzip.NewWriter(&out)
	_, err := packed.Write([]byte(text))
	check(t, err, packed.Close())
	return out.Bytes()
}

func wantSame(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestBackupLosesNothing(t *testing.T) {
	ctx := t.Context()
	db := storeOf(t, storetest.FullJob(), storetest.Job("\xd6\xd0.sql", "a -> b"), storetest.Job("\xd6\xd1.sql", "b -> c"))
	check(t, db.PutFiles(ctx, "s", storetest.SomeFiles("s", 20), nil), db.Annotate(ctx, "s", []store.Annotation{{Subject: "a", Key: "owner"}}),
		db.Put(store.At(ctx, graph.Moment{Time: time.Now(), Commit: "c0ffee"}), []*graph.Job{storetest.Job("\xd6\xd1.sql", "b -> d")}))
	restored := storeOf(t, storetest.Job("gone", "y -> z"))
	jobs, err := Restore(ctx, restored, bytes.NewReader(backupOf(t, db)), true)
	check(t, err)
	wantSame(t, jobs, 3)
	wantSame(t, storetest.ContentOf(t, restored), storetest.ContentOf(t, db))
}

func TestRestoredFilesVouchForNothing(t *testing.T) {
	db, restored := storeOf(t), storeOf(t)
	check(t, db.PutSource(t.Context(), graph.Source{Name: "s", Whole: true, ReadWith: "digest"}))
	_, err := Restore(t.Context(), restored, bytes.NewReader(backupOf(t, db)), false)
	sources, unread := restored.Sources(t.Context())
	check(t, err, unread)
	wantSame(t, sources, []graph.Source{{Name: "s", Whole: true}})
}

func TestRefusedRestoreChangesNothing(t *testing.T) {
	backup, db := backupOf(t, storeOf(t, storetest.FullJob())), storeOf(t, storetest.Job("mine", "y -> z"))
	before := storetest.ContentOf(t, db)
	const header = `{"format":"riverhead-backup","version":2}`
	for name, c := range map[string]struct {
		backup  []byte
		replace bool
		want    error
	}{
		"full store":   {backup, false, ErrNotEmpty},
		"cut short":    {backup[:len(backup)*3/4], true, ErrDamaged},
		"no checksum":  {backup[:len(backup)-4], true, ErrDamaged},
		"job missing":  {gzipped(t, header+`{"jobs":1}`), true, ErrDamaged},
		"changed page": {gzipped(t, header+`{"page":"c291cmNlL3Mv","data":"AAAAAAAAAAAAAAAA"}{"jobs":0}`), true, ErrDamaged},
		"other file":   {[]byte("select 1"), true, ErrNotBackup},
		"newer":        {gzipped(t, `{"format":"riverhead-backup","version":3}`), true, store.ErrNewerFormat},
	} {
		if _, err := Restore(t.Context(), db, bytes.NewReader(c.backup), c.replace); !errors.Is(err, c.want) {
			t.Errorf("%s: error = %v", name, err)
		}
		wantSame(t, storetest.ContentOf(t, db), before)
	}
}

func TestHistoryAloneIsNotEmpty(t *testing.T) {
	db := storeOf(t)
	ctx := store.At(t.Context(), graph.Moment{Time: time.Now()})
	check(t, db.PutSource(ctx, graph.Source{Name: "s", Place: "/etl"}), db.DeleteSource(ctx, "s"))
	if _, err := Restore(t.Context(), db, bytes.NewReader(backupOf(t, storeOf(t))), false); !errors.Is(err, ErrNotEmpty) {
		t.Errorf("got %v", err)
	}
}

func TestFormat1KeepsJobsWhoseNamesRanTogether(t *testing.T) {
	db, job := storeOf(t), `{"job":{"source":"s","name":"\ufffd.sql"}}`
	_, err := Restore(t.Context(), db, bytes.NewReader(gzipped(t, `{"format":"riverhead-backup","version":1}`+job+job+`{"jobs":2}`)), false)
	check(t, err)
	wantSame(t, len(storetest.ContentOf(t, db)), 2)
}

func TestOnlyABackupIsReplaced(t *testing.T) {
	db, dir := storeOf(t), t.TempDir()
	for name, content := range map[string][]byte{"old.gz": backupOf(t, db), "empty": nil, "a.sql": []byte("select 1")} {
		path := filepath.Join(dir, name)
		check(t, os.WriteFile(path, content, 0o600))
		_, err := Write(t.Context(), db, path)
		wantSame(t, err != nil && strings.Contains(err.Error(), "not a backup"), name == "a.sql")
	}
}
