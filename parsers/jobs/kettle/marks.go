package kettle

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A markedChange is an INSERT, UPDATE or DELETE whose ? marks are filled from a stream.
type markedChange struct {
	table string
	marks []mark
}

// A mark fills a column, named or at a position; with neither, it chooses rows.
type mark struct {
	number     int // among all the marks of the script, from 0
	offset     int // in its statement
	column     string
	position   int    // from 1
	expression string // empty if the mark is the whole value
}

// findMarks numbers the marks of a statement from first. Where Kettle pastes the values in, quotes hide no mark.
func findMarks(text string, first int, pasted bool) []mark {
	var marks []mark
	for i := 0; i < len(text); i++ {
		closing := ""
		switch rest := text[i:]; {
		case rest[0] == '?':
			marks = append(marks, mark{number: first + len(marks), offset: i})
		case pasted:
		case rest[0] == '\'' || rest[0] == '"':
			closing = rest[:1]
		case strings.HasPrefix(rest, "--"):
			closing = "\n"
		case strings.HasPrefix(rest, "/*"):
			closing = "*/"
		}
		if closing != "" {
			inside, _, _ := strings.Cut(text[i+1:], closing)
			i += len(inside) + len(closing)
		}
	}
	return marks
}

var (
	beforeName = lazy.Regexp(`(?i)(?:\b(?:from|join|into|update|table|call)\s+[\w.${}]*|\w[_.])$`)
	beforeFile = lazy.Regexp(`(?i)\b(?:infile|inpath|outfile)\s+['"][^'"]*$`)
)

// withNameMarks writes each pasted mark that is part of a name, as in orders_?, as a variable named after its field. It
// gives the fields of the marks that are left.
func withNameMarks(text string, fields []string, expand func(string) string) (_ string, left []string) {
	var out strings.Builder
	for _, field := range fields {
		before, after, found := strings.Cut(text, "?")
		if !found {
			break
		}
		out.WriteString(before)
		tail := out.String()[max(out.Len()-200, 0):]
		if text = after; beforeName().MatchString(tail) && strings.Count(out.String(), "'")%2 == 0 || beforeFile().MatchString(tail) {
			out.WriteString(expand(variableFor(field)))
		} else {
			out.WriteByte('?')
			left = append(left, field)
		}
	}
	return out.String() + text, left
}

func (m mark) isIn(value *sql.Expr) bool {
	return value != nil && int(value.Start) <= m.offset && m.offset < int(value.End)
}

func parserFor(script resolve.Script) *sql.Parser {
	dialect, ok := engine.Named(script.Dialect)
	if !ok {
		dialect = sql.Detect(script.Text)
	}
	var p sql.Parser
	p.Reset(script.Text, dialect)
	return &p
}

// marksByItem gives the numbers of the marks in each item of a select list that is width items long.
func marksByItem(script resolve.Script, width int) map[int][]int {
	parsed := parserFor(script).Next()
	if parsed == nil {
		return nil
	}
	query, ok := parsed.Statement.(*sql.Query)
	if !ok || query.Select == nil || len(query.Select.Items) != width {
		return nil
	}
	numbers := map[int][]int{}
	for _, m := range findMarks(parsed.Text, 0, false) {
		for i, item := range query.Select.Items {
			if m.isIn(item.Expr) && item.Expr.Query == nil {
				numbers[i] = append(numbers[i], m.number)
			}
		}
	}
	return numbers
}

func changesWithMarks(script resolve.Script, pasted bool) []markedChange {
	var changes []markedChange
	p, count := parserFor(script), 0
	for parsed := p.Next(); parsed != nil; parsed = p.Next() {
		marks := findMarks(parsed.Text, count, pasted)
		count += len(marks)
		table, columns, values := changeOf(parsed.Statement)
		if len(marks) == 0 || len(table) == 0 {
			continue
		}
		for i := range marks {
			marks[i].bind(parsed.Text, columns, values)
		}
		changes = append(changes, markedChange{strings.Join(table, "."), marks})
	}
	return changes
}

func (m *mark) bind(text string, columns []string, values []*sql.Expr) {
	for i, value := range values {
		if !m.isIn(value) {
			continue
		}
		if i < len(columns) {
			m.column = columns[i]
		} else {
			m.position = i + 1
		}
		if written := text[value.Start:value.End]; strings.Trim(written, `'"`) != "?" {
			m.expression = written
		}
	}
}

// changeOf gives the table that a statement changes, with the values that it stores and, if it names them, their columns.
func changeOf(statement sql.Statement) (table sql.Name, columns []string, values []*sql.Expr) {
	switch s := statement.(type) {
	case *sql.Insert:
		switch {
		case s.Query == nil:
		case len(s.Query.Values) > 0:
			values = s.Query.Values[0]
		case s.Query.Select != nil:
			for _, item := range s.Query.Select.Items {
				values = append(values, item.Expr)
			}
		}
		return s.Target.Table, s.Target.Columns, values
	case *sql.Update:
		for _, set := range s.Set {
			if len(set.Columns) == 1 {
				columns, values = append(columns, set.Columns[0][len(set.Columns[0])-1]), append(values, set.Value)
			}
		}
		return firstTable(s.Tables), columns, values
	case *sql.Delete:
		return firstTable(s.From), nil, nil
	}
	return nil, nil, nil
}

func firstTable(sources []*sql.Source) sql.Name {
	if len(sources) == 0 {
		return nil
	}
	return sources[0].Table
}
