package resolve

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A column's formula is a hash of how it is computed: of its expression's tokens, in which each name is replaced by
// the formula of the column that it means. So aliases, subqueries that only pass it on, and layout do not change it.

// A hole is a name in an expression, and what stands in for it.
type hole struct {
	span    sql.Span
	formula uint64
	field   string
}

func leafFormula(l *leaf) uint64 {
	if temporary := l.table.temporary; temporary != nil {
		if formula, ok := temporary.formulas[l.name]; ok {
			return formula
		}
	}
	return xxhash.Sum64String(l.table.Name + " " + l.name)
}

// combine gives the formula of a column that takes its values from two, in either order.
func combine(a, b uint64) uint64 { return a + b }

func (t *tracer) cutHole(e *sql.Expr, c column, field bool) {
	h := hole{span: e.Span, formula: c.formula}
	if field {
		h.field = e.Name[len(e.Name)-1]
	}
	t.holes = append(t.holes, h)
}

// formula hashes an expression, whose holes were cut since there were mark of them.
func (t *tracer) formula(e *sql.Expr, mark int) uint64 {
	if !t.session.options.Formulas {
		return 0
	}
	holes := t.holes[mark:]
	t.holes = t.holes[:mark]
	if len(holes) == 1 && holes[0].span == e.Span && holes[0].field == "" {
		return holes[0].formula
	}
	slices.SortFunc(holes, func(a, b hole) int { return cmp.Compare(a.span.Start, b.span.Start) })
	var text strings.Builder
	at := e.Start
	for _, h := range holes {
		if h.span.Start >= at && h.span.End <= e.End { // those of a named window lie elsewhere
			text.WriteString(t.parsed.Text[at:h.span.Start])
			at = h.span.End
		}
		text.WriteString(" c" + strconv.FormatUint(h.formula, 36) + h.field + " ")
	}
	text.WriteString(t.parsed.Text[at:e.End])
	return xxhash.Sum64String(sql.Canonical(text.String(), t.dialect)) + t.session.withheldFormula(text.String())
}

// generatedFormula gives the formula of one output of a table function.
func generatedFormula(arguments uint64, function string, output int) uint64 {
	return arguments*31 + xxhash.Sum64String(function) + uint64(output)
}

// sourceFormula gives what one source adds to the formula of a stream's field.
func sourceFormula(source Source) uint64 {
	formula := xxhash.Sum64String(source.Table + " " + source.Column)
	if source.Expression != "" {
		formula = formula*31 + xxhash.Sum64String(strings.ToLower(strings.Join(strings.Fields(source.Expression), "")))
	}
	return formula
}

// rowRule adds to the formula of a relation's rows something that decides them and is no expression, such as DISTINCT.
func (t *tracer) rowRule(rel *relation, rule string, of sql.Name) {
	if t.session.options.Formulas {
		in := t.inputs.New()
		in.formula, in.next, rel.inputs = xxhash.Sum64String(rule+" "+strings.Join(of, ".")), rel.inputs, in
	}
}

// staticColumns gives the partition columns that an INSERT sets to constants, which have a formula but no origin.
func (t *tracer) staticColumns(keys []sql.PartitionKey) (columns []column) {
	for _, key := range keys {
		if key.Static && t.session.options.Formulas {
			columns = append(columns, column{name: key.Name, formula: t.formula(&sql.Expr{Span: key.Value}, len(t.holes))})
		}
	}
	return columns
}
