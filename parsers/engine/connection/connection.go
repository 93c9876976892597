// Package connection says which system, host and database a connection string or a driver's name means.
package connection

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
)

// Info is where a connection leads. It never holds a password.
type Info struct {
	System   string // the prefix of its tables' names; empty for the warehouse
	Host     string // with its port, if given
	Database string
	Schema   string
	Dialect  string // the SQL dialect that is closest to the system's; empty if none is
}

// ParseJDBC reads a JDBC URL. Variables in it are kept as written.
func ParseJDBC(url string) (Info, bool) {
	// OceanBase's clients put the cluster and tenant in front.
	if at := strings.LastIndex(url, "_dsc_||"); at >= 0 {
		url = url[at+len("_dsc_||"):]
	}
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
	info, form := Product(product), urlForms[canonical(product)]
	if form == loginAtAddress {
		info.Host, info.Database = oracleAddress(rest)
		return info.As(oracleLogin(rest)), true
	}
	address, properties := splitAddress(rest)
	host, path, _ := strings.Cut(address, "/")
	if !strings.Contains(rest, "//") && form != bareHost && form != projectInProperty { // jdbc:postgresql:app
		host, path = "", address[strings.LastIndexAny(address, `/\:`)+1:]
	}
	host, _, _ = strings.Cut(strings.TrimPrefix(host, "Tds:"), ",")
	info = info.on(host)
	path, _, _ = strings.Cut(strings.Trim(path, "/"), ":") // DB2 puts its properties after a colon
	info.Database = property(properties, "databasename", "database", "project", "projectid", "db")
	info.Schema, _, _ = strings.Cut(property(properties, "currentschema", "searchpath", "schema", "defaultdataset"), ",")
	switch {
	case form == catalogInPath:
		_, info.Database, _ = strings.Cut(path, "/")
	case strings.Contains(path, "="): // Teradata's properties
		info.Database = property(strings.ReplaceAll(path, ",", ";"), "database")
	case info.Database == "" && form != projectInProperty:
		info.Database = path
	}
	return info.As(property(properties, "user")), true
}

// Server gives the connection to a product whose host and database are given apart. Oracle's database may be the end of a
// URL, such as /service, or a whole descriptor.
func Server(product, host, database string) Info {
	info := Product(product).on(host)
	if info.Database = database; urlForms[canonical(product)] == loginAtAddress && strings.ContainsAny(database, "(/:") {
		if strings.HasPrefix(database, "(") {
			host = ""
		}
		info.Host, info.Database = oracleAddress("@" + host + database)
	}
	return info
}

// on sets the host, whose port may tell another product.
func (info Info) on(host string) Info {
	if info.Host = host; !strings.Contains(host, "${") {
		info.Host = strings.ToLower(host)
	}
	_, port, _ := strings.Cut(host, ":")
	if product, ok := borrowedPorts[[2]string{info.System, port}]; ok {
		own := Product(product)
		info.System, info.Dialect = own.System, own.Dialect
	}
	return info
}

// A urlForm is how a driver's URLs differ from //host/database?properties.
type urlForm uint8

const (
	loginAtAddress    urlForm = iota + 1 // thin:login@host:port:database
	bareHost                             // with no // before it
	catalogInPath                        // //host/catalog/database
	projectInProperty                    // the path is the service's
)

var urlForms = map[string]urlForm{
	"oracle": loginAtAddress, "sybase": bareHost, "trino": catalogInPath, "presto": catalogInPath, "odps": projectInProperty,
	"bigquery": projectInProperty,
}

// borrowedPorts tells, by system and port, the products that speak another's protocol.
var borrowedPorts = map[[2]string]string{{"mysql", "9030"}: "doris"}

func isWrapper(name string) bool {
	return name == "jtds" || name == "microsoft" || name == "p6spy" || name == "log4jdbc"
}

// splitAddress gives host/path, without any login, and the properties after it.
func splitAddress(rest string) (address, properties string) {
	if _, after, ok := strings.Cut(rest, "//"); ok {
		rest = strings.TrimPrefix(after, "https://") // as BigQuery has it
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

var descriptorPart = lazy.Regexp(`(?i)\(\s*(host|port|service_name|sid)\s*=\s*([^()\s]+)`)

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

// oracleLogin reads the user of thin:user/password@address.
func oracleLogin(rest string) string {
	_, login, _ := strings.Cut(rest[:max(strings.LastIndexByte(rest, '@'), 0)], ":")
	user, _, _ := strings.Cut(login, "/")
	return user
}
