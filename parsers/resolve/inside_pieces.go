package resolve

import (
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
)

// followSteps makes of the writes to datasets what the job as a whole has made of them. A table that is renamed has its
// last name, and one that is bridged over becomes a part.
func followSteps(pieces []*piece, steps []graph.Step) {
	written, read := map[string]bool{}, map[string]bool{}
	for _, p := range leadingTo(slices.Clone(pieces), func(p *piece) bool { return p.kind == "" }) {
		for _, in := range p.inputs {
			read[in.from] = written[in.from]
		}
		written[p.name] = written[p.name] || p.kind == ""
	}
	lasting, renamed := map[string]bool{}, map[graph.Passage]string{}
	for _, step := range steps {
		if lasting[step.Target] = true; !written[step.Target] {
			renamed[graph.Passage{File: step.File, Line: step.Line, SQL: step.SQL}] = step.Target
		}
		for _, edge := range step.Edges {
			delete(read, edge.From)
		}
	}
	staged := map[string][]*piece{}
	for _, p := range pieces {
		for i, in := range p.inputs {
			if writers := staged[in.from]; writers != nil {
				p.inputs[i] = pieceInput{writers: slices.Clone(writers), columns: in.columns}
			}
		}
		switch name := renamed[graph.Passage{File: p.File, Line: p.Line, SQL: p.SQL}]; {
		case p.kind != "" || lasting[p.name] && !read[p.name]:
		case name != "" && !read[p.name]:
			p.name = name
		case p.replaces:
			p.kind, staged[p.name] = Temporary, []*piece{p}
		default:
			p.kind, staged[p.name] = Temporary, append(staged[p.name], p)
		}
	}
}

// eachPass gives the pieces that are worth seeing, and those of calls that they read. That leaves out the variables and
// subqueries that lead nowhere.
func eachPass(pieces []*piece) []*piece {
	wanted := behind(pieces, func(p *piece) bool { return p.kind != Variable && p.kind != Subquery })
	return slices.SortedFunc(maps.Keys(wanted), func(a, b *piece) int { return a.born - b.born })
}

// mergePasses makes one piece of those that a loop has repeated.
func mergePasses(pieces []*piece) (merged []*piece) {
	byKey := map[pieceKey]*piece{}
	for _, p := range pieces {
		if byKey[p.pieceKey] == nil {
			byKey[p.pieceKey] = &piece{pieceKey: p.pieceKey, line: p.line, offset: p.offset}
			merged = append(merged, byKey[p.pieceKey])
		}
	}
	for _, p := range pieces {
		one := byKey[p.pieceKey]
		one.columns = withColumns(one.columns, p.columns)
		for _, in := range p.inputs {
			in.writers = slices.Clone(in.writers)
			for i, writer := range in.writers {
				in.writers[i] = byKey[writer.pieceKey]
			}
			one.inputs = append(one.inputs, in)
		}
	}
	return merged
}

// leadingTo keeps the pieces that a test picks, and all that lead to them.
func leadingTo(pieces []*piece, picks func(*piece) bool) []*piece {
	met := behind(pieces, picks)
	return slices.DeleteFunc(pieces, func(p *piece) bool { return !met[p] })
}

// behind gives the pieces that a test picks, and all that lead to them.
func behind(pieces []*piece, picks func(*piece) bool) map[*piece]bool {
	met := map[*piece]bool{}
	waiting := slices.DeleteFunc(slices.Clone(pieces), func(p *piece) bool { return !picks(p) })
	for ; len(waiting) > 0; waiting = waiting[1:] {
		if p := waiting[0]; !met[p] {
			met[p] = true
			for _, in := range p.inputs {
				waiting = append(waiting, in.writers...)
			}
		}
	}
	return met
}

func withColumns(columns, more []PartColumn) []PartColumn {
	listed := make(map[string]bool, len(columns))
	for _, c := range columns {
		listed[c.Name] = true
	}
	for _, c := range more {
		if !listed[c.Name] {
			listed[c.Name], columns = true, append(columns, c)
		}
	}
	return columns
}
