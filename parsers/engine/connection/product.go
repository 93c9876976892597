package connection

import (
	"cmp"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// otherNames has what drivers, Kettle and plugins call a product, where its engine's record does not.
var otherNames = map[string]string{
	"hive2": "hive", "kyuubi": "hive", "impalasimba": "impala", "sparksimba": "spark", "maxcompute": "odps",
	"drds": "mysql", "oceanbase": "mysql", "infobright": "mysql", "infinidb": "mysql", "adbmysql": "mysql",
	"pgsql": "postgres", "pivotal": "postgres", "mssqlnative": "sqlserver", "azuresqldb": "sqlserver",
	"ch": "clickhouse", "googlebigquery": "bigquery", "snowflakehv": "snowflake", "sybaseiq": "sybase", "vertica5": "vertica",
	"kingbase8": "kingbase", "kingbasees": "kingbase", "dameng": "dm", "taos": "tdengine", "taos-rs": "tdengine",
}

// A relative is a product with no record of its own, whose SQL is read as that of an engine.
type relative struct {
	engine        *engine.Engine
	schemaIsLogin bool
}

var relatives = map[string]relative{
	"vertica": {engine: engine.Postgres}, "kingbase": {engine: engine.Postgres}, "opengauss": {engine: engine.Postgres},
	"gaussdb": {engine: engine.Postgres}, "netezza": {engine: engine.Postgres}, "h2": {engine: engine.Postgres},
	"sqlite": {engine: engine.Postgres}, "monetdb": {engine: engine.Postgres}, "derby": {engine: engine.Postgres},
	"hypersonic": {engine: engine.Postgres}, "hsqldb": {engine: engine.Postgres}, "hologres": {engine: engine.Postgres},
	"db2": {engine: engine.Postgres, schemaIsLogin: true}, "sybase": {engine: engine.SQLServer}, "dm": {engine: engine.Oracle},
}

func canonical(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	if other, ok := otherNames[name]; ok {
		return other
	}
	return name
}

// Product gives the System and Dialect of a database product, as a JDBC URL, a Kettle connection or a plugin names it.
// A product that it does not know is a system of that name.
func Product(name string) Info {
	name = canonical(name)
	if r, ok := relatives[name]; ok {
		return Info{System: name, Dialect: r.engine.Name}
	}
	if e, ok := engine.Named(name); ok {
		return Info{System: e.System, Dialect: e.Name}
	}
	return Info{System: name}
}

// As gives the connection for a login. In some systems, bare names are then in the login's own schema.
func (info Info) As(login string) Info {
	e, recorded := engine.Named(info.System)
	if info.Schema != "" || (!recorded || !e.SchemaIsLogin) && !relatives[info.System].schemaIsLogin {
		return info
	}
	if _, client, ok := strings.Cut(login, "["); ok { // proxy[client]
		login = strings.TrimSuffix(client, "]")
	}
	if !strings.HasPrefix(login, "${") {
		login, _, _ = strings.Cut(strings.TrimSpace(login), " ") // sys as sysdba
		login, _, _ = strings.Cut(login, "/")
	}
	if engine.NamingOf(info.System).Schemas {
		info.Schema = login
	} else {
		info.Database = cmp.Or(info.Database, login)
	}
	return info
}
