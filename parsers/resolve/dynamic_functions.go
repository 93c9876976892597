package resolve

import (
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// called gives the text of a call of one of the functions that programs build SQL with.
func (w *wording) called(call *sql.Text) eval.Value {
	s, args := w.session, w.all(call.Args)
	unknown := namelessText("")
	for _, arg := range args {
		if text, ok := arg.(*eval.String); ok && text.Whole {
			unknown = namelessText(text.Name())
			break
		}
	}
	if len(args) == 0 {
		return unknown
	}
	switch call.Value {
	case "concat":
		return s.concat(args...)
	case "coalesce", "nvl", "isnull", "ifnull":
		return w.firstOf(call.Args, args)
	case "iif", "iff", "if":
		if len(args) == 3 {
			return w.caseOf(call.Args)
		}
	case "left", "substr", "substring":
		if last := call.Args[len(args)-1]; last.Kind == sql.ShorterText && (call.Value == "left" || len(args) == 3 && isOne(args[1])) {
			return w.shortened(args[0], last, unknown)
		}
	case "decode":
		return w.decoded(call.Args)
	case "element":
		return elementOf(call, args, unknown)
	case "to_char", "to_varchar", "str", "to_clob", "string", "text", "sql_object_name", "simple_sql_name", "qualified_sql_name", "schema_name",
		"noop", "regclass", "to_regclass", "max", "min", "string_agg", "group_concat", "listagg":
		if len(args) == 1 || isAggregate(call.Value) {
			return args[0]
		}
	}
	compute := textFunctions[call.Value]
	if compute == nil || !slices.ContainsFunc(args, isTold) && !strings.Contains(call.Value, "quote") {
		return unknown
	}
	return s.over(args, func(args []eval.String) eval.Value {
		if text, ok := compute(w, args); ok {
			return new(eval.Received(text))
		}
		return unknown
	})
}

func isOne(text eval.Value) bool { return eval.Same(text, new(eval.Number(1))) }

// shortened cuts the end off a text, as is done with the last separator of a list.
func (w *wording) shortened(text eval.Value, by *sql.Text, unknown eval.Value) eval.Value {
	n, _ := strconv.Atoi(by.Value)
	return w.session.over([]eval.Value{text}, func(args []eval.String) eval.Value {
		whole := args[0].Text
		if by.Name[0] == "len" { // which does not count the blanks at the end
			whole = strings.TrimRight(whole, " ")
		}
		end := max(len(whole)-n, 0)
		if !args[0].Known() && strings.Contains(whole[end:], "}") {
			return unknown
		}
		return new(eval.Received(whole[:end]))
	})
}

func elementOf(call *sql.Text, args []eval.Value, unknown eval.Value) eval.Value {
	list, isList := args[0].(*eval.List)
	if !isList || len(args) != 2 || len(list.Items) == 0 {
		return unknown
	}
	index, ok := args[1].(*eval.String)
	if !ok {
		return unknown
	}
	at, isNumber := index.Integer()
	if name := call.Args[0].Name; len(name) != 1 || name[0] != "tg_argv" { // which alone counts from 0
		at--
	}
	if !isNumber || at < 0 || at >= len(list.Items) {
		return unknown
	}
	return list.Items[at]
}

// firstOf gives the first text that is not NULL.
func (w *wording) firstOf(texts []*sql.Text, args []eval.Value) eval.Value {
	if len(args) == 1 {
		return args[0]
	}
	if args[0] == nil {
		return w.firstOf(texts[1:], args[1:])
	}
	rest := w.firstOf(texts[1:], args[1:])
	if may, _ := w.compare(&sql.Text{Value: "null", Args: texts[:1]}); !may || rest == nil || eval.Same(rest, emptyText) && !isTold(args[0]) {
		return args[0]
	}
	return w.session.eitherText(w.session.newChoice(), "value", args[0], rest)
}

func (w *wording) decoded(args []*sql.Text) eval.Value {
	var parts []*sql.Text
	rest := args[1:]
	for ; len(rest) > 1; rest = rest[2:] {
		parts = append(parts, &sql.Text{Kind: sql.TestText, Value: "in", Args: []*sql.Text{args[0], rest[0]}}, rest[1])
	}
	if len(rest) == 0 {
		rest = []*sql.Text{{Kind: sql.NullText}}
	}
	return w.caseOf(append(parts, rest[0]))
}

type textFunction func(w *wording, args []eval.String) (text string, ok bool)

var textFunctions = map[string]textFunction{
	"upper": inCase(strings.ToUpper), "lower": inCase(strings.ToLower),
	"trim": trimming(strings.Trim), "btrim": trimming(strings.Trim), "ltrim": trimming(strings.TrimLeft), "rtrim": trimming(strings.TrimRight),
	"chr": character, "char": character, "nchar": character,
	"format": formatted, "format_string": formatted, "formatmessage": formatted, "printf": formatted,
	"quote_ident": quotedName, "quotename": quotedName, "enquote_name": quotedName,
	"quote_literal": quotedValue, "quote_nullable": quotedValue, "quote": quotedValue, "enquote_literal": quotedValue,
	"substr": substring, "substring": substring,
	"replace": func(_ *wording, args []eval.String) (string, bool) {
		if len(args) < 2 || !args[1].Known() || args[1].Text == "" || args[0].Whole {
			return args[0].Text, args[0].Whole
		}
		with := ""
		if len(args) > 2 {
			with = args[2].Text
		}
		if strings.Count(args[0].Text, args[1].Text)*len(with) > textLimits.ValueBytes {
			return "", false
		}
		return aroundUnknowns(args[0].Text, func(known string) string { return strings.ReplaceAll(known, args[1].Text, with) }), true
	},
	"concat_ws": func(_ *wording, args []eval.String) (string, bool) {
		return eval.Join(slices.DeleteFunc(slices.Clone(args[1:]), func(arg eval.String) bool { return arg.Text == "" }), args[0].Text).Text, true
	},
	"left": func(w *wording, args []eval.String) (string, bool) {
		return substring(w, slices.Insert(slices.Clone(args), 1, eval.Number(1)))
	},
	"stuff": func(_ *wording, args []eval.String) (string, bool) {
		if len(args) < 4 || args[1].Text != "1" {
			return "", false
		}
		n, ok := args[2].Integer()
		n = min(max(n, 0), len(args[0].Text))
		return args[3].Text + args[0].Text[n:], ok && !strings.Contains(args[0].Text[:n], "$")
	},
	"right": func(_ *wording, args []eval.String) (string, bool) {
		n, ok := args[len(args)-1].Integer()
		text := []rune(args[0].Text)
		return string(text[len(text)-min(max(n, 0), len(text)):]), ok && n >= 0 && args[0].Known()
	},
}

// aroundUnknowns changes the known parts of a text.
func aroundUnknowns(text string, change func(known string) string) string {
	var out strings.Builder
	for {
		before, _, after, found := eval.Placeholders{}.Cut(text)
		if out.WriteString(change(before)); !found {
			return out.String()
		}
		out.WriteString(text[len(before) : len(text)-len(after)])
		text = after
	}
}

func inCase(change func(string) string) textFunction {
	return func(_ *wording, args []eval.String) (string, bool) { return aroundUnknowns(args[0].Text, change), true }
}

func trimming(trim func(text, set string) string) textFunction {
	return func(_ *wording, args []eval.String) (string, bool) {
		if len(args) == 1 {
			return trim(args[0].Text, " "), true
		}
		return trim(args[0].Text, args[1].Text), args[1].Known() && !strings.ContainsAny(args[1].Text, "${}")
	}
}

func character(_ *wording, args []eval.String) (string, bool) {
	code, ok := args[0].Integer()
	return string(rune(code)), ok //nolint:gosec // any other number gives a character that does no harm
}

func substring(_ *wording, args []eval.String) (string, bool) {
	if len(args) < 2 || !args[0].Known() {
		return "", false
	}
	text := []rune(args[0].Text)
	from, ok := args[1].Integer()
	if !ok || from < 1 {
		return "", false
	}
	if text = text[min(from-1, len(text)):]; len(args) == 2 {
		return string(text), true
	}
	n, ok := args[2].Integer()
	return string(text[:min(max(n, 0), len(text))]), ok
}

func quotedName(w *wording, args []eval.String) (string, bool) {
	switch name := args[0].Text; {
	case len(args) > 1 && args[1].Text == "'":
		return quotedValue(w, args)
	case w.dialect.Brackets:
		return "[" + strings.ReplaceAll(name, "]", "]]") + "]", true
	case !args[0].Known() || name == strings.ToLower(name) && !strings.ContainsAny(name, ` ."-`) || w.language().Packages:
		return name, true
	default:
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`, true
	}
}

func quotedValue(_ *wording, args []eval.String) (string, bool) {
	return "'" + strings.ReplaceAll(args[0].Text, "'", "''") + "'", true
}

// formatted fills in %s and its like, and PostgreSQL's %I, %L and %2$s.
func formatted(w *wording, args []eval.String) (string, bool) {
	if args[0].Whole || !strings.Contains(args[0].Text, "%") && len(args) > 1 && w.language().Batches {
		return "", false
	}
	var out strings.Builder
	next := 1
	for rest := args[0].Text; ; {
		before, after, found := strings.Cut(rest, "%")
		if out.WriteString(before); !found {
			return out.String(), true
		}
		flags := after[:len(after)-len(strings.TrimLeft(after, "0123456789$-+.#'"))]
		if len(flags) == len(after) {
			return "", false
		}
		verb := after[len(flags)]
		if rest = after[len(flags)+1:]; verb == '%' {
			out.WriteByte('%')
			continue
		}
		if position, _, numbered := strings.Cut(flags, "$"); numbered {
			next, _ = strconv.Atoi(position)
		}
		if next < 1 || next >= len(args) {
			return "", false
		}
		text := args[next].Text
		switch verb {
		case 'I':
			text, _ = quotedName(w, args[next:next+1])
		case 'L', 'T':
			text, _ = quotedValue(w, args[next:])
		}
		out.WriteString(text)
		next++
	}
}
