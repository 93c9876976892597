// Package databasetest gives tests real PostgreSQL and MariaDB servers, through scripts/postgres.sh and scripts/mariadb.sh.
// Each lasts as long as its test, and listens only on a socket of its own.
package databasetest

import (
	"bufio"
	"cmp"
	"context"
	"database/sql"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"
)

// A Server is a running database server.
type Server struct {
	Scheme string // of its URLs
	Socket string
}

// Postgres starts an empty PostgreSQL. Its superuser is postgres.
func Postgres(t testing.TB) *Server {
	return &Server{"postgres", filepath.Join(start(t, "postgres.sh").Get("host"), ".s.PGSQL.5432")}
}

// MariaDB starts an empty MariaDB. Its superuser is root.
func MariaDB(t testing.TB) *Server { return &Server{"mysql", start(t, "mariadb.sh").Get("socket")} }

// ConnectPostgres starts an empty PostgreSQL, and logs in as its superuser.
func ConnectPostgres(t testing.TB) *pgconn.PgConn {
	conn, err := pgconn.Connect(t.Context(), Postgres(t).URL("", "postgres"))
	check(t, err)
	t.Cleanup(func() { conn.Close(context.Background()) })
	return conn
}

// URL leads to a database. The login is user or user:password, or empty for the superuser.
func (s *Server) URL(login, database string) string {
	if s.Scheme == "mysql" {
		return "mysql://" + cmp.Or(login, "root") + "@localhost/" + database + "?socket=" + s.Socket
	}
	return "postgres://" + cmp.Or(login, "postgres") + "@/" + database + "?port=5432&host=" + filepath.Dir(s.Socket)
}

// Create makes a database, and runs statements in it.
func (s *Server) Create(t testing.TB, database, statements string) {
	t.Helper()
	s.Run(t, "", "CREATE DATABASE "+database)
	s.Run(t, database, statements)
}

// Run runs statements as the superuser, in a database or in none.
func (s *Server) Run(t testing.TB, database, statements string) {
	t.Helper()
	if s.Scheme == "postgres" {
		conn, err := pgconn.Connect(t.Context(), s.URL("", cmp.Or(database, "postgres")))
		check(t, err)
		defer conn.Close(t.Context())
		check(t, conn.Exec(t.Context(), statements).Close())
		return
	}
	config := mysql.NewConfig()
	config.User, config.Net, config.Addr, config.DBName, config.MultiStatements = "root", "unix", s.Socket, database, true
	connector, err := mysql.NewConnector(config)
	check(t, err)
	db := sql.OpenDB(connector)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), statements)
	check(t, err)
}

// start runs a script, and gives the parameters of the URL that it prints.
func start(t testing.TB, script string) url.Values {
	t.Helper()
	module, err := exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output()
	check(t, err)
	// The script outlives the test's context, since it has to stop the server.
	server := exec.CommandContext(context.WithoutCancel(t.Context()), filepath.Join(filepath.Dir(string(module)), "scripts", script), "serve")
	server.Stderr = os.Stderr
	in, err := server.StdinPipe()
	check(t, err)
	out, err := server.StdoutPipe()
	check(t, err)
	check(t, server.Start())
	t.Cleanup(func() {
		in.Close()
		_ = server.Wait() // it has told of any failure already
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	address, err := url.Parse(strings.TrimSpace(line))
	check(t, err)
	return address.Query()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal("the test's database server:", err)
	}
}
