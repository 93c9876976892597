package jinja

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

func (r *Renderer) stringMethod(s eval.String, name string) method {
	return func(a Args) Value {
		r.Reserve(len(s.Text))
		if answer := r.editString(s, name, a); answer != nil {
			return answer
		}
		part := r.Text(a.Get(0, "sep"))
		if name == "startswith" || name == "endswith" {
			return r.hasEnd(s, name == "startswith", a.Get(0, ""))
		}
		if !s.Known() || !part.Known() {
			return r.derived(&s, name, a.all()...)
		}
		if answer := r.searchString(s, name, part.Text, a); answer != nil {
			return answer
		}
		return r.invoke(Undefined{name}, a)
	}
}

// editString has the methods that can keep the unknown parts of a string.
func (r *Renderer) editString(s eval.String, name string, a Args) Value {
	first := a.Get(0, "")
	switch name {
	case "lower", "casefold":
		return new(s.Converted(strings.ToLower))
	case "upper":
		return new(s.Converted(strings.ToUpper))
	case "capitalize", "title":
		return new(s.Converted(func(text string) string { return capitalized(text, name == "title") }))
	case "strip", "lstrip", "rstrip":
		blanks, start, end := cmp.Or(r.Text(OrEmpty(first)).Text, " \t\r\n"), 0, len(s.Text)
		if name != "rstrip" {
			start = end - len(strings.TrimLeft(s.Text, blanks))
		}
		if name != "lstrip" {
			end = start + len(strings.TrimRight(s.Text[start:], blanks))
		}
		return new(s.Slice(start, end))
	case "removeprefix":
		return new(s.Rewritten(strings.TrimPrefix(s.Text, r.Text(first).Text)))
	case "removesuffix":
		return new(s.Rewritten(strings.TrimSuffix(s.Text, r.Text(first).Text)))
	case "replace":
		old, with := r.Text(first), r.Text(a.Get(1, "new"))
		count, counted := a.Get(2, "count").(int)
		if !counted {
			count = -1
		}
		r.Reserve(len(s.Text) + strings.Count(s.Text, old.Text)*len(with.Text))
		edited := s.Converted(func(text string) string { return strings.Replace(text, old.Text, with.Text, count) })
		if edited.Text != s.Text && !with.Known() {
			edited.ID = edited.ID*31 + with.ID | 1
		}
		return &edited
	case "join":
		if items, known := r.Items(first); known {
			return r.joined(items, s.Text)
		}
		return r.derived(first, "join")
	case "format":
		return r.braceFormat(s, a)
	case "zfill", "ljust", "rjust":
		width, _ := first.(int)
		r.Reserve(max(width, 0))
		filler := cmp.Or(map[string]string{"zfill": "0"}[name], r.Text(a.Get(1, "")).Text, " ")[:1]
		return new(s.Rewritten(padded(s.Text, width, filler, name == "ljust")))
	case "encode", "decode", "expandtabs":
		return &s
	}
	return nil
}

// OrEmpty gives what prints as nothing for what is absent.
func OrEmpty(v Value) Value {
	if IsAbsent(v) {
		return Undefined{}
	}
	return v
}

func padded(text string, width int, filler string, after bool) string {
	padding := strings.Repeat(filler, max(max(width, 0)-len(text), 0))
	if after {
		return text + padding
	}
	return padding + text
}

func capitalized(text string, eachWord bool) string {
	starts := true
	return strings.Map(func(c rune) rune {
		convert := unicode.ToLower
		if starts {
			convert = unicode.ToUpper
		}
		starts = eachWord && !unicode.IsLetter(c)
		return convert(c)
	}, text)
}

func (r *Renderer) hasEnd(s eval.String, start bool, ends Value) bool {
	candidates := []Value{ends}
	if !isText(ends) {
		candidates, _ = r.Items(ends)
	}
	known, has := s.Text, strings.HasSuffix
	if before, after := s.KnownEnds(); start {
		known, has = before, strings.HasPrefix
	} else if !s.Known() {
		known = after
	}
	return slices.ContainsFunc(candidates, func(v Value) bool {
		end := r.Text(v)
		if end.Known() && (s.Known() || len(end.Text) <= len(known)) {
			return has(known, end.Text)
		}
		return r.Ask(strconv.FormatBool(start), s, end)
	})
}

func (r *Renderer) searchString(s eval.String, name, part string, a Args) Value {
	every := func(is func(rune) bool) bool {
		return s.Text != "" && !strings.ContainsFunc(s.Text, func(c rune) bool { return !is(c) })
	}
	var pieces []string
	switch name {
	case "split", "rsplit":
		if IsAbsent(a.Get(0, "sep")) {
			pieces, part = strings.Fields(s.Text), " "
		} else {
			r.reserveItems(strings.Count(s.Text, part))
			pieces = strings.Split(s.Text, part)
		}
		if most, ok := a.Get(1, "maxsplit").(int); ok && most >= 0 && most < len(pieces) && name == "split" {
			pieces = append(pieces[:most], strings.Join(pieces[most:], part))
		} else if ok && most >= 0 && most < len(pieces) {
			pieces = slices.Concat([]string{strings.Join(pieces[:len(pieces)-most], part)}, pieces[len(pieces)-most:])
		}
	case "splitlines":
		for line := range strings.Lines(s.Text) {
			pieces = append(pieces, strings.TrimRight(line, "\r\n"))
		}
	case "partition":
		before, after, found := strings.Cut(s.Text, part)
		if pieces = []string{before, "", after}; found {
			pieces[1] = part
		}
	case "find", "index":
		return strings.Index(s.Text, part)
	case "rfind", "rindex":
		return strings.LastIndex(s.Text, part)
	case "count":
		return strings.Count(s.Text, part)
	case "isdigit", "isnumeric", "isdecimal":
		return every(unicode.IsDigit)
	case "isalpha":
		return every(unicode.IsLetter)
	case "isalnum":
		return every(func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) })
	case "isspace":
		return every(unicode.IsSpace)
	case "islower", "isupper":
		return r.test(name[2:], &s, Args{})
	default:
		return nil
	}
	return r.Strings(pieces)
}

// Strings makes a list of strings.
func (r *Renderer) Strings(texts []string) Value {
	r.reserveItems(len(texts))
	items := make([]Value, len(texts))
	for i, text := range texts {
		items[i] = Str(text)
	}
	return r.List(items)
}

var (
	percentField = lazy.Regexp(`%(?:\((\w+)\))?([-0-9.]*)[sdifr%]`)
	braceField   = lazy.Regexp(`\{\{|\}\}|\$?\{([\w.]*)(?:![rs])?(?::([^{}]*))?\}`)
)

// filled replaces the fields of a format. Each gives its text, its name and how it is padded.
func (r *Renderer) filled(format eval.String, fields *regexp.Regexp, fill func(written, name string) Value) Value {
	var j eval.Joiner
	end := 0
	r.Spend(len(format.Text) / 64)
	for _, at := range fields.FindAllStringSubmatchIndex(format.Text, -1) {
		group := func(n int) string { return format.Text[max(at[2*n], 0):max(at[2*n+1], 0)] }
		v := r.Text(fill(group(0), group(1)))
		if width, err := strconv.Atoi(strings.TrimSuffix(group(2), "d")); err == nil && group(2)[0] == '0' && width < 100 && v.Known() {
			v = eval.Literal(padded(v.Text, width, "0", false))
		}
		v.Marks = nil
		j.Add(format.Piece(end, at[0]))
		if j.Add(v); len(j.Result.Text) > r.ValueBytes {
			r.Reserve(len(j.Result.Text))
		}
		end = at[1]
	}
	j.Add(format.Piece(end, len(format.Text)))
	j.Result.Marks = format.Marks[:min(len(format.Marks), 1)]
	return r.Sized(j.Result)
}

func (r *Renderer) percentFormat(format eval.String, values Value) Value {
	a, next := Args{Positional: []Value{values}}, 0
	if tuple, ok := values.(*eval.List); ok {
		a.Positional = tuple.Items
	}
	return r.filled(format, percentField(), func(written, name string) Value {
		switch {
		case written == "%%":
			return Str("%")
		case name != "":
			return r.Attribute(values, name)
		}
		next++
		return a.Get(next-1, "")
	})
}

func (r *Renderer) braceFormat(format eval.String, a Args) Value {
	next := 0
	return r.filled(format, braceField(), func(written, name string) Value {
		head, path, _ := strings.Cut(name, ".")
		position, err := strconv.Atoi(head)
		switch {
		case written == "{{" || written == "}}":
			return Str(written[:1])
		case written[0] == '$':
			return new(eval.Received(written))
		case head == "":
			position = next
			next++
		case err != nil:
			position = -1
		}
		if path != "" {
			return r.picked([]Value{a.Get(position, head)}, Str(path))[0]
		}
		return a.Get(position, head)
	})
}
