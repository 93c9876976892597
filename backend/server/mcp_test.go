package server_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/riverhead-lineage/riverhead/backend/server"
)

// An assistant is an MCP client of a test's server.
type assistant struct {
	t *testing.T
	*sdk.ClientSession
}

type bearer string

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return plainClient.Transport.RoundTrip(r)
}

func connect(t *testing.T, c client) assistant {
	transport := &sdk.StreamableClientTransport{Endpoint: c.url + "/mcp", HTTPClient: &http.Client{Transport: bearer(tokens.Read)}}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return assistant{t, session}
}

// call requires each of some texts in the answer, which begins with "error: " if the call failed.
func (a assistant) call(tool string, arguments object, texts ...string) string {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		a.t.Fatal(err)
	}
	got := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		got = "error: " + got
	}
	for _, text := range texts {
		if !strings.Contains(got, text) {
			a.t.Errorf("%s %v lacks %q:\n%s", tool, arguments, text, got)
		}
	}
	return got
}

const (
	usersDDL = "create table ods.users (id bigint, phone string comment 'Mobile');"
	cardsSQL = "create table dw.cards as select id, phone, md5(phone) as phone_key from ods.users;"
)

func governed(t *testing.T) client {
	c := start(t, server.Options{Tokens: tokens}).with("Authorization", "Bearer "+tokens.Write)
	c.upload("", "ddl.sql", usersDDL, "dw/cards.sql", cardsSQL, "broken.sql", "select phone from ods.users where ((;",
		".github/CODEOWNERS", "/dw/ @warehouse\n", "riverhead.yaml", "tags: {pii: ods.users.phone}\nmasks: md5\n").is(http.StatusOK)
	return c
}

func TestMCPAnswersWithEveryTool(t *testing.T) {
	a := connect(t, governed(t))
	tools, err := a.ListTools(t.Context(), nil)
	if err != nil || len(tools.Tools) != 11 {
		t.Fatalf("got %v, %v", tools, err)
	}
	for _, tool := range tools.Tools {
		if !tool.Annotations.ReadOnlyHint {
			t.Errorf("%s is not read-only", tool.Name)
		}
	}
	phone := object{"table": "users", "column": "phone"}
	a.call("search", object{"text": "mobile"}, "ods.users.phone")
	a.call("search", object{"text": "phone", "limit": 1}, "There are more")
	a.call("table", object{"table": "dw.cards"}, "inherited from ods.users.phone", "@warehouse")
	a.call("table", object{"table": "dw.crads"}, "error: ", "did you mean dw.cards")
	a.call("upstream", object{"table": "dw.cards", "column": "phone_key"}, "ods.users.phone  md5(phone)")
	a.call("downstream", phone, "dw.cards.phone_key", "Doubts: 1 gap", "uploads/broken.sql:1")
	a.call("downstream", object{"table": "ods.users", "limit": 1}, "CUT: only the nearest 1 table")
	a.call("impact", phone, "is in use", "broken.sql:1", "Who to tell\n  @warehouse")
	a.call("history", object{"table": "dw.cards"}, "md5(phone)")
	a.call("order", object{"table": "ods.users"}, "dw/cards.sql", "broken.sql")
	a.call("tagged", object{"tag": "pii"}, "1 as a copy, 0 derived and 1 masked", "broken.sql")
	a.call("unused", nil, "dw.cards")
	a.call("parse", object{"sql": "create table x.y as select * from ods.users; select (("}, "phone  ← ods.users.phone", "Doubts: 1 gap")
	a.call("parse", object{"sql": "select 1", "dialect": "nonesuch"}, "error: unknown dialect")
}

func TestMCPJudgesSentFilesAndReadsNoneOfTheServers(t *testing.T) {
	a := connect(t, governed(t))
	edit := func(path, old, now string) object {
		return object{"files": []object{{"path": path, "old": old, "new": now}}}
	}
	a.call("diff", edit("ddl.sql", usersDDL, "create table ods.users (id bigint);"),
		"dw/cards.sql:1 in uploads: ods.users.phone is gone", "@warehouse", "1 break")
	a.call("diff", edit("dw/cards.sql", cardsSQL, strings.Replace(cardsSQL, "md5", "trim", 1)), "is no longer masked", "@warehouse")
	a.call("diff", edit("dw/cards.sql", "", cardsSQL), "error: ", "old text is needed")
	a.call("diff", edit("dw/cards.sql", "select 1", "select 2"), "error: ", "cannot be judged by themselves")

	own := filepath.Join(t.TempDir(), "own.sql")
	if err := os.WriteFile(own, []byte("create table kept.private as select 1 as a;"), 0o600); err != nil {
		t.Fatal(err)
	}
	a.call("diff", object{"base": "HEAD", "folder": filepath.Dir(own)}, "error: ", "additional properties")
	a.call("diff", edit("riverhead.yaml", "", "schema: "+own), "error: ", "must not be a riverhead.yaml")
	if got := a.call("diff", edit("run.sh", "", "#!/bin/sh\nhive -f "+own), "Cannot be judged"); strings.Contains(got, "kept.private") {
		t.Errorf("a file of the server was read:\n%s", got)
	}
}

func TestMCPCutsALongAnswerButNotItsDoubts(t *testing.T) {
	c := governed(t)
	var wide strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&wide, "create table wide.t%d as select phone from ods.users;\n", i)
	}
	c.upload("", "wide.sql", wide.String()).is(http.StatusOK)
	a := connect(t, c)
	for tool, arguments := range map[string]object{"impact": {"all": true}, "downstream": {"limit": 0}} {
		arguments["table"], arguments["column"] = "ods.users", "phone"
		if got := a.call(tool, arguments, "lines are left out here", "Doubts: 1 gap", "broken.sql:1"); len(got) > 25_000 {
			t.Errorf("%s gave %d bytes", tool, len(got))
		}
	}
	a.call("impact", object{"table": "ods.users"}, "2,001 statements read it", "and 1,981 more", "broken.sql:1")
}

func TestMCPIsBehindTheServersGuards(t *testing.T) {
	anyone := start(t, server.Options{Tokens: tokens, Limits: server.Limits{BodyMiB: 1}})
	list := object{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
	anyone.post("/mcp", list).is(http.StatusUnauthorized)
	reader := anyone.with("Authorization", "Bearer "+tokens.Read).with("Content-Type", "application/json").with("Accept", "application/json, text/event-stream")
	reader.post("/mcp", list).is(http.StatusOK).says(`"impact"`)
	reader.with("Host", "other.example").post("/mcp", list).is(http.StatusForbidden)
	reader.with("Origin", "https://other.example").post("/mcp", list).is(http.StatusForbidden)
	reader.with("Expect", "100-continue").post("/mcp", strings.Repeat("x", 2<<20)).is(http.StatusRequestEntityTooLarge)
	reader.get("/mcp").is(http.StatusMethodNotAllowed)
}
