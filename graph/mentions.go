package graph

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

// Mentions are the names in a text that was not understood, as sorted hashes, since a word may be a password. A hash
// is too short to confirm a guess at one, and a collision only adds a doubt. They are part of the stored format.
//
// The top bits of each say what it stands for:
//
//	00000000 hash:24                 a word, or one of the marks below
//	00000001 hash:24                 a word that follows a database, where a table stands: the orders of FROM dw.orders
//	10 head:5 tail:5 hash:20         a name that is built, by its first and last bytes: orders_${x}_di
//	11 length:5 00000 hash:20        one of which only the middle is known: ${a}_orders_${b}
type Mentions []uint32

const (
	qualifiedWord = 1 << 24
	builtByEnds   = 2 << 30
	builtByMiddle = 3 << 30
	longestPiece  = 1<<5 - 1
)

// The marks are no words, so no text has them by chance. With "dw." before it, anyTable is any table of that database.
const (
	someText = ""
	anyTable = "?"
)

// MentionsOf finds the names in a text of any language. Its result is never empty.
func MentionsOf(text string) Mentions {
	s := mentionScanner{found: map[uint32]struct{}{}}
	s.add(someText)
	s.scan(text)
	if unescaped := unescape(text); unescaped != text {
		s.scan(unescaped)
	}
	mentions := make(Mentions, 0, len(s.found))
	for hash := range s.found {
		mentions = append(mentions, hash)
	}
	slices.Sort(mentions)
	return mentions
}

// Has reports whether the text may hold a name, in any letter case. For AllColumns, it is a star that selects.
func (m Mentions) Has(name string) bool {
	if name == AllColumns {
		return m.holds(hashWord(name))
	}
	name = strings.ToLower(name)
	for word := range strings.FieldsFuncSeq(name, partsWords) {
		if hash := hashWord(word); !m.holds(hash) && !m.holds(hash|qualifiedWord) {
			return m.builds(name)
		}
	}
	return len(m) > 0
}

// HasTable reports whether the text may name a dataset, or build its name.
func (m Mentions) HasTable(name string) bool {
	database, table := lastParts(name)
	if m.holds(hashWord(anyTable)) || m.holds(hashWord(database+"."+anyTable)) || m.holds(hashWord(database+"."+table)) {
		return true
	}
	// Of any other name, either the database or the words are not one word that a text would put in a table's place.
	if isWord(database) && isWord(table) && SystemOf(name) != "jdbc" {
		return m.holds(hashWord(table)) || m.builds(table)
	}
	return m.Has(table)
}

func (m Mentions) holds(hash uint32) bool {
	_, found := slices.BinarySearch(m, hash)
	return found
}

// built gives the part that stands for built names.
func (m Mentions) built() Mentions {
	start, _ := slices.BinarySearch(m, builtByEnds)
	return m[start:]
}

func (m Mentions) builds(name string) bool {
	return slices.ContainsFunc(m.built(), func(built uint32) bool { return mayBuild(built, name) })
}

func mayBuild(built uint32, name string) bool {
	head, tail := int(built>>25&longestPiece), int(built>>20&longestPiece)
	if built < builtByMiddle {
		return head+tail <= len(name) && hashEnds(name[:head], name[len(name)-tail:]) == built
	}
	for ; head <= len(name); name = name[1:] {
		if hashMiddle(name[:head]) == built {
			return true
		}
	}
	return false
}

// lastParts gives a dataset's own name and the one before it, in lower case. A folder has only its last segment, and
// the unknown parts of a name are left out.
func lastParts(name string) (database, table string) {
	name, _ = cutJob(name)
	name = strings.ToLower(withHoles(name))
	if KindOf(name) == Folder {
		name = strings.TrimRight(name, "/"+hole)
		return "", name[strings.LastIndexAny(name, "/:")+1:]
	}
	cut := strings.LastIndexAny(name, ".:")
	if cut < 0 || name[cut] == ':' {
		return "", name[cut+1:]
	}
	return name[strings.LastIndexAny(name[:cut], ".:")+1 : cut], name[cut+1:]
}

func partsWords(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func isWord(text string) bool { return text != "" && !strings.ContainsFunc(text, partsWords) }

func hashWord(word string) uint32 { return uint32(xxhash.Sum64String(word) >> 40) }

func hashEnds(head, tail string) uint32 {
	head, tail = head[:min(len(head), longestPiece)], tail[max(0, len(tail)-longestPiece):]
	return builtByEnds | uint32(len(head))<<25 | uint32(len(tail))<<20 | hashWord(head+tail)>>4
}

func hashMiddle(middle string) uint32 {
	middle = middle[:min(len(middle), longestPiece)]
	return builtByMiddle | uint32(len(middle))<<25 | hashWord(middle)>>4
}
