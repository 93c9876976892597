package resolve

import (
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// trace follows one statement.
func (t *tracer) trace(statement sql.Statement) {
	t.noteDefinitions(statement)
	kind := &t.statement.Kind
	switch s := statement.(type) {
	case *sql.CreateTable:
		t.createTable(new(*s)) // which changes what it is given
	case *sql.AlterTable:
		*kind = "alter_table"
		t.alterTable(s)
	case *sql.Rename:
		*kind = "rename"
		for _, pair := range s.Pairs {
			t.renameTable(pair[0], pair[1])
		}
	case *sql.Drop:
		t.drop(s)
	case *sql.Copy:
		*kind = s.Verb
		t.copy(s)
	case *sql.Several:
		for _, part := range s.Statements {
			t.trace(part)
		}
		*kind = s.Verb
	case *sql.CreateStage:
		*kind = "create_stage"
		stageShelf.Offer(t.session, t.stageFolder(s.Name), secret.Mask(s.URL))
	case *sql.Use:
		*kind = "use"
		t.use(s)
	case *sql.Set:
		*kind = "set"
		t.set(s.Key, s.Value)
	case *sql.CreateDatabase:
		*kind = "create_database"
		locationShelf.Offer(t.session, t.session.folderAt(s.Location, false)+anyTable, s.Name[len(s.Name)-1])
	case *sql.CreateCatalog:
		*kind = "create_catalog"
		t.createCatalog(s)
	case *sql.CreateFunction:
		*kind = "create_function"
		t.createFunction(s)
	case *sql.Routine:
		*kind = "routine"
		t.routineHeading(s)
	case *sql.DeclareType:
		*kind = "declare"
		t.declareType(s)
	case *sql.Synonym:
		*kind = "create_synonym"
		t.createSynonym(s)
	case *sql.Link:
		*kind = "create_link"
		linkShelf.Offer(t.session, s.Name, *s)
	case *sql.Execute:
		if *kind = "execute"; t.session.pass == tracing {
			t.execute(s, false)
		} else {
			t.skimExecute(s)
		}
	case *sql.CallProcedure:
		if *kind = "call"; t.session.pass == tracing {
			t.callProcedure(s, false)
		} else if s.Trigger {
			triggerShelf.Offer(t.session, s.Name[len(s.Name)-1], "")
		}
	default:
		if t.session.pass == tracing {
			t.run(statement)
		} else if update, ok := statement.(*sql.Update); ok {
			t.offerUpdated(update)
		}
	}
}

// run follows a statement that leaves the catalog as it is.
func (t *tracer) run(statement sql.Statement) {
	kind := &t.statement.Kind
	switch s := statement.(type) {
	case *sql.Query:
		*kind = "select"
		rows := t.query(s, nil)
		if t.session.options.Uses {
			t.needOutputs(rows)
		}
		t.result(rows)
		t.assignedBySelect(s, rows)
		if f := t.frame; f != nil && f.collects {
			t.addResult(&f.rows, t.valueFrom("result", yield{shapes: []*relation{rows}, texts: t.textsOf(s, len(rows.columns))}, nil, sql.Span{}))
		}
	case *sql.Evaluate:
		*kind = "evaluate"
		t.exprs(t.newScope(nil, 0), s.Exprs, use{})
	case *sql.Declare:
		*kind = "declare"
		for i := range s.Locals {
			t.declare(&s.Locals[i])
		}
	case *sql.Assign:
		*kind = "evaluate"
		t.assignAll(s)
	case *sql.InsertRows:
		t.insertRows(s)
	case *sql.Return:
		*kind = "return"
		t.returnStatement(s)
	case *sql.Jump:
		*kind = "jump"
		t.jump(s)
	case *sql.Prepare:
		*kind = "prepare"
		t.prepare(s.Name, t.yieldOfExpr(nil, s.Text, false).text())
	case *sql.Explain:
		t.explain(s)
	case *sql.Opaque:
		*kind = kindOfVerb(s.Verb)
		what := strings.TrimSpace(strings.ToUpper(s.Verb) + " " + s.Subject)
		t.warn(graph.GapUnsupported, s.Subject, sql.Span{}, what+" may move data that cannot be traced")
	case *sql.Other:
		*kind = kindOfVerb(s.Verb)
		if len(s.Table) > 0 {
			t.affect(s.Table)
		}
	default:
		t.write(statement)
	}
}

func kindOfVerb(verb string) string { return strings.ReplaceAll(verb, " ", "_") }

// write follows a statement that changes rows, and gives what it returns.
func (t *tracer) write(statement sql.Statement) *relation {
	ctes := t.ctes
	defer func() { t.ctes = ctes }()
	// A write inside a CTE does not name the statement.
	name := func(kind string) {
		if t.statement.Kind == "" {
			t.statement.Kind = kind
		}
	}
	switch s := statement.(type) {
	case *sql.Insert:
		name("insert")
		return t.insert(s)
	case *sql.MultiInsert:
		name("insert")
		t.multiInsert(s)
	case *sql.Update:
		name("update")
		return t.update(s)
	case *sql.Delete:
		name("delete")
		return t.delete(s)
	case *sql.Merge:
		name("merge")
		return t.merge(s)
	}
	return t.derive(nil, nil)
}

// result gives a query that writes nothing a target, if the options ask for one.
func (t *tracer) result(rel *relation) {
	if t.session.options.Results {
		t.session.results++
		name := "result:" + strconv.Itoa(t.session.results)
		t.draft(t.newRef(name, unknownTable(name)), t.columnsOf(rel), rel)
	}
}

// explain reports what the statement would read, and writes nothing unless it is run.
func (t *tracer) explain(e *sql.Explain) {
	if e.Analyze {
		t.trace(e.Statement)
		return
	}
	switch s := e.Statement.(type) {
	case *sql.CreateTable:
		t.affect(s.Name)
		t.query(s.Query, nil)
	case *sql.Query, *sql.Insert, *sql.MultiInsert, *sql.Update, *sql.Delete, *sql.Merge, *sql.Explain:
		t.explaining = true
		if inner, nested := s.(*sql.Explain); nested {
			t.explain(&sql.Explain{Statement: inner.Statement})
		} else {
			t.run(s)
		}
		t.explaining = false
	}
	for _, d := range t.steps {
		t.statement.Affects = append(t.statement.Affects, d.target.written)
	}
	t.statement.Kind, t.steps = e.Verb, t.steps[:0]
	if e.Name != "" {
		t.prepare(e.Name, new(eval.Received(t.parsed.Text[e.Body.Start:e.Body.End])))
	}
}

func (t *tracer) affect(name sql.Name) {
	t.statement.Affects = append(t.statement.Affects, t.qualify(name).written)
	t.noteDDL(name)
}

func (t *tracer) createFunction(f *sql.CreateFunction) {
	if len(f.Name) == 0 {
		return
	}
	if f.Reads {
		t.reportReadingFunction(f.Name)
	}
	// In Flink only a temporary system function hides a built-in one; in Hive and Spark any temporary one does.
	if len(f.Name) == 1 && f.Temporary && (f.System || !t.dialect.BuiltinsOutrankTemps) {
		t.overrides = append(t.overrides, f.Name[0])
	}
	if t.session.pass == tracing {
		declared := graph.Function{Name: strings.Join(f.Name, "."), Class: f.Class}
		for _, jar := range f.Jars {
			declared.Jars = append(declared.Jars, secret.Mask(jar))
		}
		job := &t.session.result.Job
		job.Functions = append(job.Functions, declared)
	}
}

func (t *tracer) reportReadingFunction(name sql.Name) {
	subject := strings.Join(name, ".")
	t.warn(graph.GapUnsupported, subject, sql.Span{}, "the tables that the function "+subject+" reads are not traced to its callers")
}
