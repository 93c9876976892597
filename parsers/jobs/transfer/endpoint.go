package transfer

import (
	"cmp"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// An Endpoint is what the options of a DataX or SeaTunnel plugin point at. The two share most of their option names.
type Endpoint struct {
	connection.Info
	Datasets []resolve.Dataset
	Nowhere  bool // a generator or a printer
}

// EndpointOf reads the options of a plugin, named without its reader or writer. The first options to have a key count.
func EndpointOf(plugin string, options ...*hocon.Node) Endpoint {
	all := func(keys ...string) []string {
		for _, node := range options {
			if texts := node.Strings(keys...); len(texts) > 0 {
				return texts
			}
		}
		return nil
	}
	one := func(keys ...string) string { return append(all(keys...), "")[0] }

	product := productOf(plugin)
	if scheme, ok := schemeOf(product); ok {
		var e Endpoint
		for _, path := range all("path", "object") {
			e.Datasets = append(e.Datasets, resolve.Dataset{Path: locate(scheme, one("defaultFS", "fs.defaultFS", "bucket", "host"), path)})
		}
		return e
	}
	switch product {
	case "stream", "console", "fake", "fakesource", "assert":
		return Endpoint{Nowhere: true}
	case "paimon", "iceberg", "hudi":
		product = "hive"
	}
	e := Endpoint{Info: Database(one("jdbcUrl", "url", "base-url"), product)}
	if product == "doris" || product == "starrocks" || product == "hive" || product == "odps" { // their URLs say mysql, or nothing
		own := connection.Product(product)
		e.System, e.Dialect = own.System, own.Dialect
	}
	e.Database = cmp.Or(one("selectedDatabase", "database", "dbName", "project", "namespace"), e.Database)
	for _, name := range all("table.identifier", "table", "table-names", "table_path", "table_name", "tableName", "topic", "topics",
		"collectionName", "collection", "index") {
		for name := range strings.SplitSeq(name, ",") {
			e.Datasets = append(e.Datasets, resolve.Dataset{Connection: Connection(e.Info), Name: strings.TrimSpace(name)})
		}
	}
	return e
}

// productOf drops a plugin's version and flavour: hbase11xsql, MySQL-CDC and KafkaStream are hbase, mysql and kafka.
func productOf(plugin string) string {
	plugin = strings.TrimSuffix(strings.ToLower(plugin), "-cdc")
	for _, product := range []string{"hbase", "kafka", "oceanbase", "elasticsearch", "clickhouse", "hologres"} {
		if strings.HasPrefix(plugin, product) {
			return product
		}
	}
	switch plugin {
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
	case scheme == "hdfs" && (!strings.Contains(root, "://") || strings.HasPrefix(root, "hdfs:")):
		return path
	case !strings.Contains(root, "://"):
		root = scheme + "://" + root
	}
	return strings.TrimSuffix(root, "/") + "/" + strings.TrimPrefix(path, "/")
}

// Union puts streams of the same shape one after the other.
func Union(streams []resolve.Stream) (all resolve.Stream) {
	for _, stream := range streams {
		for i, field := range stream.Fields {
			if i == len(all.Fields) {
				all.Fields = append(all.Fields, resolve.Field{Name: field.Name})
			}
			all.Fields[i].Sources = append(all.Fields[i].Sources, field.Sources...)
		}
		all.Open = append(all.Open, stream.Open...)
		all.Rows = append(all.Rows, stream.Rows...)
		all.Reads = append(all.Reads, stream.Reads...)
	}
	return all
}
