package code

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

type (
	call  = program.Call
	value = program.Value
)

// A reader is the program.Library of one run.
type reader struct {
	*program.Run
	root  parsers.Builder
	out   *output // of the job that is being evaluated
	file  parsers.File
	given parsers.Call
	files *files

	guessing      bool // the function at hand is called with unknown arguments, since nothing else calls it
	sends         int  // the statements that the program has sent, even twice
	emitted       int
	followed      map[eval.Origin]bool
	leftToCallers map[string]int  // by file, the first line where a guessed function writes what its arguments say
	startsItself  map[string]bool // the modules that touch data as they are imported
	frames        []*frame
	framesDone    int // those before it lead somewhere, or have been selected
	views         map[string]bool
	wildFunctions bool // Spark's functions are imported by a star
	widgets       map[string]value
	lastODPS      client // whose project a DataFrame is persisted in
	airflow
}

func newReader(job parsers.Builder, file parsers.File, given parsers.Call) *reader {
	r := &reader{
		root: job, out: newOutput(job), file: file, given: given,
		files:    &files{job: job, parsed: map[string]*program.File{}, found: map[[3]string]*program.File{}},
		followed: map[eval.Origin]bool{}, startsItself: map[string]bool{}, widgets: map[string]value{},
		leftToCallers: map[string]int{}, views: map[string]bool{}, wildFunctions: strings.Contains(file.Text, "functions import *"), airflow: airflow{pushed: map[string]value{}},
	}
	r.Run = program.NewRun(r, r.files)
	r.Vars = given.Vars
	return r
}

func (r *reader) guard(action func()) {
	if err := r.Guard(action); err != nil {
		r.guessing = false
		r.gap(eval.Origin{File: r.file.Path, Line: 1}, graph.GapLimit, r.file.Path, "", "%v, so the rest of it was not read", err)
	}
}

// Call implements program.Library.
func (r *reader) Call(c *call) value {
	if !c.Called && c.On == nil {
		return nil
	}
	if isOperator(c.Name) {
		return cmp.Or(r.orderTasks(c), r.columnOperation(c))
	}
	if f, ok := c.On.(*frame); ok {
		if v := r.frameMethod(f, c); v != nil {
			return v
		}
	}
	for _, library := range [...]func(*call) value{r.scheduling, r.unboundMethod, r.reading, r.writing, r.streaming, r.glue, r.pandas, r.odps, r.setting, r.templating, r.running, r.querying} {
		if v := library(c); v != nil {
			return v
		}
	}
	return nil
}

func isOperator(name string) bool {
	return program.WordEnd(name, 0, "$%") == 0 && name != "@" && !strings.ContainsAny(name, "[(") || name == "%"
}

// Matters implements program.Library.
func (r *reader) Matters(c *call) bool {
	for depth := 0; c != nil && depth < 16; c, depth = c.Parent(), depth+1 {
		isClass := c.Called && c.Name != "" && unicode.IsUpper(rune(c.Name[0])) && c.Name != "DataFrame"
		if isClass || is(c.Name, "read", "readStream", "write", "writeStream", "writeTo", "connect", "getConnection", "create_engine", "cursor", "open", "col", "when") {
			return true
		}
	}
	return false
}

// Broken implements program.Library.
func (r *reader) Broken(at eval.Origin, text string) {
	lower := strings.ToLower(text)
	if writingSQL().MatchString(text) || slices.ContainsFunc(append([]string{".write", ".sql(", "select "}, writingMethods...), func(word string) bool {
		return strings.Contains(lower, strings.ToLower(word))
	}) {
		r.gap(at, graph.GapUnsupported, "", text, "this code could not be read, and may touch data")
	}
}

// gap reports something once. Given the text that holds all of what it hides, it casts doubt only on what that names.
func (r *reader) gap(at eval.Origin, code, subject, text, format string, args ...any) {
	gap := graph.Gap{File: at.File, Line: at.Line, Severity: graph.Warning, Code: code, Subject: subject, Message: fmt.Sprintf(format, args...)}
	if r.followed[at] = true; r.isMuted(at) || !r.out.isNew(fmt.Sprint(gap)) {
		return
	}
	if text != "" {
		gap.Mentions = graph.MentionsOf(secret.Mask(text))
	}
	r.out.job.Gap(gap)
}

// unknown reports a value that lineage needs. A function that is only guessed at gets its values from its real callers.
func (r *reader) unknown(at eval.Origin, what string, text eval.String) {
	if r.followed[at] = true; !r.guessing {
		r.gap(at, graph.GapUnknownVariable, text.Name(), "", "%s is in %s, whose value is not known", what, text.Text)
	}
}

// leaveToCallers passes over a write that means nothing without the arguments of its function.
func (r *reader) leaveToCallers(at eval.Origin) {
	if r.followed[at] = true; r.leftToCallers[at.File] == 0 {
		r.leftToCallers[at.File] = at.Line
	}
}

var placeholder = lazy.Regexp(`\$\{[^}]*\}`)

// isArgument reports whether a guessed function takes a table's or a file's own name from its arguments.
func (r *reader) isArgument(d resolve.Dataset) bool {
	if !r.guessing || !strings.Contains(d.Name+d.Path, "${") {
		return false
	}
	own := lastPart(d.Name)
	if d.Path != "" {
		own = path.Base(strings.TrimPrefix(strings.ReplaceAll(d.Path, "/${date}", ""), "file:"))
	}
	known := placeholder().ReplaceAllLiteralString(own, "")
	return known != own && !strings.ContainsFunc(strings.TrimSuffix(known, path.Ext(known)), unicode.IsLetter)
}

// isMuted is true at the top of an imported module, which is a job of its own if it touches data there.
func (r *reader) isMuted(at eval.Origin) bool {
	if r.Importing() {
		r.startsItself[at.File] = true
	}
	return r.Importing()
}

// text gives a value as a string, and "" for one that is left out.
func (r *reader) text(v value) string {
	if v == nil || v == (program.None{}) {
		return ""
	}
	return r.Text(v).Text
}

// list gives the items of a list, and any other value alone.
func (r *reader) list(values ...value) (items []value) {
	for _, v := range values {
		if own, isList := r.Items(v); isList {
			items = append(items, own...)
		} else if v != nil && v != (program.None{}) {
			items = append(items, v)
		}
	}
	return items
}

// byKey gives the entries of a map, and none for any other value.
func (r *reader) byKey(v value) map[string]value {
	named := map[string]value{}
	if entries := r.Entries(v); entries != nil {
		for i, key := range entries.Keys {
			named[r.text(key)] = entries.Values[i]
		}
	}
	return named
}

// options are settings by their names in lower case.
type options map[string]value

func (r *reader) option(o options, names ...string) string {
	for _, name := range names {
		if text := r.text(o[name]); text != "" {
			return text
		}
	}
	return ""
}

// addOptions takes the entries of a map, or what has been put into a library's own kind of map.
func (r *reader) addOptions(o options, from value) {
	if entries := r.Entries(from); entries != nil {
		for i, key := range entries.Keys {
			o[strings.ToLower(r.text(key))] = entries.Values[i]
		}
	} else if c, ok := from.(*call); ok {
		for _, later := range c.Later {
			if len(later.Args) == 2 {
				o[strings.ToLower(r.text(later.Args[0]))] = later.Args[1]
			}
		}
	}
}

func namedOptions(c *call) options {
	o := options{}
	for _, arg := range c.Named {
		o[strings.ToLower(arg.Name)] = arg.Value
	}
	return o
}

// builderOptions gathers what a chain of calls sets: option(key, value), options(map), and any method of one argument.
func (r *reader) builderOptions(c *call) options {
	if c == nil {
		return options{}
	}
	r.Spend(1)
	o := r.builderOptions(c.Parent())
	maps.Copy(o, namedOptions(c))
	switch name := strings.ToLower(c.Name); {
	case len(c.Args) == 2 && (name == "option" || name == "config" || name == "set" || name == "setproperty"):
		o[strings.ToLower(r.text(c.Args[0]))] = c.Args[1]
	case len(c.Args) == 1 && name == "options":
		r.addOptions(o, c.Args[0])
	case len(c.Args) == 1:
		o[name] = c.Args[0]
	case len(c.Args) > 1:
		o[name] = r.NewList(c.Args...)
	}
	return o
}

func is(name string, names ...string) bool { return slices.Contains(names, name) }
