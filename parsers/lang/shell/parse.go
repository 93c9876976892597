package shell

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers"
)

const (
	maxRepairs      = 50
	maxParserFrames = 4000
)

// parse reads a script as far as it can: lines that are not shell are a gap, and are left out.
func (e *evaluator) parse(file parsers.File) []*syntax.Stmt {
	stmts, ok := e.parsed[file.Text]
	if !ok {
		var gap *graph.Gap
		stmts, gap = e.parseOnce(file.Text)
		e.reportParsing(file, gap)
		e.parsed[file.Text] = stmts
	}
	return stmts
}

func (e *evaluator) parseOnce(text string) ([]*syntax.Stmt, *graph.Gap) {
	type tree struct {
		stmts []*syntax.Stmt
		gap   *graph.Gap
	}
	cache, ok := e.job.(Cache)
	if !ok || cache.Trees() == nil {
		return parseMending(text)
	}
	known, _ := cache.Trees().Load(text)
	parsed, ok := known.(tree)
	if !ok {
		parsed.stmts, parsed.gap = parseMending(text)
		cache.Trees().Store(text, parsed)
	}
	return parsed.stmts, parsed.gap
}

func (e *evaluator) reportParsing(file parsers.File, gap *graph.Gap) {
	if gap != nil {
		placed := *gap
		placed.File, placed.Line, placed.Severity = file.Path, gap.Line+max(file.Line, 1)-1, graph.Error
		placed.Mentions = graph.MentionsOf(file.Text)
		e.job.Gap(placed)
	}
}

func parseMending(text string) (stmts []*syntax.Stmt, gap *graph.Gap) {
	if len(text) > maxScriptBytes {
		return nil, &graph.Gap{Line: 1, Code: graph.GapLimit, Message: "the script is larger than 4 MB"}
	}
	text = prepare(text)
	first, leftOut := "", 0
	for repairs := 0; repairs <= maxRepairs && repairs*len(text) <= 2*maxScriptBytes; repairs++ {
		tree, err := syntax.NewParser().Parse(&shallowReader{Reader: strings.NewReader(text)}, "")
		if err == nil {
			return tree.Stmts, gap
		}
		if errors.Is(err, errTooDeep) {
			return nil, &graph.Gap{Line: 1, Code: graph.GapLimit, Message: err.Error()}
		}
		line, problem := describe(err)
		if end, ok := strings.CutPrefix(problem, "unclosed here-document "); ok {
			text = closeDocument(text, line, strings.Trim(end, "`'\""))
			continue
		}
		if leftOut++; gap == nil {
			first = "not valid shell (" + problem + "); "
			gap = &graph.Gap{Line: line, Code: graph.GapSyntax, Message: first + "the line was left out"}
		} else {
			gap.Message = fmt.Sprintf("%sthis line and %d more were left out", first, leftOut-1)
		}
		text, stmts = withoutLine(text, line), tree.Stmts
	}
	gap = cmp.Or(gap, &graph.Gap{Line: 1, Code: graph.GapSyntax})
	gap.Message = first + "so many lines are not that only the start of the script was read"
	return stmts, gap
}

func describe(err error) (line int, problem string) {
	if bad, ok := errors.AsType[syntax.ParseError](err); ok {
		return max(int(bad.Pos.Line()), 1), bad.Text
	}
	if bad, ok := errors.AsType[syntax.LangError](err); ok {
		return max(int(bad.Pos.Line()), 1), bad.Feature
	}
	return 1, "unreadable"
}

func withoutLine(text string, line int) string {
	lines := strings.Split(text, "\n")
	line = min(line, len(lines)) - 1
	if lines[line] == ":" {
		lines[line] = ""
	} else {
		lines[line] = ":" // a block may not be empty
	}
	return strings.Join(lines, "\n")
}

// closeDocument ends a here-document at its end word with blanks around it, or else, as bash does, with the file.
func closeDocument(text string, start int, end string) string {
	lines := strings.Split(text, "\n")
	for i := start; i < len(lines); i++ {
		if strings.Trim(lines[i], " \t;") == end {
			lines[i] = end
			return strings.Join(lines, "\n")
		}
	}
	return text + "\n" + end + "\n"
}

var errTooDeep = errors.New("the script nests too deeply to be read")

// shallowReader gives the parser, which has no limit of its own, a limit on nesting.
type shallowReader struct {
	*strings.Reader
	reads int
}

func (r *shallowReader) Read(buffer []byte) (int, error) {
	// Walking the stack is slow, and a few buffers more cannot exhaust it.
	if r.reads++; r.reads%8 == 0 && runtime.Callers(maxParserFrames, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(buffer)
}

var (
	brokenContinuation = lazy.Regexp(`\\[ \t]+\n`)
	// The variables of Hive, Azkaban and schedulers, whose names no shell would accept.
	foreignVariable = lazy.Regexp(`^\$\{(?:(?:hivevar|hiveconf|env|system|var):[A-Za-z_][\w.]*|\w+(?:\.[\w-]+)+|\w*[^\x00-\x7f][^\s{}$]*)\}`)
	schedulerDate   = lazy.Regexp(`^\$(?:\{(?i:yyyy)[-/]?(?i:mm)[^{}\n]*\}|\[(?i:yyyy|add_months|hh)[^\]\n]*\])`)
	masked          = lazy.Regexp(maskPrefix + `[0-9a-f]+`)
)

const maskPrefix = "masked__"

// prepare mends what editors and web pages do to a script, and hides foreign variables from the parser.
func prepare(text string) string {
	text = strings.ToValidUTF8(text, "\ufffd")
	for _, pair := range [][2]string{{"\r\n", "\n"}, {"\r", "\n"}, {"\u00a0", " "}, {"\u3000", " "}, {"\ufeff", ""}} {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	if strings.Contains(text, "\\ ") || strings.Contains(text, "\\\t") {
		text = brokenContinuation().ReplaceAllLiteralString(text, "\\\n")
	}
	var out strings.Builder
	for {
		at := strings.IndexByte(text, '$')
		if at < 0 {
			return out.String() + text
		}
		out.WriteString(text[:at])
		text = text[at:]
		head, length := text[:min(len(text), 200)], 1
		if date := schedulerDate().FindString(head); date != "" {
			out.WriteString(dateText)
			length = len(date)
		} else if name := foreignVariable().FindString(head); name != "" {
			out.WriteString("${" + maskPrefix + hex.EncodeToString([]byte(name[2:len(name)-1])) + "}")
			length = len(name)
		} else {
			out.WriteByte('$')
		}
		text = text[length:]
	}
}

func unmask(text string) string {
	if !strings.Contains(text, maskPrefix) {
		return text
	}
	return masked().ReplaceAllStringFunc(text, func(mask string) string {
		name, err := hex.DecodeString(mask[len(maskPrefix):])
		if err != nil {
			return mask
		}
		return string(name)
	})
}
