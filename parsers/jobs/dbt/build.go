package dbt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A build is the SQL that dbt would run for one node, in order.
type build struct {
	*project
	job     parsers.Builder  // while files are read
	session *resolve.Session // or else while jobs are traced
	found   *findings

	scripts      []resolve.Script
	parents      []relation
	gaps         []graph.Gap
	introspects  bool
	hidesColumns bool // a part of the query is not known
	creates      bool // a script makes the node's table
}

// findings keeps what was looked up while files could be read, for when a node is rendered again.
type findings struct {
	nodes map[reference]*node
	graph jinja.Value
}

// A reference is a call of ref.
type reference struct {
	from              *pkg
	in, name, version string
}

func (p *project) newBuild(job parsers.Builder) *build {
	return &build{project: p, job: job, found: &findings{nodes: map[reference]*node{}}}
}

// find prefers the package that asks, and then the project.
func (b *build) find(ref reference) *node {
	best, known := b.found.nodes[ref]
	if known || b.job == nil {
		return best
	}
	for _, e := range b.byName[ref.name] {
		if ref.in != "" && e.pkg.name != ref.in || ref.version == "" && !e.latest || ref.version != "" && e.version.at("v").text() != ref.version {
			continue
		}
		if n := b.nodeOf(b.job, e); n.enabled && (best == nil || e.pkg == ref.from) {
			best = n
		}
	}
	b.found.nodes[ref] = best
	return best
}

func (b *build) reads(rel relation) {
	if !slices.Contains(b.parents, rel) {
		b.parents = append(b.parents, rel)
	}
}

func (b *build) report(gaps ...graph.Gap) {
	for _, gap := range gaps {
		if !slices.ContainsFunc(b.gaps, func(g graph.Gap) bool { return g.File == gap.File && g.Line == gap.Line && g.Message == gap.Message }) {
			b.gaps = append(b.gaps, gap)
		}
	}
}

// add runs SQL in the node's session. Text that is nothing but an unknown has its gap already.
func (b *build) add(at eval.Origin, sql eval.String) {
	if onlyUnknown().MatchString(sql.Text) {
		return
	}
	script := resolve.Script{
		Origin: resolve.Origin{File: at.File, Line: at.Line}, Connection: b.connection(), Dialect: b.target.Dialect, Text: sql.Text,
		Continues: len(b.scripts) > 0,
	}
	if !slices.ContainsFunc(b.scripts, func(s resolve.Script) bool { return s.Text == script.Text }) {
		script.Locate(sql.Lines())
		b.scripts = append(b.scripts, script)
	}
}

var onlyUnknown = lazyRegexp(`\A(?:[\s;]|--.*|\$\{[^}]*\})*\z`)

// connection says where the bare names of hooks and models live.
func (p *project) connection() resolve.Connection {
	place := resolve.Connection{System: p.target.System, Database: p.target.schema}
	if p.target.hasSchemas {
		place.Database, place.Schema = p.target.database, p.target.schema
	}
	return place
}

// node adds all that is run to build a node.
func (b *build) node(n *node) {
	b.report(n.gaps...)
	b.hooks(n, n.lists["pre_hook"])
	b.hooks(n, n.config["sql_header"].items())
	b.readsAll(n.parents, map[string]bool{})
	first, later := b.queries(n)
	b.creates = len(first) > 0
	for _, query := range first {
		b.add(n.start(), b.creating(n, query))
	}
	for _, query := range later {
		if !slices.ContainsFunc(first, func(s eval.String) bool { return s.Text == query.Text }) {
			b.add(n.start(), before(query, "INSERT INTO "+n.relation.String()+" BY NAME "))
		}
	}
	b.hooks(n, n.lists["post_hook"])
}

// queries gives what a node selects on its first run, and on later ones if it tells them apart.
func (b *build) queries(n *node) (first, later []eval.String) {
	if n.compiled != "" {
		return b.compiledQueries(n)
	}
	first, c := b.render(n, false)
	if c.asksIfBuilt {
		later, _ = b.render(n, true)
	}
	return first, later
}

// render gives a node's queries, each with the ephemeral models that it uses.
func (b *build) render(n *node, built bool) ([]eval.String, *context) {
	queries, c := b.renderAlone(n, built)
	if n.isPython || n.isBroken {
		queries = nil
	}
	var definitions [][]eval.String
	seen := map[*node]bool{n: true}
	var define func(used []*node)
	define = func(used []*node) {
		for _, ephemeral := range used {
			if seen[ephemeral] {
				continue
			}
			seen[ephemeral] = true
			b.report(ephemeral.gaps...)
			bodies, inner := b.renderAlone(ephemeral, false)
			define(inner.ephemerals)
			if len(bodies) == 0 || ephemeral.isBroken {
				queries = nil
			}
			for i, body := range bodies {
				bodies[i] = eval.Concat(before(body, ephemeral.relation.String()+" AS ("), eval.Literal("\n)"))
			}
			definitions = append(definitions, bodies)
		}
	}
	define(c.ephemerals)
	return withDefinitions(queries, definitions), c
}

func (b *build) renderAlone(n *node, built bool) (queries []eval.String, c *context) {
	c = b.newContext(b, n, n.start())
	if c.built = built; n.template == nil {
		return nil, c
	}
	for _, query := range c.Do(func() jinja.Value { return c.Render(n.template) }) {
		c.reportUnknowns(query)
		start := len(query.Text) - len(strings.TrimLeft(query.Text, " \t\r\n"))
		if query = query.Slice(start, max(start, len(strings.TrimRight(query.Text, "; \t\r\n")))); !onlyUnknown().MatchString(query.Text) {
			if len(c.Gaps) > 0 && !query.Known() {
				query, b.hidesColumns = withoutFragments(query, b.target.Dialect), true
			}
			queries = append(queries, query)
		}
	}
	b.collect(c, n.start())
	return queries, c
}

// collect takes what a template did beside giving its text.
func (b *build) collect(c *context, at eval.Origin) {
	b.report(c.Gaps...)
	b.add(at, c.header)
	for _, sql := range c.statements {
		b.add(at, sql)
	}
}

// before puts text on the first line of a query, so that lines keep their numbers.
func before(query eval.String, text string) eval.String {
	at, _ := query.OriginAt(0)
	return eval.Concat(eval.Written(text, at), query)
}

// blank matches a space or a comment.
const blank = `\s|--[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/`

var withClause = lazyRegexp(`(?i)\A(?:` + blank + `)*with\s+(?:recursive\s+)?`)

// withDefinitions puts CTEs in front of each query. Where they have variants too, each is taken at least once.
func withDefinitions(queries []eval.String, definitions [][]eval.String) (all []eval.String) {
	if len(definitions) == 0 || len(queries) == 0 {
		return queries
	}
	count := len(queries)
	for _, variants := range definitions {
		count = max(count, len(variants))
	}
	for i := range count {
		var ctes []eval.String
		for _, variants := range definitions {
			ctes = append(ctes, variants[i%len(variants)])
		}
		query := queries[i%len(queries)]
		start, comma := before(query, "WITH\n").Slice(0, len("WITH\n")), "\n"
		if own := withClause().FindString(query.Text); own != "" {
			start, query, comma = eval.Concat(query.Slice(0, len(own)), eval.Literal("\n")), query.Slice(len(own), len(query.Text)), ",\n"
		}
		all = append(all, eval.Concat(start, eval.Join(ctes, ",\n"), eval.Literal(comma), query))
	}
	return all
}

// snapshotColumns are those that dbt adds to a snapshot's query.
var snapshotColumns = []string{"dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to"}

func (b *build) creating(n *node, query eval.String) eval.String {
	switch {
	case !n.hasTable():
		return query
	case n.relation.isView:
		return before(query, "CREATE VIEW "+n.relation.String()+" AS ")
	case n.kind != snapshot:
		return before(query, "CREATE TABLE "+n.relation.String()+" AS ")
	}
	added, items := snapshotColumns, "*"
	if n.config["hard_deletes"].text() == "new_record" {
		added = append(slices.Clip(added), "dbt_is_deleted")
	}
	for _, name := range added {
		items += ", NULL AS " + cmp.Or(n.config["snapshot_meta_column_names"].at(name).text(), name)
	}
	return eval.Concat(before(query, "CREATE TABLE "+n.relation.String()+" AS SELECT "+items+" FROM ("), eval.Literal("\n) snapshot_query"))
}

// hooks adds the SQL of each, for a first run and for later ones. n is nil for those of a whole run.
func (b *build) hooks(n *node, hooks []document) {
	for _, hook := range hooks {
		hook = hook.at("sql").or(hook)
		for _, built := range []bool{false, true} {
			c := b.newContext(b, n, hook.origin())
			c.built = built
			texts := c.Do(func() jinja.Value { return jinja.OrEmpty(c.rendered(hook)) })
			for _, text := range texts {
				c.reportUnknowns(text)
			}
			b.collect(c, hook.origin())
			for _, text := range texts {
				if !jinja.HasTags(hook.text()) {
					text = eval.Written(text.Text, hook.origin())
				}
				b.add(hook.origin(), text)
			}
			if !c.asksIfBuilt {
				break
			}
		}
	}
}
