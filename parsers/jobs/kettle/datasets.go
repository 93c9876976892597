package kettle

import (
	"cmp"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A database is what a named connection leads to.
type database connection.Info

// connection finds the connection that a step or entry names. For one that is defined nowhere, the tables' names show
// that their database is unknown.
func (r *run) connection(user *element) database {
	name := r.vars.expand(user.get("connection", "connectionWrite"))
	definition := r.definitionOf(name)
	if definition == nil {
		r.gap(r.origin(user), graph.GapMissingFile, "shared.xml", "%q uses the connection %q, which is not defined in this file or in a shared.xml", user.get("name"), name)
		return database{System: "jdbc", Database: variableFor(name)}
	}
	setting := func(path string) string { return r.vars.expand(definition.get(path)) }
	attribute := func(codes ...string) string {
		for a := range definition.all("attributes/attribute") {
			for _, code := range codes {
				if strings.HasSuffix(a.get("code"), code) && a.get("attribute") != "" {
					return r.vars.expand(a.get("attribute"))
				}
			}
		}
		return ""
	}
	info := connection.Product(setting("type"))
	info.Host = strings.TrimSuffix(strings.ToLower(setting("server"))+":"+setting("port"), ":")
	if strings.Contains(info.Host, "${") || setting("server") == "" {
		info.Host = ""
	}
	info.Database = setting("database")
	if end := strings.IndexAny(info.Database, "?;"); end >= 0 {
		info.Database = info.Database[:end]
	}
	info.Database = strings.TrimPrefix(info.Database, "./")
	var url string
	switch {
	case setting("access") == "JNDI":
		url, info.Database = r.jndiURL(info.Database), variableFor(info.Database)
	case info.System == "generic":
		url, info.System, info.Database = attribute("CUSTOM_URL"), "jdbc", variableFor(name)
	case info.System == "mysql" && info.Host != "": // its port may tell another system
		url = "jdbc:mysql://" + info.Host + "/" + info.Database
	case info.System == "oracle" && strings.ContainsAny(info.Database, "(/:"):
		url = "jdbc:oracle:thin:@" + info.Host + info.Database
	}
	if parsed, ok := connection.ParseJDBC(url); ok {
		info = parsed
	}
	info.Database = r.vars.expand(info.Database)
	info.Schema = cmp.Or(attribute("PREFERRED_SCHEMA_NAME", ".currentSchema"), info.Schema)
	if info.System == "oracle" {
		info.Schema = cmp.Or(info.Schema, setting("username"))
	}
	return database(info)
}

func variableFor(name string) string {
	if strings.Contains(name, "${") {
		return name
	}
	return "${" + strings.Join(strings.Fields(cmp.Or(name, "connection")), "_") + "}"
}

// definitionOf looks in the file itself, among the shared objects, and in a repository's file for the connection.
func (r *run) definitionOf(name string) *element {
	named := func(root *element) *element {
		for definition := range root.all("connection") {
			if strings.EqualFold(definition.get("name"), name) {
				return definition
			}
		}
		return nil
	}
	if definition := named(r.root); definition != nil {
		return definition
	}
	for _, shared := range []string{r.vars.expand(r.root.get("shared_objects_file", "info/shared_objects_file")), r.vars["KETTLE_SHARED_OBJECTS"], ".kettle/shared.xml"} {
		if shared == "" {
			continue
		}
		if file, ok := r.job.Open(cleanPath(shared), r.file); ok {
			if definition := named(r.document(file)); definition != nil {
				return definition
			}
		}
	}
	if file, ok := r.job.Open(name+".kdb", r.file); ok {
		return r.document(file)
	}
	return nil
}

func (r *run) jndiURL(name string) string {
	if file, ok := r.job.Open("simple-jndi/jdbc.properties", r.file); ok {
		return r.properties(file)[name+"/url"]
	}
	return ""
}

func (d database) place() resolve.Connection {
	return resolve.Connection{System: d.System, Host: d.Host, Database: d.Database, Schema: d.Schema}
}

func (d database) script(r *run, text *element) resolve.Script {
	script := resolve.Script{Origin: resolve.Origin{File: r.file, Line: 1}, Connection: d.place(), Dialect: d.Dialect}
	if text != nil {
		script.Origin, script.Text = r.origin(text), r.vars.expand(text.text())
		script.Flat = !strings.Contains(text.raw, "\n") // older versions save each line end as &#xa;
	}
	return script
}

func (d database) table(schema, name string) resolve.Dataset {
	if strings.ContainsAny(name, " -") && !strings.ContainsAny(name, "`\"[$.") {
		name = "`" + name + "`"
	}
	if schema != "" {
		name = schema + "." + name
	}
	return resolve.Dataset{Connection: d.place(), Name: name}
}

// fileDataset takes a path without a scheme for one on the server's own disk.
func fileDataset(name string) resolve.Dataset {
	if scheme, rest, ok := strings.Cut(name, "://"); ok && scheme != "file" {
		if scheme == "hc" { // a named Hadoop cluster
			name = "hdfs://" + rest
		}
		return resolve.Dataset{Path: name}
	}
	return resolve.Dataset{Path: "file:/" + strings.TrimLeft(cleanPath(name), "/")}
}

// fileOf gives what a <file> element names: a file, or those of a folder that match a regular expression.
func fileOf(name, mask string) resolve.Dataset {
	if mask != "" && mask != ".*" {
		name += "/" + strings.NewReplacer(".*", "*", `\.`, ".", `\`, "").Replace(strings.TrimSuffix(strings.TrimPrefix(mask, "^"), "$"))
	}
	return fileDataset(name)
}

func columnOf(table, column string) resolve.Field {
	column = strings.ToLower(strings.Trim(column, "`\"[]"))
	return resolve.Field{Name: column, Sources: []resolve.Source{{Table: table, Column: column, Kind: graph.Identity}}}
}
