package query_test

import (
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

func BenchmarkTagged(b *testing.B) {
	db, _ := generatedStore(b)
	if err := db.Annotate(b.Context(), "rules", []graph.Annotation{{Key: graph.TagKey, Subject: "ods_*.shop_cnt", Value: "pii"}}); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		reach, err := query.FollowTag(b.Context(), db, "pii")
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(len(reach.Answer(query.TagQuery{}).Columns)), "columns")
	}
}
