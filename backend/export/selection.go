package export

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// batchSize is how many tables or jobs are held whole at a time.
const batchSize = 1000

// A selection is the part of a graph that is exported.
type selection struct {
	Request
	reader store.Reader
	tables []query.Node
	links  []graph.Link      // of a closure
	pairs  map[[2]string]int // of a closure: the place of each link
	labels map[string]string // the names that are shortened
}

func selectFrom(ctx context.Context, reader store.Reader, request Request) (s *selection, err error) {
	s = &selection{Request: request, reader: reader}
	if s.isWhole() {
		s.tables, err = query.Nodes(ctx, reader)
	} else {
		err = s.walk(ctx)
	}
	s.tables = slices.DeleteFunc(s.tables, func(table query.Node) bool { return s.excludes(table.Name) })
	if s.StripDatabase {
		s.labels = shortNames(s.tables)
	}
	return s, err
}

func (s *selection) isWhole() bool { return s.Query.Table == "" }

func (s *selection) excludes(table string) bool {
	return s.Exclude != nil && s.Exclude.MatchString(table)
}

func (s *selection) walk(ctx context.Context) error {
	s.pairs = map[[2]string]int{}
	places := map[string]int{}
	for direction, name := range []string{graph.Upstream: "upstream", graph.Downstream: "downstream"} {
		if s.Direction != name && cmp.Or(s.Direction, "both") != "both" {
			continue
		}
		question := s.Query
		question.Direction = graph.Direction(direction)
		lineage, err := query.Walk(ctx, s.reader, question)
		if err != nil {
			return err
		}
		// Both walks meet the first table, and whatever shares a cycle with it.
		for _, table := range lineage.Tables {
			if i, met := places[table.Name]; met {
				s.tables[i] = nearer(s.tables[i], table)
			} else {
				places[table.Name], s.tables = len(s.tables), append(s.tables, table)
			}
		}
		for _, link := range lineage.Edges {
			s.addLink(link)
		}
	}
	slices.SortStableFunc(s.tables, func(a, b query.Node) int { return cmp.Compare(a.Distance, b.Distance) })
	return nil
}

func nearer(a, b query.Node) query.Node {
	a.Distance = min(a.Distance, b.Distance)
	a.Columns = slices.Concat(a.Columns, b.Columns)
	slices.SortFunc(a.Columns, func(x, y query.ReachedColumn) int {
		return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.Distance, y.Distance))
	})
	a.Columns = slices.CompactFunc(a.Columns, func(x, y query.ReachedColumn) bool { return x.Name == y.Name })
	return a
}

func (s *selection) addLink(link graph.Link) {
	pair := [2]string{link.From, link.To}
	i, met := s.pairs[pair]
	if !met {
		s.pairs[pair], s.links = len(s.links), append(s.links, link)
		return
	}
	sum := &s.links[i]
	sum.Edge = graph.Merge([]graph.Edge{sum.Edge, link.Edge})[0]
	sum.Jobs = slices.Compact(slices.Sorted(slices.Values(slices.Concat(sum.Jobs, link.Jobs))))
}

// shortNames leaves a name whole where shortening it would make two tables look like one.
func shortNames(tables []query.Node) map[string]string {
	owners := map[string][]string{}
	for _, table := range tables {
		short := table.Name
		if database := graph.DatabaseOf(short); database != "" && graph.SystemOf(short) == "" {
			short = short[len(database)+1:]
		}
		owners[short] = append(owners[short], table.Name)
	}
	labels := map[string]string{}
	for short, names := range owners {
		if len(names) == 1 {
			labels[names[0]] = short
		}
	}
	return labels
}

func (s *selection) label(table string) string { return cmp.Or(s.labels[table], table) }

func (s *selection) hasEdge(edge graph.Edge) bool {
	_, walked := s.pairs[[2]string{edge.From, edge.To}]
	return (walked || s.isWhole()) && !s.excludes(edge.From) && !s.excludes(edge.To)
}

// eachLink visits the links, with their ends as label gives them.
func (s *selection) eachLink(ctx context.Context, visit func(*graph.Link) error) error {
	for links, err := range s.batches(ctx) {
		if err != nil {
			return err
		}
		for _, link := range links {
			if !s.hasEdge(link.Edge) {
				continue
			}
			link.From, link.To = s.label(link.From), s.label(link.To)
			if err := visit(&link); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *selection) batches(ctx context.Context) iter.Seq2[[]graph.Link, error] {
	return func(yield func([]graph.Link, error) bool) {
		switch {
		case !s.isWhole():
			yield(s.links, nil)
		case !s.Query.Columns:
			edges, err := s.reader.Links(ctx)
			for _, edge := range edges {
				if !yield([]graph.Link{{Edge: edge}}, nil) {
					return
				}
			}
			yield(nil, err)
		default:
			for tables := range slices.Chunk(s.tables, batchSize) {
				names := make([]string, len(tables))
				for i, table := range tables {
					names[i] = table.Name
				}
				if !yield(query.LinksInto(ctx, s.reader, names)) {
					return
				}
			}
		}
	}
}

// jobs yields the jobs behind the links.
func (s *selection) jobs(ctx context.Context) iter.Seq2[*graph.Job, error] {
	if s.isWhole() {
		return s.reader.Jobs(ctx)
	}
	var ids []string
	for _, link := range s.links {
		ids = append(ids, link.Jobs...)
	}
	slices.Sort(ids)
	return s.reader.JobsByID(ctx, slices.Compact(ids))
}
