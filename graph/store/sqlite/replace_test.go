package sqlite

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/storetest"
)

func TestFullDiskDuringReplace(t *testing.T) {
	b, err := openBackend(t.Context(), filled(t), false)
	check(t, err)
	db := store.NewStore(b)
	defer db.Close()
	before := storetest.ContentOf(t, db)
	_, err = b.writer.ExecContext(t.Context(), `PRAGMA max_page_count = 60`)
	check(t, err)
	if err := db.Replace(t.Context(), storetest.SomeContent(t, "new", 0, 5000).Then(nil)); err == nil || !strings.Contains(err.Error(), "the disk is full") {
		t.Fatalf("got %v", err)
	}
	if diff := cmp.Diff(before, storetest.ContentOf(t, db)); diff != "" {
		t.Error(diff)
	}
}

var errBroken = errors.New("broken")

// A faultyBackend stands for a server: its writes are small, and those numbered from first to last fail.
type faultyBackend struct {
	store.Backend
	writes, first, last int
	afterCommit         bool // only the answer is lost
}

func (b *faultyBackend) Write(ctx context.Context, plan func(store.Snapshot) (store.Update, error)) error {
	failing := b.writes >= b.first && b.writes <= b.last
	if b.writes++; failing && !b.afterCommit {
		return errBroken
	}
	err := b.Backend.Write(ctx, func(s store.Snapshot) (store.Update, error) {
		update, err := plan(s)
		if len(update.Jobs) > 3 {
			return update, store.ErrTooLarge
		}
		return update, err
	})
	if failing {
		return errBroken
	}
	return err
}

// Neo4j replaces its content in many transactions. This breaks each of them in turn, once or for good.
func TestReplaceBySwapsEndsWhole(t *testing.T) {
	ctx, before, after := t.Context(), storetest.SomeContent(t, "old", 0, 6), storetest.SomeContent(t, "new", 3, 9)
	b, err := openBackend(ctx, filepath.Join(t.TempDir(), "riverhead.db"), true)
	check(t, err)
	db := store.NewStore(b)
	defer db.Close()
	holds := func(content storetest.Content) bool { return cmp.Equal(content, storetest.ContentOf(t, db)) }
	outcomes := map[string]int{}
	for first := range 24 {
		for _, faulty := range []*faultyBackend{
			{b, 0, first, first, false}, {b, 0, first, first, true}, {b, 0, first, 1000, false},
		} {
			check(t, db.Replace(ctx, before.Then(nil)))
			err := store.NewStore(faulty).Replace(ctx, after.Then(nil))
			outcome, whole := "undone", holds(before)
			switch {
			case err == nil:
				outcome, whole = "done", holds(after)
			case errors.Is(err, store.ErrUnfinished):
				gaps, _ := db.Gaps(ctx)
				whole = len(gaps) == 1 || holds(before) || holds(after)
				check(t, store.FinishReplacing(ctx, b))
				outcome, whole = "finished later", whole && (holds(before) || holds(after))
			}
			if gaps, _ := db.Gaps(ctx); !whole || len(gaps) > 0 {
				t.Fatalf("with %+v it is %s, but not whole: %v, %v", faulty, outcome, err, gaps)
			}
			outcomes[outcome]++
		}
	}
	if len(outcomes) != 3 {
		t.Errorf("outcomes: %v", outcomes)
	}
}
