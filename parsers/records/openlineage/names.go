package openlineage

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/records/trino"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// DefaultMetastore stands in the namespace of a warehouse table whose host is not known. The port is Hive's default.
const DefaultMetastore = "localhost:9083"

// Identify gives OpenLineage's namespace and name for one of our datasets. Reading them gives the same dataset again.
func Identify(dataset string, hosts []string) (namespace, name string) {
	system := graph.SystemOf(dataset)
	name = dataset
	if system != "" {
		name = dataset[len(system)+1:]
	}
	if rest, ok := strings.CutPrefix(name, "//"); ok {
		bucket, key, _ := strings.Cut(rest, "/")
		return system + "://" + bucket, cmp.Or(key, "/")
	}
	namespace = cmp.Or(system, "hive")
	if system == "sqlserver" {
		namespace = "mssql"
	}
	if system == "" && len(hosts) == 0 {
		hosts = []string{DefaultMetastore}
	}
	if len(hosts) > 0 && system != "file" {
		namespace += "://" + hosts[0]
	}
	return namespace, name
}

// datasetOf gives our dataset for an OpenLineage namespace and name.
func datasetOf(namespace, name string) resolve.Dataset {
	scheme, host, folder := split(namespace)
	switch scheme {
	case "file", "hdfs", "viewfs", "dbfs", "s3", "s3a", "s3n", "gs", "oss", "cos", "cosn", "obs", "abfs", "abfss", "wasb", "wasbs", "ftp", "sftp":
		if strings.Contains(name, "://") {
			return resolve.Dataset{Path: name}
		}
		if host != "" && scheme != "file" {
			host = "//" + host
		} else {
			host = ""
		}
		return resolve.Dataset{Path: scheme + ":" + host + folder + "/" + strings.TrimPrefix(name, "/")}
	case "trino", "presto", "awsathena":
		return trino.Dataset(strings.Split(name, ".")...)
	case "arn": // AWS Glue: table/db/name
		return warehouseTable(strings.ReplaceAll(strings.TrimPrefix(name, "table/"), "/", "."))
	}
	product := connection.Product(scheme)
	at := resolve.Connection{System: product.System, Host: host}
	switch {
	case product.System == "":
		return warehouseTable(name)
	case product.Dialect != "" || graph.KindOf(scheme+":x") == graph.Topic || scheme == "elasticsearch":
		return resolve.Dataset{Connection: at, Name: name}
	case scheme == "azurecosmos" && folder != "":
		name = strings.TrimPrefix(folder, "/dbs/") + "." + strings.TrimPrefix(name, "colls/")
	case scheme == "azurekusto":
		name = strings.Replace(name, "/", ".", 1)
	case host != "" && strings.Contains(folder+name, "/"): // a file in Box, SharePoint or the like
		return resolve.Dataset{Path: scheme + "://" + host + folder + "/" + strings.TrimPrefix(name, "/")}
	}
	// In a system without SQL of ours, no part of a name is a catalog that leads elsewhere.
	if dot := strings.LastIndexByte(name, '.'); dot > 0 {
		at.Database, name = strings.ToLower(name[:dot]), name[dot+1:]
	}
	return resolve.Dataset{Connection: at, Name: "`" + name + "`"}
}

// warehouseTable leaves out the host: one table is reached through several servers.
func warehouseTable(name string) resolve.Dataset { return resolve.Dataset{Name: name} }

// linkedTable gives the table that a symlink names. Spark gives a warehouse's folder as the namespace of its tables.
func linkedTable(namespace, name string) resolve.Dataset {
	if dataset := datasetOf(namespace, name); dataset.Path == "" && !strings.HasPrefix(namespace, "/") {
		return dataset
	}
	return warehouseTable(name)
}

// split takes a namespace apart, without any login. One that is no URI becomes the name of a system.
func split(namespace string) (scheme, host, folder string) {
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(namespace, "jdbc:"), ":")
	scheme = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' {
			return unicode.ToLower(r)
		}
		return '_'
	}, scheme)
	rest, hasHost := strings.CutPrefix(rest, "//")
	if !hasHost {
		return scheme, "", strings.TrimSuffix(rest, "/")
	}
	if !strings.HasPrefix(scheme, "abfs") && !strings.HasPrefix(scheme, "wasb") { // container@account
		rest = rest[strings.LastIndexByte(rest, '@')+1:]
	}
	if end := strings.IndexAny(rest, "?;"); end >= 0 {
		rest = rest[:end]
	}
	if slash := strings.IndexByte(rest, '/'); slash >= 0 {
		return scheme, rest[:slash], strings.TrimSuffix(rest[slash:], "/")
	}
	return scheme, rest, ""
}
