package store

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/riverhead-lineage/riverhead/graph"
)

const maxSuggestions = 5

// A Spelling is a word that others are compared with.
type Spelling struct {
	word    string
	letters uint64
}

// SpellingOf prepares a word.
func SpellingOf(word string) Spelling { return Spelling{word, lettersOf(word)} }

// lettersOf has a bit for each ASCII character in a word. Each that only one of two words has costs a slip.
func lettersOf(word string) (letters uint64) {
	for i := range len(word) {
		if word[i] < utf8.RuneSelf {
			letters |= 1 << (word[i] * 37 % 64) // keeps most digits and small letters apart
		}
	}
	return letters
}

// mayBeWithin rules out most words for a twentieth of what it costs to count slips.
func (s Spelling) mayBeWithin(other string, most int) bool {
	if difference := len(s.word) - len(other); max(difference, -difference) > most {
		return false
	}
	letters := lettersOf(other)
	return bits.OnesCount64(letters&^s.letters) <= most && bits.OnesCount64(s.letters&^letters) <= most
}

// Slips counts the edits that lead to another word, and gives most+1 for any more than that.
func (s Spelling) Slips(other string, most int) int {
	if !s.mayBeWithin(other, most) {
		return most + 1
	}
	return min(most+1, levenshtein.ComputeDistance(s.word, other))
}

// A suggester picks the names whose last part is a few slips from what was typed, or holds it.
type suggester struct {
	typed   string
	short   Spelling
	allowed int
	best    []suggestion
}

type suggestion struct {
	name         string
	slips, whole int
}

func newSuggester(typed string) *suggester {
	typed = strings.ToLower(typed)
	short := graph.ShortName(typed)
	return &suggester{typed: typed, short: SpellingOf(short), allowed: min(1+len(short)/4, 3)}
}

// isHeldBy asks for a fair share of the name, since a few letters turn up in any long one.
func (s *suggester) isHeldBy(short string) bool {
	return len(short) >= len(s.short.word) && 5*len(s.short.word) >= len(short) && strings.Contains(short, s.short.word)
}

// mayFit is a quick look at a name in lower case.
func (s *suggester) mayFit(name string) bool {
	if strings.IndexByte(name, ':') >= 0 || strings.IndexByte(name, '@') >= 0 {
		return true
	}
	short := name[strings.LastIndexByte(name, '.')+1:]
	if len(s.best) == maxSuggestions && s.best[maxSuggestions-1].slips <= s.allowed {
		return s.short.mayBeWithin(short, s.best[maxSuggestions-1].slips)
	}
	return s.short.mayBeWithin(short, s.allowed) || s.isHeldBy(short)
}

func (s *suggester) offer(name string) {
	short := strings.ToLower(graph.ShortName(name))
	found := suggestion{name: name, slips: s.short.Slips(short, s.allowed)}
	if found.slips > s.allowed && !s.isHeldBy(short) || len(s.best) == maxSuggestions && found.slips > s.best[maxSuggestions-1].slips {
		return
	}
	found.whole = levenshtein.ComputeDistance(s.typed, name)
	place, known := slices.BinarySearchFunc(s.best, found, func(a, b suggestion) int {
		return cmp.Or(a.slips-b.slips, a.whole-b.whole, strings.Compare(a.name, b.name))
	})
	if !known {
		s.best = slices.Insert(s.best, place, found)
		s.best = s.best[:min(len(s.best), maxSuggestions)]
	}
}

func (s *suggester) names() (names []string) {
	for _, found := range s.best {
		names = append(names, found.name)
	}
	return names
}
