package code

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jvm"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
	"github.com/riverhead-lineage/riverhead/parsers/lang/python"
)

// The functions that a notebook's magics become. No program can spell them.
const (
	runSQL      = "%sql"
	runShell    = "%sh"
	runNotebook = "%run"
)

const databricksTitle = "Databricks notebook source"

func isNotebook(file parsers.File) bool {
	head := file.Text[:min(len(file.Text), 200)]
	switch extension(file.Path) {
	case ".ipynb", ".zpln":
		return true
	case ".py", ".scala":
		return strings.Contains(head, databricksTitle)
	}
	return strings.HasSuffix(file.Path, "note.json") && strings.Contains(head, `"paragraphs"`)
}

// A cell is the code that starts at a line of a notebook's file.
type cell struct {
	text string
	line int
}

func parseNotebook(file parsers.File) *program.File {
	var cells []cell
	language := strings.TrimPrefix(extension(file.Path), ".")
	switch {
	case language == "py" || language == "scala":
		cells = exportedCells(file.Text)
	case !gjson.Valid(file.Text):
		return &program.File{Path: file.Path, Language: python.Language, Tree: &program.Node{Kind: program.Broken, Line: 1, Text: file.Text}}
	default:
		cells, language = storedCells(file.Text)
	}
	parsed := &program.File{Path: file.Path, Language: python.Language, Tree: &program.Node{Kind: program.Block}}
	if language == "scala" {
		parsed.Language = jvm.Scala
	}
	for _, c := range cells {
		parsed.Tree.Kids = append(parsed.Tree.Kids, c.statements(language, parsed.Language)...)
	}
	return parsed
}

func exportedCells(text string) (cells []cell) {
	var own strings.Builder
	start, line := 2, 0
	for row := range strings.Lines(text + "\n# COMMAND ----") {
		line++
		switch comment := strings.TrimLeft(row, "#/"); {
		case line == 1:
		case comment != row && strings.HasPrefix(comment, " COMMAND ---"):
			cells, start = append(cells, cell{own.String(), start}), line+1
			own.Reset()
		case comment != row && strings.HasPrefix(comment, " MAGIC"):
			own.WriteString(strings.TrimPrefix(strings.TrimPrefix(comment, " MAGIC"), " "))
		case comment != row && strings.HasPrefix(comment, " DBTITLE"):
			own.WriteString("\n")
		default:
			own.WriteString(row)
		}
	}
	return cells
}

// storedCells reads Jupyter's and Zeppelin's JSON.
func storedCells(text string) (cells []cell, language string) {
	whole, line, counted := gjson.Parse(text), 1, 0
	language = strings.ToLower(cmp.Or(whole.Get(`metadata.application/vnd\.databricks\.v1+notebook.language`).Str, whole.Get("metadata.kernelspec.language").Str))
	list := whole.Get("cells")
	if !list.Exists() {
		if list = whole.Get("paragraphs"); !strings.Contains(text, "%pyspark") && !strings.Contains(text, "%spark.pyspark") && !strings.Contains(text, "%python") {
			language = "scala"
		}
	}
	for _, item := range list.Array() {
		source := item.Get("source")
		if !source.Exists() {
			source = item.Get("text")
		}
		if kind := item.Get("cell_type").Str; kind != "" && kind != "code" {
			continue
		}
		if at := strings.Index(text[counted:], source.Raw); at >= 0 {
			at += len(source.Raw) - len(strings.TrimLeft(source.Raw, "[ \r\n\t"))
			line, counted = line+strings.Count(text[counted:counted+at], "\n"), counted+at
		}
		var own strings.Builder
		for _, piece := range source.Array() {
			own.WriteString(piece.Str)
		}
		cells = append(cells, cell{own.String(), line})
	}
	return cells, language
}

func (c cell) statements(otherwise string, language *program.Language) []*program.Node {
	magic, code := otherwise, c.text
	if head := strings.TrimLeft(c.text, " \t\r\n"); strings.HasPrefix(head, "%") {
		end := program.WordEnd(head, len(head)-len(strings.TrimLeft(head, "%")), ".")
		name := strings.ToLower(strings.TrimLeft(head[:end], "%"))
		if !strings.HasPrefix(head, "%%") && slices.Contains([]string{"pip", "load_ext", "matplotlib", "env", "time", "autoreload", "conda"}, name) {
			name, end = otherwise, 0
		}
		c.line += strings.Count(c.text[:len(c.text)-len(head)], "\n")
		magic, code = name, head[end:]
	}
	call := func(function string, args ...string) []*program.Node {
		n := &program.Node{Kind: program.Apply, Line: int32(c.line), Kids: []*program.Node{{Kind: program.Name, Line: int32(c.line), Text: function}}}
		for _, arg := range args {
			n.Kids = append(n.Kids, &program.Node{Kind: program.Str, Line: int32(c.line), Text: arg})
		}
		return []*program.Node{n}
	}
	own := map[bool][]string{true: {"scala", "spark", "flink"}, false: {"", "py", "python", "pyspark", "ipyspark", "time", "capture"}}[language == jvm.Scala]
	switch kind := magic[strings.LastIndexByte(magic, '.')+1:]; {
	case slices.Contains(own, kind):
		return language.Parse(strings.Repeat("\n", c.line-1) + withoutLineMagics(code)).Kids
	case strings.HasSuffix(kind, "sql") || kind == "hive" || kind == "jdbc" || kind == "bigquery":
		return call(runSQL, code, magic)
	case kind == "sh" || kind == "bash":
		return call(runShell, code)
	case kind == "run":
		return call(runNotebook, strings.Trim(append(strings.Fields(code), "")[0], `"'`))
	case kind == "md" || kind == "markdown" || kind == "html":
		return nil
	}
	return []*program.Node{{Kind: program.Broken, Line: int32(c.line), Text: code}}
}

// withoutLineMagics turns !command into a call, and drops the other lines that only IPython reads.
func withoutLineMagics(code string) string {
	var out strings.Builder
	for line := range strings.Lines(code) {
		text := strings.TrimSpace(line)
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		switch {
		case len(text) < 2 || text[0] != '!' && text[0] != '%' || program.WordEnd(text, 1, "") == 1 || strings.HasPrefix(text, "%s"):
			out.WriteString(line)
		case text[0] == '!':
			out.WriteString(indent + "os.system(" + strconv.Quote(text[1:]) + ")\n")
		default:
			out.WriteString(indent + "pass\n")
		}
	}
	return out.String()
}
