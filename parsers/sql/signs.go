package sql

import (
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// This file compiles the engines' patterns, and matches them against tokens. engine.Signs gives their notation.

type sign struct {
	tokens      [][]string // the alternatives for each
	anchor      int        // the token that it is filed under
	starts, ddl bool
	sure, usual engine.Set
	id          int
}

type signIndex struct {
	byToken map[string][]*sign
	filter  [1 << 12]bool // spares most words the map
	count   int
}

func filterPlace(text string) int {
	return (len(text)*961 + int(text[0])*31 + int(text[len(text)-1])*7 + int(text[len(text)/2])) & (1<<12 - 1)
}

var signs = sync.OnceValue(func() *signIndex {
	index, byPattern := &signIndex{byToken: make(map[string][]*sign, 1024)}, make(map[string]*sign, 512)
	each := func(patterns string, do func(*sign)) {
		for pattern := range strings.SplitSeq(patterns, ";") {
			if pattern = strings.TrimSpace(pattern); pattern != "" {
				if byPattern[pattern] == nil {
					byPattern[pattern] = index.add(pattern)
				}
				do(byPattern[pattern])
			}
		}
	}
	for i, e := range engine.All {
		each(e.Signs.Sure, func(s *sign) { s.sure |= 1 << i })
		each(e.Signs.Usual, func(s *sign) { s.usual |= 1 << i })
	}
	return index
})

func (index *signIndex) add(pattern string) *sign {
	s := &sign{id: index.count}
	index.count++
	best := -1
	for _, token := range strings.Fields(pattern) {
		switch token {
		case "^":
			s.starts = true
		case "DDL":
			s.ddl = true
		case "*", "|":
			s.tokens = append(s.tokens, []string{token})
		default:
			s.tokens = append(s.tokens, strings.Split(token, "|"))
		}
	}
	for i, alternatives := range s.tokens {
		if alternatives[0] == "()" {
			break // what follows has no fixed distance
		}
		if rarity := slices.Min(mapSlice(alternatives, rarityOf)); rarity > best {
			s.anchor, best = i, rarity
		}
	}
	for _, key := range slices.Compact(mapSlice(s.tokens[s.anchor], keyOf)) {
		index.byToken[key], index.filter[filterPlace(key)] = append(index.byToken[key], s), true
	}
	return s
}

func mapSlice[T any](list []string, f func(string) T) []T {
	out := make([]T, len(list))
	for i, item := range list {
		out[i] = f(item)
	}
	return out
}

func rarityOf(token string) int {
	switch {
	case token == "NAME" || token[0] == '*' && token != "*":
		return 0
	case isAny(token, "(", ")", ",", ".", "=", "NUMBER"):
		return 1
	case token[0] == '\'' || isAny(token, "STRING", "as", "select", "from", "join", "on", "by", "when", "then", "not", "in", "or", "*", "[", "]"):
		return 2
	case isAny(token, "create", "table", "insert", "into", "set", "with", "group", "count"):
		return 3
	}
	return 4
}

// keyOf gives what a token of a pattern is filed under.
func keyOf(token string) string {
	switch {
	case token[0] == '\'':
		return "STRING"
	case token == "PROJECT":
		return "QUOTED"
	}
	return token
}

// keyAt gives what the patterns that may be anchored at a token are filed under.
func (s *surveyor) keyAt(t *token) string {
	switch t.kind {
	case stringToken:
		if s.text[t.start] == '"' && s.peek(1) != "=" {
			return "DOUBLE"
		}
		return "STRING"
	case quotedToken:
		return "QUOTED"
	case variableToken:
		return "VARIABLE"
	case wordToken:
		if t.text[0] == '#' {
			return "HASHED"
		}
	default:
	}
	return t.text
}

// matches reports whether a sign's anchor is the token at hand, and the rest of it is around.
func (s *surveyor) matches(sign *sign) bool {
	i := s.at - sign.anchor
	if i < 0 || sign.ddl && !s.inDefinition || sign.starts && i > 0 && !startsLine(s.text, int(s.tokens[i].start)) {
		return false
	}
	for _, alternatives := range sign.tokens {
		t := &s.tokens[i]
		if !slices.ContainsFunc(alternatives, func(want string) bool { return s.fits(t, want) }) {
			return false
		}
		if alternatives[0] == "()" {
			i = int(t.partner)
		}
		i++
	}
	return true
}

func (s *surveyor) fits(t *token, want string) bool {
	raw := s.raw(t)
	switch want {
	case "NAME":
		return t.kind == quotedToken || t.kind == wordToken && t.role&(reserved) == 0 && !isAny(t.text, "by", "distinct")
	case "STRING":
		return t.kind == stringToken
	case "NUMBER":
		return t.kind == numberToken
	case "VARIABLE":
		return t.kind == variableToken
	case "QUOTED":
		return t.kind == quotedToken
	case "DOUBLE":
		return t.kind == stringToken && raw[0] == '"' && len(raw) > 2 && !strings.ContainsAny(raw, "/:=,\n")
	case "PROJECT":
		project, rest, _ := strings.Cut(raw, ".")
		return t.kind == quotedToken && !strings.ContainsAny(raw, "/+?| ") && rest != "" && (strings.Contains(project, "-") || strings.Count(rest, ".") == 1 && !hasVariable(raw))
	case "HASHED":
		return t.kind == wordToken && raw[0] == '#'
	case "END":
		return t.kind == endToken
	case "()":
		return t.text == "(" && t.partner > 0
	}
	switch {
	case want[0] == '\'':
		return t.kind == stringToken && len(raw) >= len(want) && strings.EqualFold(raw[1:len(want)], want[1:])
	case want[0] == '*' && len(want) > 1:
		return strings.HasSuffix(t.text, want[1:])
	}
	return t.text == want
}
