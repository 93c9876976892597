// Package transfer holds what the tools that copy rows have in common: a source, a target, and variables in between.
package transfer

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A Copy is a unit that writes one source to one target.
type Copy struct {
	resolve.Origin
	Kind    string
	Text    string
	From    Input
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
			info.Host, info.Database = info.Database, known.Database
		}
	}
	return info
}

// Fill is eval.Fill.
func Fill(text string, vars map[string]string) string { return eval.Fill(text, vars) }
