package dbt

import (
	"cmp"
	"path"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

// A node is an entry with its configuration and its name in the warehouse.
type node struct {
	*entry
	text      string
	template  *jinja.Template // nil if there is none that can be read
	config    map[string]document
	lists     map[string][]document // the settings that add up: hooks and tags
	relation  relation
	enabled   bool
	elsewhere bool // it is disabled, but may not be for another target
	isPython  bool
	isBroken  bool // its template only makes the calls that could be picked out of its text
	gaps      []graph.Gap

	// From a manifest.
	uniqueID string
	compiled string
	parents  []string // by unique ID
}

func (n *node) materialized() string {
	return cmp.Or(n.config["materialized"].text(), map[string]string{model: "view"}[n.kind], n.kind)
}

func (n *node) start() eval.Origin {
	switch {
	case n.block != nil:
		return n.block.Origin
	case n.definedInYAML():
		return n.properties.at("name").origin()
	}
	return eval.Origin{File: n.file, Line: 1}
}

// nodeOf reads an entry's file only when it is asked for, so that a model depends on no others than its parents.
func (p *project) nodeOf(job parsers.Builder, e *entry) *node {
	if e.settled != nil {
		return e.settled
	}
	return once(job, "dbt node "+p.own.root+" "+e.file+" "+e.id(), func(job parsers.Builder) *node {
		n := &node{entry: e, config: map[string]document{}, lists: map[string][]document{}}
		n.read(job)
		p.configure(n)
		return n
	})
}

func (n *node) read(job parsers.Builder) {
	switch {
	case n.kind == seed:
		return
	case n.block != nil:
		n.template = n.block.Template()
		return
	case n.definedInYAML():
		n.parse("select * from {{ " + n.properties.at("relation").text() + " }}")
		return
	}
	file, ok := job.At(n.file)
	if n.isPython = strings.EqualFold(path.Ext(n.file), ".py"); !ok {
		n.gaps = []graph.Gap{{File: n.file, Line: 1, Severity: graph.Error, Code: graph.GapUnreadable, Message: "the model cannot be read as text"}}
	} else if n.isPython {
		n.parse(pythonCalls(file.Text))
		n.text = file.Text
	} else {
		n.parse(file.Text)
	}
}

func (n *node) parse(text string) {
	var err error
	n.text = text
	if n.template, err = jinja.Parse(text, n.start()); err != nil {
		n.gaps = append(n.gaps, jinja.SyntaxGap(err, text))
		n.template, _ = jinja.Parse(callsIn(text, false), n.start())
		n.isBroken = true
	}
}
