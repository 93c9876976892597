package live

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A foreignTable says where a table's rows really are.
type foreignTable struct {
	wrapper string
	options map[string]string // its own and its server's
}

// Only the options that name a place are fetched, since others may hold a login.
const placeOptions = `option_name IN ('host', 'port', 'dbname', 'database', 'servername', 'dbserver',
  'schema', 'schema_name', 'table', 'table_name', 'filename')`

func (r *postgresReading) readForeignTables() map[string]*foreignTable {
	const tables = `pg_foreign_table JOIN pg_foreign_server s ON s.oid = ftserver`
	options := r.settings(`SELECT ftrelid, option_name, option_value FROM ` + tables + `, pg_options_to_table(srvoptions || ftoptions) WHERE ` + placeOptions)
	found := map[string]*foreignTable{}
	// A wrapper can be renamed, and the function that checks its options is not.
	for _, row := range r.rows(`SELECT ftrelid, coalesce((SELECT replace(proname, '_validator', '') FROM pg_proc WHERE oid = fdwvalidator), fdwname)
FROM ` + tables + ` JOIN pg_foreign_data_wrapper w ON w.oid = srvfdw`) {
		found[row[0]] = &foreignTable{wrapper: row[1], options: options[row[0]]}
	}
	return found
}

// target gives the options of a table that stands for the same dataset, or nil if that is not known.
func (f *foreignTable) target(t *relation) map[string]string {
	o := f.options
	switch {
	case f.wrapper == "postgres_fdw" && o["dbname"] != "":
		table := doubleQuoted(cmp.Or(o["schema_name"], t.schema)) + "." + doubleQuoted(cmp.Or(o["table_name"], t.name))
		return map[string]string{"connector": "postgres", "host": o["host"], "port": o["port"], "database": o["dbname"], "table": table}
	case f.wrapper == "mysql_fdw" && o["dbname"] != "":
		return map[string]string{"connector": "mysql", "host": o["host"], "port": o["port"], "database": o["dbname"], "table": cmp.Or(o["table_name"], t.name)}
	case f.wrapper == "tds_fdw" && cmp.Or(o["table_name"], o["table"]) != "":
		return map[string]string{
			"connector": "sqlserver", "host": o["servername"], "port": o["port"], "database": o["database"],
			"schema": o["schema_name"], "table": cmp.Or(o["table_name"], o["table"]),
		}
	case f.wrapper == "oracle_fdw" && o["schema"] != "" && o["table"] != "" && o["table"][0] != '(': // else it is a query
		return map[string]string{"connector": "jdbc", "url": "jdbc:oracle:thin:@" + o["dbserver"], "table": o["schema"] + "." + o["table"]}
	case f.wrapper == "file_fdw" && o["filename"] != "":
		return map[string]string{"connector": "filesystem", "path": "file://" + o["filename"]}
	}
	return nil
}

// definition makes a foreign table one more name of the dataset behind it. One that renames columns is fed by it instead.
func (f *foreignTable) definition(t *relation) (string, []graph.Gap) {
	own, target := "CREATE TABLE "+t.fullName()+" "+columnDefinitions(t.columns)+";\n"+t.comments("TABLE"), f.target(t)
	if target == nil {
		name := t.schema + "." + t.name
		return own, []graph.Gap{unsupported(name, fmt.Sprintf("the foreign table %s gets its rows through %s, from a place that is not traced", name, f.wrapper))}
	}
	remote := slices.Clone(t.columns)
	for i, c := range remote {
		remote[i].name = cmp.Or(c.remoteName, c.name)
	}
	if slices.Equal(remote, t.columns) {
		return standIn("FOREIGN TABLE "+t.fullName(), t.columns, target), nil
	}
	return own + standIn("TEMPORARY TABLE remote", remote, target) +
		fmt.Sprintf("INSERT INTO %s (%s)\n  /* it is a foreign table */\n  SELECT %s FROM remote;\n", t.fullName(), columnNames(t.columns), columnNames(remote)), nil
}
