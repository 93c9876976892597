package dbt

import (
	"cmp"
	"encoding/csv"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A unit traces a build. Whatever becomes of the SQL, the node's table is fed by all that it refers to.
type unit struct {
	*build
	n     *node          // nil for tests and hooks that belong to no node
	shape []graph.Column // of a table that no SQL makes
}

func (p *project) addNode(job parsers.Builder, e *entry) {
	n := p.nodeOf(job, e)
	if n.elsewhere {
		job.Gap(graph.Gap{
			File: n.file, Line: n.start().Line, Severity: graph.Warning, Code: graph.GapSkippedText, Subject: n.name, Mentions: graph.MentionsOf(n.text),
			Message: n.name + " is not enabled for the target " + p.target.name + "; --var target.name=NAME chooses another",
		})
	}
	if n.enabled && n.relation.isCTE {
		n.addInlinedTags(job)
	}
	if !n.enabled || n.relation.isCTE {
		return
	}
	u := unit{build: p.newBuild(job), n: n, shape: p.columns[n.id()]}
	if n.kind == seed {
		u.shape = p.seedColumns(job, n)
	} else if u.shape == nil && n.isPython {
		u.shape = documented(n.properties)
	}
	u.node(n)
	u.job = nil
	job.Add(u)
}

// seedColumns reads a seed's header.
func (p *project) seedColumns(job parsers.Builder, n *node) (columns []graph.Column) {
	file, found := job.Head(join(p.filesRoot, n.file))
	if !found {
		return p.columns[n.id()]
	}
	delimiter, _ := utf8.DecodeRuneInString(cmp.Or(n.config["delimiter"].text(), ","))
	for i, name := range headerOf(file.Text, delimiter) {
		name = cmp.Or(name, strings.Repeat(string(rune('a'+i%26)), 1+i/26)) // as dbt names a column that has no name
		columns = append(columns, graph.Column{Name: strings.ToLower(name), Type: n.config["column_types"].at(name).text()})
	}
	return columns
}

func headerOf(text string, delimiter rune) []string {
	rows := csv.NewReader(strings.NewReader(strings.ReplaceAll(text, "\r", "\n")))
	rows.LazyQuotes, rows.Comma = true, delimiter
	header, _ := rows.Read()
	for i, name := range header {
		header[i] = strings.TrimSpace(name)
	}
	return header
}

// Trace implements resolve.Unit.
func (u unit) Trace(s *resolve.Session) {
	b := u.build
	if b.introspects && u.n != nil && !s.Declaring() {
		b = &build{project: b.project, session: s, found: b.found}
		b.node(u.n)
	}
	hasTable := u.n != nil && u.n.hasTable()
	if hasTable && (!b.creates || u.n.kind == seed) {
		s.Define(u.n.relation.dataset(), graph.Table{Columns: u.shape, Derived: true})
	}
	if hasTable && u.n.kind == seed {
		u.load(s)
	}
	for _, script := range b.scripts {
		script.Trace(s)
	}
	if hasTable && b.hidesColumns && !s.Declaring() {
		u.leaveOpen(s)
	}
	if s.Traced() == nil {
		return
	}
	for i := range s.Traced().Gaps {
		s.Traced().Gaps[i].Column = 0 // it counts in the rendered line, and not in the template's
	}
	if u.n != nil {
		resolve.Owners(u.ownersOf(u.n)).Trace(s)
		s.Annotate(u.n.relation.dataset(), u.n.tags())
	}
	var tables []string
	for _, parent := range b.parents {
		tables = append(tables, s.Name(parent.dataset()))
	}
	if hasTable {
		u.standIn(s, tables)
		tables = append(tables, s.Name(u.n.relation.dataset()))
	}
	for _, gap := range b.gaps {
		if gap.Code != graph.GapUnknownSchema {
			gap.Tables = sets.Sorted(slices.Clone(tables))
		}
		if gap.Code == graph.GapMissingFile {
			gap.Tables, gap.Mentions = nil, graph.MentionsOf(gap.Subject)
		} else if len(gap.Mentions) == 0 {
			gap.Mentions = graph.MentionsOf("select * from")
		}
		s.Gap(gap)
	}
}

func (u unit) origin() resolve.Origin {
	return resolve.Origin{File: u.n.start().File, Line: u.n.start().Line}
}

// leaveOpen says that the node's table may have more columns than its SQL was seen to make.
func (u unit) leaveOpen(s *resolve.Session) {
	table, star := graph.Table{Columns: s.Columns(u.n.relation.dataset()), Derived: true}, graph.Column{Name: graph.AllColumns}
	if !slices.Contains(table.Columns, star) {
		table.Columns = append(slices.Clip(table.Columns), star)
		s.Define(u.n.relation.dataset(), table)
	}
}

// load fills a seed's table from its file.
func (u unit) load(s *resolve.Session) {
	file := s.Name(resolve.Dataset{Path: "file:/" + strings.TrimPrefix(u.n.file, u.n.pkg.root+"/")})
	w := resolve.Write{Origin: u.origin(), Kind: "dbt_seed", To: u.n.relation.dataset(), From: resolve.Stream{Reads: []string{file}}}
	for _, column := range u.shape {
		w.Columns = append(w.Columns, column.Name)
		w.From.Fields = append(w.From.Fields, resolve.Field{Name: column.Name, Sources: []resolve.Source{{Table: file, Column: column.Name, Kind: graph.Identity}}})
	}
	s.Write(w)
}

// standIn adds an edge from each parent that no SQL was seen to read.
func (u unit) standIn(s *resolve.Session, parents []string) {
	target, job := s.Name(u.n.relation.dataset()), s.Traced()
	unread, isWritten := slices.DeleteFunc(slices.Clone(parents), func(name string) bool { return name == target }), u.n.kind == seed
	for _, step := range job.Steps {
		isWritten = isWritten || step.Target == target && strings.HasPrefix(step.Kind, "create")
		unread = slices.DeleteFunc(unread, func(name string) bool {
			return name == step.Target || slices.ContainsFunc(step.Edges, func(edge graph.Edge) bool { return edge.From == name })
		})
	}
	if len(unread) > 0 {
		s.Write(resolve.Write{Origin: u.origin(), Kind: "dbt_" + u.n.kind, To: u.n.relation.dataset(), From: resolve.Stream{Reads: sets.Sorted(unread)}})
	}
	if isWritten || len(parents) == 0 {
		return
	}
	why := "its SQL is not understood"
	if u.n.isPython {
		why = "the model is written in Python"
	} else if u.n.text == "" && u.fromManifest {
		why = "the manifest has no SQL for it"
	}
	s.Gap(graph.Gap{
		File: u.origin().File, Line: u.origin().Line, Code: graph.GapTablesOnly, Tables: []string{target}, Message: why + ", so its dependencies stand in",
	})
}
