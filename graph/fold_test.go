package graph_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store/storetest"
)

func edgesOf(steps ...string) (edges []graph.Edge) {
	for _, step := range storetest.Job("job", steps...).Steps {
		edges = append(edges, step.Edges...)
	}
	return edges
}

func sketch(edges []graph.Edge) string {
	var lineage query.Lineage
	for _, edge := range edges {
		lineage.Edges = append(lineage.Edges, graph.Link{Edge: edge})
	}
	return strings.TrimPrefix(storetest.Sketch(&lineage), "| ")
}

func isScratch(table string) bool { return strings.HasPrefix(table, "tmp") }

func folded(edges ...graph.Edge) (result []graph.Edge) {
	var links []graph.Link
	for _, edge := range edges {
		links = append(links, graph.Link{Edge: edge})
	}
	for _, link := range graph.Fold(links, isScratch) {
		result = append(result, link.Edge)
	}
	return result
}

func chained(first, second []graph.ColumnEdge) []graph.ColumnEdge {
	held := &graph.Scratch{Feeds: []graph.Feed{{From: "a", Columns: first}}}
	return graph.Bridge([]graph.Feed{{Columns: second, Via: held}}, "b")[0].Columns
}

func TestFold(t *testing.T) {
	for _, c := range []struct{ name, edges, want string }{
		{"columns", "a(x>y,u>v) -> tmp | tmp(y>z) -> b", "a(x>z) -> b"},
		{"unused columns keep the table edge", "a(x>y) -> tmp | tmp(v>z) -> b", "a -> b"},
		{"the stronger kind", "a(x>y/aggregation,k>y/window) -> tmp | tmp(y>z/transformation) -> b", "a(k>z/window,x>z/aggregation) -> b"},
		{"row edges of both", "a(x>y,f/filter) -> tmp | tmp(y/join) -> b", "a(f/filter,x/join) -> b"},
		{"all columns first", "a(*>*) -> tmp | tmp(y>z,y/sort) -> b", "a(y>z,y/sort) -> b"},
		{"all columns second", "a(x>y) -> tmp | tmp(*>*) -> b", "a(x>y) -> b"},
		{"all columns twice", "a(*>*) -> tmp | tmp(*>*) -> b", "a(*>*) -> b"},
		{"all columns at one end", "a(x>y,u>v) -> tmp | tmp(*>h/transformation) -> b", "a(u>h/transformation,x>h/transformation) -> b"},
		{"a loop", "a(x>p) -> tmp | tmp(p>q,q>r) -> tmp | tmp(r>z) -> b", "a(x>z) -> b"},
		{"a cycle", "a(x>p) -> tmp1 | tmp1(p>q) -> tmp2 | tmp2(q>r) -> tmp1 | tmp1(r>z) -> b", "a(x>z) -> b"},
		{"back to the source", "a(x>y) -> tmp | tmp(y>x) -> a", "a(x>x) -> a"},
		{"dead ends", "a -> tmp1 | tmp2 -> b | c -> b", "c -> b"},
		{"a diamond", "a(x>x) -> tmp1 | a(x>x) -> tmp2 | tmp1(x>x) tmp2(x>x) a(x>x) -> b", "a(x>x) -> b"},
	} {
		if got := sketch(folded(edgesOf(strings.Split(c.edges, " | ")...)...)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestChainKeepsTheDecidingExpression(t *testing.T) {
	first := []graph.ColumnEdge{{From: "x", To: "y", Kind: graph.Aggregation, Expression: "sum(x)", Span: graph.Span{1, 7}}}
	second := []graph.ColumnEdge{
		{From: "y", To: "copy", Kind: graph.Identity, Span: graph.Span{10, 11}},
		{From: "y", To: "most", Kind: graph.Aggregation, Expression: "max(y)", Span: graph.Span{20, 26}},
	}
	want := []graph.ColumnEdge{
		{From: "x", To: "copy", Kind: graph.Aggregation, Expression: "sum(x)", Span: graph.Span{10, 11}},
		{From: "x", To: "most", Kind: graph.Aggregation, Expression: "max(y)", Span: graph.Span{20, 26}},
	}
	if diff := cmp.Diff(want, chained(first, second)); diff != "" {
		t.Error(diff)
	}
}

func TestFoldAndExcludeALineage(t *testing.T) {
	lineage := func() *query.Lineage {
		edges := edgesOf("tmp2 -> tmp1", "a -> tmp2")
		return &query.Lineage{
			Tables: []query.Node{{Name: "tmp1"}, {Name: "tmp2", Distance: 1}, {Name: "a", Distance: 2}},
			Edges:  []graph.Link{{Edge: edges[0], Jobs: []string{"s/2"}}, {Edge: edges[1], Jobs: []string{"s/1"}}},
		}
	}
	folded, cut := lineage(), lineage()
	folded.Fold(isScratch)
	cut.Exclude(isScratch)
	got := []string{storetest.Sketch(folded), strings.Join(folded.Edges[0].Jobs, " "), storetest.Sketch(cut)}
	if diff := cmp.Diff([]string{"tmp10 a2 | a -> tmp1", "s/1 s/2", "tmp10 a2"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestMerge(t *testing.T) {
	input := func() []graph.Edge {
		edges := edgesOf("b -> c", "a(f/filter,y>y,x>x) -> c", "a(x>x) -> c", "a -> b")
		edges[1].Columns[2].Span, edges[2].Columns[0].Span = graph.Span{1, 2}, graph.Span{3, 4}
		return edges
	}
	edges := input()
	merged := graph.Merge(edges)
	if got, want := sketch(merged), "a -> b | a(x>x,y>y,f/filter) -> c | b -> c"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if across, within := merged[1].Columns[0].Span, graph.MergeStep(edges)[1].Columns[0].Span; across != (graph.Span{}) || within != (graph.Span{1, 2}) {
		t.Errorf("the span is %v across steps and %v within one", across, within)
	}
	if diff := cmp.Diff(input(), edges); diff != "" {
		t.Error("the input changed:", diff)
	}
}
