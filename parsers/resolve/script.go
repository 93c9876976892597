package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
	"github.com/riverhead-lineage/riverhead/parsers/sql/mysql"
)

// A client is the state of one connection to an engine.
type client struct {
	session *Session
	script  *Script
	dialect *engine.Engine

	Connection
	catalog       string
	isTool        bool // it only looks up a name that a job file gives
	justCatalog   bool // a catalog has been chosen, and no database in it
	firstDatabase string
	naming        *engine.Naming   // of its System
	searchPath    []string         // the schemas to look for a bare name in, before it is taken to be in Schema
	places        map[string]place // of bare names
	settings      map[string]string
	temporaries   map[string]*table
	bound         map[string]*table // by a program
	overrides     []string          // built-in functions that the script has replaced

	flow
	prepared map[string]eval.Value // the text of each prepared statement
	spliced  *names                // of the program whose dynamic SQL this is
}

// connect starts a client for a script.
func (s *Session) connect(script *Script) *client {
	dialect := s.dialectOf(script)
	if s.surveying && script.Text != "" {
		s.scripts = append(s.scripts, script)
	}
	c := &client{session: s, script: script, dialect: dialect, Connection: script.Connection}
	c.catalog, c.Database, c.Schema = lowerName(script.Catalog), lowerName(c.Database), lowerName(c.Schema)
	isOwn := c.System == ""
	c.System = cmp.Or(c.System, dialect.System)
	if c.naming = engine.NamingOf(c.System); isOwn {
		c.startIn(lowerName(s.options.Database))
		c.Schema = cmp.Or(c.Schema, s.catalog.decisions[s.job].Schema)
		c.Database = cmp.Or(c.Database, s.decidedDatabase(c.naming), c.dialect.DefaultDatabase)
	}
	if dialect.OwnCatalogs {
		c.catalog = cmp.Or(c.catalog, s.catalog.decisions[s.job].Database)
	}
	c.firstDatabase = c.Database
	return c
}

// fileLine turns a line of the script into one of its file.
func (script *Script) fileLine(line int) int {
	if n := len(script.Lines); n > 0 {
		return script.Lines[min(max(line, 1), n)-1]
	}
	if script.Flat {
		return max(script.Line, 1)
	}
	return max(script.Line, 1) + line - 1
}

// Trace reads the script's statements in order.
func (script Script) Trace(s *Session) {
	if script.Continues && s.client != nil {
		s.client.script = &script
		if s.surveying && script.Dialect == "" && len(s.scripts) > 0 && s.scripts[len(s.scripts)-1].Dialect == "" {
			s.scripts = append(s.scripts, &script)
		}
	} else {
		s.client = s.connect(&script)
	}
	if s.pass == tracing && s.result.Job.Dialect == "" {
		s.result.Job.Dialect = s.client.dialect.Name
	}
	parser := s.client.startParser()
	for parsed := parser.NextWhole(); parsed != nil; parsed = parser.NextWhole() {
		s.client.follow(parsed)
		s.client.unreached = false // a later batch runs all the same
	}
}

func (c *client) startParser() *sql.Parser {
	s := c.session
	parser := &s.parser
	parser.Vars, parser.Skim, parser.Frontend = c.lookupVariable, s.pass == declaring, nil
	if parser.Dependencies = s.options.Uses; c.dialect.MySQLGrammar {
		parser.Frontend = mysql.Parse
	}
	if s.surveying {
		parser.Reset("", c.dialect)
	} else {
		parser.Reset(c.script.Text, c.dialect)
	}
	return parser
}

// each hands every simple statement of the script to a tracer, whatever block it is in. Routines are defined.
func (c *client) each(do func(t *tracer)) {
	var visit func(parsed *sql.Parsed)
	visit = func(parsed *sql.Parsed) {
		switch parsed.Statement.(type) {
		case *sql.Definition:
			c.follow(parsed)
		case *sql.Block, *sql.If, *sql.Loop, *sql.Labelled:
			eachPart(parsed.Statement, visit)
		default:
			c.withTracer(parsed, do)
		}
	}
	parser := c.startParser()
	for parsed := parser.NextWhole(); parsed != nil; parsed = parser.NextWhole() {
		visit(parsed)
	}
}

// simple traces a statement that holds no others, and reports it.
func (c *client) simple(parsed *sql.Parsed, do func(t *tracer)) {
	c.withTracer(parsed, func(t *tracer) {
		tables := len(t.temporaries)
		do(t)
		for _, variable := range t.parsed.Loose {
			t.checkVariables(variable, sql.Span{})
		}
		t.checkFarTables()
		isAside := t.session.running != nil
		if isAside {
			t.session.retraced += 1 + len(t.current)/manyTables
		}
		if !isAside || len(t.steps)+len(t.gaps) > 0 || slices.ContainsFunc(t.tables, (*tableRef).isRealRead) {
			t.commit()
		}
		t.noteEffects(tables)
	})
}

// withTracer hands a statement to a tracer. One that cannot be read or traced is a gap.
func (c *client) withTracer(parsed *sql.Parsed, do func(t *tracer)) {
	s := c.session
	if parsed.Err != nil {
		c.reportError(parsed)
	}
	if parsed.Statement == nil {
		return
	}
	t := &s.tracer
	if s.nested > 0 {
		if len(s.inner) < s.nested {
			s.inner = append(s.inner, new(tracer))
		}
		t = s.inner[s.nested-1]
	}
	s.nested++
	t.begin(c, parsed)
	t.guard(do)
	s.nested--
}

func (c *client) reportError(parsed *sql.Parsed) {
	err, counts := parsed.Err, true
	gap := c.gapAt(err.Line, err.Column, err.Code, c.maskEcho(err.Message, parsed.Text))
	if err.Code == graph.GapSkippedText {
		gap.Severity = graph.Warning
	}
	if gap.Mentions = c.mentionsOf(parsed.Text); c.spliced != nil {
		gap, counts = c.softened(gap, parsed)
	}
	if counts {
		c.session.Gap(gap)
	}
}

func (c *client) gapAt(line, column int, code, message string) graph.Gap {
	if c.script.Flat {
		if column = 0; line > 1 {
			message += fmt.Sprintf(", in line %d of the SQL", line)
		}
	}
	file, line := c.script.writtenAt(line)
	return graph.Gap{
		File: file, Line: line, Column: column, Severity: graph.Error, Code: code, Message: message,
	}
}

// guard keeps the failure of one statement from stopping the rest.
func (t *tracer) guard(do func(t *tracer)) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case tooMuchWork:
			t.fail(graph.GapLimit,
				fmt.Sprintf("the statement expands to more than %d columns and edges", maxWork))
		default:
			t.fail(graph.GapUnsupported, sql.InternalFault+fmt.Sprint(failure))
		}
	}()
	// Only a star, a pattern or another table's shape makes a table's columns depend on those of its sources.
	if s := t.session; s.pass == deriving {
		create, ok := t.parsed.Statement.(*sql.CreateTable)
		s.shallow = ok && len(create.Like) == 0 && !t.dialect.LocalCatalog && !strings.ContainsAny(t.parsed.Text, "*`")
		defer func() { s.shallow = false }()
	}
	do(t)
}
