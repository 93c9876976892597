package resolve

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/slab"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// maxWork bounds the columns and origins that one statement may produce. Real statements stay below a thousandth of
// it; a chain of CTEs that each double their columns does not.
const maxWork = 5_000_000

// tooMuchWork is the panic that abandons such a statement.
type tooMuchWork struct{}

// A tracer follows the columns of one statement at a time.
type tracer struct {
	*client
	parsed    *sql.Parsed
	text      string // the statement with its passwords masked
	statement Statement
	steps     []draft
	gaps      []graph.Gap
	local     []string // the subjects of those that warnLocally made

	tables        []*tableRef
	byName        map[string]*tableRef // once there are many tables
	leaves        []leaf
	ctes          *cte
	shared        *scope               // the FROM of a multi-insert, for the next query block to take
	inserted      *relation            // the row that VALUES(c) means, in ON DUPLICATE KEY UPDATE
	inserting     *tableRef            // the table of that row
	lambdas       []sql.Name           // the parameters in force
	explaining    bool                 // nothing that it would do is done
	feedsStream   bool                 // it is a query whose rows a job file writes somewhere
	feedsVariable bool                 // it puts what it reads into a variable
	returnedTexts map[int32]eval.Value // by where the call starts
	probing       int                  // above zero inside EXISTS, whose select list is never evaluated
	holes         []hole               // see formula.go
	fields        fieldTable
	builtShape    uint16 // of the value being traced
	countsRows    bool   // it has count(*)
	epoch         uint32
	work          int

	takesShortCuts bool // see plainColumn
	lastBuiltIn    string

	pending []origin    // a stack of origins being collected
	outputs []column    // a stack of columns being collected
	touched []*tableRef // the tables behind the step being drafted
	walk    []*relation
	slabs
}

type slabs struct {
	origins   slab.Of[origin]
	columns   slab.Of[column]
	sources   slab.Of[source]
	scopes    slab.Of[scope]
	relations slab.Of[relation]
	inputs    slab.Of[input]
	refs      slab.Of[tableRef]
	refLists  slab.Of[*tableRef]
	ids       slab.Of[int32]
}

func (t *tracer) begin(c *client, parsed *sql.Parsed) {
	t.client, t.parsed, t.text, t.lastBuiltIn = c, parsed, "", ""
	t.statement = Statement{}
	if _, alters := parsed.Statement.(*sql.AlterTable); !alters {
		c.session.finishAltering()
	}
	t.steps, t.gaps, t.local, t.tables, t.leaves = t.steps[:0], t.gaps[:0], t.local[:0], t.tables[:0], t.leaves[:0]
	t.pending, t.outputs, t.lambdas, t.holes = t.pending[:0], t.outputs[:0], t.lambdas[:0], t.holes[:0]
	t.byName, t.ctes, t.shared, t.inserted = nil, nil, nil, nil
	t.probing, t.work, t.explaining, t.feedsStream = 0, 0, false, false
	t.countsRows, t.takesShortCuts = false, !c.session.options.Formulas && !c.dialect.NamedExpressions
	t.fields.reset()
	t.feedsVariable, t.returnedTexts = false, nil
	t.origins.Reset()
	t.columns.Reset()
	t.sources.Reset()
	t.scopes.Reset()
	t.relations.Reset()
	t.inputs.Reset()
	t.refs.Reset()
	t.refLists.Reset()
	t.ids.Reset()
}

// masked gives the statement's text without its passwords.
func (t *tracer) masked() string {
	if t.text == "" {
		t.text = t.session.maskStatement(t.parsed, t.dialect)
	}
	return t.text
}

// maxExpression cuts the text that every edge of one long expression would repeat. Their spans cover it whole.
const maxExpression = 500

func (t *tracer) textOf(span sql.Span) string {
	text := t.masked()[span.Start:span.End]
	if len(text) > maxExpression {
		return strings.ToValidUTF8(text[:maxExpression], "") + "…"
	}
	return text
}

func (t *tracer) spend(n int) {
	if t.work += n; t.work > maxWork {
		panic(tooMuchWork{})
	}
}

// A tableRef is a table as one statement sees it.
type tableRef struct {
	*table
	written      string   // the name that the SQL gives it, with its database
	read         bool     // it is listed among the statement's reads
	drafted      bool     // it is the source of an edge of the statement
	listed       []string // the columns that the statement names as it writes to it
	filledUnseen bool     // constants fill it by position, and its shape is unknown
	rows         relation
	ids          []int32          // one more than the leaf of each declared column, once it is mentioned
	others       map[string]int32 // the leaves of undeclared columns
	epoch        uint32
	edge         int // in that epoch: the number of its column edges, then its place among the table edges
}

func (ref *tableRef) isRealRead() bool { return ref.read && ref.temporary == nil }

// manyTables is where a map starts to beat a scan.
const manyTables = 24

func (t *tracer) ref(written string, def *table) *tableRef {
	if t.byName != nil {
		if ref := t.byName[written]; ref != nil {
			return ref
		}
	} else {
		for _, ref := range t.tables {
			if ref.written == written {
				return ref
			}
		}
	}
	ref := t.newRef(written, def)
	t.tables = append(t.tables, ref)
	if t.byName != nil {
		t.byName[written] = ref
	} else if len(t.tables) > manyTables {
		t.byName = make(map[string]*tableRef)
		for _, ref := range t.tables {
			t.byName[ref.written] = ref
		}
	}
	return ref
}

// newRef gives a table that the statement makes, which may replace one of the same name that it reads.
func (t *tracer) newRef(written string, def *table) *tableRef {
	ref := t.refs.New()
	ref.table, ref.written = def, written
	ref.rows.table = ref
	return ref
}

// tableNamed finds a table, and reports any variable left in its name.
func (t *tracer) tableNamed(name sql.Name, at sql.Span) *tableRef {
	ref := t.ref(t.findTable(name))
	if ref.external {
		t.checkBorrowed(ref, name, at)
	}
	t.checkDataset(ref.Name, at)
	return ref
}

func (t *tracer) tableAt(path string, local bool, at sql.Span) *tableRef {
	folder := t.session.folderAt(path, local || t.dialect.System != "")
	ref := t.ref(folder, t.session.tableInFolder(folder))
	t.checkDataset(ref.Name, at)
	return ref
}

// declared gives the column at a position of a table's shape.
func (t *tracer) declared(ref *tableRef, position int) column {
	return t.leafColumn(t.declaredLeaf(ref, position))
}

func (t *tracer) declaredLeaf(ref *tableRef, position int) int32 {
	if ref.ids == nil {
		t.spend(len(ref.Columns) / 16)
		ref.ids = t.ids.Make(len(ref.Columns))
	}
	if ref.ids[position] == 0 {
		t.leaves = append(t.leaves, leaf{})
		l := &t.leaves[len(t.leaves)-1]
		l.table, l.name, l.whole, l.place = ref, ref.Columns[position].Name, int32(len(t.leaves)-1), int32(position+1)
		ref.ids[position] = int32(len(t.leaves))
	}
	return ref.ids[position] - 1
}

// named gives a column of a table, whether it is declared or not.
func (t *tracer) named(ref *tableRef, name string) column {
	if position := ref.position(name); position >= 0 {
		return t.declared(ref, position)
	}
	name = ref.spelling(name)
	id, ok := ref.others[name]
	if !ok {
		if ref.others == nil {
			ref.others = make(map[string]int32)
		}
		id = int32(len(t.leaves))
		ref.others[name] = id
		t.leaves = append(t.leaves, leaf{table: ref, name: name, whole: id})
	}
	return t.leafColumn(id)
}

func (t *tracer) leafColumn(id int32) column {
	l := &t.leaves[id]
	c := column{name: l.name, origins: t.origins.Make(1)}
	c.origins[0].column = id
	if t.session.options.Formulas {
		c.formula = leafFormula(l)
	}
	return c
}

// maxGaps keeps one statement from burying the others.
const maxGaps = 50

// warn reports a gap at a place in the statement, once for each code and subject. Beside the statement's targets, it
// concerns the sources whose columns may be used without an edge to show it.
func (t *tracer) warn(code, subject string, at sql.Span, message string, sources ...string) {
	if t.widenGap(code, subject, sources) {
		return
	}
	file, line, col := t.position(at.Start)
	t.gaps = append(t.gaps, graph.Gap{
		File: file, Line: line, Column: col, Severity: graph.Warning, Code: code, Subject: subject, Message: message, Tables: slices.Clone(sources),
	})
}

// warnLocally reports what is not followed, but can hide nothing that the statement does not name.
func (t *tracer) warnLocally(subject string, at sql.Span, message string) {
	t.local = append(t.local, subject)
	t.warn(graph.GapUnsupported, subject, at, message)
}

// widenGap adds tables to the gap of a code and subject, and reports whether that leaves no new gap to make.
func (t *tracer) widenGap(code, subject string, tables []string) bool {
	for i := range t.gaps {
		if gap := &t.gaps[i]; gap.Subject == subject && gap.Code == code {
			gap.Tables = append(gap.Tables, tables...)
			return true
		}
	}
	return len(t.gaps) >= maxGaps
}

func (t *tracer) checkVariables(name string, at sql.Span, tables ...string) {
	for _, gap := range variableGaps(name) {
		t.warn(gap.Code, gap.Subject, at, gap.Message, tables...)
	}
}

// checkDataset reports the variables that are left in a dataset's name.
func (t *tracer) checkDataset(name string, at sql.Span) { t.checkVariables(name, at, name) }

// position gives the file, line and column of an offset in the statement.
func (t *tracer) position(offset int32) (file string, line, col int) {
	if t.script.Flat {
		return t.script.File, t.script.fileLine(1), 0
	}
	before := t.parsed.Text[:min(int(offset), len(t.parsed.Text))]
	col = t.parsed.Column
	if i := strings.LastIndexByte(before, '\n'); i >= 0 {
		col = 1
		line = strings.Count(before, "\n")
		before = before[i+1:]
	}
	file, line = t.script.writtenAt(t.parsed.Line + line)
	return file, line, col + utf8.RuneCountInString(before)
}
