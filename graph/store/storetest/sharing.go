package storetest

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

func testReaderFallsBehind(t *testing.T, database Database) {
	writer, reader := database.open(t, Job("1", "a -> b")), database.open(t)
	check(t, reader.Preload(t.Context()))
	replaced := Job("1", "c -> b")
	check(t, writer.Put(t.Context(), []*graph.Job{replaced}))
	for range store.LoggedWrites {
		check(t, writer.PutSource(t.Context(), graph.Source{Name: "s"}))
	}
	model{"s/1": replaced}.compareWhole(t, reader)
}

func testTwoWritersAndReaders(t *testing.T, database Database) {
	// Each version of a job is a chain of three edges through tables of its own, so half of one would show.
	version := func(writer string, n int) []*graph.Job {
		chain := fmt.Sprintf("%[1]s%[2]d_1(x>x) -> shared|%[1]s%[2]d_2(x>x) -> %[1]s%[2]d_1|root(x>x) -> %[1]s%[2]d_2", writer, n)
		return []*graph.Job{Job(writer, strings.Split(chain, "|")...), Job("contested", strings.Split(chain, "|")[0])}
	}
	const rounds = 15
	database.open(t, version("a", 0)[0], version("b", 0)[0])
	direct, preloaded, small := database.open(t), database.open(t), database.openSmall(t)
	check(t, preloaded.Preload(t.Context()))

	group, ctx := errgroup.WithContext(t.Context())
	var finished atomic.Int32
	for _, name := range []string{"a", "b"} {
		db := database.open(t)
		group.Go(func() error {
			defer finished.Add(1)
			for n := 1; n <= rounds; n++ {
				if err := db.Put(ctx, version(name, n)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	for _, db := range []store.Store{direct, preloaded, preloaded, small, small} {
		group.Go(func() (err error) {
			for err == nil && finished.Load() < 2 {
				if err = readWholeChains(ctx, db); err == nil && db != direct {
					_, err = query.Search(ctx, db, "x", 5)
				}
			}
			return err
		})
	}
	check(t, group.Wait())

	contested := must(direct.Job(t.Context(), "s/contested"))(t)
	final := model{"s/a": version("a", rounds)[0], "s/b": version("b", rounds)[0], "s/contested": contested}
	final.compareWhole(t, preloaded)
	final.compareWhole(t, small)
	database.compare(t, final)
}

func readWholeChains(ctx context.Context, db store.Store) error {
	lineage, err := query.Walk(ctx, db, query.Query{Table: "shared", Column: "x"})
	if err != nil {
		return err
	}
	if len(lineage.Tables) != 6 || len(lineage.Edges) != 6 {
		return fmt.Errorf("a reader saw %s", Sketch(lineage))
	}
	_, err = db.Job(ctx, "s/a")
	return err
}
