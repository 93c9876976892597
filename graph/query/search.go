package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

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
	return search{limit: limit}.find(ctx, r, text, (*search).run)
}

func (s search) find(ctx context.Context, r store.Reader, text string, run func(*search, *searchIndex)) ([]Hit, error) {
	if s.words = strings.Fields(strings.ToLower(store.Unquoted(text))); s.limit <= 0 {
		s.limit = defaultHits
	}
	return store.Ask(ctx, r, func(ix *store.Index) ([]Hit, error) {
		terms, err := searchIndexOf(ix)
		if err != nil {
			return nil, err
		}
		if len(s.words) > 0 {
			run(&s, terms)
		}
		return s.hits(), ctx.Err()
	})
}

// A fit says how well a text matches, best first.
type fit uint8

const (
	wholeName fit = iota
	startOfName
	startOfWord
	inName
	inComment
	noFit
)

// The rank of each fit. Tables lead, since a common column would otherwise bury the table named after it.
var (
	tableRanks  = [noFit]int{0, 1, 2, 5, 9}
	columnRanks = [noFit]int{4, 6, 7, 8, 11}
	jobRanks    = [noFit]int{3, 10, 10, 10}
)

type search struct {
	words      []string
	limit      int
	onlyTables bool
	best       []candidate
	worst      *candidate // that is still among the best, once there are enough
}

type candidate struct {
	rank   int
	name   string // of the table, job or column, in lower case
	table  *tableTerm
	column *columnTerm
	job    *jobTerm
}

func (c *candidate) compareNames(other *candidate) int {
	if difference := cmp.Or(c.rank-other.rank, len(c.name)-len(other.name)); difference != 0 {
		return difference
	}
	return strings.Compare(c.name, other.name)
}

func (c *candidate) compare(other *candidate) int {
	order := c.compareNames(other)
	if order == 0 && c.column != nil { // the same rank is the same kind
		order = strings.Compare(c.table.name, other.table.name)
	}
	if order == 0 { // they differ only in letter case
		order = strings.Compare(c.hit().Name, other.hit().Name)
	}
	return order
}

func (c *candidate) hit() Hit {
	if c.job != nil {
		return Hit{Name: c.job.id, Kind: JobHit}
	}
	table := c.table.node
	if c.column != nil {
		column := c.column.column
		return Hit{table.Name + "." + column.name, ColumnHit, table.Name, column.name, column.comment}
	}
	declared := table.Declared()
	return Hit{Name: table.Name, Kind: string(table.Kind), Comment: declared.Comment}
}

func (s *search) run(index *searchIndex) {
	var wanted signature
	for _, word := range s.words {
		wanted |= signatureOf(word)
	}
	for i := range index.tables.having(wanted) {
		t := &index.tables.items[i]
		if s.hopeless(t.name, &tableRanks) {
			continue
		}
		if fit := s.fit(t.searchText, '.'); fit != noFit {
			s.offer(candidate{rank: tableRanks[fit], name: t.name, table: t})
		}
	}
	if s.onlyTables || s.worst != nil && s.worst.rank < jobRanks[wholeName] {
		return
	}
	s.qualifiedColumns(index)
	for i := range index.columns.having(wanted) {
		term := &index.columns.items[i]
		fit := s.fit(term.searchText, '.')
		if fit == noFit || term.column.isField && s.fit(searchText{name: term.parent()}, 0) != noFit {
			continue
		}
		s.offerColumns(index, candidate{rank: columnRanks[fit], name: term.name, column: term})
	}
	for i := range index.jobs.having(wanted) {
		job := &index.jobs.items[i]
		if s.hopeless(job.name, &jobRanks) {
			continue
		}
		if fit := s.fit(job.searchText, '/'); fit != noFit {
			s.offer(candidate{rank: jobRanks[fit], name: job.name, job: job})
		}
	}
}

// offerColumns offers a column of each table that has it.
func (s *search) offerColumns(index *searchIndex, found candidate) {
	if s.worst != nil && found.compareNames(s.worst) > 0 {
		return
	}
	for _, table := range found.column.tables {
		if found.table = &index.tables.items[table]; found.table.node != nil {
			s.offer(found)
		}
	}
}

// qualifiedColumns reads a text such as sales.am or sales.addr.z as the start of a column or field of the tables named sales.
func (s *search) qualifiedColumns(index *searchIndex) {
	for dot, char := range s.words[0] {
		if char == '.' && dot > 0 && len(s.words) == 1 {
			s.columnsStarting(index, s.words[0][:dot], s.words[0][dot+1:])
		}
	}
}

func (s *search) columnsStarting(index *searchIndex, qualifier, start string) {
	for i := range index.tables.having(signatureOf(qualifier)) {
		t := &index.tables.items[i]
		if t.name != qualifier && !store.EndsInParts(t.name, qualifier) {
			continue
		}
		table, _ := t.node.Table()
		for _, column := range namedParts(t.node, table) {
			term := &columnTerm{searchText: newSearchText(column.name, column.comment), column: column}
			if column.isField && strings.HasPrefix(term.parent(), start) {
				continue
			}
			if strings.HasPrefix(term.name, start) && s.fit(term.searchText, 0) == noFit { // or it is found twice
				s.offer(candidate{rank: columnRanks[fitOf(term.name, start, 0)], name: term.name, table: t, column: term})
			}
		}
	}
}

// hopeless reports, without looking through a name, that it cannot be among the best.
func (s *search) hopeless(name string, ranks *[noFit]int) bool {
	return s.worst != nil && cmp.Or(ranks[startOfName]-s.worst.rank, len(name)-len(s.worst.name)) > 0 &&
		!strings.HasSuffix(name, s.words[0])
}

// fit is that of the word that fits worst.
func (s *search) fit(text searchText, separator byte) fit {
	worst := wholeName
	for _, word := range s.words {
		fit := fitOf(text.name, word, separator)
		if fit == noFit {
			if !strings.Contains(text.comment, word) {
				return noFit
			}
			fit = inComment
		}
		worst = max(worst, fit)
	}
	return worst
}

// fitOf finds the best place of a word in a name, which also starts anew after each separator or colon.
func fitOf(name, word string, separator byte) fit {
	best := noFit
	for at := 0; at <= len(name); at++ {
		found := strings.Index(name[at:], word)
		if found < 0 {
			break
		}
		at += found
		starts := at == 0 || name[at-1] == separator || name[at-1] == ':'
		switch {
		case starts && at+len(word) == len(name):
			return wholeName
		case starts:
			best = startOfName
		case strings.IndexByte("_-./ ", name[at-1]) >= 0:
			best = min(best, startOfWord)
		default:
			best = min(best, inName)
		}
	}
	return best
}

func (s *search) offer(c candidate) {
	if s.worst != nil && c.compare(s.worst) >= 0 {
		return
	}
	if s.best = append(s.best, c); len(s.best)/2 >= s.limit {
		s.trim()
		worst := s.best[s.limit-1]
		s.worst = &worst
	}
}

func (s *search) trim() {
	slices.SortFunc(s.best, func(a, b candidate) int { return a.compare(&b) })
	s.best = s.best[:min(len(s.best), s.limit)]
}

func (s *search) hits() []Hit {
	s.trim()
	hits := make([]Hit, len(s.best))
	for i, c := range s.best {
		hits[i] = c.hit()
	}
	return hits
}
