package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

// A fit says how well a text matches, best first.
type fit uint8

const (
	wholeName fit = iota
	startOfName
	startOfWord
	inName
	inComment
	noFit
)

// The rank of each fit. Tables lead, since a common column would otherwise bury the table named after it.
var (
	tableRanks  = [noFit]int{0, 1, 2, 5, 9}
	columnRanks = [noFit]int{4, 6, 7, 8, 11}
	jobRanks    = [noFit]int{3, 10, 10, 10}
)

// withTableRank is that of a column where some of the words are only in its table's name.
const withTableRank = 12

// words must all be in a name or its comment.
type words []string

func wordsOf(text string) words { return strings.Fields(strings.ToLower(store.Unquoted(text))) }

func (w words) cues() []string {
	if len(w) == 0 {
		return nil
	}
	return []string{slices.MaxFunc(w, func(a, b string) int { return len(a) - len(b) })}
}

// columnCues allows for words, or the start of one, that name the column's table.
func (w words) columnCues() []string {
	if len(w) > 1 {
		return w
	}
	return []string{w[0][strings.LastIndexByte(w[0], '.')+1:]}
}

func (words) leading() int { return jobRanks[wholeName] }

func (w words) table(text searchText, worst *candidate) int {
	return w.rank(text, '.', &tableRanks, worst)
}

func (w words) job(id string, worst *candidate) int {
	return w.rank(searchText{name: id}, '/', &jobRanks, worst)
}

func (w words) rank(text searchText, separator byte, ranks *[noFit]int, worst *candidate) int {
	// Most names are too long to be among the best, which shows without looking through them.
	if worst != nil && cmp.Or(ranks[startOfName]-worst.rank, len(text.name)-len(worst.name)) > 0 && !strings.HasSuffix(text.name, w[0]) {
		return unranked
	}
	if fit := w.fit(text, separator); fit != noFit {
		return ranks[fit]
	}
	return unranked
}

func (w words) column(text searchText, isField bool) (int, func(string) int) {
	// A text that finds a column should not also find all its fields.
	parent := searchText{name: text.name[:max(0, strings.LastIndexByte(text.name, '.'))]}
	switch fit := w.fit(text, '.'); {
	case fit != noFit && isField && w.fit(parent, 0) != noFit:
		return unranked, nil
	case fit != noFit:
		return columnRanks[fit], nil
	case len(w) == 1:
		return qualified(w[0], text.name, parent.name, isField)
	}
	others := w.notIn(text)
	if len(others) == len(w) || isField && len(w.notIn(parent)) == len(others) {
		return unranked, nil
	}
	return withTableRank, func(table string) int {
		if others.fit(searchText{name: table}, '.') == noFit || w.fit(searchText{name: table}, '.') != noFit {
			return unranked
		}
		return withTableRank
	}
}

func (w words) notIn(text searchText) (others words) {
	for i := range w {
		if w[i:i+1].fit(text, '.') == noFit {
			others = append(others, w[i])
		}
	}
	return others
}

// qualified reads a word such as sales.am or sales.addr.z as the start of a column or field of the tables named sales.
func qualified(word, column, parent string, isField bool) (best int, in func(table string) int) {
	type reading struct {
		qualifier string
		rank      int
	}
	var readings []reading
	best = unranked
	for dot := 1; dot < len(word); dot++ {
		if start := word[dot+1:]; word[dot] == '.' && strings.HasPrefix(column, start) && (!isField || !strings.HasPrefix(parent, start)) {
			rank := columnRanks[fitOf(column, start, 0)]
			readings, best = append(readings, reading{word[:dot], rank}), min(best, rank)
		}
	}
	if readings == nil {
		return unranked, nil
	}
	return best, func(table string) int {
		best := unranked
		for _, r := range readings {
			if table == r.qualifier || store.EndsInParts(table, r.qualifier) {
				best = min(best, r.rank)
			}
		}
		return best
	}
}

// fit is that of the word that fits worst.
func (w words) fit(text searchText, separator byte) fit {
	worst := wholeName
	for _, word := range w {
		fit := fitOf(text.name, word, separator)
		if fit == noFit {
			if !strings.Contains(text.comment, word) {
				return noFit
			}
			fit = inComment
		}
		worst = max(worst, fit)
	}
	return worst
}

// fitOf finds the best place of a word in a name, which also starts anew after each separator or colon.
func fitOf(name, word string, separator byte) fit {
	best := noFit
	for at := 0; at <= len(name); at++ {
		found := strings.Index(name[at:], word)
		if found < 0 {
			break
		}
		at += found
		starts := at == 0 || name[at-1] == separator || name[at-1] == ':'
		switch {
		case starts && at+len(word) == len(name):
			return wholeName
		case starts:
			best = startOfName
		case strings.IndexByte("_-./ ", name[at-1]) >= 0:
			best = min(best, startOfWord)
		default:
			best = min(best, inName)
		}
	}
	return best
}
