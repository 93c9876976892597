// Package transfer holds what the tools that copy rows have in common: a source, a target, and variables in between.
package transfer

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A Copy is a unit that writes one source to one target.
type Copy struct {
	resolve.Origin
	Kind    string
	Text    string
	From    Source
	To      resolve.Dataset
	Columns []string // of the target; without them, its own in order
	ByName  bool
	Static  []string
}

// Trace implements resolve.Unit.
func (c Copy) Trace(s *resolve.Session) {
	s.Write(resolve.Write{
		Origin: c.Origin, Kind: c.Kind, Text: c.Text, From: c.From.Stream(s, c.Origin),
		To: c.To, Columns: Unquoted(c.Columns), ByName: c.ByName, Static: c.Static,
	})
}

// A Source is a query, or else a dataset of which some columns and rows may be chosen.
type Source struct {
	Query resolve.Script

	resolve.Dataset
	Dialect string
	Columns []string // names or expressions; none for all
	Where   string
}

// Stream gives the source's rows.
func (src Source) Stream(s *resolve.Session, at resolve.Origin) resolve.Stream {
	if rest, ok := strings.CutPrefix(strings.TrimSpace(Fill(src.Query.Text, src.Query.Vars)), "${"); ok {
		name, _, _ := strings.Cut(rest, "}")
		s.Gap(graph.Gap{
			File: at.File, Line: at.Line, Severity: graph.Warning, Code: graph.GapUnknownVariable, Subject: name,
			Message: "the query is in ${" + name + "}, whose value is not known",
		})
		return resolve.Stream{}
	}
	if src.Query.Text != "" {
		return s.Query(src.Query)
	}
	if len(src.Columns) == 0 && strings.TrimSpace(src.Where) == "" || src.Path != "" {
		return s.Read(src.Dataset)
	}
	columns := []string{"*"}
	if len(src.Columns) > 0 {
		columns = make([]string, len(src.Columns))
	}
	for i, column := range src.Columns {
		columns[i] = src.quote(column)
	}
	text := "SELECT " + strings.Join(columns, ", ") + " FROM " + src.quote(src.Name)
	if strings.TrimSpace(src.Where) != "" {
		text += " WHERE " + src.Where
	}
	return s.Query(resolve.Script{Origin: at, Connection: src.Connection, Dialect: src.Dialect, Text: text})
}

// quote protects a bare name, which may be a keyword, and leaves an expression as it is.
func (src Source) quote(name string) string {
	name = strings.TrimSpace(name)
	isOperator := func(r rune) bool { return r < 0x80 && r != '_' && !isLetter(byte(r)) && (r < '0' || r > '9') }
	switch lower := strings.ToLower(name); {
	case name == "":
		return "NULL"
	case strings.ContainsFunc(name, isOperator) || name[0] <= '9' || lower == "null" || lower == "true" || lower == "false" ||
		lower == "sysdate" || strings.HasPrefix(lower, "current_time") || lower == "current_date":
		return name
	case src.Dialect == "postgres" || src.Dialect == "oracle" || src.Dialect == "sqlserver" || src.Dialect == "trino":
		return `"` + name + `"`
	}
	return "`" + name + "`"
}

// Unquoted gives a target's columns without the quotes that keywords need.
func Unquoted(columns []string) (names []string) {
	for _, column := range columns {
		names = append(names, strings.Trim(column, "`\"[]"))
	}
	return names
}

// Connection says where the bare names of a connection live.
func Connection(info connection.Info) resolve.Connection {
	return resolve.Connection{System: info.System, Host: info.Host, Database: info.Database, Schema: info.Schema}
}

// Database reads a JDBC URL. One that is not known stays visible as the database's name, in the given product.
func Database(url, product string) connection.Info {
	if info, ok := connection.ParseJDBC(url); ok {
		return info
	}
	info := connection.Product(product)
	if before, rest, ok := strings.Cut(url, "${"); ok {
		name, after, _ := strings.Cut(rest, "}")
		info.Database = "${" + name + "}"
		if known, ok := connection.ParseJDBC("jdbc:" + product + "://host" + after); ok && known.Database != "" && !strings.Contains(before, "?") {
			info.Database = known.Database
		}
	}
	return info
}

// Fill replaces each ${name} that has a value.
func Fill(text string, vars map[string]string) string {
	if len(vars) == 0 || !strings.Contains(text, "${") {
		return text
	}
	var out strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "${")
		name, after, closed := strings.Cut(rest, "}")
		if !opened || !closed || out.Len() > maxFilledBytes {
			return out.String() + text
		}
		value, ok := vars[name]
		if !ok {
			value = "${" + name + "}"
		}
		out.WriteString(before)
		out.WriteString(value)
		text = after
	}
}

// Past this size, the rest of a text keeps its variables.
const maxFilledBytes = 16 << 20

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
