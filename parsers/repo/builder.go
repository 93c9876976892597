package repo

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

const (
	maxCallDepth = 16
	maxCalls     = 20_000 // distinct calls that follow from one file
)

// An item is a unit or a gap. Jobs that run the same file with the same values hold the same items.
type item struct {
	unit resolve.Unit
	gap  *graph.Gap
	file string
}

// A run is what came of reading one file with one set of values, its own calls included.
type run struct {
	items   []*item
	calls   []string
	asks    []graph.Key
	secrets secret.Known
	keyed   bool // it picks its own rows of the parameter table
	cut     bool // by a limit, so that it is not the answer for other callers
}

// A draft is a job before it is assembled.
type draft struct {
	run
	name, kind, file string
	owner            *entry // the file that answers for it
	authors          []graph.Owner
	row              bool // named by a parameter row
}

// A callKey is a hash of a file and the values that it is run with.
type callKey uint64

// builder is the parsers.Builder of one run.
type builder struct {
	*planner
	*reading
	run     *run
	file    string
	stack   []callKey
	spent   *int
	merged  map[*run]bool
	held    map[*item]bool
	hasArgs bool

	// Set only for the file that the job starts in.
	draft  *draft
	drafts *[]*draft
}

func (b *builder) Add(unit resolve.Unit) {
	added := &item{unit: unit, file: b.file}
	if script, ok := unit.(resolve.Script); ok && script.File != b.file && !script.Continues {
		added.file = script.File
		key := keyOf(script.Vars, script.File, strconv.Itoa(script.Line), script.Text, script.Dialect,
			script.System, script.Host, script.Database, script.Schema)
		first, _ := b.scripts.LoadOrStore(key, added)
		added, _ = first.(*item)
	}
	b.run.items = append(b.run.items, added)
}

func (b *builder) Gap(gap graph.Gap) {
	if gap.File == "" {
		gap.File = b.file
	}
	// A program whose source is here can use only what that, or another of the files, mentions.
	if gap.Code == graph.GapOpaqueProgram && gap.Mentions == nil && classOf(gap.Subject) == codeFile {
		if program, ok := b.files().find(gap.Subject, gap.File); ok {
			gap.Mentions = graph.MentionsOf(program.Text)
		}
	}
	b.run.items = append(b.run.items, &item{gap: &gap, file: b.file})
}

func (b *builder) files() view { return view{b.tree, &b.run.asks} }

func (b *builder) Open(path, from string) (parsers.File, bool) {
	file, ok := b.files().find(path, from)
	if ok {
		b.run.calls = append(b.run.calls, file.Path)
		b.noteSecrets(file, strings.HasSuffix(file.Path, ".sql"))
	}
	return file, ok
}

// Peek is Open for a file that may not be run.
func (b *builder) Peek(path, from string) (parsers.File, bool) { return b.files().find(path, from) }

// Glob gives the base names of the files that a pattern on the server matches.
func (b *builder) Glob(pattern, from string) []string { return b.files().glob(pattern, from) }

func (b *builder) At(path string) (parsers.File, bool) {
	file, ok := b.files().at(path)
	b.noteSecrets(file, strings.HasSuffix(path, ".sql"))
	return file, ok
}

// noteSecrets looks at a file whose values may be filled into others. The resolver looks at plain SQL itself.
func (b *builder) noteSecrets(file parsers.File, isSQL bool) {
	if !isSQL || strings.Contains(file.Text, "{%") {
		b.run.secrets = b.run.secrets.In(file.Text)
	}
}

func (b *builder) Head(path string) (parsers.File, bool) {
	file, ok := b.files().head(path)
	if ok && classOf(path) == dataFile {
		b.run.calls = append(b.run.calls, path)
	}
	return file, ok
}

func (b *builder) List(folder string) []string { return b.files().below(folder) }

func (b *builder) ListTyped(extensions ...string) []string { return b.files().typed(extensions) }

// A shared is what one piece of work gave, for all the files that need it.
type shared struct {
	once  sync.Once
	run   run
	value any
}

func (b *builder) Once(name string, work func(parsers.Builder) any) any {
	known, ok := b.shared.Load(name)
	if !ok {
		known, _ = b.shared.LoadOrStore(name, new(shared))
	}
	done, _ := known.(*shared)
	done.once.Do(func() {
		done.value = work(&builder{planner: b.planner, reading: b.reading, run: &done.run, file: b.file, spent: new(int)})
		done.run.asks = b.bundle(sortedKeys(done.run.asks))
	})
	b.merge(&done.run)
	return done.value
}

// Trees implements shell.Cache. Only a script that is given arguments is likely to be read again with others.
func (b *builder) Trees() *sync.Map {
	if !b.hasArgs {
		return nil
	}
	return &b.trees
}

func (b *builder) Run(name string, file parsers.File, call parsers.Call) {
	format := formatNamed(name)
	if name == "" {
		format = claim(file, false)
	}
	if format == nil {
		b.refuse(file, graph.GapOpaqueProgram, "%s is run, but is in no format that can be read", file.Path)
		return
	}
	key := keyOf(call.Vars, append([]string{format.Name, file.Path, strconv.Itoa(file.Line), file.Text}, call.Args...)...)
	known, ok := b.runs.Load(key)
	if !ok {
		if !b.mayCall(key, file) {
			b.run.cut = true
			return
		}
		callee := &builder{
			planner: b.planner, reading: b.reading, run: &run{}, file: file.Path,
			stack: append(slices.Clip(b.stack), key), spent: b.spent, hasArgs: len(call.Args) > 0,
		}
		callee.noteSecrets(file, format == &sqlFormat)
		format.Read(callee, file, call)
		callee.run.calls, callee.run.asks = sortedWithout(callee.run.calls, ""), sortedKeys(callee.run.asks)
		if known = callee.run; !callee.run.cut {
			known, _ = b.runs.LoadOrStore(key, known)
		}
	}
	done, _ := known.(*run)
	b.merge(done)
}

func (b *builder) mayCall(key callKey, file parsers.File) bool {
	*b.spent++
	switch {
	case slices.Contains(b.stack, key):
		b.refuse(file, graph.GapLimit, "%s calls itself with the same values; it was read once", file.Path)
	case len(b.stack) >= maxCallDepth:
		b.refuse(file, graph.GapLimit, "calls nest more than %d deep at %s", maxCallDepth, file.Path)
		*b.spent += maxCalls / 10 // a recursion that forks would reach this depth by every route
	case *b.spent > maxCalls:
		b.refuse(file, graph.GapLimit, "more than %d calls follow from one file; the rest were not read", maxCalls)
	default:
		return true
	}
	return false
}

func (b *builder) refuse(file parsers.File, code, format string, args ...any) {
	b.Gap(graph.Gap{
		File: file.Path, Line: max(file.Line, 1), Severity: graph.Warning,
		Code: code, Subject: file.Path, Message: fmt.Sprintf(format, args...),
	})
}

func (b *builder) merge(callee *run) {
	if b.merged == nil {
		b.merged, b.held = map[*run]bool{}, map[*item]bool{}
	}
	if b.merged[callee] {
		return
	}
	b.merged[callee] = true
	for i, it := range callee.items {
		if !b.held[it] || inSession(callee.items, i) {
			b.held[it] = true
			b.run.items = append(b.run.items, it)
		}
	}
	b.run.calls, b.run.asks = append(b.run.calls, callee.calls...), append(b.run.asks, callee.asks...)
	b.run.secrets = b.run.secrets.And(callee.secrets)
	b.run.cut, b.run.keyed = b.run.cut || callee.cut, b.run.keyed || callee.keyed
}

// inSession reports whether an item shares its SQL session with a neighbour, and so must stay beside it.
func inSession(items []*item, i int) bool {
	return slices.ContainsFunc(items[i:min(i+2, len(items))], func(it *item) bool {
		script, ok := it.unit.(resolve.Script)
		return ok && script.Continues
	})
}

// Job names the new job FILE#name. In a file that another calls, everything belongs to the caller's job.
func (b *builder) Job(name string) parsers.Builder {
	if b.draft == nil {
		return b
	}
	next := &draft{name: b.file + "#" + name, kind: b.draft.kind, file: b.file, owner: b.draft.owner}
	*b.drafts = append(*b.drafts, next)
	return &builder{planner: b.planner, reading: b.reading, run: &next.run, file: b.file, spent: b.spent, draft: next, drafts: b.drafts}
}

func keyOf(vars map[string]string, parts ...string) callKey {
	hash := xxhash.New()
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		parts = append(parts, "\x01"+name, vars[name])
	}
	for _, part := range parts {
		_, _ = hash.WriteString(part)
		_, _ = hash.WriteString("\x00")
	}
	return callKey(hash.Sum64())
}
