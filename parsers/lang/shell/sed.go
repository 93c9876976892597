package shell

import (
	"github.com/riverhead-lineage/riverhead/parsers/eval"

	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A sedCommand is s, p or d, on the lines that its address picks.
type sedCommand struct {
	verb        byte
	first, last int            // line numbers; 0 for any
	address     *regexp.Regexp // may be nil
	negated     bool

	from      *regexp.Regexp
	to, flags string
}

// sed follows the commands with which scripts fill templates and read settings. With any other its output is unknown.
func (e *evaluator) sed(args []value) value {
	o := parseOptions(args, "-e", "")
	scripts, files := o.all("-e"), o.operands
	if len(scripts) == 0 && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	has := func(flags string) bool {
		return slices.ContainsFunc(args, func(v value) bool { return listed(flags, v.Text) })
	}
	inPlace := has("-i -ri -Ei -ie") && len(files) == 1
	if !inPlace && !e.captured() {
		return value{}
	}
	text := e.inputOf(files)
	commands, ok := e.parseSed(eval.Join(scripts, "\n").Text, has("-r -E -ri -Ei -rn -nr -En -nE"))
	switch {
	case !ok || isOpaque(text):
		if inPlace {
			return value{}
		}
		return e.unknownFrom(text)
	case has("-n -ne -rn -nr -En -nE"):
		text = e.editLines(text, commands, false)
	case slices.ContainsFunc(commands, func(c sedCommand) bool { return c.verb != 's' || c.first > 0 || c.address != nil }):
		text = e.editLines(text, commands, true)
	default: // all lines at once, which keeps where each was written
		for _, c := range commands {
			text = e.replaceIn(text, c)
		}
	}
	if inPlace {
		e.State.Put(fileKey(files[0].Text), new(text))
		return value{}
	}
	return text
}

var sedAddress = lazyRegexp(`^(?:(\d+)(?:,(\d+|\$))?|/((?:\\.|[^/])*)/)?\s*(!?)\s*`)

func (e *evaluator) parseSed(script string, extended bool) (commands []sedCommand, ok bool) {
	ok = true
	compile := func(expr, flags string) *regexp.Regexp {
		if expr = "(?m)" + fromPOSIX(expr, extended); strings.ContainsAny(flags, "iI") {
			expr = "(?i)" + expr
		}
		e.Spend(2 + len(expr)/16)
		re, err := regexp.Compile(expr)
		ok = ok && err == nil
		return re
	}
	for rest := strings.TrimSpace(script); ok && rest != ""; rest = strings.TrimLeft(rest, "; \n") {
		match := sedAddress().FindStringSubmatch(rest)
		c := sedCommand{negated: match[4] != ""}
		c.first, _ = strconv.Atoi(match[1])
		c.last, _ = strconv.Atoi(cmp.Or(match[2], match[1]))
		if match[3] != "" {
			ok = !strings.Contains(match[3], "${")
			c.address = compile(match[3], "")
		}
		switch rest = rest[len(match[0]):]; {
		case strings.IndexAny(rest, "pd") == 0:
			c.verb, rest = rest[0], rest[1:]
		case len(rest) >= 4 && rest[0] == 's':
			delimiter := rest[1]
			from, after, _ := cutUnescaped(rest[2:], delimiter)
			to, after, closed := cutUnescaped(after, delimiter)
			rest = strings.TrimLeft(after, "giIp")
			c.verb, c.to, c.flags = 's', to, after[:len(after)-len(rest)]
			c.from = compile(from, c.flags)
			ok = ok && closed
		default:
			ok = false
		}
		commands = append(commands, c)
	}
	return commands, ok
}

func (c sedCommand) picks(number int, line string) bool {
	return (number >= c.first && (c.last == 0 || number <= c.last) && (c.address == nil || c.address.MatchString(line))) != c.negated
}

func (e *evaluator) editLines(text value, commands []sedCommand, printsAll bool) value {
	return e.mapLines(text, func(i int, line string) (string, bool) {
		e.Reserve(len(line) * len(commands))
		for _, c := range commands {
			switch {
			case !c.picks(i+1, line):
			case c.verb == 'd':
				return "", false
			case c.verb == 'p':
				return line, true
			case c.from.MatchString(line):
				if line = e.replaceIn(eval.Literal(line), c).Text; strings.Contains(c.flags, "p") {
					return line, true
				}
			}
		}
		return line, printsAll
	})
}

func (e *evaluator) replaceIn(text value, c sedCommand) value {
	lineEnd := -1
	return e.substituteAll(text, c.from, true, func(at []int) value {
		if at[0] == len(text.Text) && strings.HasSuffix(text.Text, "\n") || !strings.Contains(c.flags, "g") && at[0] <= lineEnd {
			return text.Piece(at[0], at[1])
		}
		if at[0] > lineEnd {
			line, _, _ := strings.Cut(text.Text[at[0]:], "\n")
			lineEnd = at[0] + len(line)
		}
		return eval.Received(replacement(c.to, text.Text, at))
	})
}

func cutUnescaped(text string, delimiter byte) (before, after string, found bool) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case delimiter:
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

func replacement(template, text string, at []int) string {
	var out strings.Builder
	for i := 0; i < len(template) && out.Len() <= maxValueBytes; i++ {
		c, group := template[i], -1
		if c == '&' {
			group = 0
		} else if c == '\\' && i+1 < len(template) {
			i++
			if c = template[i]; '0' <= c && c <= '9' {
				group = int(c - '0')
			} else if c == 'n' || c == 't' {
				c = interpretEscapes(template[i-1 : i+1])[0]
			}
		}
		if group < 0 {
			out.WriteByte(c)
		} else if 2*group < len(at) && at[2*group] >= 0 {
			out.WriteString(text[at[2*group]:at[2*group+1]])
		}
	}
	return out.String()
}

// fromPOSIX rewrites a basic regular expression, in which ( ) { } + ? | are special only after a backslash.
func fromPOSIX(expr string, extended bool) string {
	if extended {
		return expr
	}
	var out strings.Builder
	for i := 0; i < len(expr); i++ {
		c := expr[i]
		switch escaped := c == '\\' && i+1 < len(expr); {
		case escaped:
			if i++; strings.IndexByte("(){}+?|", expr[i]) < 0 {
				out.WriteByte('\\')
			}
			c = expr[i]
		case strings.IndexByte("(){}+?|", c) >= 0, c == '$' && i+1 < len(expr):
			out.WriteByte('\\')
		}
		out.WriteByte(c)
	}
	return out.String()
}
