package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// These are the filters with which scripts pick settings and lists of tables out of files.

var (
	// An optional test, then the field to print.
	awkProgram = lazyRegexp(`^\s*(?:NR\s*>\s*(\d+)|\$(\d+)\s*==\s*"([^"]*)"|(?:\$(\d+)\s*~\s*)?(!?)/((?:\\.|[^/])*)/)?\s*` +
		`\{\s*print\s+\$(\d+|NF)\s*(;\s*exit\s*)?;?\s*\}\s*$`)
	jqPath = lazyRegexp(`^(?:\.\w+(?:\[\])?|\.\[\])+$`)
)

func (e *evaluator) mapLines(input value, f func(i int, line string) (string, bool)) value {
	if isOpaque(input) {
		return e.unknownFrom(input)
	}
	e.Spend(len(input.Text) / 1024)
	var out strings.Builder
	for i, line := range slices.Collect(strings.Lines(input.Text)) {
		if line, keep := f(i, strings.TrimSuffix(line, "\n")); keep {
			out.WriteString(line + "\n")
		}
	}
	return input.Rewritten(out.String())
}

// cut takes one field of each line, or with N- all from it on.
func (e *evaluator) cut(input value, delimiter, fields string) value {
	first, open := strings.CutSuffix(fields, "-")
	n, err := strconv.Atoi(first)
	if err != nil || n < 1 {
		return e.unknownFrom(input)
	}
	return e.mapLines(input, func(_ int, line string) (string, bool) {
		switch parts := strings.Split(line, delimiter); {
		case len(parts) == 1:
			return line, true
		case n > len(parts):
			return "", true
		case open:
			return strings.Join(parts[n-1:], delimiter), true
		default:
			return parts[n-1], true
		}
	})
}

func (e *evaluator) awk(input value, delimiter, program string) value {
	match := awkProgram().FindStringSubmatch(program)
	if match == nil {
		return e.unknownFrom(input)
	}
	skipped, _ := strconv.Atoi(match[1])
	compared, equals, searched, negated, printed, once := match[2], match[3], match[4], match[5] != "", match[7], match[8] != ""
	e.Spend(2 + len(program)/16)
	pattern, err := regexp.Compile(match[6])
	if err != nil || strings.Contains(program, "${") || len(delimiter) > 1 && strings.ContainsAny(delimiter, "[|*+") {
		return e.unknownFrom(input)
	}
	done := false
	return e.mapLines(input, func(i int, line string) (string, bool) {
		field := func(number string) string { return awkField(line, delimiter, number) }
		keep := !done && i >= skipped && (compared == "" || field(compared) == equals) && pattern.MatchString(field(searched)) != negated
		done = done || keep && once
		return field(printed), keep
	})
}

// awkField gives the whole line for no number and for 0.
func awkField(line, delimiter, number string) string {
	fields := strings.Fields(line)
	if strings.Trim(delimiter, " ") != "" {
		fields = strings.Split(line, delimiter)
	}
	switch n, _ := strconv.Atoi(number); {
	case number == "NF" && len(fields) > 0:
		return fields[len(fields)-1]
	case n == 0:
		return line
	case n > len(fields):
		return ""
	default:
		return fields[n-1]
	}
}

// ends is head or tail.
func (e *evaluator) ends(input value, head bool, count string) value {
	n, err := strconv.Atoi(count)
	if err != nil || n < 0 {
		return e.unknownFrom(input)
	}
	from := strings.Count(strings.TrimSuffix(input.Text, "\n"), "\n") + 1 - n
	if count[0] == '+' {
		from = n - 1
	}
	return e.mapLines(input, func(i int, line string) (string, bool) { return line, head && i < n || !head && i >= from })
}

func (e *evaluator) grep(extended bool, args []value) value {
	rest := operands(args, "")
	flags := strings.ReplaceAll(strings.Join(texts(args[:len(args)-len(rest)]), ""), "-", "")
	if len(rest) == 0 || !rest[0].Known() || strings.Trim(flags, "vEiw") != "" {
		return e.outputOf("output")
	}
	expr := fromPOSIX(rest[0].Text, extended || strings.Contains(flags, "E"))
	if strings.Contains(flags, "w") {
		expr = `\b(?:` + expr + `)\b`
	}
	if strings.Contains(flags, "i") {
		expr = "(?i)" + expr
	}
	e.Spend(2 + len(expr)/16)
	re, err := regexp.Compile(expr)
	if err != nil {
		return e.outputOf("output")
	}
	return e.mapLines(e.inputOf(rest[1:]), func(_ int, line string) (string, bool) {
		return line, re.MatchString(line) != strings.Contains(flags, "v")
	})
}

// jq follows paths such as .tables[].name.
func (e *evaluator) jq(input value, filter string, raw bool) value {
	var document any
	e.Spend(len(input.Text) / 256)
	if !input.Known() || !jqPath().MatchString(filter) || json.Unmarshal([]byte(input.Text), &document) != nil {
		return e.outputOf("output")
	}
	found := []any{document}
	for step := range strings.SplitSeq(filter[1:], ".") {
		key, spreads := strings.CutSuffix(step, "[]")
		var next []any
		for _, node := range found {
			if object, _ := node.(map[string]any); key != "" {
				node = object[key]
			}
			if items, _ := node.([]any); spreads {
				next = append(next, items...)
			} else {
				next = append(next, node)
			}
		}
		found = next
	}
	var out strings.Builder
	for _, node := range found {
		text, isString := node.(string)
		if !isString || !raw {
			encoded, _ := json.Marshal(node) //nolint:errchkjson // it was decoded from JSON
			text = string(encoded)
		}
		out.WriteString(text + "\n")
	}
	return eval.Literal(out.String())
}
