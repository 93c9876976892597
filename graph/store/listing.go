package store

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/s2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A listingKind is part of the stored format.
type listingKind uint8

const (
	tableListing    listingKind = iota // the tables that the jobs make exist, with each comment that they give them
	columnListing                      // the columns and fields that they may give those tables
	jobListing                         // their IDs, each with the routine that it is as its comment
	linkListing                        // their table edges, and the tables whose kind their name does not imply
	gapListing                         // their gaps
	functionListing                    // the functions that they declare and call
	listingKinds
)

// listingsOf gives the content of each listing of some jobs, which is empty where there is nothing to list.
func listingsOf(jobs []*Outline) (content [listingKinds]string) {
	l := lister{places: make(map[string]int32, 4*len(jobs)), comments: map[listedTable]bool{}, plain: map[string]*listedPart{}, parts: map[Part]*listedPart{}}
	var ids namesWriter
	for _, job := range jobs {
		ids.add(job.ID, job.Head().Routine)
		l.add(job)
	}
	content[tableListing], content[columnListing], content[linkListing] = l.tableListing(), l.columnListing(), l.linkListing()
	content[jobListing] = ids.content(nil)
	content[gapListing] = listedByJob(jobs, func(e *encoder, job *Outline) {
		if gaps := all(job.part(gapsPart), cursor.gap); len(gaps) > 0 {
			e.text(job.ID)
			list(e, gaps, (*encoder).gap)
		}
	})
	content[functionListing] = listedByJob(jobs, func(e *encoder, job *Outline) {
		if declared, called := job.functions(), job.Names(ByFunction); len(declared)+len(called) > 0 {
			e.text(job.ID)
			list(e, declared, (*encoder).function)
			e.texts(called)
		}
	})
	return content
}

func listedByJob(jobs []*Outline, write func(*encoder, *Outline)) string {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	e.reset()
	for _, job := range jobs {
		write(e, job)
	}
	if len(e.body) == 0 {
		return ""
	}
	return string(e.appendTo(nil))
}

// A lister gathers what jobs say of tables. The other listings name a table by its place in the first.
type lister struct {
	tables   []listedTable
	places   map[string]int32
	comments map[listedTable]bool // those after a table's first
	unusual  []int32
	links    []uint64

	plain   map[string]*listedPart // those with only a name, which are most
	parts   map[Part]*listedPart
	ordered []*listedPart
}

type listedTable struct {
	name, comment string
	exists        bool // or it is only here for its columns
}

type listedPart struct {
	Part
	tables []int32
}

func (l *lister) table(name string) int32 {
	place := l.mention(name)
	l.tables[place].exists = true
	return place
}

func (l *lister) mention(name string) int32 {
	place, known := l.places[name]
	if !known {
		place = int32(len(l.tables))
		l.places[name], l.tables = place, append(l.tables, listedTable{name: name})
	}
	return place
}

func (l *lister) part(table int32, part Part) {
	if part.Name == "" || part.Name == graph.AllColumns {
		return
	}
	listed, isPlain := l.plain[part.Name], part == Part{Name: part.Name}
	if !isPlain {
		listed = l.parts[part]
	}
	if listed == nil {
		listed = &listedPart{Part: part}
		if l.ordered = append(l.ordered, listed); isPlain {
			l.plain[part.Name] = listed
		} else {
			l.parts[part] = listed
		}
	}
	if last := len(listed.tables) - 1; last < 0 || listed.tables[last] != table {
		listed.tables = append(listed.tables, table)
	}
}

func (l *lister) field(table int32, column, field string) {
	if field != "" {
		l.part(table, Part{Name: graph.JoinFields(column, field), IsField: true})
	}
}

// add follows Index.add and Vertex.Exists for the tables, and lists at least the columns that Vertex.Table could give.
func (l *lister) add(job *Outline) {
	for c := job.part(tablesPart); c.more(); {
		l.declare(c.section().declaration())
	}
	for step, edges := range job.steps() {
		target := l.table(step.Target)
		for edges.more() {
			from, columns := edges.section().edge()
			source := l.table(from)
			if source != target || !(graph.Edge{Columns: ColumnCursor{columns}.All()}).OnlyPicksRows() {
				l.links = append(l.links, uint64(source)<<32|uint64(target))
			}
			for columns.more() {
				c := columns.section().columnEdge()
				l.part(source, Part{Name: c.From})
				l.part(target, Part{Name: c.To})
				l.field(source, c.From, c.FromField)
				l.field(target, c.To, c.ToField)
			}
		}
	}
	for c := job.part(usesPart); c.more(); {
		item := c.section()
		_, _, deadEnd := item.useHead()
		use, columns := item.useAndColumns()
		table := l.mention(use.Table)
		l.tables[table].exists = l.tables[table].exists || use.How != graph.DDL
		for columns.more() {
			c := columns.section().columnUse()
			if c.How != graph.DDL {
				l.part(table, Part{Name: c.Name})
			}
			if deadEnd {
				l.field(table, c.Name, c.Field)
			}
		}
	}
}

func (l *lister) declare(d declaration) {
	table := l.table(d.Name)
	if listed := &l.tables[table]; listed.comment == "" {
		listed.comment = d.Comment
	} else if other := (listedTable{d.Name, d.Comment, true}); d.Comment != "" && other != *listed && !l.comments[other] {
		l.comments[other], l.tables = true, append(l.tables, other)
	}
	if d.Kind != graph.KindOf(d.Name) {
		l.unusual = append(l.unusual, table)
	}
	for range d.width {
		c := d.columns.section().column()
		l.part(table, Part{Name: c.Name, Comment: c.Comment})
		for _, path := range DeclaredFields(c) {
			l.part(table, Part{Name: path, IsField: true})
		}
	}
}

func (l *lister) tableListing() string {
	var names namesWriter
	for _, table := range l.tables {
		if table.exists {
			names.add(table.name, table.comment)
		} else {
			names.addTexts("", "", table.name)
		}
	}
	return names.content(nil)
}

// columnListing has for each part whether it is a field, and then the steps between the places of its tables.
func (l *lister) columnListing() string {
	var names namesWriter
	var extras textsWriter
	var extra []byte
	for _, part := range l.ordered {
		names.add(part.Name, part.Comment)
		if extra = append(extra[:0], 0); part.IsField {
			extra[0] = 1
		}
		previous := int32(0)
		for _, table := range sets.Sorted(part.tables) {
			extra, previous = binary.AppendUvarint(extra, uint64(table-previous)), table
		}
		extras.add(string(extra))
	}
	return names.content(&extras)
}

func (l *lister) linkListing() string {
	if len(l.tables) == 0 {
		return ""
	}
	out := binary.AppendUvarint(nil, uint64(len(l.unusual)))
	for _, table := range l.unusual {
		out = binary.AppendUvarint(out, uint64(table))
	}
	for _, link := range sets.Sorted(l.links) {
		out = binary.AppendUvarint(binary.AppendUvarint(out, link>>32), link&(1<<32-1))
	}
	return string(out)
}

// packListing gives the page of a listing, or the removal of an empty one.
func packListing(name, content string) Page {
	if content == "" {
		return Page{Name: name}
	}
	packed := s2.Encode(nil, []byte(content))
	return Page{name, append(binary.LittleEndian.AppendUint64(make([]byte, 0, checksumSize+len(packed)), xxhash.Sum64(packed)), packed...)}
}

func listingSum(page Page) uint32 {
	if len(page.Data) < checksumSize {
		return 0
	}
	return binary.LittleEndian.Uint32(page.Data) | 1
}
