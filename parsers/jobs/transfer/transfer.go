// Package transfer holds what the tools that copy rows have in common: a source, a target, and variables in between.
package transfer

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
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
		To: c.To, Columns: c.Columns, ByName: c.ByName, Static: c.Static,
	})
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

var schemaSetting = lazy.Regexp(`(?i)\b(?:current[_ ]schema|search_path)\s*(?:=|to\b)\s*['"]?([\w${}]+)`)

// AfterSetting gives a connection as a statement leaves it, and reports whether that does no more than set something.
func AfterSetting(at connection.Info, statement string) (_ connection.Info, isSetting bool) {
	words := append(strings.Fields(strings.TrimSuffix(strings.TrimSpace(statement), ";")), "", "")
	verb := strings.ToLower(words[0])
	if match := schemaSetting().FindStringSubmatch(statement); match != nil {
		at.Schema = match[1]
	} else if verb == "use" {
		at.Database = words[1]
	}
	return at, verb == "set" || verb == "use" || strings.EqualFold(words[1], "session")
}
