package code

import (
	"fmt"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
)

// The evaluator may miss the way to a write. So each write that the text shows must have been followed, or is a gap.

var writingSQL = lazy.Regexp(`(?is)(?:^|[;\n"')])[\s|]*(?:insert\s+(?:into|overwrite)\s|merge\s+into\s|` +
	`create\s+(?:or\s+replace\s+)?(?:table|view)\s[^;(]{1,200}?\bas[\s(|]+(?:select|with)\b|sqoop\s+(?:import|export)\s)`)

var writingMethods = []string{
	"saveAsTable", "insertInto", "writeTo", "toTable", "save_as_table", "to_sql", "to_gbq", "executeInsert", "addSink", "sinkTo", "writeFrame",
	"write_dynamic_frame", "writeStream", "saveAsTextFile", "saveToEs", "saveJsonToEs", "saveToCassandra", "saveToPhoenix", "saveAsHadoopDataset",
	"saveAsNewAPIHadoopDataset", "load_table_from_dataframe", "load_table_from_json", "load_table_from_uri", "load_table_from_file", "insert_rows_json",
}

func isWrite(n *program.Node) bool {
	if n.Kind == program.Member {
		on := n.Kids[0]
		if on.Kind == program.Apply && len(on.Kids) == 1 { // Java's write()
			on = on.Kids[0]
		}
		return on.Kind == program.Member && on.Text == "write" || slices.Contains(writingMethods, n.Text)
	}
	return n.Kind == program.Str && len(n.Text) >= len("insert into ") && hasVerb(n.Text) && writingSQL().MatchString(n.Text)
}

// hasVerb is the quick test before writingSQL.
func hasVerb(text string) bool {
	for _, verb := range [...]string{"nsert", "NSERT", "erge", "ERGE", "reate", "REATE", "qoop"} {
		if strings.Contains(text, verb) {
			return true
		}
	}
	return false
}

func touchesData(tree *program.Node) (touches bool) {
	tree.Walk(func(n *program.Node) bool {
		touches = touches || isWrite(n) || n.Kind == program.Str && (isSQL(n.Text) || isSQLFile(n.Text)) ||
			n.Kind == program.Member && slices.Contains([]string{"sql", "executeSql", "execute", "read", "table", "read_sql"}, n.Text)
		return !touches
	})
	return touches
}

// unfollowed gives the writes of a file that no SQL or step has come from.
func (r *reader) unfollowed(file *program.File) (missed []*program.Node, all int) {
	var visit func(n *program.Node) bool
	visit = func(n *program.Node) bool {
		if n.Kind == program.Block { // a string by itself is a comment
			for _, kid := range n.Kids {
				if kid.Kind != program.Str {
					kid.Walk(visit)
				}
			}
			return false
		}
		if n.Kind == program.Apply && isMessage(n.Kids[0].Text) {
			return false
		}
		if isWrite(n) {
			if all++; !r.wasFollowed(file.Path, n) {
				missed = append(missed, n)
			}
		}
		return true
	}
	file.Tree.Walk(visit)
	return missed, all
}

func isMessage(function string) bool {
	return slices.Contains([]string{"print", "println", "info", "debug", "warn", "warning", "error", "exception", "startswith", "startsWith", "contains"}, function)
}

func (r *reader) wasFollowed(file string, n *program.Node) bool {
	for line := range strings.Count(n.Text, "\n") + 1 {
		if r.followed[eval.Origin{File: file, Line: int(n.Line) + line}] {
			return true
		}
	}
	return false
}

func (r *reader) follow(text eval.String) {
	for _, mark := range text.Marks {
		r.followed[mark.Origin] = true
	}
}

// finish reports what was not followed, and tells which of the other files have no part but this program's.
func (r *reader) finish(start *program.File) {
	r.selectUnwritten()
	missed, _ := r.unfollowed(start)
	if len(missed) > 0 {
		at := eval.Origin{File: start.Path, Line: int(missed[0].Line)}
		r.gap(at, graph.GapOpaqueProgram, start.Path, r.file.Text, "%s, and the way to %s was not followed", countOfWrites(len(missed)), itOrThem(len(missed)))
	} else if line := r.leftToCallers[start.Path]; line > 0 {
		r.gap(eval.Origin{File: start.Path, Line: line}, graph.GapOpaqueProgram, start.Path, r.file.Text, "this fills a table as its callers say, and no call of it was found")
	}
	for _, file := range r.files.loaded {
		if file.Path == start.Path || r.startsItself[file.Path] || r.leftToCallers[file.Path] > 0 {
			continue
		}
		if missed, all := r.unfollowed(file); len(missed) < all && !hasMain(file.Tree) &&
			(len(missed) == 0 || !hasFunctions(file.Tree) || needArguments(file.Tree, missed)) {
			r.root.Open(rooted(file.Path), start.Path)
		}
	}
}

// needArguments reports whether each of some writes takes its rows or its target from the parameters of its function.
func needArguments(tree *program.Node, writes []*program.Node) bool {
	needing := map[*program.Node]bool{}
	tree.Walk(func(function *program.Node) bool {
		if function.Kind != program.Func {
			return true
		}
		usesParameter := func(n *program.Node) (uses bool) {
			n.Walk(func(n *program.Node) bool {
				uses = uses || n.Kind == program.Name && !is(n.Text, "self", "spark") &&
					slices.ContainsFunc(function.Kids[1:], func(p *program.Node) bool { return p.Text == n.Text })
				return !uses
			})
			return uses
		}
		function.Walk(func(n *program.Node) bool {
			if n.Kind == program.Apply && isWrite(n.Kids[0]) && usesParameter(n) {
				n.Kids[0].Walk(func(n *program.Node) bool { needing[n] = true; return true })
			} else if n.Kind == program.Str && len(function.Kids) > 1 && isWrite(n) {
				target := tableFilledBy(n.Text)
				needing[n] = target == "" && !strings.Contains(strings.ToLower(n.Text), "select") || strings.HasSuffix(target, "}")
			}
			return true
		})
		return false
	})
	return !slices.ContainsFunc(writes, func(n *program.Node) bool { return !needing[n] })
}

func countOfWrites(n int) string {
	if n == 1 {
		return "this fills a table"
	}
	return fmt.Sprintf("this and %d more lines fill tables", n-1)
}

func itOrThem(n int) string {
	if n == 1 {
		return "it"
	}
	return "them"
}

func hasMain(tree *program.Node) (has bool) {
	tree.Walk(func(n *program.Node) bool {
		if n.Kind == program.Class && !n.Has(program.Singleton) { // its main starts only the objects that extend it
			has = has || slices.ContainsFunc(n.Kids[0].Kids, func(n *program.Node) bool { return n.Text == "main" && n.Has(program.Static) })
			return false
		}
		has = has || n.Kind == program.Func && n.Text == "main" || n.Kind == program.Str && n.Text == "__main__"
		return !has
	})
	return has
}

func hasFunctions(tree *program.Node) (has bool) {
	tree.Walk(func(n *program.Node) bool {
		has = has || n.Kind == program.Func && touchesData(n)
		return !has
	})
	return has
}
