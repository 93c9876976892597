package store

import (
	"cmp"
	"context"
	"encoding/binary"
	"iter"
	"sort"
	"strings"
)

// A NameList has the names and comments of one shelf's tables, columns or jobs. The lists of a store repeat each other,
// and also have the comments and columns that a better declaration overrules.
type NameList struct {
	texts      texts // for each entry: its name and its comment in lower case, then its name if that differs
	extras     texts // of columns
	signatures []signature
}

const textsPerName = 3

// Len is the number of entries.
func (l *NameList) Len() int { return l.texts.len() / textsPerName }

// Lower gives an entry's name and comment in lower case.
func (l *NameList) Lower(i int) (name, comment string) {
	return l.texts.at(textsPerName * i), l.texts.at(textsPerName*i + 1)
}

// Name gives an entry's name as it is spelt.
func (l *NameList) Name(i int) string {
	return cmp.Or(l.texts.at(textsPerName*i+2), l.texts.at(textsPerName*i))
}

// exists is false for a table that is listed only for its columns.
func (l *NameList) exists(i int) bool { return l.texts.at(textsPerName*i) != "" || l.Name(i) == "" }

// IsField reports whether an entry of a list of columns is a field.
func (l *NameList) IsField(i int) bool { return l.extras.at(i)[0] == 1 }

// Tables yields, for an entry of a list of columns, the entries of the tables that may have it.
func (l *NameList) Tables(i int) iter.Seq[int] {
	return func(yield func(int) bool) {
		steps := l.extras.at(i)
		for c, table := (cursor{steps, 1, len(steps)}), 0; c.more(); {
			if table += c.int(); !yield(table) {
				return
			}
		}
	}
}

// Holding yields at least the entries whose name or comment holds a text, which is in lower case.
func (l *NameList) Holding(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		if l.signatures != nil {
			wanted := signatureOf(text)
			for i, has := range l.signatures {
				if has&wanted == wanted && l.holds(i, text) && !yield(i) {
					return
				}
			}
			return
		}
		for next, size := 0, l.Len(); next < size; next++ {
			from := int(l.texts.bounds[textsPerName*next])
			at := strings.Index(l.texts.block[from:], text)
			if at < 0 {
				return
			}
			if endsAfter := func(i int) bool { return int(l.texts.bounds[textsPerName*(next+i+1)]) > from+at }; text != "" && !endsAfter(0) {
				next += sort.Search(size-next, endsAfter)
			}
			if l.exists(next) && !yield(next) {
				return
			}
		}
	}
}

func (l *NameList) holds(i int, text string) bool {
	bounds := l.texts.bounds[textsPerName*i:]
	return strings.Contains(l.texts.block[bounds[0]:bounds[2]], text) && l.exists(i)
}

// A signature has a bit for each pair of adjacent bytes in a text. A text that holds a word has all the word's bits,
// so most texts are ruled out without being read. BenchmarkHolding compares that with strings.Index.
type signature uint64

func signatureOf(text string) (bits signature) {
	for i := 1; i < len(text); i++ {
		bits |= 1 << ((uint32(text[i-1])<<8 | uint32(text[i])) * 0x9e3779b1 >> 26)
	}
	return bits
}

// sign pays only for a list that is searched more than once.
func (l *NameList) sign() {
	l.signatures = make([]signature, l.Len())
	for i := range l.signatures {
		name, comment := l.Lower(i)
		l.signatures[i] = signatureOf(name) | signatureOf(comment)
	}
}

// EachTableList visits the lists that together name every table.
func (ix *Index) EachTableList(ctx context.Context, visit func(tables *NameList)) error {
	return ix.eachShelf(ctx, func(l *listings) { visit(&l[tableListing].names) }, tableListing)
}

// EachColumnList visits the lists that together name every column and field, each with the list of its tables.
func (ix *Index) EachColumnList(ctx context.Context, visit func(columns, tables *NameList)) error {
	return ix.eachShelf(ctx, func(l *listings) { visit(&l[columnListing].names, &l[tableListing].names) }, columnListing, tableListing)
}

// EachJobList visits the lists that together name every job, once.
func (ix *Index) EachJobList(ctx context.Context, visit func(jobs *NameList)) error {
	return ix.eachShelf(ctx, func(l *listings) { visit(&l[jobListing].names) }, jobListing)
}

// texts are read in place.
type texts struct {
	block  string
	bounds []uint32
}

func (t *texts) len() int { return max(len(t.bounds)-1, 0) }

func (t *texts) at(i int) string { return t.block[t.bounds[i]:t.bounds[i+1]] }

// joinedTexts reads what a textsWriter wrote.
func (c *cursor) joinedTexts() texts {
	bounds := make([]uint32, c.int()+1)
	for i := 1; i < len(bounds); i++ {
		bounds[i] = bounds[i-1] + uint32(c.uint())
	}
	start := c.at
	c.at += int(bounds[len(bounds)-1])
	return texts{c.data[start:c.at], bounds}
}

// A textsWriter writes how many texts there are, the size of each, and then all of them run together.
type textsWriter struct {
	count        int
	sizes, block []byte
}

func (w *textsWriter) add(text string) {
	w.count++
	w.sizes, w.block = binary.AppendUvarint(w.sizes, uint64(len(text))), append(w.block, text...)
}

func (w *textsWriter) appendTo(out []byte) []byte {
	return append(append(binary.AppendUvarint(out, uint64(w.count)), w.sizes...), w.block...)
}

// A namesWriter writes a NameList.
type namesWriter struct{ textsWriter }

func (w *namesWriter) add(name, comment string) {
	lower := strings.ToLower(name)
	if name == lower {
		name = ""
	}
	w.addTexts(lower, strings.ToLower(comment), name)
}

func (w *namesWriter) addTexts(lower, comment, exact string) {
	w.textsWriter.add(lower)
	w.textsWriter.add(comment)
	w.textsWriter.add(exact)
}

func (w *namesWriter) content(extras *textsWriter) string {
	if w.count == 0 {
		return ""
	}
	out := w.appendTo(nil)
	if extras != nil {
		out = extras.appendTo(out)
	}
	return string(out)
}
