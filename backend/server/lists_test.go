package server_test

import (
	"net/http"
	"testing"

	"github.com/riverhead-lineage/riverhead/backend/server"
)

func TestATablesTags(t *testing.T) {
	c := start(t, server.Options{})
	c.upload("?source=etl", "riverhead.yaml", "tags: {pii: [ods.users.phone], key: [ods.users.id]}",
		"a.sql", "create table ods.users (id int, phone string); create table dw.users as select id, upper(phone) p from ods.users").is(http.StatusOK)
	c.get("table/tags?name=dw.users").has("columns", `[{"tag":"key","column":"id","arrives":"copy"},{"tag":"pii","column":"p","arrives":"derived"}]`)
	c.get("table/tags?name=dw.gone").fails(http.StatusNotFound, "not_found", "dw.gone")
}

func TestListsAreFiltered(t *testing.T) {
	c := start(t, server.Options{})
	c.upload("?dialect=sqlserver", "a.sql", "create procedure dbo.nightly as insert into t (x) select x from s", "b.sql", "select from where").is(http.StatusOK)
	c.get("jobs?routines=true").has("total", "1")
	c.get("jobs?routines=true&q=B.SQL").has("total", "0")
	c.get("gaps?q=B.SQL").has("groups.#.code", `["syntax"]`)
	c.get("gaps?q=nowhere").has("total", "0")
}
