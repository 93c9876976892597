package program

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// textMethod answers a method of a string, or of the builder that holds it; or gives nil.
func (r *Run) textMethod(s eval.String, builder *eval.Object, c *Call) Value {
	r.m.Reserve(len(s.Text))
	var first eval.String
	if len(c.Args) > 0 && c.Name != "format" && c.Name != "join" && c.Name != "substitute" {
		first = r.Text(c.Args[0])
	}
	switch c.Name {
	case "append", "concat", "joinpath":
		if builder != nil {
			r.addTo(builder, &first, false)
			return builder
		} else if c.Name == "joinpath" {
			return r.m.Sized(eval.Join([]eval.String{s, first}, "/"))
		}
		return r.m.Sized(eval.Concat(s, first))
	case "deleteCharAt", "setLength": // of the separator that a loop left
		if shorter := r.slice(&s, None{}, cmp.Or[Value](c.Arg(0), -1)); builder != nil {
			if isUnknown(c.Arg(0)) {
				shorter = new(s.Slice(0, len(strings.TrimRight(s.Text, ", "))))
			}
			r.m.Change(builder, shorter)
			return builder
		}
	case "format", "formatted", "format_map":
		if r.Language().Declares {
			return r.percentFormat(s, r.NewList(c.Args...))
		}
		return r.braceFormat(s, c)
	case "substitute", "safe_substitute":
		return r.dollarFormat(s, c)
	case "join":
		return r.joinItems(c.Arg(0), s)
	case "upper", "toUpperCase":
		return new(s.Converted(strings.ToUpper))
	case "lower", "toLowerCase":
		return new(s.Converted(strings.ToLower))
	case "encode", "decode", "getBytes", "resolve", "absolute", "as_posix", "intern", "result", "mkString", "stripIndent", "getPath", "toPath":
		return &s
	case "strip", "trim", "lstrip", "rstrip", "stripLineEnd", "stripPrefix", "stripSuffix", "removeprefix", "removesuffix":
		return new(trimmed(s, c.Name, first.Text))
	case "stripMargin":
		return new(r.replaced(s, marginOf(cmp.Or(first.Text, "|")).FindAllStringIndex(s.Text, -1), eval.Literal("\n")))
	case "replace", "replaceAll", "replaceFirst", "replaceAllLiterally":
		if len(c.Args) >= 2 {
			return r.replace(s, first, r.Text(c.Args[1]), c.Name)
		}
	case "split", "rsplit", "splitlines", "lines":
		return r.split(s, first, c)
	case "substring":
		return r.slice(&s, c.Arg(0), cmp.Or[Value](c.Arg(1), None{}))
	case "dropRight":
		if n, ok := c.Arg(0).(int); ok {
			return r.slice(&s, None{}, -n)
		}
	case "zfill":
		if width, ok := c.Arg(0).(int); ok && s.Known() && width < maxOutcomes {
			return String(strings.Repeat("0", max(width-len(s.Text), 0)) + s.Text)
		}
		return &s
	case "parent", "name", "stem", "suffix":
		return r.pathPart(c.Name, s)
	}
	return textTest(s, first, c.Name)
}

func textTest(s, other eval.String, name string) Value {
	before, after := s.KnownEnds()
	if s.Known() {
		after = s.Text
	}
	switch name = strings.ToLower(name); {
	case !other.Known():
	case name == "startswith" && (s.Known() || len(before) >= len(other.Text)) && !strings.HasPrefix(other.Text, "('"):
		return strings.HasPrefix(before, other.Text)
	case name == "endswith" && (s.Known() || len(after) >= len(other.Text)) && !strings.HasPrefix(other.Text, "('"):
		return strings.HasSuffix(after, other.Text)
	case !s.Known():
	case name == "equalsignorecase":
		return strings.EqualFold(s.Text, other.Text)
	case name == "find" || name == "indexof":
		return strings.Index(s.Text, other.Text)
	case name == "rfind" || name == "lastindexof":
		return strings.LastIndex(s.Text, other.Text)
	}
	return nil
}

func trimmed(s eval.String, how, cut string) eval.String {
	start, end := 0, len(s.Text)
	switch cutset := cmp.Or(cut, " \t\r\n"); how {
	case "stripPrefix", "removeprefix":
		start = end - len(strings.TrimPrefix(s.Text, cut))
	case "stripSuffix", "removesuffix":
		end = len(strings.TrimSuffix(s.Text, cut))
	default:
		if how != "rstrip" {
			start = end - len(strings.TrimLeft(s.Text, cutset))
		}
		if how != "lstrip" {
			end = max(start, len(strings.TrimRight(s.Text, cutset)))
		}
	}
	return s.Slice(start, end)
}

var barMargin = regexp.MustCompile(`\n[ \t]*\|`)

func marginOf(mark string) *regexp.Regexp {
	if mark == "|" {
		return barMargin
	}
	return regexp.MustCompile(`\n[ \t]*` + regexp.QuoteMeta(strings.ToValidUTF8(mark, "")))
}

func (r *Run) replace(s, old, with eval.String, how string) Value {
	if old.Text == "" || s.Whole {
		return &s
	}
	pattern, count := regexp.QuoteMeta(old.Text), -1
	if how == "replaceAll" || how == "replaceFirst" {
		pattern = old.Text
	}
	if how == "replaceFirst" {
		count = 1
	}
	r.m.Spend(4 + len(pattern)/16)
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil
	}
	return new(r.replaced(s, re.FindAllStringIndex(s.Text, count), with))
}

// replaced keeps the lines that the other parts were written on.
func (r *Run) replaced(s eval.String, places [][]int, with eval.String) eval.String {
	r.m.Reserve(len(s.Text) + len(places)*len(with.Text))
	r.m.Spend(len(places) / 16)
	with.Marks = nil
	out := splicer{whole: s}
	for _, place := range places {
		out.splice(place[0], place[1], with)
	}
	return out.result()
}

// A splicer replaces parts of a string from left to right.
type splicer struct {
	whole  eval.String
	done   int
	joiner eval.Joiner
}

func (s *splicer) splice(from, to int, with eval.String) {
	s.joiner.Add(s.whole.Slice(s.done, from))
	s.joiner.Add(with)
	s.done = to
}

func (s *splicer) result() eval.String {
	s.splice(len(s.whole.Text), len(s.whole.Text), eval.String{})
	return s.joiner.Result
}

func (r *Run) split(s, separator eval.String, c *Call) Value {
	if s.Whole {
		return nil
	}
	pattern := regexp.QuoteMeta(separator.Text)
	switch {
	case strings.HasSuffix(c.Name, "lines"):
		pattern = `\r?\n`
	case len(c.Args) == 0:
		pattern, s = `\s+`, trimmed(s, "strip", "")
	case r.Language().Declares && len(separator.Text) > 1:
		pattern = separator.Text
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil
	}
	places := re.FindAllStringIndex(s.Text, maxIterations)
	if most, limited := c.Arg(1, "maxsplit").(int); limited && most >= 0 && most < len(places) && !r.Language().Declares {
		if c.Name == "rsplit" {
			places = places[len(places)-most:]
		}
		places = places[:most]
	}
	r.m.Spend(4 + len(places)/4)
	var parts []Value
	start := 0
	for _, place := range append(places, []int{len(s.Text), len(s.Text)}) {
		parts, start = append(parts, new(s.Slice(start, place[0]))), place[1]
	}
	return r.NewList(parts...)
}

func (r *Run) joinItems(list Value, separator eval.String) Value {
	items, known := r.Items(list)
	if !known {
		return new(r.Text(list))
	}
	parts := make([]eval.String, len(items))
	for i, item := range items {
		parts[i] = r.Text(item)
		r.m.Reserve(len(parts[i].Text) + len(separator.Text))
	}
	return r.m.Sized(eval.Join(parts, separator.Text))
}

var (
	percentField = regexp.MustCompile(`%(?:\((\w+)\)|(\d+)\$)?[-+ #]?(0\d)?\d*(?:\.\d+)?([sdifrn%])`)
	braceField   = regexp.MustCompile(`\{\{|\}\}|\{([\w.\[\]'"]*)(?:[!:][^{}]*)?\}`)
	dollarField  = regexp.MustCompile(`\$(?:(\w+)|\{(\w+)\})`)
)

// format replaces each field of a template for which fill has a value. It is given the field's text and its groups.
func (r *Run) format(template eval.String, field *regexp.Regexp, fill func(groups []string, at int) Value) Value {
	out := splicer{whole: template}
	for _, place := range field.FindAllStringSubmatchIndex(template.Text, -1) {
		groups := make([]string, len(place)/2)
		for i := range groups {
			groups[i] = template.Text[max(place[2*i], 0):max(place[2*i+1], 0)]
		}
		if v := fill(groups, place[0]); v != nil {
			text := r.Text(v)
			r.m.Reserve(len(text.Text))
			out.splice(place[0], place[1], text)
		}
	}
	return r.m.Sized(out.result())
}

func (r *Run) percentFormat(template eval.String, given Value) Value {
	args, isList := r.Items(given)
	if !isList {
		args = []Value{given}
	}
	next := 0
	return r.format(template, percentField, func(groups []string, _ int) Value {
		var v Value
		switch position, err := strconv.Atoi(groups[2]); {
		case groups[4] == "%":
			return String("%")
		case groups[4] == "n":
			return String("\n")
		case groups[1] != "":
			v = r.index(given, String(groups[1]), &Node{})
		case err == nil && position >= 1 && position <= len(args):
			v = args[position-1]
		case next < len(args):
			v, next = args[next], next+1
		default:
			v = r.Unknown("value", given)
		}
		if n, isNumber := v.(int); isNumber && groups[3] != "" {
			return String(fmt.Sprintf("%"+groups[3]+"d", n))
		}
		return v
	})
}

func (r *Run) braceFormat(template eval.String, c *Call) Value {
	next := 0
	return r.format(template, braceField, func(groups []string, at int) Value {
		if len(groups[0]) == 2 && groups[0][0] == groups[0][1] {
			return String(groups[0][:1])
		}
		parts := strings.FieldsFunc(groups[1], func(c rune) bool { return strings.ContainsRune(`.[]'"`, c) })
		if len(parts) == 0 {
			parts, next = []string{strconv.Itoa(next)}, next+1
		}
		position, err := strconv.Atoi(parts[0])
		if err != nil {
			position = -1
		}
		v := c.Arg(position, parts[0])
		if entries := r.Entries(c.Arg(0)); v == nil && entries != nil {
			v = entries.Field(parts[0])
		}
		switch {
		case v != nil:
		case at > 0 && template.Text[at-1] == '$': // an unknown part, or the engine's own variable
			return nil
		case position < 0:
			return r.Unknown(parts[0], c.Args...)
		default:
			return r.Unknown("value", c.Args...)
		}
		for _, part := range parts[1:] {
			if n, err := strconv.Atoi(part); err == nil {
				v = r.index(v, n, &Node{})
			} else {
				v = r.member(v, &Node{Text: part})
			}
		}
		return v
	})
}

func (r *Run) dollarFormat(template eval.String, c *Call) Value {
	return r.format(template, dollarField, func(groups []string, _ int) Value {
		v := c.Arg(-1, groups[1]+groups[2])
		if entries := r.Entries(c.Arg(0)); v == nil && entries != nil {
			return entries.Field(groups[1] + groups[2])
		}
		return v
	})
}
