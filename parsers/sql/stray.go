package sql

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/riverhead-lineage/riverhead/graph"
)

// This file deals with what lies between statements and is not SQL: commands for the client, and prose.

// clientCommand passes a line that the client runs itself, and gives its end; or i. Some give a statement.
func (p *Parser) clientCommand(i int) int {
	text := p.script
	p.unclosed = p.unclosed[:0]
	if end := p.terminatorEnd(text, i); end > i {
		p.batchEnded = endsBatch(text[i:end])
		return end
	}
	if p.blocks > 0 && text[i] != '\\' && (!p.language.SessionVariables || !startsWithWord(text[i:], "delimiter")) {
		return i
	}
	commandEnd := func() int {
		end := i
		for end < len(text) && text[end] != ';' && text[end] != '\n' {
			end++
		}
		return end
	}
	startsWith := func(word string) bool { return startsWithWord(text[i:], word) }
	if c := text[i] | 0x20; p.dialect.VariableMarks != nil && (c == '!' || c == ':' || c == 'd' && byteAt(text, i+2)|0x20 == 'f') {
		if p.parsed.Statement = p.variableDefinition(text[i:lineEnd(text, i)]); p.parsed.Statement != nil {
			return lineEnd(text, i)
		}
	}
	switch c := text[i] | 0x20; {
	case text[i] == '.' && p.dialect.DotCommands:
		p.parsed.Statement = dotCommand(text[i+1 : lineEnd(text, i)])
		return lineEnd(text, i)
	case text[i] == '!':
		p.parsed.Statement = &Other{Verb: "shell"}
		return commandEnd()
	case text[i] == '\\':
		switch fields := strings.Fields(text[i:commandEnd()]); {
		case len(fields) > 1 && isAny(fields[0], `\c`, `\connect`):
			p.parsed.Statement = &Use{Name: ParseName(fields[1]), Catalog: true}
		case fields[0] == `\copy`:
			return i + 1
		case len(fields) > 1 && isAny(fields[0], `\i`, `\ir`, `\include`):
			p.parsed.Statement = &Opaque{Verb: "source"}
		default:
			p.parsed.Statement = &Other{Verb: "client"}
		}
		return lineEnd(text, i)
	case p.isLineCommand(text[i:]):
		p.parsed.Statement = &Other{Verb: "client"}
		if text[i] == '@' || startsWith(":r") || startsWith("start") {
			p.parsed.Statement = &Opaque{Verb: "run script"}
		}
		return commandEnd()
	case c == 's' && p.dialect.LineSettings && startsWith("set"):
		return p.lineSetting(i)
	case c == 't' && p.dialect.ConsoleCommands && startsWith("tunnel"):
		p.parsed.Statement = p.tunnel(text[i:commandEnd()])
		return commandEnd()
	case c == 'd' && (startsWith("delimiter") || strings.EqualFold(text[i:lineEnd(text, i)], "delimiter;")):
		end := lineEnd(text, i)
		if p.delimiter = ""; len(strings.Fields(text[i:end])) > 1 {
			p.delimiter = strings.TrimPrefix(strings.Fields(text[i:end])[1], ";")
		}
		p.parsed.Statement = &Other{Verb: "delimiter"}
		p.batchEnded = true
		return end
	case c == 'd' && startsWith("dfs"), c == 'a' && startsWith("add") && !p.dialect.MySQLGrammar,
		c == 'p' && startsWith("prompt"), c == 's' && startsWith("spool"), c == 'r' && startsWith("rem"):
		// Their arguments are paths and prose, in which /* and ' open nothing.
		p.parsed.Statement = &Other{Verb: strings.ToLower(strings.Fields(text[i:commandEnd()])[0])}
		if c == 'd' || c == 'a' {
			if n := strings.IndexByte(text[i:], ';'); n >= 0 && strings.Count(text[i:i+n], "\n") <= 3 && !opensStatement(text[commandEnd():i+n]) {
				return i + n
			}
		}
		return commandEnd()
	}
	return i
}

// tunnel: TUNNEL (UPLOAD file table | DOWNLOAD table file), with "-option value" anywhere.
func (p *Parser) tunnel(command string) Statement {
	if p.Vars != nil {
		command, _ = substitute(command, p.Vars)
	}
	var words []string
	for rest := strings.Fields(command); len(rest) > 0; rest = rest[1:] {
		if rest[0][0] != '-' {
			words = append(words, strings.Trim(rest[0], `'"`))
		} else if len(rest) > 1 && !strings.Contains(rest[0], "=") {
			rest = rest[1:]
		}
	}
	upload := len(words) > 1 && isAny(strings.ToLower(words[1]), "upload", "u", "upsert")
	if !upload && (len(words) < 2 || !isAny(strings.ToLower(words[1]), "download", "d")) {
		return &Other{Verb: "tunnel"}
	}
	table := func(word string) Target {
		name, _, _ := strings.Cut(word, "/") // and its partition
		return Target{Table: ParseName(name)}
	}
	switch {
	case len(words) < 4 || strings.Contains(words[2], "://"):
		return &Opaque{Verb: "tunnel"}
	case upload:
		return &Copy{Verb: "load", From: Target{Path: words[2], Local: true}, To: table(words[3])}
	}
	return &Copy{Verb: "unload", From: table(words[2]), To: Target{Path: words[3], Local: true}}
}

// lineSetting reads a SET that ends with its line, although tokens would run on: its value has a lone quote or a
// path with /*, or its semicolon is missing. It gives the end, or i for any other SET.
func (p *Parser) lineSetting(i int) int {
	const maxLine = 4 << 10
	text := p.script[:min(len(p.script), i+maxLine)]
	end := lineEnd(text, i)
	line, terminated := strings.CutSuffix(strings.TrimSpace(text[i:end]), ";")
	key, value, _ := strings.Cut(line[len("set"):], "=")
	value, _, _ = strings.Cut(value, " --")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	if value == "" || key == "" || strings.ContainsAny(key, " @'`") || end == i+maxLine {
		return i
	}
	if stop := statementEnd(p.dialect, text[i:end]+"\n", 0); stop >= 0 && stop <= end-i {
		return i
	}
	if next := text[p.blank(text, end):]; !terminated && (strings.Contains(line, ";") || !opensDeclaration(next) && openerIn(next[:lineEnd(next, 0)]) != 0) {
		return i
	}
	if p.Vars != nil {
		var ok bool
		if value, ok = substitute(value, p.Vars); !ok {
			return i
		}
	}
	p.parsed.Statement = &Set{Key: key, Value: value}
	return end
}

// canStart reports whether a statement can start with a token.
func (p *Parser) canStart(t *token, text string) bool {
	after := byteAt(text, int(t.end))
	switch {
	case p.startsProgram(t, text):
		return true
	case p.dialect.ConsoleCommands && (t.text == "function" || t.text == "sql" || isConsoleCommand(t.text)):
		return after != ':' && after != '=' && after != '.'
	case t.role&opener != 0:
		return after != ':' && after != '=' && after != '.' && after != '_'
	}
	return t.text == "(" || t.kind == variableToken || t.role == variables && isWholeVariable(t.text)
}

// startsProgram reports whether a token is a label, or a word that only a procedural language starts a statement with.
func (p *Parser) startsProgram(t *token, text string) bool {
	rest := strings.TrimSpace(text[t.end:min(len(text), int(t.end)+len(": repeat  "))])
	switch language := p.language; {
	case !language.BlocksInScripts:
		return false
	case t.kind == wordToken && strings.HasPrefix(rest, ":"):
		word := strings.ToLower(strings.TrimSpace(rest[1:]))
		return language.Batches && isWholeLine(text, 0, int(t.end)+1) ||
			slices.ContainsFunc([]string{"begin", "loop", "while", "repeat", "for "}, func(start string) bool { return strings.HasPrefix(word, start) })
	case language.Packages:
		return isAny(t.text, "procedure", "function", "package") || t.text == "<" && strings.HasPrefix(rest, "<")
	}
	return isAny(t.text, "break", "continue", "goto", "save", "revert", "reconfigure", "assert", "raise")
}

// isLineCommand reports whether a text starts with a command of SQL*Plus or sqlcmd that ends with its line.
func (p *Parser) isLineCommand(text string) bool {
	starts := func(word string) bool { return startsWithWord(text, word) }
	switch {
	case p.language.Batches:
		return text[0] == ':' && slices.ContainsFunc([]string{":setvar", ":r", ":on", ":connect", ":out", ":error"}, starts)
	case p.language.LineCommands:
		return text[0] == '@' || slices.ContainsFunc([]string{"set", "show", "sho", "whenever", "define", "undefine", "column", "col", "variable",
			"var", "accept", "connect", "conn", "disconnect", "pause", "clear", "timing", "start", "print", "ttitle", "btitle", "break", "host"}, starts)
	}
	return false
}

// isConsoleCommand reports whether a word starts a command that only MaxCompute has, and that moves no data.
func isConsoleCommand(word string) bool {
	return isAny(word, "allow", "disallow", "wait", "status", "undo", "exstore", "alias", "ls", "top", "log", "history")
}

var statementOpeners = []string{"insert into", "insert overwrite", "create table", "create external", "create view", "drop table"}

// openerIn gives the offset of a statement that follows other text on its line, or -1.
func openerIn(line string) int {
	lower := strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return r | 0x20
		}
		return r
	}, strings.ToValidUTF8(line, "?"))
	for _, words := range statementOpeners {
		if i := strings.Index(lower, words); i >= 0 && len(lower) == len(line) {
			return i
		}
	}
	return -1
}

func opensStatement(text string) bool { return openerIn(text) >= 0 }

// sentence gives the text from i to the end of its line, or to just after a semicolon.
func sentence(text string, i int) string {
	rest := text[i:min(len(text), i+maxStatement)]
	switch n := strings.IndexAny(rest, ";\r\n"); {
	case n < 0:
		return rest
	case rest[n] == ';':
		return rest[:n+1]
	default:
		return rest[:n]
	}
}

// skipText passes lines that are no statement, up to one that is, and reports them as one gap.
func (p *Parser) skipText(start int) {
	text := p.script
	if commentEnd(p.dialect, text, start) < 0 {
		p.resume = len(text)
		p.refuse(graph.GapSyntax, "a comment is never closed")
		return
	}
	line := sentence(text, start)
	if misspelt := misspeltKeyword(line); misspelt != "" {
		if p.resume = statementEnd(p.dialect, text, start); p.resume < 0 {
			p.resume = start + len(line)
		}
		p.refuse(graph.GapSyntax, fmt.Sprintf("expected a statement, found %q", misspelt))
		return
	}
	i, lines := start, 0
	for i < len(text) {
		p.tokens, p.unclosed = p.tokens[:0], p.unclosed[:0]
		line = sentence(text, i)
		if i > start && (p.canStart(p.token(line, 0), line) && line[0] != '(' || misspeltKeyword(line) != "") {
			break
		}
		lines++
		if n := openerIn(line); n > 0 && !strings.Contains(line[:n], "--") {
			i += n
			break
		}
		if semicolon := strings.IndexByte(line, ';'); semicolon >= 0 {
			i += semicolon + 1
			break
		}
		i = p.blank(text, i+len(line))
	}
	p.tokens, p.resume = p.tokens[:0], i
	if lines == 1 {
		p.refuse(graph.GapSkippedText, "skipped a line that is not SQL")
	} else {
		p.refuse(graph.GapSkippedText, fmt.Sprintf("skipped %d lines that are not SQL", lines))
	}
}

// isProse reports whether a line starts with a URL or with words in another script, and holds no SQL.
func isProse(line string) bool {
	rest := strings.TrimLeftFunc(line, func(r rune) bool { return r < utf8.RuneSelf && wordBytes[r] })
	if !strings.HasPrefix(rest, ":") && byteAt(rest, 0) < utf8.RuneSelf || strings.HasPrefix(rest, "，") {
		return false
	}
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(line)), func(word string) bool {
		return isAny(strings.TrimLeft(word, "("), "select", "from", "join", "where", "and", "or", "as", "on", "union", "=")
	})
}

// proseStart looks at a statement that failed at an offset. If only prose stands between that line and the next
// statement, a semicolon is missing before it, and it gives the start of the line; otherwise 0.
func (l *lexer) proseStart(text string, failed int) int {
	start, found := strings.LastIndexByte(text[:failed], '\n')+1, 0
	for i := l.blank(text, start); i < len(text) && text[i] != ';'; i = l.blank(text, lineEnd(text, i)) {
		line := text[i:lineEnd(text, i)]
		switch {
		case isProse(line):
			found = start
		case i > failed && (openerIn(line) == 0 || opensDeclaration(line)):
			return found
		default:
			return 0
		}
	}
	return found
}

// resembles reports whether a word may be a keyword, mistyped.
func resembles(word, keyword string) bool {
	return word != "" && word[0] == keyword[0] && len(word) <= len(keyword)+1 && levenshtein.ComputeDistance(word, keyword) <= 2
}

// misspeltKeyword gives a line's first word if it is nearly that of a statement, and SQL follows it.
func misspeltKeyword(line string) string {
	words := strings.Fields(strings.ToLower(line[:min(len(line), 200)]))
	if len(words) == 0 || len(words[0]) < 4 || len(words[0]) > 9 {
		return ""
	}
	for _, keyword := range []string{"select", "insert", "create", "update", "delete", "merge", "alter"} {
		distance := levenshtein.ComputeDistance(words[0], keyword)
		if distance <= 2 && (keyword == "select" && distance == 1 || slices.ContainsFunc(words[1:], func(word string) bool {
			return isAny(word, "into", "overwrite", "table", "view", "from", "set")
		})) {
			return words[0]
		}
	}
	return ""
}
