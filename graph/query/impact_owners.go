package query

import (
	"cmp"
	"slices"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A Contact is someone to tell of a change, with what is theirs.
type Contact struct {
	Name     string        `json:"name"`
	Origins  []graph.Owner `json:"origins" doc:"The places that make it theirs"`
	Uses     []int         `json:"uses" doc:"Indexes into the answer's uses"`
	DeadEnds []int         `json:"deadEnds" doc:"Indexes into the answer's deadEnds"`
	Tables   []string      `json:"tables" doc:"The one asked about, and those downstream, nearest first"`
}

// addOwners says who to tell. It is called once the ways are sorted.
func (w *walk) addOwners(a *Assessment, d *Directory) {
	var roll Roll[Contact]
	jobs := w.owningJobs(len(d.files) > 0)
	ofUse := func(use *Usage) []graph.Owner {
		owners := d.OfTable(use.Target)
		if use.How == graph.DDL {
			owners = d.OfTable(use.Table)
		}
		if job := jobs[use.Job]; job != nil {
			return append(owners, d.OfStatement(new(job.Head()), use.File)...)
		}
		return owners
	}
	for i := range a.Uses {
		use := &a.Uses[i]
		use.Owners = roll.Add(ofUse(use), func(c *Contact) { c.Uses = append(c.Uses, i) })
	}
	for i := range a.DeadEnds {
		use := &a.DeadEnds[i]
		use.Owners = roll.Add(ofUse(use), func(c *Contact) { c.DeadEnds = append(c.DeadEnds, i) })
	}
	roll.Add(d.OfTable(a.Table), func(c *Contact) { c.Tables = append(c.Tables, a.Table) })
	carriers := map[int32][]graph.Owner{}
	for i, way := range w.ways {
		if number := int32(way >> 32); i == 0 || way != w.ways[i-1] {
			if owners := d.ofWriter(w.nodes[0].Job(store.Mention{JobNumber: int32(way)}), w.ix.Vertex(number).Name); owners != nil {
				carriers[number] = append(carriers[number], owners...)
			}
		}
	}
	for i := 0; i < len(a.Tables) && (len(carriers) > 0 || !d.IsEmpty()); i++ {
		table, n := &a.Tables[i], w.nodes[len(w.nodes)-len(a.Tables)+i]
		table.Owners = roll.Add(append(d.OfTable(n.Name), carriers[n.Number]...), func(c *Contact) { c.Tables = append(c.Tables, n.Name) })
	}
	if len(roll.shares) > 0 {
		w.ownTests(a, d, carriers, &roll)
	}
	a.Owners = roll.List(func(c *Contact, name string, origins []graph.Owner) {
		*c = Contact{name, origins, append([]int{}, c.Uses...), append([]int{}, c.DeadEnds...), append([]string{}, c.Tables...)}
	})
	slices.SortStableFunc(a.Owners, func(x, y Contact) int { return cmp.Compare(min(len(y.Uses), 1), min(len(x.Uses), 1)) })
	a.Unowned = []int{}
	for i := range a.Uses {
		if a.Uses[i].Owners == nil {
			a.Unowned = append(a.Unowned, i)
		}
	}
	a.KnowsOwners = len(a.Owners) > 0 || !d.IsEmpty()
}

// KindOfTests is that of the jobs whose queries, unless they have an owner, belong to those of the table that they read.
const KindOfTests = "dbt"

// ownTests gives each dbt test that has no owner to the owners of what it tests.
func (w *walk) ownTests(a *Assessment, d *Directory, carriers map[int32][]graph.Owner, roll *Roll[Contact]) {
	jobs := w.owningJobs(true)
	isOrphan := func(use Usage) bool {
		return use.Owners == nil && use.How == graph.Select && jobs[use.Job].Head().Kind == KindOfTests
	}
	ofAsked := sync.OnceValue(func() []graph.Owner { return d.ofVertex(w.nodes[0]) })
	for i, use := range a.Uses {
		if isOrphan(use) {
			a.Uses[i].Owners = roll.Add(ofAsked(), func(c *Contact) { c.Uses = append(c.Uses, i) })
		}
	}
	for i, use := range a.DeadEnds {
		if isOrphan(use) {
			owners := append(d.OfTable(use.Table), carriers[w.ix.VertexNamed(use.Table).Number]...)
			a.DeadEnds[i].Owners = roll.Add(owners, func(c *Contact) { c.DeadEnds = append(c.DeadEnds, i) })
		}
	}
}

// owningJobs gives, by ID, the jobs behind the walk's uses: all of them, or those that may name their own owners.
func (w *walk) owningJobs(all bool) map[string]*store.Outline {
	jobs := map[string]*store.Outline{}
	for i, n := range w.nodes {
		note := func(m store.Mention) {
			if job := n.Job(m); all || job.NamesOwners() {
				jobs[job.ID] = job
			}
		}
		mentions := n.DeadEnds
		if i <= len(w.families) {
			mentions = n.Uses
			for _, a := range slices.Concat(n.Arcs[:]...) {
				note(a.Mention)
			}
		}
		for _, m := range mentions {
			note(m)
		}
	}
	return jobs
}
