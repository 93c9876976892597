package storetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

func testUnfinishedSource(t *testing.T, database Database) {
	writer := database.open(t)
	database.everyWay(t, func(t *testing.T, db store.Store) {
		source := graph.Source{Name: "s", Unfinished: "ingesting"}
		gap, _ := source.Incomplete()
		check(t, writer.PutSource(t.Context(), source))
		equal(t, "gaps during an ingest", must(db.Gaps(t.Context()))(t), []graph.Gap{gap})
		check(t, writer.PutSource(t.Context(), graph.Source{Name: "s"}))
		equal(t, "gaps after it", must(db.Gaps(t.Context()))(t), []graph.Gap{})
	})
}

// SomeFiles gives records of a source's files, by path. Every tenth was not read.
func SomeFiles(source string, count int) []graph.File {
	files := make([]graph.File, count)
	for i := range files {
		path := fmt.Sprintf("etl/\xd6/%07d.sql", i)
		files[i] = graph.File{
			Source: source, Path: path, Fate: graph.Read, Format: "sql", Jobs: []string{path}, Writes: 2, Traced: 1,
			Digest: ^uint64(i), Lookups: []byte(strings.Repeat(path, 5)),
		}
		if i%10 == 0 {
			files[i] = graph.File{Source: source, Path: path, Fate: graph.NotRead, Reason: "a copy", Mentions: graph.MentionsOf(path)}
		}
	}
	return files
}

// FilesOf gives the records that a store has of a source's files, by path.
func FilesOf(t testing.TB, db store.Reader, source string) []graph.File {
	files := must(db.Files(t.Context(), source))(t)
	slices.SortFunc(files, func(a, b graph.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

func testFiles(t *testing.T, database Database) {
	ctx, writer, reader := t.Context(), database.open(t), database.open(t)
	files, others := SomeFiles("s", 300), SomeFiles("s0", 1)
	compare := func() {
		t.Helper()
		equal(t, "files", FilesOf(t, reader, "s"), files)
		unread := slices.DeleteFunc(slices.Concat(files, others), func(f graph.File) bool { return f.Mentions == nil })
		equal(t, "unread files", must(reader.Unread(ctx))(t), unread)
	}
	check(t, writer.PutFiles(ctx, "s", files, nil))
	check(t, writer.PutFiles(ctx, "s0", others, nil))
	compare()

	version := must(writer.Version(ctx))(t)
	check(t, writer.PutFiles(ctx, "s", files, []string{"never seen"}))
	equal(t, "the version after writing the same files", must(writer.Version(ctx))(t), version)

	files[10].Mentions, files[11].Mentions = nil, graph.MentionsOf("orders")
	check(t, writer.PutFiles(ctx, "s", files[10:12], []string{files[0].Path, files[1].Path, files[10].Path}))
	files = files[2:]
	compare()

	check(t, writer.DeleteSource(ctx, "s"))
	files = nil
	compare()
}

func testAnnotations(t *testing.T, database Database) {
	ctx, db := t.Context(), database.open(t)
	owner := store.Annotation{Source: "a", Subject: "dw.sales", Key: "owner", Value: "finance"}
	tag := store.Annotation{Source: "b", Subject: "ods.users.phone", Key: "tag", Value: "pii"}
	check(t, db.Annotate(ctx, "a", []store.Annotation{tag}))
	check(t, db.Annotate(ctx, "a", []store.Annotation{owner}))
	check(t, db.Annotate(ctx, "b", []store.Annotation{tag}))
	equal(t, "annotations", must(database.open(t).Annotations(ctx))(t), []store.Annotation{owner, tag})
	check(t, db.DeleteSource(ctx, "a"))
	equal(t, "those that are left", must(db.Annotations(ctx))(t), []store.Annotation{tag})
}
