package kettle

import (
	"cmp"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A database is what a named connection leads to.
type database connection.Info

func variableFor(name string) string {
	if strings.Contains(name, "${") {
		return name
	}
	return "${" + strings.Join(strings.Fields(cmp.Or(name, "connection")), "_") + "}"
}

func (d database) place() resolve.Connection { return transfer.Connection(connection.Info(d)) }

// sqlOf gives the SQL of a step or entry, from the file of that name if there is one.
func (r *run) sqlOf(e *element, on database, name string) resolve.Script {
	script := resolve.Script{Origin: r.origin(e), Connection: on.place(), Dialect: on.Dialect}
	if name != "" {
		if file, ok := r.open(e, name); ok {
			script.Origin, script.Text = resolve.Origin{File: file.Path, Line: 1}, r.vars.expand(file.Text)
		}
	} else if text := cmp.Or(e.find("sql"), e.find("custom_sql")); text != nil {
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
	if scheme, rest, ok := strings.Cut(name, ":/"); ok && scheme != "file" && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\`) {
		if scheme == "hc" { // a named Hadoop cluster
			_, folder, _ := strings.Cut(strings.TrimPrefix(rest, "/"), "/")
			name = "hdfs:///" + folder
		}
		return resolve.Dataset{Path: name}
	}
	if strings.HasPrefix(name, "${") { // it holds the root too
		return resolve.Dataset{Path: "file:" + cleanPath(name)}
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
