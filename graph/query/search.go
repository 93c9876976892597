package query

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A Hit is something that Search found.
type Hit struct {
	Name    string `json:"name"` // of a column, db.table.column; of a job, its ID
	Kind    string `json:"kind"` // a TableKind, ColumnHit or JobHit
	Table   string `json:"table,omitempty"`
	Column  string `json:"column,omitempty"`
	Comment string `json:"comment,omitempty"`
}

// The kinds of Hit that are no TableKind.
const (
	ColumnHit = "column"
	JobHit    = "job"
)

const defaultHits = 20

// Search finds tables, columns and jobs whose name or comment holds every word of the text, in any letter case.
// The best come first, and among equals the shortest. A limit of 0 gives 20.
func Search(ctx context.Context, r store.Reader, text string, limit int) ([]Hit, error) {
	return find(ctx, r, wordsOf(text), limit, false)
}

// Findings answer a search.
type Findings struct {
	Results []Hit `json:"results"`           // best first
	More    bool  `json:"more,omitempty"`    // the limit cut them short
	Similar []Hit `json:"similar,omitempty"` // where there are none, the tables and columns that are a few slips away
}

// Find is Search, and says whether there are more results, or else what may have been meant.
func Find(ctx context.Context, r store.Reader, text string, limit int, onlyTables bool) (*Findings, error) {
	if limit <= 0 {
		limit = defaultHits
	}
	hits, err := find(ctx, r, wordsOf(text), limit+1, onlyTables)
	found := &Findings{Results: hits[:min(len(hits), limit)], More: len(hits) > limit}
	if err == nil && len(hits) == 0 {
		found.Similar, err = find(ctx, r, looseWordsOf(text), limit, onlyTables)
	}
	return found, err
}

// PrepareSearch reads the lists that the first search would otherwise wait for.
func PrepareSearch(ctx context.Context, r store.Reader) error {
	_, err := store.Ask(ctx, r, func(ix *store.Index) (struct{}, error) {
		return struct{}{}, cmp.Or(ix.EachColumnList(ctx, func(_, _ *store.NameList) {}), ix.EachJobList(ctx, func(*store.NameList) {}))
	})
	return err
}

// A matcher ranks what a search finds, from 0 for the best. Its texts are in lower case.
type matcher interface {
	// cues gives texts of which every table and job that it finds holds one.
	cues() []string
	// columnCues is that for columns.
	columnCues() []string
	// leading is a rank that only tables can be above.
	leading() int
	table(text searchText, worst *candidate) (rank int)
	job(id string, worst *candidate) (rank int)
	// column gives the best rank that it has in any table, and a function if that depends on the table's name.
	column(text searchText, isField bool) (best int, in func(table string) (rank int))
}

// unranked is the rank of what is not found.
const unranked = math.MaxInt / 2

// A searchText is in lower case.
type searchText struct{ name, comment string }

// A candidate is what a store's lists suggest. Only the jobs that declare or use a table can tell whether it has a
// listed comment or column.
type candidate struct {
	rank        int
	name, exact string // of the table, job or column, in lower case and as it is spelt
	kind        string // ColumnHit, JobHit, or empty for a table
	table       string // of a column
	lowerTable  string
	isField     bool
}

func (c *candidate) compareNames(other *candidate) int {
	if difference := cmp.Or(c.rank-other.rank, len(c.name)-len(other.name)); difference != 0 {
		return difference
	}
	return strings.Compare(c.name, other.name)
}

// compare needs no kinds, since each has ranks of its own.
func (c *candidate) compare(other *candidate) int {
	if order := c.compareNames(other); order != 0 {
		return order
	}
	if order := strings.Compare(c.lowerTable, other.lowerTable); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(c.table, other.table), strings.Compare(c.exact, other.exact), compareFlags(c.isField, other.isField))
}

func compareFlags(a, b bool) int {
	return strings.Compare(strconv.FormatBool(a), strconv.FormatBool(b))
}

// find takes the best candidates, and more if some of them turn out to be wrong.
func find(ctx context.Context, r store.Reader, m matcher, limit int, onlyTables bool) ([]Hit, error) {
	if limit <= 0 {
		limit = defaultHits
	}
	for wanted := limit; len(m.cues()) > 0; wanted = min(wanted, math.MaxInt/4) * 4 {
		best, err := store.Ask(ctx, r, func(ix *store.Index) ([]candidate, error) {
			s := &search{matcher: m, limit: wanted}
			err := s.run(ctx, ix, onlyTables)
			return s.best, err
		})
		if err != nil {
			return nil, err
		}
		hits, err := store.Ask(ctx, r, func(ix *store.Index) ([]Hit, error) { return confirm(ctx, ix, m, best) })
		if err != nil || len(hits) >= limit || len(best) < wanted {
			return hits[:min(len(hits), limit)], err
		}
	}
	return []Hit{}, nil
}

type search struct {
	matcher
	limit int
	best  []candidate // in order
	worst *candidate  // the last of those, once there are enough
}

func (s *search) run(ctx context.Context, ix *store.Index, onlyTables bool) error {
	cues := s.cues()
	err := ix.EachTableList(ctx, func(tables *store.NameList) {
		for _, cue := range cues {
			for i := range tables.Holding(cue) {
				name, comment := tables.Lower(i)
				if rank := s.table(searchText{name, comment}, s.worst); rank != unranked {
					s.offer(candidate{rank: rank, name: name, exact: tables.Name(i)})
				}
			}
		}
	})
	if err != nil || onlyTables || s.worst != nil && s.worst.rank < s.leading() {
		return err
	}
	columnCues := s.columnCues()
	err = ix.EachColumnList(ctx, func(columns, tables *store.NameList) {
		for _, cue := range columnCues {
			s.offerColumns(columns, tables, cue)
		}
	})
	if err != nil {
		return err
	}
	if _, isLoose := s.matcher.(*looseWords); isLoose {
		return nil
	}
	return ix.EachJobList(ctx, func(jobs *store.NameList) {
		for i := range jobs.Holding(cues[0]) {
			id, _ := jobs.Lower(i)
			if rank := s.job(id, s.worst); rank != unranked {
				s.offer(candidate{rank: rank, name: id, exact: jobs.Name(i), kind: JobHit})
			}
		}
	})
}

func (s *search) offerColumns(columns, tables *store.NameList, cue string) {
	for i := range columns.Holding(cue) {
		name, comment := columns.Lower(i)
		found := candidate{name: name, exact: columns.Name(i), kind: ColumnHit, isField: columns.IsField(i)}
		var in func(string) int
		if found.rank, in = s.column(searchText{name, comment}, found.isField); found.rank == unranked || s.worst != nil && found.compareNames(s.worst) > 0 {
			continue
		}
		for table := range columns.Tables(i) {
			found.table = tables.Name(table)
			if found.lowerTable, _ = tables.Lower(table); found.lowerTable == "" {
				found.lowerTable = strings.ToLower(found.table)
			}
			if in != nil {
				found.rank = in(found.lowerTable)
			}
			if found.rank != unranked {
				s.offer(found)
			}
		}
	}
}

func (s *search) offer(c candidate) {
	if s.worst != nil && c.compare(s.worst) >= 0 {
		return
	}
	place, known := sort.Find(len(s.best), func(i int) int { return c.compare(&s.best[i]) })
	if known {
		return
	}
	if s.best = slices.Insert(s.best, place, c); len(s.best) >= s.limit {
		s.best = s.best[:s.limit]
		s.worst = &s.best[s.limit-1]
	}
}

// confirm gives the candidates that hold. It fetches the jobs that read a table only for a column that is not declared.
func confirm(ctx context.Context, ix *store.Index, m matcher, candidates []candidate) ([]Hit, error) {
	var names []string
	for _, c := range candidates {
		if c.kind != JobHit {
			names = append(names, cmp.Or(c.table, c.exact))
		}
	}
	if _, err := ix.Named(ctx, names, store.ByDeclared); err != nil {
		return nil, err
	}
	declared, undeclared := map[string][]store.Part{}, []string(nil)
	for _, c := range candidates {
		if n := ix.VertexNamed(c.table); c.kind == ColumnHit && n != nil && declared[c.table] == nil {
			declared[c.table] = partsOf(n.DeclaredColumns(), nil)
		}
		if c.kind == ColumnHit && !slices.ContainsFunc(declared[c.table], c.is) {
			undeclared = append(undeclared, c.table)
		}
	}
	used, err := ix.Named(ctx, undeclared, store.TableKeys...)
	for _, n := range used {
		table, _ := n.Table()
		declared[n.Name] = partsOf(table.Columns, usedFields(n))
	}
	hits := []Hit{}
	for _, c := range candidates {
		if hit, holds := c.hit(m, ix.VertexNamed(c.exact), declared[c.table]); holds {
			hits = append(hits, hit)
		}
	}
	return hits, err
}

func (c *candidate) is(part store.Part) bool {
	return part.Name == c.exact && part.IsField == c.isField
}

// hit takes a table's vertex, if any job declares it, and the parts of a column's table.
func (c *candidate) hit(m matcher, n *store.Vertex, parts []store.Part) (hit Hit, holds bool) {
	switch c.kind {
	case JobHit:
		return Hit{Name: c.exact, Kind: JobHit}, true
	case ColumnHit:
		for _, part := range parts {
			if !c.is(part) {
				continue
			}
			rank, in := m.column(searchText{c.name, strings.ToLower(part.Comment)}, c.isField)
			if in != nil {
				rank = in(c.lowerTable)
			}
			if rank == c.rank {
				return Hit{c.table + "." + c.exact, ColumnHit, c.table, c.exact, part.Comment}, true
			}
		}
		return hit, false
	}
	if hit = (Hit{Name: c.exact, Kind: string(graph.KindOf(c.exact))}); n != nil {
		hit.Kind, hit.Comment = string(n.Kind), n.Declared().Comment
	}
	return hit, m.table(searchText{c.name, strings.ToLower(hit.Comment)}, nil) == c.rank
}

func partsOf(columns []graph.Column, used []part) []store.Part {
	parts := make([]store.Part, 0, len(columns))
	for _, c := range columns {
		parts = append(parts, store.Part{Name: c.Name, Comment: c.Comment})
		for _, path := range store.DeclaredFields(c) {
			parts = append(parts, store.Part{Name: path, IsField: true})
		}
	}
	for _, field := range used {
		parts = append(parts, store.Part{Name: graph.JoinFields(field.column, field.field), IsField: true})
	}
	return parts
}
