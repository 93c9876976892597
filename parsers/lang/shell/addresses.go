package shell

import (
	"cmp"
	"path"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
)

// hiveAddress reads beeline's URL. A variable that stands for its start is the host.
func hiveAddress(url string) (connection.Info, bool) {
	if strings.HasPrefix(url, "${") {
		url = "jdbc:hive2://" + url
	}
	return connection.ParseJDBC(url)
}

// as gives the connection to another product that speaks the same protocol.
func as(product string, info connection.Info) connection.Info {
	own := connection.Product(product)
	info.System, info.Dialect = own.System, own.Dialect
	return info
}

func mysqlAddress(_ *evaluator, info connection.Info, o options) connection.Info {
	if o.last("-P --port").Text == "9030" { // the query port of Doris
		return as("doris", info)
	}
	return info
}

// postgresAddress reads the other ways to name a database: a URL, key=value pairs and the environment.
func postgresAddress(e *evaluator, info connection.Info, o options) connection.Info {
	pairs := map[string]string{}
	if _, rest, ok := strings.Cut(info.Database, "://"); ok {
		info, _ = connection.ParseJDBC("jdbc:postgresql://" + rest)
	} else if strings.Contains(info.Database, "=") {
		for pair := range strings.FieldsSeq(info.Database) {
			name, text, _ := strings.Cut(pair, "=")
			pairs[name] = strings.Trim(text, "'")
		}
		info.Database = ""
	}
	info.Database = cmp.Or(info.Database, pairs["dbname"], e.ifSet("PGDATABASE"))
	port := cmp.Or(o.last("-p --port").Text, pairs["port"], e.ifSet("PGPORT"))
	if info.Host == "" {
		if info.Host = cmp.Or(pairs["host"], e.ifSet("PGHOST")); info.Host != "" && port != "" {
			info.Host += ":" + port
		}
	}
	if port == "5439" || strings.HasSuffix(info.Host, ":5439") || strings.Contains(strings.ToLower(info.Host), "redshift") {
		return as("redshift", info)
	}
	return info
}

func (e *evaluator) ifSet(name string) string {
	if v, set := e.parameter(name); set {
		return v.Text
	}
	return ""
}

// oracleAddress reads user/password@host:port/service. The user's schema is where bare names live.
func oracleAddress(e *evaluator, info connection.Info, o options) connection.Info {
	if len(o.operands) == 0 || o.operands[0].Whole || strings.IndexAny(o.operands[0].Text, "@/") <= 0 {
		return info
	}
	login := o.operands[0].Text
	if !strings.Contains(login, "@") {
		login += "@" + cmp.Or(e.ifSet("TWO_TASK"), e.ifSet("ORACLE_SID"))
	}
	info, _ = connection.ParseJDBC("jdbc:oracle:thin:" + login)
	return info
}

// sqlServerAddress reads tcp:host,port.
func sqlServerAddress(e *evaluator, info connection.Info, _ options) connection.Info {
	info.Host = strings.Replace(strings.TrimPrefix(cmp.Or(info.Host, e.ifSet("SQLCMDSERVER")), "tcp:"), ",", ":", 1)
	info.Database = cmp.Or(info.Database, e.ifSet("SQLCMDDBNAME"))
	return info
}

func snowSQLAddress(e *evaluator, info connection.Info, _ options) connection.Info {
	info.Database, info.Schema = cmp.Or(info.Database, e.ifSet("SNOWSQL_DATABASE")), cmp.Or(info.Schema, e.ifSet("SNOWSQL_SCHEMA"))
	return info
}

// duckDBAddress names the database after its file, as DuckDB does.
func duckDBAddress(_ *evaluator, info connection.Info, o options) connection.Info {
	if len(o.operands) > 0 && o.operands[0].Text != ":memory:" && o.operands[0].Text != "" {
		file, _, _ := strings.Cut(strings.TrimPrefix(o.operands[0].Text, "md:"), "?")
		info.Database, _, _ = strings.Cut(path.Base("/"+file), ".")
		info.Database = strings.Trim(info.Database, "/")
	}
	return info
}
