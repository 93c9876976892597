package jinja

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// Date stands for every date and time, as in the shell.
var Date Value = &eval.String{Text: "${date}", ID: 2<<32 | 1, Whole: true}

// Modules has the parts of Python's library that dbt gives to templates.
var Modules = Dict("datetime", Date, "pytz", Date, "re", regexpModule{}, "itertools", Dict(
	"chain", Func(func(r *Renderer, a Args) Value {
		all := r.List(nil)
		for _, list := range a.Positional {
			all = r.operate("+", all, list)
		}
		return all
	}),
	"product", Func(func(r *Renderer, a Args) Value {
		rows := []*eval.List{{}}
		for _, list := range a.Positional {
			items, known := r.Items(list)
			if !known {
				items = []Value{list}
			}
			r.reserveItems(len(rows) * len(items))
			var longer []*eval.List
			for _, row := range rows {
				for _, item := range items {
					r.Spend(1 + len(row.Items)/16)
					longer = append(longer, row.With(item))
				}
			}
			rows = longer
		}
		items := make([]Value, len(rows))
		for i, row := range rows {
			items[i] = row
		}
		return r.List(items)
	}),
))

// A regexpModule is Python's re or, with a pattern, what its compile gives. A pattern that Go cannot read is unknown.
type regexpModule struct{ pattern, flags Value }

var regexpFlags = map[string]int{"I": 2, "IGNORECASE": 2, "M": 8, "MULTILINE": 8, "S": 16, "DOTALL": 16}

// Attribute implements Native.
func (m regexpModule) Attribute(_ *Renderer, name string) Value {
	if flag, ok := regexpFlags[name]; ok {
		return flag
	}
	return Func(func(r *Renderer, a Args) Value {
		if m.pattern != nil {
			a = Args{append([]Value{m.pattern}, a.Positional...), []string{"flags"}, []Value{m.flags}}
		}
		switch name {
		case "compile":
			return regexpModule{a.Get(0, "pattern"), a.Get(1, "flags")}
		case "escape":
			return new(r.Text(a.Get(0, "pattern")).Converted(regexp.QuoteMeta))
		}
		if answer := r.search(name, a); answer != nil {
			return answer
		}
		return r.invoke(Undefined{"re." + name}, a)
	})
}

func (r *Renderer) search(name string, a Args) Value {
	pattern, subject, flagsAt := r.Text(a.Get(0, "pattern")), r.Text(a.Get(1, "string")), 2
	if name == "sub" {
		subject, flagsAt = r.Text(a.Get(2, "string")), 4
	}
	if subject.Whole || !pattern.Known() {
		return r.derived(&subject, name, &pattern)
	}
	expr := pattern.Text
	switch name {
	case "match":
		expr = `\A(?:` + expr + `)`
	case "fullmatch":
		expr = `\A(?:` + expr + `)\z`
	}
	flags, _ := a.Get(flagsAt, "flags").(int)
	for _, letter := range []string{"I", "M", "S"} {
		if flags&regexpFlags[letter] != 0 {
			expr = "(?" + strings.ToLower(letter) + ")" + expr
		}
	}
	r.Spend(20 + len(expr)*(1+len(subject.Text)/64))
	re, err := regexp.Compile(expr)
	if err != nil {
		return nil
	}
	switch name {
	case "match", "fullmatch", "search":
		if groups := re.FindStringSubmatch(subject.Text); groups != nil {
			return &match{re, groups}
		}
		return None
	case "sub":
		with := strings.ReplaceAll(r.Text(a.Get(1, "repl")).Text, "$", "$$")
		for n := range 10 {
			with = strings.ReplaceAll(with, `\`+strconv.Itoa(n), "${"+strconv.Itoa(n)+"}")
		}
		r.Reserve((len(subject.Text) + 1) * (len(with)/4 + 1))
		return r.Sized(subject.Converted(func(text string) string { return re.ReplaceAllString(text, with) }))
	case "split":
		return r.Strings(re.Split(subject.Text, -1))
	case "findall":
		var found []Value
		for _, groups := range re.FindAllStringSubmatch(subject.Text, maxItems) {
			if len(groups) <= 2 {
				found = append(found, Str(groups[len(groups)-1]))
			} else {
				found = append(found, r.Strings(groups[1:]))
			}
		}
		return r.List(found)
	}
	return nil
}

type match struct {
	of     *regexp.Regexp
	groups []string
}

// Attribute implements Native.
func (m *match) Attribute(_ *Renderer, name string) Value {
	switch name {
	case "groups":
		return Func(func(r *Renderer, _ Args) Value { return r.Strings(m.groups[1:]) })
	case "group":
		return Func(func(r *Renderer, a Args) Value { return m.Attribute(r, "0"+r.Text(a.Get(0, "")).Text) })
	}
	n, err := strconv.Atoi(name)
	if err != nil {
		n = m.of.SubexpIndex(strings.TrimPrefix(name, "0"))
	}
	if n < 0 || n >= len(m.groups) {
		return nil
	}
	return Str(m.groups[n])
}
