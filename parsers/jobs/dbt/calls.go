package dbt

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

var dependencyCall = lazyRegexp(`(\bdbt\s*\.\s*)?\b(ref|source|config)\s*\(`)

// pythonCalls gives a template that makes the calls of a Python model. dbt allows them only literal arguments, which
// Jinja writes the same way.
func pythonCalls(program string) string {
	lines := strings.Split(program, "\n")
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			lines[i] = ""
		}
	}
	return callsIn(strings.Join(lines, "\n"), true)
}

// callsIn gives a template of nothing but a text's calls of ref, source and config, each on its own line.
func callsIn(text string, onDbt bool) string {
	var out strings.Builder
	end := 0
	for _, at := range dependencyCall().FindAllStringSubmatchIndex(text, -1) {
		if at[0] < end || onDbt != (at[2] >= 0) {
			continue
		}
		call := text[at[4] : at[1]+argumentsLength(text[at[1]:])]
		out.WriteString(strings.Repeat("\n", strings.Count(text[end:at[4]], "\n")))
		if end = at[4] + len(call); isExpression(call) {
			out.WriteString("{% do " + call + " %}")
		} else {
			out.WriteString(strings.Repeat("\n", strings.Count(call, "\n")))
		}
	}
	return out.String()
}

func isExpression(text string) bool {
	_, err := jinja.Parse("{{ "+text+" }}", eval.Origin{})
	return err == nil
}

// argumentsLength measures up to and with the bracket that closes a call.
func argumentsLength(text string) int {
	depth, quote := 1, byte(0)
	for i := range len(text) {
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
