package server_test

import (
	"net/http"
	"testing"
)

func TestOwnersAndInheritedComments(t *testing.T) {
	c := governed(t)
	c.get("table?name=dw.cards").has("owners.0.name", `"@warehouse"`, "owners.0.file", `".github/CODEOWNERS"`, "inherited.#", "1", "inherited.0.comment", `"Mobile"`)
	c.get("job?id=uploads/dw/cards.sql").has("owners.0.name", `"@warehouse"`)
	c.get("impact?table=ods.users&column=phone").has("owners.0.uses.0", "0", "uses.0.owners.0", `"@warehouse"`, "owners.0.tables.0", `"dw.cards"`)
	c.get("view?table=dw.cards&tag=pii").has("tables.0.owners.0", `"@warehouse"`, "tables.0.tagged.1.arrives", `"masked"`)
}

func TestTagged(t *testing.T) {
	c := governed(t)
	c.get("tags").has("tags.0.name", `"pii"`, "masks.0", `"md5"`)
	c.get("tagged?tag=pii").has("counts.tables", "2", "columns.2.mask", `"md5"`, "columns.2.path.0.table", `"ods.users"`, "doubts.0.file", `"broken.sql"`)
	c.get("tagged?tag=pii&table=dw.cards&paths=false&limit=1").has("columns.#", "1", "columns.0.path", "", "counts.masked", "1", "truncated", "true")
	c.get("tagged?tag=pii&format=csv").says("column,dw.cards,phone,copy,")
	c.get("tagged?tag=other").fails(http.StatusNotFound, "not_found", "the tags are pii")
	c.get("tagged?tag=pii&table=dw.crads").fails(http.StatusNotFound, "not_found", "dw.cards")
}

func TestAnUploadReplacesOnlyTheRulesThatItHas(t *testing.T) {
	c := governed(t)
	c.upload("", "more.sql", "create table dw.more as select md5(phone) as k from dw.cards;").is(http.StatusOK)
	c.get("tagged?tag=pii&table=dw.more").has("columns.0.arrives", `"masked"`)
	c.upload("", "riverhead.yaml", "tags: {pii: ods.users.phone}\n").is(http.StatusOK)
	c.get("tagged?tag=pii").has("counts.masked", "0", "counts.derived", "2")
	c.get("table?name=dw.cards").has("owners.0.name", `"@warehouse"`)
}
