package sql

import (
	"strings"
)

// options: "(" key ["="] value {"," ...} ")".
func (p *grammar) options() (list []Option) {
	end := p.open()
	for p.at < end {
		var option Option
		if p.isString(0) {
			option.Key = strings.ToLower(unquote(p.raw(p.next()), false))
		} else if p.isName(0) {
			option.Key = strings.Join(p.name(), ".")
		}
		p.takeAny("=", "=>")
		first := p.at
		switch {
		case p.is("[") && p.isString(1) && option.Key == "uris":
			option.Key, option.Value = "location", p.unquoted(p.ahead(1))
			p.skip()
		case p.isString(1) && p.touches(1) && p.is("n"):
			option.Value = p.stringValue()
		case p.isString(0) || p.tok().kind == quotedToken:
			option.Value = p.stringValue()
		}
		for start := p.at; p.at < end && !p.is(","); {
			if p.skip(); start == first {
				option.Value = p.text[p.tokens[first].start:p.tokens[p.at-1].end]
			}
		}
		list = append(list, option)
		p.take(",")
	}
	p.want(")")
	return list
}

func optionValue(options []Option, key string) (value string) {
	for _, option := range options {
		if option.Key == key {
			value = option.Value
		}
	}
	return value
}

// hintedOptions reads the /*+ OPTIONS(...) */ after the name just passed, with which Flink may lead it to another dataset.
func (p *grammar) hintedOptions() (options []Option) {
	if !p.dialect.OptionHints {
		return nil
	}
	hint, found := strings.CutPrefix(strings.TrimSpace(p.text[p.ahead(-1).end:p.tok().start]), "/*+")
	if !found {
		return nil
	}
	var last [2]Token
	for t := range Tokens(hint, p.dialect) {
		if t.Kind == StringToken && last[1].Text == "=" && last[0].Kind == StringToken {
			options = append(options, Option{strings.ToLower(unquote(last[0].Text, false)), unquote(t.Text, false)})
		}
		last = [2]Token{last[1], t}
	}
	return options
}
