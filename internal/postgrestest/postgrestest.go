// Package postgrestest gives tests a real PostgreSQL server, through scripts/postgres.sh.
package postgrestest

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// Connect starts an empty server that lasts as long as the test, and logs in as its superuser.
func Connect(t testing.TB) *pgconn.PgConn {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal("starting PostgreSQL:", err)
		}
	}
	module, err := exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output()
	check(err)
	// The script outlives the test's context, since it has to stop the server.
	ctx := context.WithoutCancel(t.Context())
	server := exec.CommandContext(ctx, filepath.Join(filepath.Dir(string(module)), "scripts", "postgres.sh"), "serve")
	server.Stderr = os.Stderr
	in, err := server.StdinPipe()
	check(err)
	out, err := server.StdoutPipe()
	check(err)
	check(server.Start())
	t.Cleanup(func() {
		in.Close()
		_ = server.Wait() // it has told of any failure already
	})
	url, err := bufio.NewReader(out).ReadString('\n')
	check(err)
	conn, err := pgconn.Connect(t.Context(), strings.TrimSpace(url))
	check(err)
	t.Cleanup(func() { conn.Close(ctx) })
	return conn
}
