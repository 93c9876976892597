package sql

import (
	"cmp"
	"slices"
	"strings"
)

// An Audit is what the tokens of a statement say, whatever the tree made of them. The tree passes over clauses that do
// not bear on lineage, and a check of rights may not.
type Audit struct {
	Lead       []string // the bare words that it starts with, in lower case
	Tables     []TablePlace
	Calls      []CallPlace
	Names      []NamePlace
	Trailing   Name     // the dotted name that it ends with
	Several    bool     // it has a comma outside all parentheses
	Hazards    []string // what an engine might read otherwise than we do, or that we cannot see into
	keywords   map[[2]string]bool
	respelling map[string]bool
}

// A TablePlace is a name that stands where a table would.
type TablePlace struct {
	Starts []int32 // where the tree's source for it may start: at the name, or at a parenthesis or ONLY before it
	Name   Name
	Called bool
}

// A CallPlace is a name before a parenthesis.
type CallPlace struct {
	Name    Name
	IsValue bool // it stands where a value would, so it is no type and no alias with columns
}

// A NamePlace is a name that may be a column's.
type NamePlace struct{ Qualifier, Name string }

// Has reports whether the statement has one of some bare words.
func (a *Audit) Has(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return a.keywords[[2]string{word}] })
}

// HasPair reports whether one bare word follows another.
func (a *Audit) HasPair(first, second string) bool { return a.keywords[[2]string{first, second}] }

// StartsWith takes some words with blanks between them.
func (a *Audit) StartsWith(phrase string) bool {
	return strings.HasPrefix(strings.Join(a.Lead, " ")+" ", phrase+" ")
}

// IsRespelled reports whether a name is written in more than one way.
func (a *Audit) IsRespelled(name string) bool { return a.respelling[strings.ToLower(name)] }

// An auditor reads the tokens of one statement.
type auditor struct {
	*grammar
	*Audit
	list []token
}

// audit describes the statement that has just been read.
func (p *grammar) audit() *Audit {
	a := auditor{p, &Audit{keywords: map[[2]string]bool{}, respelling: map[string]bool{}}, p.tokens[p.first:max(p.first, p.at)]}
	spellings := map[string]string{}
	for i, t := range a.list {
		if t.kind == wordToken {
			if a.keywords[[2]string{t.text}] = true; i == len(a.Lead) {
				a.Lead = append(a.Lead, t.text)
			}
			if i > 0 && a.list[i-1].kind == wordToken {
				a.keywords[[2]string{a.list[i-1].text, t.text}] = true
			}
		}
		if a.nameAt(i) {
			name, written := a.wordAt(i), a.text[t.start:t.end]
			spellings[name] = cmp.Or(spellings[name], written)
			a.respelling[name] = a.respelling[name] || spellings[name] != written
			a.noteName(i)
		}
		a.checkSpelling(i)
	}
	if last := len(a.list) - 1; a.nameAt(last) {
		a.Trailing, _ = a.nameEndingAt(last)
	}
	a.findPlaces()
	return a.Audit
}

func (a *auditor) noteName(i int) {
	switch {
	case a.isAt(i-1, "as"):
	case a.isAt(i-1, ".") && a.nameAt(i-2):
		a.Names = append(a.Names, NamePlace{a.wordAt(i - 2), a.wordAt(i)})
	default:
		a.Names = append(a.Names, NamePlace{Name: a.wordAt(i)})
	}
}

func (a *auditor) isAt(i int, words ...string) bool {
	return i >= 0 && i < len(a.list) && a.list[i].kind != quotedToken && slices.Contains(words, a.list[i].text)
}

func (a *auditor) nameAt(i int) bool {
	return i >= 0 && i < len(a.list) && (a.list[i].kind == wordToken || a.list[i].kind == quotedToken)
}

func (a *auditor) wordAt(i int) string {
	if t := a.list[i]; t.kind != wordToken {
		return strings.ToLower(strings.Trim(a.text[t.start:t.end], "\"`[]"))
	}
	return a.list[i].text
}

func (a *auditor) nameEndingAt(i int) (name Name, first int) {
	for name = (Name{a.wordAt(i)}); a.isAt(i-1, ".") && a.nameAt(i-2); i -= 2 {
		name = append(name, a.wordAt(i-2))
	}
	slices.Reverse(name)
	return name, i
}

func (a *auditor) hazard(message string) {
	const most = 100
	if len(a.Hazards) < most && !slices.Contains(a.Hazards, message) {
		a.Hazards = append(a.Hazards, message)
	}
}
