package sqoop

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/secret"
)

// options holds each option's value by its name without dashes. A switch has an empty one.
type options map[string]string

func (o options) has(name string) bool {
	_, ok := o[name]
	return ok
}

func (o options) list(name string) []string {
	return strings.FieldsFunc(o[name], func(r rune) bool { return r == ',' || r == ' ' || r == '\n' || r == '\t' })
}

// parse needs no list of switches: no value that matters here starts with a dash.
func parse(words []string) options {
	o := options{}
	for i, word := range words {
		if !isOption(word) {
			continue
		}
		name, value, inline := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if !inline && i+1 < len(words) && !isOption(words[i+1]) {
			value = words[i+1]
		}
		o[name] = strings.TrimSpace(value)
	}
	return o
}

func isOption(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return len(word) > 1 && word[0] == '-' && !strings.ContainsAny(name, " \n")
}

// WithOptionsFiles replaces each --options-file with the words in it.
func WithOptionsFiles(words []string, read func(path string) string) []string {
	var all []string
	for i := 0; i < len(words); i++ {
		if words[i] == "--options-file" && i+1 < len(words) {
			i++
			all = append(all, optionsIn(read(words[i]))...)
		} else {
			all = append(all, words[i])
		}
	}
	return all
}

// optionsIn reads an options file, which has one word on each line.
func optionsIn(text string) (words []string) {
	var continued strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if start, ok := strings.CutSuffix(line, `\`); ok {
			continued.WriteString(start)
			continue
		}
		line = continued.String() + line
		continued.Reset()
		if option, value, ok := strings.Cut(line, " "); ok && isOption(option) {
			words, line = append(words, option), strings.TrimSpace(value)
		}
		if n := len(line) - 1; n > 0 && (line[0] == '"' || line[0] == '\'') && line[n] == line[0] {
			line = line[1:n]
		}
		words = append(words, line)
	}
	return words
}

// evidence writes the command again, with an option on each line and without its passwords.
func evidence(words []string) string {
	var out strings.Builder
	out.WriteString("sqoop")
	for i, word := range words {
		isValue := i > 0 && isOption(words[i-1]) && (!isOption(word) || words[i-1] == "--password" && !strings.HasPrefix(word, "--"))
		switch {
		case isValue && secret.IsKey(strings.TrimLeft(words[i-1], "-")):
			out.WriteString(" '***'")
		case isOption(word):
			out.WriteString(" \\\n  " + word)
		case word == "" || strings.ContainsAny(word, " \t\n\\&;*"):
			out.WriteString(` "` + word + `"`)
		default:
			out.WriteString(" " + word)
		}
	}
	return out.String()
}
