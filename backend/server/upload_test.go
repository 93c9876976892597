package server_test

import (
	"net/http"
	"testing"

	"github.com/riverhead-lineage/riverhead/backend/server"
)

func TestAWholeFolderReplacesItsEarlierCopy(t *testing.T) {
	c := start(t, server.Options{})
	copies := func(name string) string { return "insert into dw." + name + " (x) select x from ods.s" }
	c.upload("?source=etl&allOf=.", "dw/a.sql", copies("a"), "dw/b.sql", copies("b"), "c.sql", copies("c")).has("added", "3")

	c.upload("?source=etl&allOf=dw", "dw/a.sql", copies("a2"), "dw/d.sql", copies("d")).has("added", "1", "written", "2", "removed", "1")
	c.get("downstream?table=ods.s").has("tables.#.name", `["ods.s","dw.a2","dw.c","dw.d"]`)
	c.upload("?source=etl&allOf=.", "c.sql", copies("c")).has("unchanged", "1", "removed", "2")
	c.get("files").has("files.#.path", `["c.sql"]`)

	c.upload("?source=etl&allOf=.", "notes.md", "nothing").fails(http.StatusConflict, "conflict", "nothing was replaced")
	c.upload("?source=etl&allOf=dw", "c.sql", "").fails(http.StatusUnprocessableEntity, "invalid", "does not lie in")
	c.upload("?allOf=.", "c.sql", "").fails(http.StatusUnprocessableEntity, "invalid", "needs a source")
	c.get("downstream?table=ods.s").has("tables.#.name", `["ods.s","dw.c"]`)
}

func TestAFileIsNotReadWithoutThoseThatShapedIt(t *testing.T) {
	const sql, yaml = "insert into t (x) select x from s", "database: shop"
	for other, text := range map[string]string{"riverhead.yaml": yaml, "run.sh": "hive --database shop -f dw/t.sql"} {
		c := start(t, server.Options{})
		c.upload("?source=etl", other, text, "dw/t.sql", sql).is(http.StatusOK)
		c.upload("?source=etl", "dw/t.sql", sql+"2").fails(http.StatusConflict, "conflict", "dw/t.sql is read together with "+other)
		c.upload("?source=etl", "dw/t.sql", sql+"3", other, text).is(http.StatusOK)
		c.get("upstream?table=t").has("tables.#.name", `["shop.t","shop.s3"]`)
		c.upload("?source=etl&allOf=.", "dw/t.sql", sql).is(http.StatusOK)
		c.get("upstream?table=t").has("tables.#.name", `["default.t","default.s"]`)
	}

	c := start(t, server.Options{})
	c.upload("?source=m", "dbt_project.yml", "name: m\nprofile: m", "models/t.sql", "select x from d.s").is(http.StatusOK)
	c.upload("?source=m", "models/t.sql", "select y from d.s").fails(http.StatusConflict, "conflict", "dbt_project.yml")
	c.upload("", "riverhead.yaml", yaml, "t.sql", sql).is(http.StatusOK)
	c.upload("", "new.sql", sql).is(http.StatusOK)
	c.upload("", "t.sql", sql).fails(http.StatusConflict, "conflict", "riverhead.yaml")
}

func TestPlacesForNamesakes(t *testing.T) {
	c := start(t, server.Options{})
	c.upload("?source=etl", "dw/a.sql", "select 1").is(http.StatusOK)
	c.upload("", "a.sql", "select 1").is(http.StatusOK)
	items := []server.Item{{Name: "a.sql"}, {Name: "a.sql"}, {Name: "etl", Folder: true}, {Name: "dw", Folder: true}, {Name: "dw"}}
	c.post("uploads/places", object{"items": items}).has(
		"choices.#.earlier.#.path", `[["dw/a.sql","a.sql"],["dw/a.sql","a.sql"],["."],["dw"],[]]`,
		"choices.#.new.path", `["a-2.sql","a-3.sql",".",".","dw"]`,
		"choices.#.new.source", `["uploads","uploads","etl-2","dw","uploads"]`)
}
