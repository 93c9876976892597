// Package connection says which system, host and database a connection string or a driver's name means.
package connection

import (
	"regexp"
	"strings"
	"sync"
)

// Info is where a connection leads. It never holds a user name or a password.
type Info struct {
	System   string // the prefix of its tables' names; empty for the warehouse
	Host     string // with its port, if given
	Database string
	Schema   string
	Dialect  string // the SQL dialect that is closest to the system's; empty if none is
}

// Product gives the System and Dialect of a database product, as a JDBC URL, a Kettle connection or a plugin names it.
// A product that it does not know is a system of that name.
func Product(name string) Info {
	switch name = strings.ToLower(strings.TrimSpace(name)); name {
	case "hive", "hive2", "impala", "impalasimba", "kyuubi":
		return Info{Dialect: "hive"}
	case "spark", "sparksimba", "databricks":
		return Info{Dialect: "spark"}
	case "odps", "maxcompute":
		return Info{Dialect: "odps"}
	case "trino", "presto":
		return Info{Dialect: "trino"}
	case "mysql", "mariadb", "tidb", "drds", "oceanbase", "infobright", "infinidb":
		return Info{System: "mysql", Dialect: "mysql"}
	case "postgres", "postgresql", "pgsql", "greenplum", "pivotal":
		return Info{System: "postgres", Dialect: "postgres"}
	case "sqlserver", "mssql", "mssqlnative", "azuresqldb":
		return Info{System: "sqlserver", Dialect: "sqlserver"}
	case "oracle", "doris", "starrocks":
		return Info{System: name, Dialect: name}
	case "redshift", "vertica", "vertica5", "kingbase", "kingbase8", "kingbasees", "opengauss", "gaussdb", "netezza",
		"snowflake", "db2", "h2", "sqlite", "monetdb", "teradata", "derby", "hypersonic", "hsqldb":
		return Info{System: strings.TrimRight(name, "58"), Dialect: "postgres"}
	case "clickhouse", "ch":
		return Info{System: "clickhouse", Dialect: "mysql"}
	case "sybase", "sybaseiq":
		return Info{System: "sybase", Dialect: "sqlserver"}
	case "dm":
		return Info{System: name, Dialect: "oracle"}
	}
	return Info{System: name}
}

// ParseJDBC reads a JDBC URL. Variables in it are kept as written.
func ParseJDBC(url string) (Info, bool) {
	url = strings.TrimSpace(url)
	if len(url) < len("jdbc:") || !strings.EqualFold(url[:len("jdbc:")], "jdbc:") {
		return Info{}, false
	}
	product, rest, ok := strings.Cut(url[len("jdbc:"):], ":")
	if isWrapper(product) {
		product, rest, ok = strings.Cut(rest, ":")
	}
	if !ok || product == "" || strings.ContainsAny(product, "/@ $") {
		return Info{}, false
	}
	info := Product(product)
	if info.System == "oracle" {
		info.Host, info.Database = oracleAddress(rest)
		return info, true
	}
	address, properties := splitAddress(rest)
	host, path, _ := strings.Cut(address, "/")
	if !strings.Contains(rest, "//") && info.System != "sybase" && info.Dialect != "odps" { // jdbc:postgresql:app
		host, path = "", address[strings.LastIndexAny(address, `/\:`)+1:]
	}
	host, _, _ = strings.Cut(strings.TrimPrefix(host, "Tds:"), ",")
	info.Host = strings.ToLower(host)
	if strings.Contains(host, "${") {
		info.Host = host
	}
	if info.System == "mysql" && strings.HasSuffix(host, ":9030") { // Doris speaks MySQL's protocol on this port
		info.System, info.Dialect = "doris", "doris"
	}
	path, _, _ = strings.Cut(strings.Trim(path, "/"), ":") // DB2 puts its properties after a colon
	info.Database = property(properties, "databasename", "database", "project", "db")
	info.Schema, _, _ = strings.Cut(property(properties, "currentschema", "searchpath", "schema"), ",")
	switch {
	case info.Dialect == "trino": // catalog/schema
		_, info.Database, _ = strings.Cut(path, "/")
	case info.Database == "" && info.Dialect != "odps" && !strings.Contains(path, "="):
		info.Database = path
	}
	return info, true
}

func isWrapper(name string) bool {
	return name == "jtds" || name == "microsoft" || name == "p6spy" || name == "log4jdbc"
}

// splitAddress gives host/path, without any login, and the properties after it.
func splitAddress(rest string) (address, properties string) {
	if _, after, ok := strings.Cut(rest, "//"); ok {
		rest = after
	}
	// A login's password may hold any mark, but a property with an @ in its value comes after an equals sign.
	head, _, _ := strings.Cut(rest, "=")
	if !strings.ContainsAny(head, "?;") && !strings.Contains(head, "/") {
		head = rest
	}
	rest = rest[strings.LastIndexByte(head, '@')+1:]
	if i := strings.IndexAny(rest, "?;#"); i >= 0 {
		return rest[:i], rest[i+1:]
	}
	return rest, ""
}

func property(properties string, names ...string) string {
	for pair := range strings.FieldsFuncSeq(properties, func(r rune) bool { return r == '&' || r == ';' || r == '?' }) {
		key, value, _ := strings.Cut(pair, "=")
		for _, name := range names {
			if strings.EqualFold(strings.TrimSpace(key), name) {
				return strings.TrimSpace(value)
			}
		}
	}
	return ""
}

var descriptorPart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\(\s*(host|port|service_name|sid)\s*=\s*([^()\s]+)`)
})

// oracleAddress reads what follows the @ in thin:@host:port:sid, @//host:port/service, @alias and @(DESCRIPTION=...).
func oracleAddress(rest string) (host, database string) {
	at := strings.LastIndexByte(rest, '@')
	if at < 0 {
		return "", ""
	}
	address, _, _ := strings.Cut(rest[at+1:], "?")
	if strings.HasPrefix(strings.TrimSpace(address), "(") {
		var properties string
		for _, part := range descriptorPart().FindAllStringSubmatch(address, -1) {
			properties += part[1] + "=" + part[2] + ";"
		}
		host = strings.TrimSuffix(property(properties, "host")+":"+property(properties, "port"), ":")
		return host, property(properties, "service_name", "sid")
	}
	if _, after, ok := strings.Cut(address, "//"); ok {
		address = after
	}
	if host, service, ok := strings.Cut(address, "/"); ok {
		service, _, _ = strings.Cut(service, ":")
		return host, service
	}
	colon := strings.LastIndexByte(address, ':')
	return address[:max(colon, 0)], address[colon+1:]
}
