package storetest

import (
	"errors"
	"fmt"
	"iter"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// Content is all that a store holds.
type Content []store.Entry

// SomeContent makes a source with jobs of the given numbers.
func SomeContent(t testing.TB, source string, from, to int) (content Content) {
	for i := from; i < to; i++ {
		content = append(content, store.Entry{Job: Job(fmt.Sprintf("%05d", i), fmt.Sprintf("%s%d(x>y) -> b", source, i%3))})
	}
	return append(content, store.Entry{Page: must(store.SourcePage(graph.Source{Name: source}))(t)})
}

// Then yields the entries, and then a failure if one is given.
func (c Content) Then(failure error) iter.Seq2[store.Entry, error] {
	return func(yield func(store.Entry, error) bool) {
		for _, entry := range c {
			if !yield(entry, nil) {
				return
			}
		}
		if failure != nil {
			yield(store.Entry{}, failure)
		}
	}
}

// ContentOf gives a store's jobs, then its sources, then its other pages.
func ContentOf(t testing.TB, db store.Reader) (content Content) {
	t.Helper()
	for job, err := range db.Jobs(t.Context()) {
		content = append(content, store.Entry{Job: must(job, err)(t)})
	}
	for _, source := range must(db.Sources(t.Context()))(t) {
		content = append(content, store.Entry{Page: must(store.SourcePage(source))(t)})
	}
	for page, err := range db.Pages(t.Context()) {
		content = append(content, store.Entry{Page: must(page, err)(t)})
	}
	return content
}

func testReplace(t *testing.T, database Database) {
	ctx, writer, server := t.Context(), database.open(t), database.open(t)
	check(t, writer.Replace(ctx, SomeContent(t, "old", 0, 4).Then(nil)))
	check(t, writer.PutFiles(ctx, "old", SomeFiles("old", 2), nil))
	check(t, server.Preload(ctx))
	before, after := ContentOf(t, server), SomeContent(t, "new", 2, 6)

	cut := errors.New("cut short")
	if err := writer.Replace(ctx, SomeContent(t, "new", 0, 1100).Then(cut)); !errors.Is(err, cut) {
		t.Errorf("content that fails gives %v", err)
	}
	equal(t, "the content after a failure", ContentOf(t, server), before)

	check(t, writer.Replace(ctx, after.Then(nil)))
	equal(t, "the new content", ContentOf(t, server), after)
	m := model{}
	for _, entry := range after[:len(after)-1] {
		m[entry.Job.ID()] = entry.Job
	}
	m.compareWhole(t, server)
	database.compare(t, m)
}
