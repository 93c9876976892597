package diff

import (
	"cmp"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
)

// A Contact is someone to tell of the change, with what is theirs.
type Contact struct {
	Name       string        `json:"name"`
	Origins    []graph.Owner `json:"origins"`    // the places that make it theirs
	Breaks     []int         `json:"breaks"`     // indexes into the report's
	Unjudged   []int         `json:"unjudged"`   // the same
	Tagged     []int         `json:"tagged"`     // the same
	Tables     []string      `json:"tables"`     // that changed
	Downstream []string      `json:"downstream"` // of those
}

// A directory is a query.Directory in which the compared jobs have no source, since a stored one may have their name.
type directory struct {
	*query.Directory
	jobs map[[2]string]*job
}

func (c *comparison) newDirectory() directory {
	own := slices.Clone(c.input.NewAnnotations)
	for i := range own {
		own[i].Source = ""
	}
	d := directory{query.NewDirectory(append(own, c.input.OthersAnnotations...)), map[[2]string]*job{}}
	for _, j := range slices.Concat(c.old.jobs, c.new.jobs, c.others.jobs) {
		d.jobs[[2]string{j.place("", 0).Source, j.Name}] = j
	}
	return d
}

// at gives the owners of the statement at a place, which writes a target if it has one.
func (d directory) at(p Place, target string) []graph.Owner {
	head := graph.Job{File: p.File}
	if j := d.jobs[[2]string{p.Source, p.Job}]; j != nil {
		head = *j.Job.Job
	}
	head.Source = p.Source
	return append(d.OfTable(target), d.OfStatement(&head, p.File)...)
}

func (c *comparison) findOwners() {
	r, d := c.report, c.newDirectory()
	var roll query.Roll[Contact]
	r.Unowned = []int{}
	for i, b := range r.Breaks {
		owners := d.at(b.Place, b.Target)
		if j := d.jobs[[2]string{b.Source, b.Job}]; len(owners) == 0 && b.Target == "" && j != nil && j.Kind == query.KindOfTests {
			owners = c.ownersOf(d, b.Table)
		}
		if r.Breaks[i].Owners = roll.Add(owners, func(to *Contact) { to.Breaks = append(to.Breaks, i) }); r.Breaks[i].Owners == nil {
			r.Unowned = append(r.Unowned, i)
		}
	}
	for i, gap := range r.Unjudged {
		roll.Add(d.at(Place{gap.Source, gap.Job, gap.File, gap.Line}, ""), func(to *Contact) { to.Unjudged = append(to.Unjudged, i) })
	}
	for i, e := range r.Tagged { // who owns the value should hear of it too
		roll.Add(append(d.at(e.Place, e.Table), c.ownersOf(d, e.Path[0].Table)...), func(to *Contact) { to.Tagged = append(to.Tagged, i) })
	}
	told := map[string]bool{}
	for _, t := range r.Tables {
		if !t.OnlyRead {
			told[t.Name] = true
			roll.Add(c.ownersOf(d, t.Name), func(to *Contact) { to.Tables = append(to.Tables, t.Name) })
		}
	}
	for _, t := range r.Tables {
		for _, reached := range t.Downstream {
			if !told[reached.Table] && !t.OnlyRead {
				told[reached.Table] = true
				roll.Add(c.ownersOf(d, reached.Table), func(to *Contact) { to.Downstream = append(to.Downstream, reached.Table) })
			}
		}
	}
	r.Owners = roll.List(func(to *Contact, name string, origins []graph.Owner) {
		*to = Contact{name, origins, listed(to.Breaks), listed(to.Unjudged), listed(to.Tagged), listed(to.Tables), listed(to.Downstream)}
	})
	slices.SortStableFunc(r.Owners, func(a, b Contact) int { return cmp.Compare(min(len(b.Breaks), 1), min(len(a.Breaks), 1)) })
	r.KnowsOwners = len(r.Owners) > 0 || !d.IsEmpty()
}

func listed[T any](items []T) []T { return append([]T{}, items...) }

// ownersOf gives those of a table: by its name, and of what writes it, or else declares it, or did.
func (c *comparison) ownersOf(d directory, name string) []graph.Owner {
	owners, writers := d.OfTable(name), c.writers(name)
	if len(writers) == 0 {
		writers = c.old.table(name).writers
	}
	for _, w := range writers {
		owners = append(owners, d.at(w.place(), "")...)
	}
	if declarer := cmp.Or(c.new.table(name).declarer, c.others.table(name).declarer, c.old.table(name).declarer); declarer != nil && len(writers) == 0 {
		owners = append(owners, d.at(declarer.place("", 0), "")...)
	}
	return owners
}
