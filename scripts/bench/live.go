package main

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"

	_ "github.com/go-sql-driver/mysql" // registers mysql
	_ "github.com/jackc/pgx/v5/stdlib" // registers pgx
)

// A database is a server whose catalog Riverhead reads.
type database struct {
	title, script, driver, create string
	// addresses gives the driver's and Riverhead's, from the parameters of the URL that the script prints.
	addresses func(url.Values) (dsn, address string)
}

var (
	postgres = database{"PostgreSQL", "scripts/postgres.sh", "pgx", "CREATE SCHEMA dw", func(v url.Values) (string, string) {
		address := "postgres://postgres@/postgres?port=5432&host=" + v.Get("host")
		return address, address
	}}
	mariaDB = database{"MariaDB", "scripts/mariadb.sh", "mysql", "CREATE DATABASE dw", func(v url.Values) (string, string) {
		return "root@unix(" + v.Get("socket") + ")/", "mysql://root@localhost/dw?socket=" + v.Get("socket")
	}}
)

// live reads a catalog in which each unit is a table, and a view of another.
func (r reading) live(ctx context.Context, d database) (err error) {
	script := exec.CommandContext(context.WithoutCancel(ctx), d.script, "serve") // it stops the server when its input closes
	script.Stderr = os.Stderr
	in, noInput := script.StdinPipe()
	out, noOutput := script.StdoutPipe()
	if err := errors.Join(noInput, noOutput, script.Start()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, in.Close(), script.Wait()) }()
	line, silent := bufio.NewReader(out).ReadString('\n')
	printed, err := url.Parse(strings.TrimSpace(line))
	if err := errors.Join(silent, err); err != nil {
		return fmt.Errorf("%s: %w", d.script, err)
	}
	dsn, address := d.addresses(printed.Query())
	db, err := sql.Open(d.driver, dsn)
	if err != nil {
		return err
	}
	defer db.Close()
	statements := []string{d.create}
	for unit := range r.units + 1 {
		statements = append(statements,
			numbered("CREATE TABLE dw.t# (id BIGINT, kind VARCHAR(20), amount BIGINT)", unit), numbered("CREATE VIEW dw.v# AS "+totals, unit))
	}
	for _, statement := range statements {
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return fmt.Errorf("%s: %w", d.title, err)
		}
	}
	return r.ingest(ctx, "tables and views of a live "+d.title, address)
}
