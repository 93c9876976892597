package resolve

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// Inside is the lineage of a job with all that is otherwise folded away. To bridge over its parts gives the edges of
// the job's steps, no more and no fewer.
type Inside struct {
	Parts      []Part            `json:"parts"`
	Statements []InsideStatement `json:"statements"` // those that fill a part or a dataset
	// Closed has the datasets that are given only their folded edges, since the way through the parts gave others,
	// or since the job has too many parts.
	Closed []string `json:"closed,omitempty"`
	// Skipping has those of which only some edges lead through the parts.
	Skipping []string `json:"skipping,omitempty"`
}

// A Part holds rows on their way from one dataset to another.
type Part struct {
	Name    string       `json:"name"` // numbered where it repeats: t, t #2
	Kind    PartKind     `json:"kind" enum:"cte,subquery,temporary,variable"`
	File    string       `json:"file,omitempty"`
	Line    int          `json:"line"`
	Columns []PartColumn `json:"columns"`
}

// PartKind tells parts apart.
type PartKind string

// The kinds of part.
const (
	CTE       PartKind = "cte"
	Subquery  PartKind = "subquery"
	Temporary PartKind = "temporary"
	Variable  PartKind = "variable"
)

// A PartColumn belongs to a Part. A copy of graph.AllColumns into the part fills none of those that it lists.
type PartColumn struct {
	Name    string `json:"name"`
	Type    string `json:"type,omitempty"`
	Formula string `json:"formula,omitempty"` // if it reads no column, as count(*); else its edges have it
}

// An InsideStatement has the edges into the parts and datasets that one statement fills.
type InsideStatement struct {
	File   string       `json:"file,omitempty"`
	Line   int          `json:"line"`
	SQL    string       `json:"sql"` // what the spans index
	Offset int          `json:"offset"`
	Flat   bool         `json:"flat,omitempty"`
	Writes []string     `json:"writes"` // in the order that they are filled
	Edges  []graph.Edge `json:"edges"`
}

// lookInside traces a job again, with each part cut off from its readers.
func (c *Catalog) lookInside(job *Job, result *Result) {
	s := c.dissect(job)
	accounts := []*Result{s.result}
	for _, routine := range s.routines {
		accounts = append(accounts, routine.result)
	}
	results := append([]*Result{result}, result.Routines...)
	names := namesOf(results...)
	for i, own := range results {
		if s.inside.isTooLarge() {
			own.Inside = closedWhole(own)
			continue
		}
		// Pieces of other accounts are those of calls. A file that is one routine has absorbed its account.
		pieces := slices.DeleteFunc(slices.Clone(s.inside.pieces), func(p *piece) bool {
			account := slices.Index(accounts, p.account)
			return account < 0 || account != i && len(results) > 1
		})
		own.Inside = assemble(pieces, own, names)
	}
}

func (c *Catalog) dissect(job *Job) *Session {
	s := &Session{catalog: c, options: c.optionsOf(job), job: job, pass: tracing, cycle: noCycle, inside: newDissection()}
	return s.runUnits()
}

// Outside gives a job's steps in the form of an Inside with no parts.
func Outside(result *Result) *Inside { return assemble(nil, result, numbering{}) }

// closedWhole is the Inside of a job with more parts than anyone could read.
func closedWhole(result *Result) *Inside {
	in := Outside(result)
	for _, step := range result.Job.Steps {
		in.Closed = append(in.Closed, step.Target)
	}
	in.Closed = sets.Sorted(in.Closed)
	return in
}

// Edges sums those of all statements.
func (in *Inside) Edges() []graph.Edge {
	var edges []graph.Edge
	for i := range in.Statements {
		edges = append(edges, in.Statements[i].Edges...)
	}
	return graph.Merge(edges)
}

// Datasets lists what the statements read and write, but for the parts.
func (in *Inside) Datasets() (names []string) {
	isPart := make(map[string]bool, len(in.Parts))
	for _, part := range in.Parts {
		isPart[part.Name] = true
	}
	for _, s := range in.Statements {
		names = append(names, s.Writes...)
		for _, edge := range s.Edges {
			names = append(names, edge.From)
		}
	}
	return slices.DeleteFunc(sets.Sorted(names), func(name string) bool { return isPart[name] })
}

// folded gives, by dataset, the edges that are left when the parts are bridged over.
func (in *Inside) folded() map[string][]graph.Edge {
	listed, scratches := map[[2]string]bool{}, map[string]*graph.Scratch{}
	for _, part := range in.Parts {
		scratches[part.Name] = new(graph.Scratch)
		for _, c := range part.Columns {
			listed[[2]string{part.Name, c.Name}] = true
		}
	}
	into := map[string][]graph.Feed{}
	for _, edge := range in.Edges() {
		feed := graph.Feed{From: edge.From, Columns: edge.Columns, Via: scratches[edge.From]}
		if feed.Via != nil {
			feed.Declares = func(column string) bool { return listed[[2]string{edge.From, column}] }
		}
		if scratch := scratches[edge.To]; scratch != nil {
			scratch.Feeds = append(scratch.Feeds, feed)
		} else {
			into[edge.To] = append(into[edge.To], feed)
		}
	}
	folded := make(map[string][]graph.Edge, len(into))
	for target, feeds := range into {
		folded[target] = graph.Bridge(feeds, target)
	}
	return folded
}
