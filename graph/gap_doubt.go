package graph

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// An Asset is what may be dropped or changed: a table as a whole, or some of its columns.
type Asset struct {
	Table    string
	Columns  []string // none for the table as a whole
	Location string   // its folder, if it has one
}

// Doubts reports whether a gap could hide a use of an asset. Reads says whether the gap's job is known to read the
// table. That the user has accepted the gap is for the caller to weigh.
func (g *Gap) Doubts(a Asset, reads bool) bool {
	switch {
	case g.Code == GapHidden: // a routine of MySQL cannot reach the warehouse, a folder or a topic
		return SystemOf(a.Table) != "" && KindOf(a.Table) == PlainTable
	case g.DoubtsAll():
		return true
	case g.Code == GapUnknownVariable:
		return slices.ContainsFunc(g.unknownNames(), a.couldBe) && g.mayName(a.Columns)
	case g.HidesStatements():
		// What its job reads may stand in the text under another name, such as a temporary table's.
		mentioned := reads && len(a.Columns) > 0 || g.Mentions.HasTable(a.Table) || a.Location != "" && g.Mentions.HasTable(a.Location)
		return (mentioned || slices.Contains(g.Tables, a.Table)) && g.mayName(a.Columns)
	case g.Code == GapEncoding:
		return strings.ContainsFunc(a.Table+strings.Join(a.Columns, ""), func(r rune) bool { return r > unicode.MaxASCII })
	case len(a.Columns) == 0 || g.Code == GapHostConflict || g.Code == GapIdleAnswer || g.Code == GapUncertainDialect:
		return false // the statement was understood, so its tables are known
	case g.Code == GapAmbiguousColumn || g.Code == GapUnknownColumn:
		isSubject := func(column string) bool { return column == AllColumns || strings.EqualFold(column, g.Subject) }
		return reads && slices.ContainsFunc(a.Columns, isSubject) && (g.Code == GapUnknownColumn || slices.Contains(g.Tables, a.Table))
	case g.Code == GapUnknownSchema || g.Code == GapColumnCount || g.Code == GapStale:
		return g.Subject == a.Table
	}
	return reads && g.mayName(a.Columns)
}

// DoubtsAll is true where nothing says which tables are behind the gap, as for a jar or a missing file.
func (g *Gap) DoubtsAll() bool {
	if g.Code == GapUnknownVariable {
		return len(g.unknownNames()) == 0 // it holds SQL, or the name of a file
	}
	return g.Code == GapIncomplete || g.HidesStatements() && len(g.Mentions) == 0
}

func (g *Gap) mayName(columns []string) bool {
	return len(columns) == 0 || len(g.Mentions) == 0 || g.Mentions.Has(AllColumns) ||
		slices.Contains(columns, AllColumns) || slices.ContainsFunc(columns, g.Mentions.Has)
}

// unknownNames gives the datasets whose names hold the variable that the gap is about.
func (g *Gap) unknownNames() (names []string) {
	for _, name := range g.Tables {
		name, _ = cutJob(name)
		if holes := withHoles(name); holes != name && strings.Contains(strings.ToLower(name), strings.ToLower(g.Subject)) {
			names = append(names, strings.ToLower(holes))
		}
	}
	return names
}

// couldBe reports whether a name with holes could be the asset's.
func (a Asset) couldBe(name string) bool {
	table := strings.ToLower(a.Table)
	if KindOf(name) == Folder && KindOf(table) != Folder {
		// A table lies in its location, or else in a folder of its name, wherever the warehouse is.
		_, path, _ := strings.Cut(name, ":")
		database, short := lastParts(table)
		return a.Location != "" && fitsHoles(name, strings.ToLower(a.Location)) ||
			a.Location == "" && SystemOf(table) == "" && (fitsHoles(path, "/"+database+".db/"+short) || strings.HasSuffix(path, hole+"/"+short))
	}
	// A variable that starts a bare name may hold its database too, and an unknown URL may lead to any system.
	for _, implied := range [...]string{"default.", "public.", "dbo.", "jdbc:"} {
		name = strings.Replace(name, implied+hole, hole, 1)
	}
	return fitsHoles(name, table) && (KindOf(table) != Folder || KindOf(name) == Folder)
}

func fitsHoles(pattern, name string) bool {
	head, pattern, found := strings.Cut(pattern, hole)
	name, fits := strings.CutPrefix(name, head)
	if !found {
		return fits && name == ""
	}
	for fits {
		var piece string
		if piece, pattern, found = strings.Cut(pattern, hole); !found {
			return strings.HasSuffix(name, piece)
		}
		_, name, fits = strings.Cut(name, piece)
	}
	return false
}

// Assets finds, among many assets, the first that a gap doubts, without trying each.
type Assets struct {
	list   []Asset
	byName map[string]int
	byWord map[uint32][]int // by the first word of the table's own name, and of its location's
}

// NewAssets takes assets of different tables.
func NewAssets(list []Asset) *Assets {
	s := &Assets{list: list, byName: make(map[string]int, len(list))}
	for i, a := range list {
		s.byName[a.Table] = i
	}
	return s
}

// DoubtedBy gives the place of the first asset that a gap doubts, or -1. Reads lists the tables that the
// gap's job reads; it is nil for a gap of no job.
func (s *Assets) DoubtedBy(g *Gap, reads func() []string) int {
	var read []string
	if reads != nil && len(s.list) > 0 && len(s.list[0].Columns) > 0 && !g.DoubtsAll() {
		read = reads()
	}
	for place := range s.Near(g, read) {
		if a := s.list[place]; g.Doubts(a, slices.Contains(read, a.Table)) {
			return place
		}
	}
	return -1
}

// Near yields, in order, the places of the only assets that a gap could doubt, given the tables that its job reads.
func (s *Assets) Near(g *Gap, read []string) iter.Seq[int] {
	words, listed := s.wordsOf(g)
	if !listed {
		return func(yield func(int) bool) {
			for place := range s.list {
				if !yield(place) {
					return
				}
			}
		}
	}
	var places []int
	for _, name := range slices.Concat(g.Tables, read, []string{g.Subject}) {
		if place, found := s.byName[name]; found {
			places = append(places, place)
		}
	}
	if len(words) > 0 {
		s.indexWords()
		places = append(places, s.byWord[hashWord(someText)]...)
	}
	for _, word := range words {
		places = append(places, s.byWord[word&^qualifiedWord]...)
	}
	return slices.Values(sets.Sorted(places))
}

// wordsOf gives the hashes by which to find the tables that a gap does not name but may doubt, if there are such.
func (s *Assets) wordsOf(g *Gap) (words []uint32, listed bool) {
	switch {
	case g.Code == GapEncoding || len(s.list) == 1 || g.DoubtsAll():
		return nil, false
	case g.Code == GapUnknownVariable:
		for _, name := range g.unknownNames() {
			own := name[strings.LastIndexAny(name, ".:/")+1:]
			if strings.Contains(own, hole) {
				return nil, false
			}
			words = append(words, hashWord(firstWord(own)))
		}
		return words, true
	case g.HidesStatements():
		return g.Mentions, len(g.Mentions.built()) == 0 && !g.Mentions.holds(hashWord(anyTable))
	}
	return nil, true
}

func (s *Assets) indexWords() {
	if s.byWord != nil {
		return
	}
	s.byWord = make(map[uint32][]int, len(s.list))
	byDatabase, own := map[string][]int{}, make([]int, len(s.list))
	add := func(word string, places ...int) {
		if hash := hashWord(word); s.byWord[hash] == nil {
			s.byWord[hash] = slices.Clip(places)
		} else {
			s.byWord[hash] = append(s.byWord[hash], places...)
		}
	}
	for i, a := range s.list {
		database, table := lastParts(a.Table)
		own[i], byDatabase[database] = i, append(byDatabase[database], i)
		add(firstWord(table), own[i:i+1]...)
		if a.Location != "" {
			_, folder := lastParts(a.Location)
			add(firstWord(folder), own[i:i+1]...)
		}
	}
	for database, places := range byDatabase {
		add(database+"."+anyTable, places...)
	}
}

func firstWord(text string) string {
	text = strings.TrimLeftFunc(text, partsWords)
	return text[:wordSize(text)]
}
