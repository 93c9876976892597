package store

import (
	"context"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
)

func (s *store) Links(ctx context.Context) ([]graph.Edge, error) {
	return Ask(ctx, s, func(ix *Index) ([]graph.Edge, error) {
		tables, err := ix.Tables()
		slices.SortFunc(tables, CompareVertices)
		edges := make([]graph.Edge, 0, countEdges(tables))
		for _, n := range tables {
			for _, peer := range n.Peers(graph.Downstream) {
				if peer != n || n.feedsItself() {
					edges = append(edges, graph.Edge{From: n.Name, To: peer.Name})
				}
			}
		}
		return edges, err
	})
}

func countEdges(tables []*Vertex) int {
	count := 0
	for _, n := range tables {
		count += int(n.Neighbours[graph.Upstream])
		if n.feedsItself() {
			count++
		}
	}
	return count
}

func (s *store) Stats(ctx context.Context) (Stats, error) {
	return Ask(ctx, s, func(ix *Index) (Stats, error) {
		tables, err := ix.Tables()
		stats := Stats{Jobs: ix.jobs.size(), Tables: len(tables), Edges: countEdges(tables), Gaps: len(ix.unfinished)}
		for job := range ix.listed[keyedTerm{key: WithGaps}] {
			stats.Gaps += len(all(job.part(gapsPart), cursor.gapTables))
		}
		return stats, err
	})
}
