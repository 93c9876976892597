package dbt

import (
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

// A document is a part of a YAML or JSON file, as the value that templates see. Reading what is not there gives nothing.
type document struct {
	value jinja.Value
	file  string
}

var yamlLine = lazyRegexp(`line (\d+)`)

// decode leaves the library's message out of the gap, since it may quote a password.
func decode(file parsers.File) (document, []graph.Gap) {
	v, err := jinja.Decode(file.Text)
	if err == nil {
		return document{v, file.Path}, nil
	}
	gap := graph.Gap{File: file.Path, Line: 1, Severity: graph.Error, Code: graph.GapUnreadable, Message: "this is not valid YAML, so what it says is left out"}
	if match := yamlLine().FindStringSubmatch(err.Error()); match != nil {
		gap.Line, _ = strconv.Atoi(match[1])
	}
	return document{file: file.Path}, []graph.Gap{gap}
}

// decodeProperties skips descriptions and unit tests, which are most of a properties file, and which no other file
// needs. A file that is laid out so that this breaks it is read whole.
func decodeProperties(file parsers.File) (document, []graph.Gap) {
	var kept strings.Builder
	kept.Grow(len(file.Text) / 2)
	skipped := -1 // the indentation of the key whose value is being skipped
	for line := range strings.Lines(file.Text) {
		content := strings.TrimLeft(line, " ")
		switch indent := len(line) - len(content); {
		case skipped >= 0 && (indent > skipped || strings.TrimSpace(content) == "" || skipped == 0 && strings.IndexAny(content, "-#") == 0):
		case strings.HasPrefix(content, "description:") && !strings.Contains(content, ": &") || strings.HasPrefix(line, "unit_tests:"):
			skipped = indent
		default:
			skipped = -1
			kept.WriteString(line)
			continue
		}
		kept.WriteByte('\n')
	}
	if d, gaps := decode(parsers.File{Path: file.Path, Text: kept.String()}); gaps == nil {
		return d, nil
	}
	return decode(file)
}

// at gives the value of the first of the keys that has one.
func (d document) at(keys ...string) document {
	for _, key := range keys {
		if v := jinja.MapOf(d.value).Field(key); !jinja.IsAbsent(v) {
			return document{v, d.file}
		}
	}
	return document{file: d.file}
}

func (d document) exists() bool { return !jinja.IsAbsent(d.value) }

func (d document) or(other document) document {
	if d.exists() {
		return d
	}
	return other
}

func (d document) isMap() bool { return len(jinja.MapOf(d.value).Keys) > 0 }

// items gives those of a list, or else the value as the only one.
func (d document) items() (items []document) {
	if o, ok := d.value.(*eval.Object); !ok && d.exists() || ok && d.isMap() {
		return []document{d}
	} else if ok {
		for _, item := range jinja.ListOf(o) {
			items = append(items, document{item, d.file})
		}
	}
	return items
}

func (d document) fields() iter.Seq2[string, document] {
	return func(yield func(string, document) bool) {
		entries := jinja.MapOf(d.value)
		for i, key := range entries.Keys {
			if !yield(document{value: key}.text(), document{entries.Values[i], d.file}) {
				return
			}
		}
	}
}

func (d document) text() string {
	switch v := d.value.(type) {
	case *eval.String:
		return v.Text
	case int, float64, bool:
		return fmt.Sprint(v)
	}
	return ""
}

func (d document) texts() (texts []string) {
	for _, item := range d.items() {
		texts = append(texts, item.text())
	}
	return texts
}

// origin gives where a string was written.
func (d document) origin() eval.Origin {
	at := eval.Origin{File: d.file, Line: 1}
	if s, ok := d.value.(*eval.String); ok && len(s.Marks) > 0 {
		if at.Line = s.Marks[0].Line; s.Marks[0].File != "" {
			at.File = s.Marks[0].File
		}
	}
	return at
}
