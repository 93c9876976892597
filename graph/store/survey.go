package store

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A link is an edge between two tables, by the numbers that a survey gave them.
type link uint64

func (l link) ends() (from, to int) { return int(l >> 32), int(uint32(l)) }

// survey numbers the tables from 0, and meets each once in that order. It gives, sorted, the edges with an end that
// meet picked, and those of the picked tables that some job declares as a kind that their names do not imply.
// It tells tables apart by a hash, so that a million need no more than 30 MB.
func (ix *Index) survey(ctx context.Context, meet func(name string) (picked bool)) (links []link, unusual []int, err error) {
	if _, err := ix.source(); err != nil {
		return nil, nil, err
	}
	seed, known := maphash.MakeSeed(), map[uint64]int32{}
	var picked []bool
	var numbers []int32
	numberAll := func(tables *NameList) {
		numbers = append(numbers[:0], make([]int32, tables.Len())...)
		for i := range tables.Holding("") {
			hash := maphash.String(seed, tables.Name(i))
			number, met := known[hash]
			if !met {
				number = int32(len(picked))
				known[hash], picked = number, append(picked, meet(tables.Name(i)))
			}
			numbers[i] = number
		}
	}
	err = ix.eachShelf(ctx, func(l *listings) {
		numberAll(&l[tableListing].names)
		c := cursor{l[linkListing].content, 0, len(l[linkListing].content)}
		for range c.int() {
			if table := numbers[c.int()]; picked[table] {
				unusual = append(unusual, int(table))
			}
		}
		for c.more() {
			if from, to := numbers[c.int()], numbers[c.int()]; picked[from] || picked[to] {
				links = append(links, link(from)<<32|link(to))
			}
		}
	}, tableListing, linkListing)
	return sets.Sorted(links), sets.Sorted(unusual), err
}

// A Census is the whole store at the level of databases, as graph.DatabaseOf names them.
type Census struct {
	Stats
	Databases []DatabaseCount // by name
	Flows     []FlowCount     // by their ends

	version int64
}

// A DatabaseCount is a group of datasets.
type DatabaseCount struct {
	Name, System string
	Tables       int
}

// A FlowCount counts the table edges from one database to another, or within one.
type FlowCount struct {
	From, To string
	Edges    int
}

func (s *store) Stats(ctx context.Context) (Stats, error) {
	census, err := s.Census(ctx)
	if err != nil {
		return Stats{}, err
	}
	return census.Stats, nil
}

// Census counts once for each version. Those who ask meanwhile wait for that count, which goes on if they leave.
func (s *store) Census(ctx context.Context) (*Census, error) {
	c := s.cache
	if c == nil {
		return Ask(ctx, s, func(ix *Index) (*Census, error) { return ix.census(ctx) })
	}
	if err := c.counting.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	version, err := s.backend.Version(ctx)
	if known := c.census; err != nil || known != nil && known.version == version {
		c.counting.Release(1)
		return known, err
	}
	var census *Census
	counted := make(chan error, 1)
	c.work.Go(func() {
		defer c.counting.Release(1)
		census, err = Ask(c.open, s, func(ix *Index) (*Census, error) { return ix.census(c.open) })
		c.census = census
		counted <- err
	})
	select {
	case err := <-counted:
		return census, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (ix *Index) census(ctx context.Context) (*Census, error) {
	c, places := new(Census), map[string]int32{}
	var databaseOf []int32
	links, _, err := ix.survey(ctx, func(name string) bool {
		database := graph.DatabaseOf(name)
		place, known := places[database]
		if !known {
			place, places[database] = int32(len(places)), int32(len(places))
			c.Databases = append(c.Databases, DatabaseCount{Name: database, System: strings.Clone(graph.SystemOf(name))})
		}
		c.Databases[place].Tables++
		databaseOf = append(databaseOf, place)
		return true
	})
	if err != nil {
		return nil, err
	}
	flows := map[[2]int32]int{}
	for _, l := range links {
		from, to := l.ends()
		flows[[2]int32{databaseOf[from], databaseOf[to]}]++
	}
	for ends, edges := range flows {
		c.Flows = append(c.Flows, FlowCount{c.Databases[ends[0]].Name, c.Databases[ends[1]].Name, edges})
	}
	slices.SortFunc(c.Databases, func(a, b DatabaseCount) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(c.Flows, func(a, b FlowCount) int { return cmp.Or(strings.Compare(a.From, b.From), strings.Compare(a.To, b.To)) })

	unfinished, err := ix.unfinished(ctx)
	d := ix.facts.directory // which the survey has read
	c.version, c.Stats = ix.snapshot.Version(), Stats{Jobs: d.jobs(), Tables: len(databaseOf), Edges: len(links), Gaps: len(unfinished)}
	for i := range d.Shelves {
		c.Gaps += d.Shelves[i].Gaps
	}
	return c, err
}

// A Surveyed table has its kind only if its name implies it. Otherwise its declarations decide.
type Surveyed struct {
	Name string
	Kind graph.TableKind
	graph.Degree
}

// Survey gives, by name, the tables that keep picks. It reads no job.
func (ix *Index) Survey(ctx context.Context, keep func(name string) bool) ([]Surveyed, error) {
	var tables []Surveyed
	var places []int32 // by number
	links, unusual, err := ix.survey(ctx, func(name string) bool {
		if !keep(name) {
			places = append(places, -1)
			return false
		}
		places, tables = append(places, int32(len(tables))), append(tables, Surveyed{Name: strings.Clone(name), Kind: graph.KindOf(name)})
		return true
	})
	for _, number := range unusual {
		tables[places[number]].Kind = ""
	}
	for _, l := range links {
		from, to := l.ends()
		if from != to && places[from] >= 0 {
			tables[places[from]].Downstream++
		}
		if from != to && places[to] >= 0 {
			tables[places[to]].Upstream++
		}
	}
	slices.SortFunc(tables, func(a, b Surveyed) int { return strings.Compare(a.Name, b.Name) })
	return tables, err
}

// Links gives, by their ends, the first table edges that lead from a table that one function picks to one that the
// other does. It counts them all, and reads no job. A limit of 0 gives all.
func (ix *Index) Links(ctx context.Context, isSource, isTarget func(name string) bool, limit int) (first []graph.Edge, total int, err error) {
	type table struct {
		name           string
		source, target bool
	}
	var tables []table
	var places []int32 // by number
	links, _, err := ix.survey(ctx, func(name string) bool {
		t := table{source: isSource(name), target: isTarget(name)}
		if places = append(places, -1); t.source || t.target {
			t.name = strings.Clone(name)
			places[len(places)-1], tables = int32(len(tables)), append(tables, t)
		}
		return t.target
	})
	ends := func(l link) (source, target *table) {
		if from, to := l.ends(); places[from] >= 0 && places[to] >= 0 {
			return &tables[places[from]], &tables[places[to]]
		}
		return &table{}, &table{}
	}
	links = slices.DeleteFunc(links, func(l link) bool { from, to := ends(l); return !from.source || !to.target })
	slices.SortFunc(links, func(a, b link) int {
		aFrom, aTo := ends(a)
		bFrom, bTo := ends(b)
		if aFrom == bFrom {
			return strings.Compare(aTo.name, bTo.name)
		}
		return strings.Compare(aFrom.name, bFrom.name)
	})
	first = make([]graph.Edge, len(firstOf(links, limit)))
	for i := range first {
		from, to := ends(links[i])
		first[i] = graph.Edge{From: from.name, To: to.name}
	}
	return first, len(links), err
}

func (s *store) Links(ctx context.Context) ([]graph.Edge, error) {
	return Ask(ctx, s, func(ix *Index) ([]graph.Edge, error) {
		every := func(string) bool { return true }
		edges, _, err := ix.Links(ctx, every, every, 0)
		return edges, err
	})
}
