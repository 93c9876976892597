package query

import (
	"context"
	"iter"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A searchIndex holds the texts of a whole index. It is built by the first search, and each later one takes in only
// what has changed. Columns of one name and comment share a term, so there are far fewer terms than columns.
type searchIndex struct {
	mu                         sync.Mutex
	built                      bool
	changedTables, changedJobs map[string]bool

	tables  shelf[string, tableTerm]
	columns shelf[namedPart, columnTerm]
	jobs    shelf[string, jobTerm]
}

// A searchText is in lower case.
type searchText struct{ name, comment string }

// newSearchText copies, so that the texts of neighbouring terms are neighbours in memory too.
func newSearchText(name, comment string) searchText {
	lower := strings.ToLower(name)
	both := lower + " " + strings.ToLower(comment)
	return searchText{both[:len(lower)], both[len(lower)+1:]}
}

type tableTerm struct {
	searchText
	node *store.Vertex // nil once the term is withdrawn
}

// A namedPart is a column, or a field such as addr.zip.
type namedPart struct {
	name, comment string
	isField       bool
}

func namedParts(n *store.Vertex, table graph.Table) []namedPart {
	parts := make([]namedPart, 0, len(table.Columns))
	for _, c := range table.Columns {
		parts = append(parts, namedPart{name: c.Name, comment: c.Comment})
	}
	for _, path := range fieldsOf(n, table.Columns) {
		parts = append(parts, namedPart{name: path, isField: true})
	}
	return parts
}

type columnTerm struct {
	searchText
	column namedPart
	tables []int32 // places on the shelf of tables
}

// parent is the path above a field. A text that finds it should not also find all its fields.
func (t *columnTerm) parent() string { return t.name[:strings.LastIndexByte(t.name, '.')] }

type jobTerm struct {
	searchText
	id string
}

// A signature has a bit for each pair of adjacent bytes in a text. A text that holds a word has all the word's bits,
// so most texts are ruled out without being read.
type signature uint64

const onShelf signature = 1

func signatureOf(text string) signature {
	bits := onShelf
	for i := 1; i < len(text); i++ {
		bits |= 1 << ((uint32(text[i-1])<<8 | uint32(text[i])) * 0x9e3779b1 >> 26)
	}
	return bits
}

// A shelf is a list of terms that only grows, with their signatures side by side for a quick scan.
type shelf[K comparable, T any] struct {
	signatures []signature
	items      []T
	places     map[K]int32
}

func (s *shelf[K, T]) add(key K, text searchText, item T) int32 {
	if s.places == nil {
		s.places = map[K]int32{}
	}
	place := int32(len(s.items))
	s.places[key] = place
	s.items, s.signatures = append(s.items, item), append(s.signatures, signatureOf(text.name)|signatureOf(text.comment))
	return place
}

func (s *shelf[K, T]) withdraw(key K) {
	if place, found := s.places[key]; found {
		var none T
		s.items[place], s.signatures[place] = none, 0
		delete(s.places, key)
	}
}

func (s *shelf[K, T]) mostlyWithdrawn() bool { return len(s.items) > 2*len(s.places) }

func (s *shelf[K, T]) having(bits signature) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, has := range s.signatures {
			if has&bits == bits && !yield(i) {
				return
			}
		}
	}
}

// TableChanged and JobChanged are called while nobody reads the index.
func (s *searchIndex) TableChanged(name string) {
	if s.built {
		s.changedTables[name] = true
	}
}

func (s *searchIndex) JobChanged(id string) {
	if s.built {
		s.changedJobs[strings.Clone(id)] = true
	}
}

// catchUp must come before a search. Only the first call after a change writes anything.
func (s *searchIndex) catchUp(ix *store.Index) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.built && len(s.changedTables)+len(s.changedJobs) == 0 {
		return
	}
	for name := range s.changedTables {
		s.tables.withdraw(name)
		s.addTable(ix.VertexNamed(name))
	}
	for id := range s.changedJobs {
		s.jobs.withdraw(id)
		s.addJob(ix.Job(id))
	}
	if !s.built || s.tables.mostlyWithdrawn() || s.jobs.mostlyWithdrawn() {
		s.tables, s.columns, s.jobs = shelf[string, tableTerm]{}, shelf[namedPart, columnTerm]{}, shelf[string, jobTerm]{}
		for n := range ix.Vertices() {
			s.addTable(n)
		}
		for job := range ix.Jobs() {
			s.addJob(job)
		}
	}
	s.built, s.changedTables, s.changedJobs = true, map[string]bool{}, map[string]bool{}
}

func (s *searchIndex) addTable(n *store.Vertex) {
	if !n.Exists() {
		return
	}
	table, _ := n.Table()
	text := newSearchText(n.Name, table.Comment)
	place := s.tables.add(n.Name, text, tableTerm{text, n})
	for _, c := range namedParts(n, table) {
		term, known := s.columns.places[c]
		if !known {
			c.name, c.comment = strings.Clone(c.name), strings.Clone(c.comment)
			text := newSearchText(c.name, c.comment)
			term = s.columns.add(c, text, columnTerm{searchText: text, column: c})
		}
		s.columns.items[term].tables = append(s.columns.items[term].tables, place)
	}
}

func (s *searchIndex) addJob(job *store.Outline) {
	if job != nil {
		text := newSearchText(job.ID, "")
		s.jobs.add(job.ID, text, jobTerm{text, job.ID})
	}
}

// PrepareSearch builds the index that the first search would otherwise wait for.
func PrepareSearch(ctx context.Context, r store.Reader) error {
	_, err := store.Ask(ctx, r, searchIndexOf)
	return err
}

func searchIndexOf(ix *store.Index) (*searchIndex, error) {
	follower, err := ix.Follower(func() store.Follower { return new(searchIndex) })
	if err != nil {
		return nil, err
	}
	terms, _ := follower.(*searchIndex)
	terms.catchUp(ix)
	return terms, nil
}
