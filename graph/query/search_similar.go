package query

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

const (
	shortestLooseWord = 3
	mostSlips         = 2
)

// looseWords must each be a few slips from a piece of a name. They rank by slips, and tables before columns.
type looseWords struct {
	words     []string
	spellings []store.Spelling
}

func looseWordsOf(text string) *looseWords {
	l := &looseWords{words: strings.FieldsFunc(strings.Join(wordsOf(text), " "), partsName)}
	// The word with the longest cues comes first, since it rules out the most.
	slices.SortStableFunc(l.words, func(a, b string) int { return len(b)*6/(allowedSlips(b)+1) - len(a)*6/(allowedSlips(a)+1) })
	for _, word := range l.words {
		l.spellings = append(l.spellings, store.SpellingOf(word))
	}
	return l
}

func partsName(r rune) bool {
	return r == ' ' || r == '.' || r == '_' || r == ':' || r == '/' || r == '-'
}

// allowedSlips is 0 where a word is too short to tell what was meant.
func allowedSlips(word string) int {
	if len(word) < shortestLooseWord {
		return 0
	}
	return min(mostSlips, (len(word)+2)/4)
}

// cues cuts a word into more pieces than it may have slips, so one of them is intact.
func (l *looseWords) cues() (cues []string) {
	if len(l.words) == 0 {
		return nil
	}
	runes, pieces := []rune(l.words[0]), allowedSlips(l.words[0])+1
	for i := range pieces {
		cues = append(cues, string(runes[i*len(runes)/pieces:(i+1)*len(runes)/pieces]))
	}
	if slices.Contains(cues, "") || !utf8.ValidString(l.words[0]) {
		return []string{""}
	}
	return cues
}

func (l *looseWords) columnCues() []string { return l.cues() }

func (*looseWords) leading() int { return 1 }

func (l *looseWords) table(text searchText, _ *candidate) int { return l.rank(text.name, 0) }

func (*looseWords) job(string, *candidate) int { return unranked }

func (l *looseWords) column(text searchText, _ bool) (int, func(string) int) {
	return l.rank(text.name, 1), nil
}

func (l *looseWords) rank(name string, offset int) int {
	slips := 0
	for i, word := range l.words {
		allowed := min(allowedSlips(word), mostSlips-slips)
		best := allowed + 1
		for rest := name; rest != "" && best > 0; {
			end := 0
			for end < len(rest) && !partsName(rune(rest[end])) {
				end++
			}
			if end > 0 {
				best = min(best, l.spellings[i].Slips(rest[:end], allowedSlips(word)))
			}
			rest = rest[min(end+1, len(rest)):]
		}
		if best > allowed {
			return unranked
		}
		slips += best
	}
	return 2*slips + offset
}
