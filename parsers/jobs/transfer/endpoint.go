package transfer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// An Endpoint is what the options of a DataX or SeaTunnel plugin point at. The two share most of their option names.
type Endpoint struct {
	connection.Info
	Datasets  []resolve.Dataset
	Qualifier string // what its options put before a bare name
	Nowhere   bool   // a generator or a printer
}

// EndpointOf reads the options of a plugin, named without its reader or writer.
func EndpointOf(plugin string, o *Options) Endpoint {
	product := productOf(plugin)
	if product == "stream" && o.First("path") != "" {
		product = "file"
	}
	if scheme, ok := schemeOf(product); ok {
		var e Endpoint
		root := o.First("defaultFS", "fs.defaultFS", "bucket", "host")
		for _, path := range o.Strings("path", "object") {
			e.Datasets = append(e.Datasets, resolve.Dataset{Path: locate(scheme, root, path)})
		}
		return e
	}
	switch product {
	case "stream", "console", "fake", "fakesource", "assert", "inmemory":
		return Endpoint{Nowhere: true}
	case "paimon", "iceberg", "hudi":
		product = "hive"
	}
	e := Endpoint{Info: serverOf(product, o), Qualifier: o.First("schema")}
	for _, names := range o.Strings(nameKeys...) {
		for name := range strings.SplitSeq(names, ",") {
			if name = strings.TrimSpace(name); e.Qualifier != "" && !strings.Contains(name, ".") {
				name = e.Qualifier + "." + name
			}
			e.Datasets = append(e.Datasets, e.Table(name))
		}
	}
	return e
}

var nameKeys = []string{
	"table.identifier", "table", "table-names", "table_path", "table_name", "logstore", "topic", "topics", "collectionName", "collection",
	"index", "indexName", "queue_name", "stable", "measurement", "table-pattern", "topic-pattern",
}

// Table gives a dataset of the endpoint's system.
func (e Endpoint) Table(name string) resolve.Dataset { return Table(e.Info, name) }

// Table gives a dataset of a connection. HBase writes its namespace before a colon.
func Table(info connection.Info, name string) resolve.Dataset {
	if info.System == "hbase" && !strings.Contains(name, "${") {
		name = strings.Replace(strings.TrimPrefix(name, "default:"), ":", ".", 1)
	}
	return resolve.Dataset{Connection: Connection(info), Name: name}
}

// Quoted gives a dataset as a tool names it that quotes each part, and so keeps its capitals where the system does.
func Quoted(d resolve.Dataset) resolve.Dataset {
	if engine.NamingOf(d.System).QuotedCase != engine.CaseKept || d.Name == strings.ToLower(d.Name) || strings.ContainsAny(d.Name, `"$*`) {
		return d
	}
	d.Name = `"` + strings.ReplaceAll(d.Name, ".", `"."`) + `"`
	return d
}

// lendsProtocol lists the products whose URLs say mysql or postgresql, or nothing.
var lendsProtocol = []string{"doris", "starrocks", "hive", "odps", "hbase"}

func serverOf(product string, o *Options) connection.Info {
	url := o.First("jdbcUrl", "url", "base-url")
	info := Database(url, cmp.Or(driverProduct(product, o), product))
	mode := connection.Product(o.First("compatible_mode", "obCompatibilityMode"))
	if slices.Contains(lendsProtocol, mode.System) {
		product = mode.System
	}
	if slices.Contains(lendsProtocol, product) {
		own := connection.Product(product)
		info.System, info.Dialect = own.System, own.Dialect
	}
	if mode.Dialect != "" {
		info.Dialect = mode.Dialect
	}
	info.Database = cmp.Or(o.First("selectedDatabase", "database", "dbName", "database-name", "keyspace", "project", "namespace", "instanceName"), info.Database)
	if databases := o.Strings("database-names"); len(databases) == 1 {
		info.Database = databases[0]
	}
	if server := o.First(serverKeys...); info.Host == "" && info.System != "" {
		info.Host = FirstHost(server)
	}
	return info.As(o.First("username", "user"))
}

var serverKeys = []string{
	"host", "hosts", "hostname", "bootstrap.servers", "server", "fenodes", "nodeUrls", "loadUrl", "address", "uri", "zookeeper_quorum",
	"kudu_masters", "client.service-url", "name.srv.addr",
}

// driverProduct tells a generic plugin's product where its URL is a variable.
func driverProduct(product string, o *Options) string {
	if product != "jdbc" {
		return ""
	}
	return ProductHinted(o.First("driver"))
}

// ProductHinted finds a product in a driver's class or a variable's name. Without one, it is jdbc.
func ProductHinted(hints string) string {
	hints = strings.ToLower(hints)
	for _, product := range []string{"mysql", "oracle", "postgres", "sqlserver", "db2", "clickhouse", "teradata"} {
		if strings.Contains(hints, product) {
			return product
		}
	}
	return "jdbc"
}

// FirstHost gives the first of a list of servers. It leaves out the port, since these systems answer on several.
func FirstHost(servers string) string {
	if _, rest, ok := strings.Cut(servers, "://"); ok {
		servers = rest
	}
	servers = servers[strings.LastIndexByte(servers, '@')+1:]
	if end := strings.IndexByte(servers, '}'); strings.HasPrefix(servers, "${") && end > 0 {
		return servers[:end+1]
	}
	if end := strings.IndexAny(servers, ",;:/ "); end >= 0 {
		servers = servers[:end]
	}
	return strings.ToLower(servers)
}

// productOf drops a plugin's version and flavour: hbase11xsql, MySQL-CDC and KafkaStream are hbase, mysql and kafka.
func productOf(plugin string) string {
	plugin = strings.TrimSuffix(strings.ToLower(plugin), "-cdc")
	for _, product := range []string{"hbase", "kafka", "oceanbase", "elasticsearch", "clickhouse", "hologres", "selectdb"} {
		if strings.HasPrefix(plugin, product) {
			return strings.Replace(product, "selectdb", "doris", 1)
		}
	}
	switch plugin {
	case "obhbase":
		return "hbase"
	case "adbpg":
		return "postgres"
	case "holo":
		return "hologres"
	case "es":
		return "elasticsearch"
	case "maxcompute":
		return "odps"
	case "rdbms":
		return "jdbc"
	}
	return plugin
}

func schemeOf(product string) (string, bool) {
	switch scheme := strings.TrimSuffix(product, "file"); scheme {
	case "", "txt", "local":
		return "file", true
	case "ossjindo":
		return "oss", true
	case "hdfs", "ftp", "sftp", "oss", "s3", "cos", "obs":
		return scheme, true
	}
	return "", false
}

func locate(scheme, root, path string) string {
	switch {
	case strings.Contains(path, "://"):
		return path
	case scheme == "file":
		return "file:" + path
	case scheme == "hdfs" && (!strings.Contains(root, "://") || strings.HasPrefix(root, "hdfs:") && !strings.HasPrefix(path, "/")):
		return path
	case !strings.Contains(root, "://"):
		root = scheme + "://" + cmp.Or(root, "${host}")
	}
	return strings.TrimSuffix(root, "/") + "/" + strings.TrimPrefix(path, "/")
}

// LoadProperties are those of a load into Doris or StarRocks that say which columns and rows go where.
var LoadProperties = []string{"columns", "where", "jsonpaths", "json_root"}
