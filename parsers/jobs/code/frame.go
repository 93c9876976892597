package code

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A frame is a DataFrame, a stream, or the rows that a program has fetched, as the query that it amounts to. A write
// becomes one statement, with a CTE for each frame behind it, so the resolver traces it and people can read it.
type frame struct {
	serial  int
	id      uint64
	client  client
	at      eval.Origin
	name    string
	query   eval.String // that defines the name; empty for a table
	binding *resolve.Binding
	needs   []*frame // those that the query names

	clauses
	isWritten bool // its query is the program's own SQL, whose names may come to mean other tables
	untraced  bool // some of its columns come by a way that is not followed
	isPandas  bool
	isRead    bool
	isGuessed bool // it comes from a table that the arguments of a guessed function name
	isSpare   bool // the program does not fail for it
}

// clauses are what the next step may build on without a new CTE, and so with the aliases still in force.
type clauses struct {
	from, where string
	uses        []*frame
	visible     map[*frame]string // the qualifier of each frame that from shows
	aliases     map[string]*frame // all that the program has given, here or further up
	isJoin      bool
	sides       []string // the qualifiers whose columns a join gives
	keys        []column // after groupBy
	isGrouped   bool
}

// Serial implements program.Data.
func (f *frame) Serial() int { return f.serial }

// Identity implements program.Data.
func (f *frame) Identity() uint64 { return f.id }

func (r *reader) newFrame(of client, at eval.Origin, query eval.String, needs ...*frame) *frame {
	r.Spend(4)
	r.NoteData()
	f := &frame{serial: len(r.frames) + 1, client: of, at: at, query: query, needs: needs}
	r.frames = append(r.frames, f)
	if f.id = uint64(at.Line); len(needs) == 0 { // any other query holds serial numbers
		f.id += xxhash.Sum64String(query.Text)
	}
	for _, other := range needs {
		f.id = f.id*31 + other.id
		other.isRead, f.untraced = true, f.untraced || other.untraced
		f.isGuessed = f.isGuessed || other.isGuessed
		if other.client != spark { // one that only binds names serves any engine
			f.client = other.client
		}
	}
	return f.named("df_" + strconv.Itoa(f.serial))
}

func (f *frame) named(name string) *frame {
	f.name, f.from, f.uses = name, name, []*frame{f}
	f.visible = map[*frame]string{f: name}
	return f
}

func quote(name string) string {
	if name != "" && program.WordEnd(name, 0, "") == len(name) && name[0] > '9' && !sql.IsKeyword(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "") + "`"
}

// table gives the rows of a table that the client's own SQL can name.
func (r *reader) table(of client, name string, at eval.Origin) *frame {
	f := r.newFrame(of, at, eval.Written("SELECT * FROM "+quoteTable(name), at))
	f.isWritten = true
	return r.startingAt(f, of.table(name))
}

func (r *reader) startingAt(f *frame, d resolve.Dataset) *frame {
	if f.isGuessed = r.isArgument(d); r.out.isNew("read " + nameOf(d)) {
		r.NoteFinding()
	}
	return f
}

func quoteTable(name string) string {
	parts := sql.ParseName(name)
	for i, part := range parts {
		parts[i] = quote(part)
	}
	return cmp.Or(strings.Join(parts, "."), "${table}")
}

func nameOf(d resolve.Dataset) string {
	if d.Path != "" {
		return strings.ReplaceAll(d.Path, "`", "")
	}
	return strings.ReplaceAll(graph.Name{System: cmp.Or(d.System, "table"), Schema: d.Database, Table: d.Name}.String(), "`", "")
}

// dataset gives the rows of any dataset.
func (r *reader) dataset(d resolve.Dataset, at eval.Origin) *frame {
	return r.startingAt(r.bound(resolve.Binding{Name: nameOf(d), Dataset: &d}, at), d)
}

func (r *reader) bound(b resolve.Binding, at eval.Origin) *frame {
	f := r.newFrame(spark, at, eval.Written("SELECT * FROM `"+b.Name+"`", at))
	f.binding = &b
	return f
}

// query gives the rows of a SELECT. Spark's and Flink's stay SQL, to be written together with what is made of them.
func (r *reader) query(of client, text eval.String, at eval.Origin) *frame {
	if r.follow(text); r.out.isNew("read " + text.Text) {
		r.NoteFinding()
	}
	isGuessed := r.guessing && pastedOnly().MatchString(text.Text)
	if of == spark || of == flink {
		text = text.Slice(0, len(strings.TrimRight(text.Text, "; \t\r\n")))
		f := r.newFrame(of, at, text)
		f.isWritten, f.isGuessed = true, isGuessed
		return f
	}
	sent := r.sent(of, text, at)
	f := r.bound(resolve.Binding{Name: "query:" + strconv.Itoa(len(r.frames)+1), Query: &sent}, at)
	f.isGuessed, f.id = isGuessed, xxhash.Sum64String(text.Text)
	if r.claimFiles(text); !r.Importing() && !isGuessed {
		r.send(spark, eval.String{}, at, r.bindings(spark, f)...)
	}
	return f
}

const untracedRows = "untraced:rows"

// untraced gives rows that are made from others in a way that is not followed.
func (r *reader) untraced(from []program.Data, at eval.Origin) *frame {
	var needs []*frame
	var tests []string
	for _, data := range from {
		if f, ok := data.(*frame); ok {
			needs, tests = append(needs, f), append(tests, "EXISTS (SELECT 1 FROM "+f.name+")")
		}
	}
	text := "SELECT * FROM `" + untracedRows + "`"
	if tests != nil {
		text += " WHERE " + strings.Join(tests, " AND ")
	}
	f := r.newFrame(spark, at, eval.Written(text, at), needs...)
	f.binding, f.untraced = &resolve.Binding{Name: untracedRows}, tests != nil
	return f
}

// asFrame takes any value for rows. One that came from nowhere known is a gap.
func (r *reader) asFrame(v value, at eval.Origin) *frame {
	if f, ok := v.(*frame); ok {
		return f
	}
	carried := r.Carried(v)
	if c, isUnknown := v.(*call); isUnknown && len(carried) == 0 {
		if r.guessing {
			return nil
		}
		r.gap(at, graph.GapUnsupported, "", r.file.Text, "the rows of %s come from code that is not among the files", r.Text(c).Name())
	}
	return r.untraced(carried, at)
}

// behind lists the frames that some need as CTEs, each after its own.
func (r *reader) behind(roots ...*frame) (ordered []*frame) {
	type visit struct {
		*frame
		next int
	}
	met := map[*frame]bool{}
	for stack := []visit{{frame: &frame{needs: roots}}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.next == len(top.needs) {
			ordered, stack = append(ordered, top.frame), stack[:len(stack)-1]
			continue
		}
		other := top.needs[top.next]
		if top.next++; !met[other] && !r.out.views[other] {
			r.Spend(1)
			met[other], stack = true, append(stack, visit{frame: other})
		}
	}
	return ordered[:len(ordered)-1]
}

// bindings gives those that a client has not been given yet.
func (r *reader) bindings(to client, frames ...*frame) (fresh []resolve.Binding) {
	for _, f := range frames {
		if f.binding == nil {
			continue
		}
		if name := (boundName{to.key(), f.binding.Name}); r.out.bound[name] != f {
			r.out.bound[name], fresh = f, append(fresh, *f.binding)
		}
	}
	return fresh
}

// sendWith sends a statement whose query names some frames.
func (r *reader) sendWith(to client, head, query string, at eval.Origin, frames ...*frame) {
	ctes := r.behind(frames...)
	var text eval.Joiner
	text.Add(eval.Written(head, at))
	separator, opening := "\n", "WITH "
	for _, f := range ctes {
		if f.isRead = true; f.query.Text == "" {
			continue
		}
		text.Add(eval.Literal(separator))
		text.Add(eval.Written(opening+f.name+" AS (", f.at))
		if text.Add(f.query); f.isWritten && strings.Contains(f.query.Text, "--") {
			text.Add(eval.Literal("\n"))
		}
		text.Add(eval.Literal(")"))
		separator, opening = ",\n", ""
	}
	text.Add(eval.Literal("\n"))
	text.Add(eval.Written(query, at))
	r.sendAs(true, to, text.Result, at, r.bindings(to, ctes...))
}

// pin makes a frame a temporary view of its own name.
func (r *reader) pin(f *frame) {
	if !r.out.views[f] && !r.Importing() {
		r.sendWith(f.client, "CREATE OR REPLACE TEMPORARY VIEW "+f.name+" AS", "SELECT * FROM "+f.name, f.at, f)
		r.out.views[f] = true
	}
}

// pinQueries comes before a name, or with "" any name, changes its meaning for the queries that have been made so far.
func (r *reader) pinQueries(of client, name string) {
	r.Spend(len(r.frames) / 16)
	for _, f := range r.frames {
		if f.isWritten && !f.isGuessed && f.client == of && strings.Contains(strings.ToLower(f.query.Text), name) {
			r.pin(f)
		}
	}
}

func (r *reader) createView(f *frame, name string, at eval.Origin) {
	if r.isArgument(f.client.table(name)) {
		return
	}
	if name = strings.ToLower(name); r.views[name] {
		r.pinQueries(f.client, name)
	}
	r.views[name] = true
	r.sendWith(f.client, "CREATE OR REPLACE TEMPORARY VIEW "+quote(name)+" AS", "SELECT * FROM "+f.name, at, f)
	if !r.guessing {
		r.reportUntraced(f, name, at)
	}
}

func (r *reader) reportUntraced(f *frame, target string, at eval.Origin) {
	if f.untraced {
		r.gap(at, graph.GapTablesOnly, target, "", "some columns of %s pass through code that is not followed; only their tables are known", target)
	}
}

// A mode says how rows go into a table.
type mode uint8

const (
	byName mode = iota
	byPosition
	asNewTable
)

// save writes rows to a dataset.
func (r *reader) save(f *frame, to resolve.Dataset, how mode, at eval.Origin) {
	if r.followed[at] = true; f == nil || r.isArgument(to) {
		r.leaveToCallers(at)
		return
	}
	if to.Name == "" && to.Path == "" {
		r.gap(at, graph.GapUnsupported, "", r.file.Text, "where these rows are written is not known")
		return
	}
	target := &frame{binding: &resolve.Binding{Name: nameOf(to), Dataset: &to}}
	head := "INSERT INTO `" + target.binding.Name + "`"
	if to.Path == "" && to.Connection == f.client.Connection && to.Dialect == f.client.dialect {
		name := quoteTable(to.Name)
		if head, target.binding = "INSERT INTO "+name, nil; how == asNewTable {
			head = "CREATE OR REPLACE TABLE " + name + " AS"
		}
	}
	if how != byPosition && !strings.HasPrefix(head, "CREATE") {
		head += " BY NAME"
	}
	r.sendWith(f.client, head, "SELECT * FROM "+f.name, at, f, target)
	r.reportUntraced(f, cmp.Or(to.Name, to.Path), at)
}

// selectUnwritten sends the frames that lead nowhere, since the program fails without what they name.
func (r *reader) selectUnwritten() {
	const most = 200
	var loose []*frame
	for _, f := range r.frames[r.framesDone:] {
		if !f.isRead && len(loose) < most && (f.binding == nil || f.binding.Dataset != nil && f.binding.Dataset.Path == "") &&
			f.at.File != "" && !f.isSpare && !f.isGuessed && !pastedOnly().MatchString(f.query.Text) {
			loose = append(loose, f)
		}
	}
	r.framesDone = len(r.frames)
	r.guard(func() {
		for _, f := range loose {
			if len(f.needs) == 0 && f.isWritten && !strings.HasPrefix(f.query.Text, "SELECT * FROM ") {
				r.send(f.client, f.query, f.at)
			} else {
				r.sendWith(f.client, "", "SELECT 1 FROM "+f.name, f.at, f)
			}
		}
	})
}

var pastedOnly = lazy.Regexp("(?i)\\bfrom\\s+`?\\$\\{[^}]*\\}`?(?:\\s|$)")

// Join implements program.Library: a frame that is either of two has the lineage of both.
func (r *reader) Join(a, b value) value {
	x, isFrame := a.(*frame)
	y, both := b.(*frame)
	if !isFrame || !both {
		return nil
	}
	for _, pair := range [...][2]*frame{{x, y}, {y, x}} {
		if pair[0].where != "" && pair[0].from == pair[1].from && pair[1].where == "" { // the other, filtered
			return pair[0]
		}
	}
	either := r.newFrame(x.client, x.at, eval.Written("SELECT * FROM "+x.name+" UNION ALL BY NAME SELECT * FROM "+y.name, x.at), x, y)
	either.aliases, either.isPandas = x.aliases, x.isPandas
	return either
}
