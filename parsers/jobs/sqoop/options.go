package sqoop

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
)

// parse gives the options by their names without dashes, and the first variable that stands where an option could.
func parse(words []string, line int) (_ *transfer.Options, unknown string) {
	all := &hocon.Node{}
	for i := 0; i < len(words); i++ {
		word := words[i]
		if !isOption(word) {
			if name, ok := strings.CutPrefix(word, "${"); ok && unknown == "" {
				unknown, _, _ = strings.Cut(name, "}")
			}
			continue
		}
		property, isProperty := strings.CutPrefix(word, "-D")
		if word == "-D" && i+1 < len(words) {
			i++
			property = words[i]
		}
		name, value, inline := strings.Cut(strings.TrimLeft(word, "-"), "=")
		switch {
		case isProperty:
			if name, value, _ = strings.Cut(property, "="); !slices.Contains(steeringProperties, name) {
				continue
			}
		case name == "":
			continue
		case inline:
		case slices.Contains(switches, name) || i+1 == len(words) || isOption(words[i+1]) && !isValueOf(name, words[i+1]):
			value = "true"
		default:
			i++
			value = words[i]
		}
		all.Children = append(all.Children, &hocon.Node{Key: name, Text: strings.TrimSpace(value), Line: line})
	}
	return transfer.OptionsOf(all), unknown
}

// isValueOf reports whether a word that starts with a dash is a value all the same: a number, or a password.
func isValueOf(option, word string) bool {
	return word[1] >= '0' && word[1] <= '9' || option == "password" && word[1] != '-'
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
