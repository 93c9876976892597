package sqoop

import (
	"cmp"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func (c *command) importing() bool {
	from, name := c.input()
	unit := c.copyOf(from, resolve.Dataset{})
	var added resolve.Unit
	switch {
	case c.Get("hcatalog-table") != nil:
		unit.To, unit.ByName = c.hcatalogTable(), true
	case c.Get("hive-import") != nil || c.unknown != "" && c.Get("hive-table") != nil:
		unit.To, unit.Static = c.hiveTable(name), c.list("hive-partition-key")
	case c.Get("hbase-table") != nil:
		unit.To = transfer.Table(connection.Product("hbase"), c.First("hbase-table"))
		added = cellImport{unit, c.First("column-family"), c.list("hbase-row-key", "split-by"), c.Is("sqoop.hbase.add.row.key")}
	case c.Get("accumulo-table") != nil:
		unit.To = transfer.Table(connection.Info{System: "accumulo", Host: transfer.FirstHost(c.First("accumulo-zookeepers"))}, c.First("accumulo-table"))
		added = cellImport{unit, c.First("accumulo-column-family"), c.list("accumulo-row-key", "split-by"), false}
	case c.Get("target-dir") != nil:
		unit.To.Path = c.First("target-dir")
	case name != "":
		unit.To.Path = strings.TrimSuffix(cmp.Or(c.First("warehouse-dir"), "/user/${USER}"), "/") + "/" + name
	}
	c.Skip(hiveOptions...)
	if !c.complete(name+from.Query.Text, unit.To) {
		return false
	}
	if added == nil {
		added = unit
	}
	if bounds := c.First("boundary-query"); bounds != "" {
		c.job.Add(c.script(bounds))
	}
	c.job.Add(added)
	return true
}

// input gives what is imported, and the name after which a target is called by default.
func (c *command) input() (_ transfer.Input, name string) {
	if dataset := c.First("dataset"); dataset != "" {
		return folder("ftp://" + c.First("connect") + "/" + dataset), dataset
	}
	in := transfer.Input{
		Dataset: c.table("table"), Dialect: c.database.Dialect, Columns: c.list("columns"), Where: c.First("where"),
		Filters: c.Strings("check-column"),
	}
	if split := c.Strings("split-by"); c.First("num-mappers", "m") != "1" {
		in.Filters = append(in.Filters, split...)
	}
	if query := c.First("query", "e"); query != "" {
		conditions := "1=1"
		for _, column := range in.Filters {
			conditions += " AND " + column + " IS NOT NULL"
		}
		query = strings.NewReplacer(`\$CONDITIONS`, conditions, "$CONDITIONS", conditions, "${CONDITIONS}", conditions).Replace(query)
		in.Query, in.Filters = c.script(query), nil
	}
	return in, c.First("table")
}

func (c *command) hiveTable(source string) resolve.Dataset {
	server, _ := connection.ParseJDBC(c.First("hs2-url"))
	server.Database = cmp.Or(c.First("hive-database"), server.Database)
	table := transfer.Table(server, cmp.Or(c.First("hive-table"), source[strings.LastIndexByte(source, '.')+1:]))
	if location := c.First("external-table-dir"); location != "" && table.Name != "" {
		c.job.Add(resolve.Script{
			Origin: c.origin, Connection: table.Connection, Dialect: "hive", Text: "ALTER TABLE " + table.Name + " SET LOCATION '" + location + "'",
		})
	}
	return table
}

// A cellImport fills HBase or Accumulo, which keep all columns in one family.
type cellImport struct {
	transfer.Copy
	family   string
	keys     []string
	keepKeys bool
}

func (c cellImport) Trace(s *resolve.Session) {
	cells := transfer.Cells(s, c.Origin, c.From.Stream(s, c.Origin), c.keys, func(string) string { return c.family }, c.keepKeys)
	s.Write(resolve.Write{Origin: c.Origin, Kind: c.Kind, Text: c.Text, From: cells, To: c.To, ByName: true})
}
