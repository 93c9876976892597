package live

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/catalog"
)

// view gives a view in the dialect of the engine that made it.
func (t *hiveTable) view() catalog.Object {
	o, query := t.database.object(""), cmp.Or(t.expanded, t.original)
	inHive := false // the engine starts in a catalog of its own
	switch p := t.parameters; {
	case strings.HasPrefix(t.original, "/* Presto "):
		return t.trinoView()
	case strings.Trim(query, "0123456789") == "": // on PostgreSQL, some versions of Hive keep only the number of a large object
		return t.unreadView("the metastore does not hold its text")
	case p["flink.schema.0.name"] != "":
		o.Dialect, inHive = "flink", true
	case p["spark.sql.create.version"] != "" || p["view.query.out.numCols"] != "":
		// Spark keeps the query as it was typed, and the database that was current then.
		o.Dialect, o.Database = "spark", cmp.Or(p["view.default.database"], o.Database)
		if namespace := t.numbered("view.catalogAndNamespace.part."); len(namespace) > 1 {
			o.Catalog, o.Database = namespace[0], namespace[len(namespace)-1]
		}
		// A star stands for the columns that it had then.
		if names := t.numbered("view.query.out.col."); strings.Contains(query, "*") && len(names) > 0 && len(sets.Sorted(slices.Clone(names))) == len(names) {
			query = "SELECT " + joined(names, ", ", backticked) + " FROM (\n" + query + "\n) AS as_created"
		}
	}
	head := "CREATE VIEW " + t.database.qualified(t.name)
	if inHive || o.Catalog != "" && o.Catalog != "spark_catalog" {
		head = "CREATE VIEW hive." + t.database.qualified(t.name)
	}
	if columns := slices.Concat(t.columns, t.partition); len(columns) > 0 {
		head += " (" + joined(columns, ", ", func(c column) string { return backticked(c.name) + commentClause(c.comment, escapedString) }) + ")"
	}
	o.SQL = head + commentClause(t.parameters["comment"], escapedString) + " AS\n" + query + "\n"
	return o
}

// trinoView reads /* Presto View: BASE64 */, or the same for a materialised view.
func (t *hiveTable) trinoView() catalog.Object {
	var view struct {
		OriginalSQL, Catalog, Schema, Comment string
		Columns                               []struct{ Name string }
	}
	_, encoded, _ := strings.Cut(strings.TrimSuffix(t.original, " */"), "View: ")
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || json.Unmarshal(decoded, &view) != nil || view.OriginalSQL == "" {
		return t.unreadView("its text, which Trino or Presto encoded, is cut short or damaged")
	}
	head := "CREATE VIEW hive." + doubleQuoted(t.database.name) + "." + doubleQuoted(t.name)
	if len(view.Columns) > 0 {
		head += " (" + joined(view.Columns, ", ", func(c struct{ Name string }) string { return doubleQuoted(c.Name) }) + ")"
	}
	return catalog.Object{
		Dialect: "trino", Catalog: view.Catalog, Database: cmp.Or(view.Schema, t.database.name),
		SQL: head + commentClause(view.Comment, standardString) + " AS\n" + view.OriginalSQL + "\n",
	}
}

func (t *hiveTable) unreadView(why string) catalog.Object {
	name := t.database.name + "." + t.name
	return catalog.Object{Gaps: []graph.Gap{{
		Severity: graph.Error, Code: graph.GapUnreadable, Subject: name, Tables: []string{name}, Message: "the view " + name + " is not traced: " + why,
	}}}
}
