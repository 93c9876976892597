package query_test

import (
	"path/filepath"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
	"github.com/riverhead-lineage/riverhead/scripts/bench/warehouse"
)

// BenchmarkImpact times it beside the same downstream, in a warehouse where one job in twenty has a broken statement.
func BenchmarkImpact(b *testing.B) {
	ctx, w := b.Context(), warehouse.New(10_000, 1)
	db, err := sqlite.Open(ctx, filepath.Join(b.TempDir(), "riverhead.db"))
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	jobs := make([]*graph.Job, w.Len())
	for i := range jobs {
		if jobs[i] = w.Job(i); i%20 == 19 && len(jobs[i].Steps) > 0 {
			jobs[i].Gaps = []graph.Gap{{Job: jobs[i].Name, Severity: graph.Error, Code: graph.GapSyntax, Mentions: graph.MentionsOf(jobs[i].Steps[0].SQL)}}
		}
	}
	if err := db.Put(ctx, jobs); err != nil || db.Preload(ctx) != nil {
		b.Fatal(err)
	}
	for _, q := range []query.ImpactQuery{{Table: w.Name(0)}, {Table: w.Name(7000)}, {Table: w.Name(7000), Column: "id"}, {Table: w.Name(9999)}} {
		name := graph.JoinFields(q.Table, q.Column)
		b.Run(name+"/impact", func(b *testing.B) {
			for b.Loop() {
				if _, err := query.Impact(ctx, db, q); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(name+"/downstream", func(b *testing.B) {
			question := query.Query{Direction: graph.Downstream, Table: q.Table, Column: q.Column, Indirect: true, DeadEnds: true, Gaps: true}
			for b.Loop() {
				if _, err := query.Walk(ctx, db, question); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
