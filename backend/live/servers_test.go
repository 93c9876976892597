package live_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/internal/databasetest"
)

const (
	password = "planted-in-a-login"
	reader   = "reader:" + password
)

// testEitherServer has the tests that are the same for both servers.
func testEitherServer(t *testing.T, server *databasetest.Server) {
	prefix, dialect, procedure := "mysql:crm.", "mysql", "CREATE PROCEDURE note(v int) INSERT INTO notes VALUES (v)"
	if server.Scheme == "postgres" {
		prefix, dialect, procedure = "postgres:crm.public.", "postgres", "CREATE PROCEDURE note(v int) LANGUAGE sql AS 'INSERT INTO notes VALUES (v)'"
	}
	server.Create(t, "crm", `CREATE TABLE leads (id int, score int); CREATE TABLE notes (n int); CREATE VIEW good AS SELECT score FROM leads;
		CREATE TABLE jobs (job_name text, source_table text, db_password text);
		INSERT INTO jobs VALUES ('b', 'ods.b', 'planted-in-a-row'), ('a', 'ods.a', NULL);`+procedure)
	url, inCRM := server.URL("", "crm"), func() settings.Values { return settings.Values{"dialect": {dialect}, "database": {"crm"}} }

	t.Run("an ingest follows changes", func(t *testing.T) {
		f := newFixture(t)
		f.ingest(url)
		f.same("up to date", f.ingest(url).UpToDate, true)
		server.Run(t, "crm", "DROP VIEW good; CREATE VIEW best AS SELECT id FROM leads")
		summary := f.ingest(url)
		f.same("jobs written and removed", []int{summary.Written, summary.Removed}, []int{1, 1})
		fresh := newFixture(t)
		fresh.ingest(url)
		f.same("jobs", f.jobs(), fresh.jobs())
	})
	t.Run("files call its routines, in either order and with no connection", func(t *testing.T) {
		const script = "SELECT max(score) INTO @top FROM leads; CALL note(@top);"
		first, second := newFixture(t), newFixture(t)
		for _, f := range []*fixture{first, second} {
			f.write("top.sql", map[string]string{"mysql": script, "postgres": "DO $$ DECLARE top int := (SELECT max(score) FROM leads); BEGIN CALL note(top); END $$"}[dialect])
		}
		first.ingest(url)
		first.flags, second.flags = inCRM(), inCRM()
		first.ingest()
		second.ingest()
		second.ingest(url)
		first.same("lineage", first.lineage("etl"), "top.sql\n  "+prefix+"leads.score > "+prefix+"notes.n\n")
		first.same("jobs", first.jobs(), second.jobs())
	})
	t.Run("an empty database is refused", func(t *testing.T) {
		server.Run(t, "", "CREATE DATABASE unused")
		newFixture(t).wantRefusal(server.URL("", "unused"), "it has no table, view or routine")
	})
	t.Run("a connection that is cut changes nothing", func(t *testing.T) { testCuts(t, server) })
	t.Run("a catalog that changes is read again", func(t *testing.T) {
		f, p := newFixture(t), newProxy(t, server)
		var renamed atomic.Bool
		p.onRequest = func(request []byte) {
			if (bytes.Contains(request, []byte("SHOW CREATE")) || bytes.Contains(request, []byte("pg_get_viewdef"))) && !renamed.Swap(true) {
				server.Run(t, "crm", "DROP VIEW best; CREATE VIEW better AS SELECT id FROM leads")
			}
		}
		f.ingest(p.start("crm"))
		f.wantFact("", prefix+"leads.id > "+prefix+"better.id")
		f.same("gaps", strings.Count(f.lineage(""), "gap"), 0)
	})
	t.Run("schema", func(t *testing.T) {
		f := newFixture(t)
		f.write("copy.sql", "CREATE TABLE copied AS SELECT * FROM leads")
		f.flags = inCRM()
		f.flags["schema"] = []string{url + "&password=" + map[string]string{"postgres": password}[dialect]}
		f.ingest()
		f.wantFact("etl", prefix+"leads.score > "+prefix+"copied.score")
		server.Run(t, "crm", "ALTER TABLE leads ADD city text")
		f.ingest()
		f.wantFact("etl", prefix+"leads.city > "+prefix+"copied.city")
		f.same("jobs", len(f.jobs()), 1)
		f.wantNothingPlanted()
	})
	t.Run("params", func(t *testing.T) {
		f := newFixture(t)
		f.write("load.sql", "INSERT OVERWRITE TABLE dw.all_rows SELECT x, '${DB_PASSWORD}' AS y FROM ${SOURCE_TABLE}")
		f.flags = settings.Values{"params": {url + "&table=jobs"}}
		f.ingest()
		f.wantFact("etl", "a\n  ods.a.x > dw.all_rows.x")
		f.wantFact("etl", "b\n  ods.b.x > dw.all_rows.x")
		f.wantNothingPlanted()
	})
	t.Run("only the user chooses where to connect", func(t *testing.T) { testChoice(t, server) })
}

func testCuts(t *testing.T, server *databasetest.Server) {
	f, p := newFixture(t), newProxy(t, server)
	url := p.start("crm")
	f.ingest(url)
	before, whole := f.jobs(), p.sent.Load()
	server.Run(t, "crm", "CREATE TABLE added_since (n int)")
	const cuts = 40
	for i := range int64(cuts) {
		p.cutAfter.Store(1 + whole*i/cuts)
		if _, err := f.try(url); err == nil {
			t.Errorf("an ingest that was cut after %d of %d bytes did not fail", whole*i/cuts, whole)
		}
	}
	p.cutAfter.Store(whole / 2)
	p.hangs.Store(true)
	f.wantRefusal(url+"&timeout=1s", "a query took more than 1s")
	p.cutAfter.Store(1)
	f.wantRefusal(url+"&timeout=50ms", "the server did not answer within 50ms")
	f.same("jobs", f.jobs(), before)
}

// testChoice runs as the server does, whose settings were connected once, and never to what a source has kept.
func testChoice(t *testing.T, server *databasetest.Server) {
	f, p := newFixture(t), newProxy(t, server)
	url := p.start("crm")
	f.write("a.sql", "INSERT INTO dw.b SELECT * FROM dw.a")
	f.flags = settings.Values{"schema": {url}}
	f.ingest()
	connections := p.connections.Load()

	opts := ingest.Options{Settings: &ingest.Settings{}}
	f.must(opts.Settings.Connect(t.Context(), false))
	other := newFixture(t)
	other.write("riverhead.yaml", "params: "+url+"&table=jobs")
	for what, in := range map[string]ingest.Input{
		"an upload's settings": ingest.Upload(ingest.Bytes("riverhead.yaml", []byte("schema: "+url))),
		"a folder's settings":  ingest.Paths(other.dir),
		"kept flags":           ingest.Paths(f.dir),
	} {
		opts.Source = map[string]string{"kept flags": "etl"}[what]
		if _, err := ingest.Run(t.Context(), f.store, in, opts); err == nil || !strings.Contains(err.Error(), "is read only if the command line") {
			t.Errorf("%s gave %v", what, err)
		}
	}
	opts.Source = ""
	_, err := ingest.Run(t.Context(), f.store, ingest.Upload(ingest.Bytes("a.hql", []byte("CREATE TABLE dw.a (x int)"))), opts)
	f.must(err)
	f.wantFact("etl", "gap stale")
	f.same("connections", p.connections.Load(), connections)
}

func (f *fixture) wantFact(source, fact string) {
	f.Helper()
	if got := f.lineage(source); !strings.Contains(got, fact) {
		f.Errorf("%q is missing from:\n%s", fact, got)
	}
}

func (f *fixture) wantRefusal(url, message string) {
	f.Helper()
	if _, err := f.try(url); err == nil || !strings.Contains(err.Error(), message) || strings.Contains(err.Error(), password) {
		f.Errorf("got %v, want %q and no password", err, message)
	}
}

// wantNothingPlanted searches all that is stored for the passwords and the data of the samples.
func (f *fixture) wantNothingPlanted() {
	f.Helper()
	sources, err := f.store.Sources(f.Context())
	f.must(err)
	stored, err := json.Marshal([]any{sources, f.jobs()})
	f.must(err)
	for _, source := range sources {
		files, err := f.store.Files(f.Context(), source.Name)
		f.must(err)
		for _, file := range files {
			stored = append(stored, file.Lookups...)
		}
	}
	f.same("what was planted", regexp.MustCompile(`planted[\w-]*`).FindAllString(string(stored), -1), []string(nil))
}

// wantOnlyCatalog checks the statements that a server logged: they start a transaction, and select from nothing else.
func (f *fixture) wantOnlyCatalog(logged []string, start, catalog string) {
	f.Helper()
	f.wantNothingPlanted()
	all := strings.Join(logged, ";")
	setUp, reading, started := strings.Cut(all, start)
	if !started || strings.Contains(setUp, "SELECT") {
		f.Fatalf("%q did not come first:\n%s", start, all)
	}
	for statement := range strings.SplitSeq(reading, ";") {
		if !regexp.MustCompile(`^\s*($|(SELECT|SHOW CREATE|SHOW GRANTS|USE|SET|SAVEPOINT|RELEASE|ROLLBACK)\b|` + start + `)`).MatchString(statement) {
			f.Errorf("it ran %q", statement)
		}
	}
	for _, source := range regexp.MustCompile(`\b(?:FROM|JOIN) ([\w.]+|\S)`).FindAllStringSubmatch(reading, -1) {
		if !regexp.MustCompile(catalog).MatchString(source[1]) {
			f.Errorf("it read %s", source[1])
		}
	}
}

// A proxy stands between an ingest and a server.
type proxy struct {
	t           *testing.T
	server      *databasetest.Server
	onRequest   func([]byte)
	cutAfter    atomic.Int64 // so many bytes from the server; 0 for never
	hangs       atomic.Bool  // instead of closing the connection then
	sent        atomic.Int64
	connections atomic.Int64
}

func newProxy(t *testing.T, server *databasetest.Server) *proxy {
	return &proxy{t: t, server: server, onRequest: func([]byte) {}}
}

// start gives the URL of a database behind the proxy.
func (p *proxy) start(database string) string {
	listener, err := new(net.ListenConfig).Listen(p.t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { listener.Close() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			p.connections.Add(1)
			go p.pass(client)
		}
	}()
	if p.server.Scheme == "mysql" {
		return fmt.Sprintf("mysql://root@%s/%s?tls=false", listener.Addr(), database)
	}
	return fmt.Sprintf("postgres://postgres@%s/%s?sslmode=disable", listener.Addr(), database)
}

func (p *proxy) pass(client net.Conn) {
	defer client.Close()
	server, err := new(net.Dialer).DialContext(p.t.Context(), "unix", p.server.Socket)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(server, io.TeeReader(client, writerFunc(p.onRequest)))
		server.Close()
	}()
	answers := io.TeeReader(server, writerFunc(func(answer []byte) { p.sent.Add(int64(len(answer))) }))
	if limit := p.cutAfter.Load(); limit > 0 {
		answers = io.LimitReader(answers, limit)
	}
	if _, _ = io.Copy(client, answers); p.hangs.Load() {
		_, _ = io.Copy(io.Discard, server)
	}
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}
