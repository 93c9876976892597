package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMCPOverStandardInput(t *testing.T) {
	repository, store := t.TempDir(), newStoreFile(t)
	save := func(name, text string) {
		if err := os.WriteFile(filepath.Join(repository, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save("ddl.sql", "create table ods.orders (id bigint, amount bigint);")
	save("sales.sql", "create table dw.sales as select amount from ods.orders;")
	for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "Start"}} {
		if output, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", repository}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	server := process(t, store, "mcp")
	server.Dir = repository
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	call := func(tool string, arguments map[string]any, want string) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		if got := result.Content[0].(*sdk.TextContent).Text; !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", tool, want, got)
		}
	}
	amount := map[string]any{"table": "ods.orders", "column": "amount"}
	call("impact", amount, "nothing has been ingested yet")
	call("parse", map[string]any{"sql": "insert into b (x) select x from a"}, "default.b ← default.a")
	outputOf(t, store, "ingest", repository)
	call("impact", amount, "is in use")
	call("diff", nil, "No change in lineage")
	save("ddl.sql", "create table ods.orders (id bigint);")
	call("diff", nil, "sales.sql:1: ods.orders.amount is gone")
	if err := session.Close(); err != nil {
		t.Errorf("it did not end well with its input: %v", err)
	}
}
