package sql

import (
	"regexp"
	"slices"
	"strings"
)

// SQL*Plus, SnowSQL and sqlcmd each spell a variable their own way. Those are turned into ${name}, and then filled in
// as any other is.

var clientVariable = map[string]*regexp.Regexp{
	"&":  regexp.MustCompile(`^&&?(?:\{(\w+)\}|(\w+)(\.?))`),
	"$(": regexp.MustCompile(`^\$\((\w+)\)`),
	"<%": regexp.MustCompile(`^<%\s*([\w.]+)\s*%>`),
}

// usualVariables respells a text's variables. In a string it leaves those without a value, which may be plain text.
func (p *Parser) usualVariables(text string) string {
	marks := p.dialect.VariableMarks
	if !slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) }) {
		return text
	}
	var out strings.Builder
	for i, stringEnd := 0, 0; i < len(text); {
		end := i + 1
		if i >= stringEnd {
			if end = max(end, commentEnd(p.dialect, text, i)); text[i] == '\'' {
				stringEnd = quotedEnd(p.dialect, text, i)
			}
		}
		part := text[i:end]
		for _, mark := range marks {
			if !strings.HasPrefix(text[i:], mark) {
				continue
			}
			if found := clientVariable[mark].FindStringSubmatch(text[i:min(len(text), i+maxNameLength)]); found != nil {
				name := found[1]
				if name == "" {
					name = found[2]
				}
				if _, known := p.Vars(name); known || i >= stringEnd {
					part, end = "${"+name+"}", i+len(found[0])
					// In SQL*Plus a dot only ends the name, and &schema..table has two.
					if mark == "&" && found[3] != "" && !p.dialect.SlashBatches {
						part += "."
					}
				}
			}
		}
		out.WriteString(part)
		i = end
	}
	return out.String()
}

const maxNameLength = 256

var clientDefinition = regexp.MustCompile(`(?i)^(?:def(?:ine)?\s+(\w+)\s*=|!define\s+(\w+)\s*=|:setvar\s+(\w+)\s)\s*(.*?)[\s;]*$`)

// variableDefinition reads a line that gives a client's variable its value, or gives nil.
func (p *Parser) variableDefinition(line string) Statement {
	found := clientDefinition.FindStringSubmatch(line)
	if found == nil {
		return nil
	}
	value := found[4]
	if p.Vars != nil {
		value, _ = substitute(p.usualVariables(value), p.Vars)
	}
	return &Set{Key: found[1] + found[2] + found[3], Value: strings.Trim(value, `"'`)}
}
