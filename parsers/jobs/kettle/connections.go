package kettle

import (
	"cmp"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
)

// connection finds the connection that a step or entry names. For one that is defined nowhere, the tables' names show
// that their database is unknown.
func (r *run) connection(user *element) database {
	name := r.vars.expand(user.get("connection", "connectionWrite"))
	definition := r.definitionOf(name)
	if definition == nil {
		missing := "shared.xml"
		if r.project != nil {
			missing = "metadata/rdbms/" + name + ".json"
		}
		gap := newGap(r.origin(user), graph.GapMissingFile, missing, "%q uses the connection %q, which is not defined in this file or in a %s", user.get("name"), name, missing)
		gap.Mentions = r.mentionsOf(user)
		r.job.Gap(gap)
		return database{System: "jdbc", Database: r.vars.expand(variableFor(name))}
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
	host, place := setting("server"), setting("database")
	if port := setting("port"); host != "" && port != "" && port != "-1" && !strings.Contains(port, "${") {
		host += ":" + port
	}
	if end := strings.IndexAny(place, "?;"); end >= 0 {
		place = place[:end]
	}
	info, url := connection.Server(setting("type"), host, strings.TrimPrefix(place, "./")), setting("url")
	switch {
	case setting("access") == "JNDI":
		url, info.Database = r.jndiURL(info.Database), variableFor(info.Database)
	case strings.EqualFold(setting("type"), "generic"):
		url, info.System, info.Database = cmp.Or(url, attribute("CUSTOM_URL")), "jdbc", variableFor(name)
	case url != "":
		info.Host, info.Database = "", variableFor(name)
	}
	if parsed, ok := connection.ParseJDBC(url); ok {
		info = parsed
	}
	info.Database = r.vars.expand(info.Database)
	info.Schema = cmp.Or(attribute("PREFERRED_SCHEMA_NAME", ".currentSchema"), info.Schema)
	for statement := range strings.SplitSeq(attribute("SQL_CONNECT"), ";") {
		info, _ = transfer.AfterSetting(info, statement)
	}
	return database(info.As(setting("username")))
}

// definitionOf looks in the file itself, among the shared objects, and in a repository's file for the connection.
func (r *run) definitionOf(name string) *element {
	if r.project != nil {
		return r.hopConnection(name)
	}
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
