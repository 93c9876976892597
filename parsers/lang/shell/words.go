package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// The characters that a backslash escapes, where it does not escape all.
const (
	inQuotes   = "$`\"\\\n"
	inDocument = "$`\\\n"
)

// An expansion gathers the fields of words.
type expansion struct {
	done    []value
	current eval.Joiner
	started bool // even if empty, as after ""
	split   bool
}

func (x *expansion) add(v value) {
	x.current.Add(v)
	x.started = true
}

func (x *expansion) end() {
	if x.started {
		x.done = append(x.done, x.current.Result)
	}
	x.current, x.started = eval.Joiner{}, false
}

// word expands to one string, as in an assignment.
func (e *evaluator) word(word *syntax.Word) value {
	if word == nil {
		return value{}
	}
	var x expansion
	e.parts(&x, word.Parts, "")
	return x.current.Result
}

// fields expands the words of a command.
func (e *evaluator) fields(words []*syntax.Word) []value {
	x := expansion{split: true}
	for _, word := range words {
		for _, word := range e.braces(word) {
			e.parts(&x, word.Parts, "")
			x.end()
		}
	}
	e.Reserve(64 * len(x.done))
	return x.done
}

func (e *evaluator) braces(word *syntax.Word) []*syntax.Word {
	hasBrace := func(part syntax.WordPart) bool {
		lit, ok := part.(*syntax.Lit)
		return ok && strings.Contains(lit.Value, "{") && strings.Count(lit.Value, "{") < maxDepth
	}
	if !slices.ContainsFunc(word.Parts, hasBrace) {
		return []*syntax.Word{word}
	}
	split := &syntax.Word{Parts: slices.Clone(word.Parts)}
	syntax.SplitBraces(split)
	var words []*syntax.Word
	for word, err := range expand.BracesSeq(nil, split) {
		if err != nil || len(words) > maxIterations {
			e.Stop("braces expand to more than %d words", maxIterations)
		}
		words = append(words, word)
	}
	e.Spend(len(words) / 8)
	return words
}

// parts expands the parts of a word; escapable is empty outside quotes.
func (e *evaluator) parts(x *expansion, parts []syntax.WordPart, escapable string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			x.add(e.written(part, unescape(part.Value, escapable)))
		case *syntax.SglQuoted:
			text := part.Value
			if part.Dollar {
				text = interpretEscapes(text)
			}
			x.add(e.written(part, text))
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				x.add(value{})
			}
			e.parts(x, part.Parts, inQuotes)
		case *syntax.ParamExp:
			values, separate := e.expandParameter(part)
			if escapable != "" && !separate || !x.split {
				values = []value{eval.Join(values, e.separator(separate))}
			}
			for i, v := range values {
				if i > 0 {
					x.end()
				}
				e.substitute(x, part, v, escapable != "")
			}
		case *syntax.CmdSubst:
			if name := quotedIdentifier(part); name != "" && escapable != "" && len(parts) > 1 {
				x.add(e.written(part, name))
			} else {
				e.substitute(x, part, e.commandOutput(part.Stmts), escapable != "")
			}
		case *syntax.ArithmExp:
			e.substitute(x, part, e.arithmetic(part.X), true)
		case *syntax.ProcSubst:
			name := "/dev/fd/" + strconv.Itoa(int(part.Pos().Offset()))
			e.State.Put(fileKey(name), new(e.commandOutput(part.Stmts)))
			x.add(eval.Literal(name))
		case *syntax.ExtGlob:
			x.add(eval.Literal("*"))
		}
		if size := len(x.current.Result.Text) + 32*len(x.current.Result.Marks); size > maxValueBytes {
			e.Reserve(size)
		}
	}
}

// quotedIdentifier recognises `name` in SQL whose author did not escape the backquotes.
func quotedIdentifier(subst *syntax.CmdSubst) string {
	if !subst.Backquotes || len(subst.Stmts) != 1 {
		return ""
	}
	simple, ok := subst.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(simple.Args) != 1 {
		return ""
	}
	switch name := simple.Args[0].Lit(); name {
	case "", "pwd", "hostname", "whoami":
		return ""
	default:
		return "`" + name + "`"
	}
}

// written is text that stands in the script at a node.
func (e *evaluator) written(at syntax.Node, text string) value {
	return eval.Written(unmask(text), eval.Origin{File: e.file, Line: e.lineOf(at)})
}

func (e *evaluator) substitute(x *expansion, at syntax.Node, v value, quoted bool) {
	e.Reserve(len(v.Text))
	if len(v.Marks) == 0 || !strings.ContainsAny(v.Text, " \t\n") { // a name belongs to the line that uses it
		v.Marks = e.written(at, "").Marks
	}
	if quoted || !x.split {
		x.add(v)
		return
	}
	separators := e.separators()
	for start := 0; start < len(v.Text); {
		length := strings.IndexAny(v.Text[start:], separators)
		if length < 0 || v.Whole {
			x.add(v.Slice(start, len(v.Text)))
			return
		}
		if length > 0 {
			x.add(v.Piece(start, start+length))
		}
		x.end()
		if start += length + 1; len(x.done) > maxValueBytes/64 {
			e.Reserve(64 * len(x.done))
		}
	}
}

func (e *evaluator) separators() string {
	if v, ok := e.stringAt(named("IFS")); ok && v.Known() {
		return v.Text
	}
	return " \t\n"
}

func (e *evaluator) separator(separate bool) string {
	if separate {
		return " "
	}
	separators := e.separators()
	return separators[:min(1, len(separators))]
}

func unescape(text, escapable string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapable == "" || strings.IndexByte(escapable, text[i+1]) >= 0) {
			if i++; text[i] == '\n' {
				continue
			}
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

func interpretEscapes(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\r`, "\r", `\'`, "'").Replace(text)
}

// globbed replaces each pattern with the files of the source that it matches.
func (e *evaluator) globbed(words []value) []value {
	browser, ok := e.job.(Browser)
	if !ok {
		return words
	}
	var all []value
	for _, word := range words {
		if !strings.Contains(word.Text, "*") || strings.ContainsAny(word.Text, " \n") {
			all = append(all, word)
			continue
		}
		found := browser.Glob(e.serverPath(word.Text), e.file)
		if len(found) == 0 {
			all = append(all, word)
		}
		folder := word.Slice(0, strings.LastIndexByte(word.Text, '/')+1)
		for _, name := range found {
			all = append(all, eval.Concat(folder, eval.Literal(name)))
		}
	}
	return all
}
