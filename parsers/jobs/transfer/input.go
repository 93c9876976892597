package transfer

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// An Input is a query, or else a dataset of which some columns and rows may be chosen.
type Input struct {
	Query resolve.Script

	resolve.Dataset
	Dialect   string
	Columns   []string // names or expressions; none for all
	NamesOnly bool     // the system has no SQL, so a column such as info:name is no expression
	Where     string
	Filters   []string // the columns on which the tool adds conditions of its own
}

// Stream gives the input's rows.
func (in Input) Stream(s *resolve.Session, at resolve.Origin) resolve.Stream {
	if rest, ok := strings.CutPrefix(strings.TrimSpace(eval.Fill(in.Query.Text, in.Query.Vars)), "${"); ok {
		name, _, _ := strings.Cut(rest, "}")
		s.Gap(graph.Gap{
			File: at.File, Line: at.Line, Severity: graph.Warning, Code: graph.GapUnknownVariable, Subject: name,
			Message: "the query is in ${" + name + "}, whose value is not known",
		})
		return resolve.Stream{}
	}
	switch where := strings.TrimSpace(in.Where); {
	case in.Query.Text != "":
		return FilterBy(s, at, s.Query(in.Query), in.Filters...)
	case in.Path != "":
		return s.Read(in.Dataset)
	case where == "" && (in.NamesOnly || len(in.Columns)+len(in.Filters) == 0):
		return Pick(s, at, FilterBy(s, at, s.Read(in.Dataset), in.Filters...), in.Columns...)
	}
	return s.Query(resolve.Script{Origin: at, Connection: in.Connection, Dialect: in.Dialect, Text: in.selection()})
}

// selection writes the query that the tool sends.
func (in Input) selection() string {
	columns := []string{"*"}
	if len(in.Columns) > 0 {
		columns = make([]string, len(in.Columns))
	}
	for i, column := range in.Columns {
		columns[i] = in.quote(column)
	}
	var conditions []string
	for _, column := range in.Filters {
		conditions = append(conditions, in.quote(column)+" IS NOT NULL")
	}
	if strings.TrimSpace(in.Where) != "" {
		conditions = append(conditions, in.Where)
	}
	text := "SELECT " + strings.Join(columns, ", ") + " FROM " + in.quote(in.Name)
	if len(conditions) > 0 {
		text += " WHERE " + strings.Join(conditions, " AND ")
	}
	return text
}

// quote protects a bare name, which may be a keyword, and leaves an expression as it is.
func (in Input) quote(name string) string {
	name = strings.TrimSpace(name)
	isOperator := func(r rune) bool { return r < 0x80 && r != '_' && !isLetter(byte(r)) && (r < '0' || r > '9') }
	e, known := engine.Named(in.Dialect)
	switch lower := strings.ToLower(name); {
	case name == "":
		return "NULL"
	case in.NamesOnly && strings.Contains(name, ":"):
	case strings.ContainsFunc(name, isOperator) || name[0] <= '9' || lower == "null" || lower == "true" || lower == "false" ||
		lower == "sysdate" || strings.HasPrefix(lower, "current_time") || lower == "current_date":
		return name
	case known && !e.DoubleQuotedStrings:
		if e.QuotedCase == engine.MixedCaseKept {
			return `"` + strings.ToUpper(name) + `"`
		}
		return `"` + lower + `"`
	}
	return "`" + name + "`"
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// FieldOf finds a field, or raises a gap. An empty name is a constant.
func FieldOf(s *resolve.Session, at resolve.Origin, rows resolve.Stream, name string) resolve.Field {
	if name == "" {
		return resolve.Field{}
	}
	field, found := rows.Field(name)
	if !found && len(rows.Fields)+len(rows.Open) > 0 {
		gap := graph.Gap{
			File: at.File, Line: at.Line, Code: graph.GapUnknownColumn, Subject: field.Name, Tables: slices.Clone(rows.Reads),
			Message: "the field " + name + " is not among those that are read",
		}
		if len(rows.Open) > 1 {
			gap.Code, gap.Message = graph.GapAmbiguousColumn, "the field "+name+" could be of "+strings.Join(rows.Open, " or ")
		}
		s.Gap(gap)
	}
	return field
}

// Pick keeps the named fields, in that order. With no names, it keeps all.
func Pick(s *resolve.Session, at resolve.Origin, rows resolve.Stream, names ...string) resolve.Stream {
	if len(names) == 0 {
		return rows
	}
	picked := rows
	picked.Fields, picked.Open = make([]resolve.Field, len(names)), nil
	for i, name := range names {
		picked.Fields[i] = FieldOf(s, at, rows, name)
	}
	return picked
}

// FilterBy notes that the named fields choose the rows.
func FilterBy(s *resolve.Session, at resolve.Origin, rows resolve.Stream, names ...string) resolve.Stream {
	for _, name := range names {
		rows = Filtered(rows, FieldOf(s, at, rows, name))
	}
	return rows
}

// QueriedFields gives the fields that a MongoDB query tests.
func QueriedFields(query string) (names []string) {
	root, _ := hocon.Parse(query, 1)
	var visit func(node *hocon.Node)
	visit = func(node *hocon.Node) {
		for _, child := range node.Fields() {
			if field, _, _ := strings.Cut(strings.Trim(child.Key, "'"), "."); field == "" || field[0] == '$' {
				visit(child)
			} else {
				names = append(names, field)
			}
		}
	}
	visit(root)
	return names
}

// PartitionKeys reads ds=20240101,region=north.
func PartitionKeys(partition string) (keys []string) {
	for part := range strings.FieldsFuncSeq(partition, func(r rune) bool { return r == ',' || r == '/' }) {
		if key, _, ok := strings.Cut(part, "="); ok && !strings.ContainsAny(strings.TrimSpace(key), " <>*") {
			keys = append(keys, strings.TrimSpace(key))
		}
	}
	return keys
}
