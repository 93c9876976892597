package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"time"
)

// mcp times a session as an assistant holds one: it starts the server, and then calls its tools.
func (t trial) mcp(ctx context.Context) (err error) {
	cmd := t.command(ctx, "mcp")
	in, noInput := cmd.StdinPipe()
	out, noOutput := cmd.StdoutPipe()
	start := time.Now()
	if err := errors.Join(noInput, noOutput, cmd.Start()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, in.Close(), cmd.Wait()) }()
	answers, id := bufio.NewReader(out), 0
	call := func(method, params string) ([]byte, error) {
		id++
		fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
		return answers.ReadBytes('\n')
	}
	if _, err := call("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`); err != nil {
		return fmt.Errorf("mcp: %w", err)
	}
	fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	t.record("MCP: ready after start", "%s", duration(time.Since(start)))

	table, reader, column := t.Read(t.Len() * 4 / 5)
	tool := func(name, arguments, text string) question {
		q := asking(name, "", "", text)
		q.args = []string{fmt.Sprintf(`{"name":%q,"arguments":{%s}}`, name, arguments)}
		return q
	}
	return ask(t.record, "MCP: ", []question{
		tool("search", `"text":"net_amt"`, ".net_amt"),
		tool("upstream", fmt.Sprintf(`"table":%q`, t.Name(reader)), t.Name(table)),
		tool("impact", fmt.Sprintf(`"table":%q,"column":%q`, t.Name(table), column), t.Name(reader)),
	}, func(q question) ([]byte, error) { return call("tools/call", q.args[0]) })
}
