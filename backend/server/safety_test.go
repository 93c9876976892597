package server_test

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/backend/server"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

var tokens = server.Tokens{Read: "read-0123456789abcdef", Write: "write-0123456789abcdef"}

func TestForeignHostsAreRefused(t *testing.T) {
	c := start(t, server.Options{Hosts: []string{"Lineage.Example:443"}})
	for _, host := range []string{"localhost:1", "LOCALHOST", "127.0.0.1:80", "[::1]:8080", "lineage.example"} {
		c.with("Host", host).get("overview").is(http.StatusOK)
	}
	for _, host := range []string{"other.example", "localhost.other.example", "127.0.0.1.other.example:80"} {
		for _, path := range []string{"overview", "/", "/metrics"} {
			c.with("Host", host).get(path).fails(http.StatusForbidden, "forbidden", "--allow-host")
		}
	}
}

// A farListener and its connections claim to be on a network, but stay on loopback.
type (
	farListener   struct{ net.Listener }
	farConnection struct{ net.Conn }
)

var farAddress = &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 8080}

func (farListener) Addr() net.Addr         { return farAddress }
func (farConnection) RemoteAddr() net.Addr { return farAddress }

func (l farListener) Accept() (net.Conn, error) {
	connection, err := l.Listener.Accept()
	return farConnection{connection}, err
}

func TestOnANetworkAnyNameWorksAndAnswersArePacked(t *testing.T) {
	far := func(listener net.Listener) net.Listener { return farListener{listener} }
	c := startOn(t, server.Options{Tokens: tokens}, far).with("Host", "lineage.example").with("Accept-Encoding", "gzip")
	if got := c.get("openapi.json").is(http.StatusOK); got.header.Get("Content-Encoding") != "gzip" {
		t.Errorf("got %v", got.header)
	}
	startOn(t, server.Options{Tokens: tokens, Hosts: []string{"lineage.example"}}, far).with("Host", "other.example").get("/").is(http.StatusForbidden)
}

func TestCrossSiteWritesAreRefused(t *testing.T) {
	c := start(t, server.Options{})
	for _, foreign := range []client{
		c.with("Origin", "https://other.example"), c.with("Origin", "null"), c.with("Origin", "http://127.0.0.1:1"),
		c.with("Sec-Fetch-Site", "cross-site"), c.with("Sec-Fetch-Site", "same-site"),
	} {
		foreign.upload("", "a.sql", "create table a.b (x int)").fails(http.StatusForbidden, "forbidden", "another site")
	}
	c.get("overview").has("stats.jobs", "0")
	c.with("Origin", c.url).upload("", "a.sql", "create table a.b (x int)").has("jobs", "1")
}

func TestListeningOffLoopbackNeedsAToken(t *testing.T) {
	for _, test := range []struct {
		address string
		tokens  server.Tokens
		want    string
	}{
		{":0", server.Tokens{}, "needs a token"},
		{"0.0.0.0:0", server.Tokens{}, "needs a token"},
		{"127.0.0.1:0", server.Tokens{Read: "short"}, "16 characters"},
		{"127.0.0.1:0", server.Tokens{Read: tokens.Read, Write: tokens.Read}, "must differ"},
	} {
		if _, err := server.Listen(t.Context(), test.address, test.tokens); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}

func TestEveryOperationChecksItsToken(t *testing.T) {
	anyone := start(t, server.Options{Tokens: tokens})
	reader, writer := anyone.with("Authorization", "Bearer "+tokens.Read), anyone.with("Authorization", "bearer "+tokens.Write)
	writes := map[string]bool{"/api/v1/ingest": true, "/api/v1/lineage": true, "/api/v1/lineage/batch": true, "/api/v1/trino": true}
	paths := gjson.Get(anyone.get("openapi.json").body, "paths").Map()
	if delete(paths, "/api/v1/session"); len(paths) < 20 {
		t.Fatalf("only %d paths are described", len(paths))
	}
	paths["/metrics"] = gjson.Parse(`{"get": {}}`)
	for path, item := range paths {
		for method := range item.Map() {
			method = strings.ToUpper(method)
			for _, stranger := range []client{anyone, anyone.with("Authorization", "Bearer "), anyone.with("Authorization", "Bearer "+tokens.Read[1:])} {
				stranger.do(method, path, nil).fails(http.StatusUnauthorized, "unauthorized", "token")
			}
			if status := reader.do(method, path, nil).status; status == http.StatusUnauthorized || (status == http.StatusForbidden) != (writes[path] || method == http.MethodDelete) {
				t.Errorf("%s with the read token: %d", path, status)
			}
			if status := writer.do(method, path, nil).status; status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound {
				t.Errorf("%s with the write token: %d", path, status)
			}
		}
	}
	anyone.get("/healthz").has("status", `"ok"`)
	anyone.get("/").is(http.StatusOK)
}

func TestSignIn(t *testing.T) {
	c := start(t, server.Options{Tokens: server.Tokens{Read: tokens.Read}})
	c.get("session").has("required", "true", "read", "false")
	c.post("session", object{"token": ""}).fails(http.StatusUnauthorized, "unauthorized", "token")

	set := c.post("session", object{"token": tokens.Read + "\n"}).has("read", "true", "write", "false").header.Get("Set-Cookie")
	cookie, err := http.ParseSetCookie(set)
	if err != nil || !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || strings.Contains(set, tokens.Read) {
		t.Fatalf("got %s (%v)", set, err)
	}
	pair := cookie.Name + "=" + cookie.Value
	c.with("Cookie", pair).get("overview").is(http.StatusOK)
	c.with("Cookie", pair).upload("", "a.sql", "").fails(http.StatusForbidden, "forbidden", "write token")
	c.with("Cookie", strings.Replace(pair, "=", "=9", 1)).get("overview").is(http.StatusUnauthorized)
	start(t, server.Options{Tokens: server.Tokens{Read: tokens.Write}}).with("Cookie", pair).get("overview").is(http.StatusUnauthorized)
	if out := c.do(http.MethodDelete, "session", nil).has("read", "false").header.Get("Set-Cookie"); !strings.Contains(out, "Max-Age=0") {
		t.Errorf("signing out sets %s", out)
	}
	start(t, server.Options{}).get("session").has("required", "false", "write", "true")
}

func TestSizeLimits(t *testing.T) {
	c := start(t, server.Options{Limits: server.Limits{BodyMiB: 1, UploadMiB: 1, Files: 2}})
	large := `{"sql": "` + strings.Repeat(" ", 1<<20) + `"}`
	for _, path := range []string{"parse", "lineage"} {
		c.with("Expect", "100-continue").do(http.MethodPost, path, strings.NewReader(large)).fails(http.StatusRequestEntityTooLarge, "too_large", "1 MiB")
		c.do(http.MethodPost, path, io.MultiReader(strings.NewReader(large))).fails(http.StatusRequestEntityTooLarge, "too_large", "1 MiB")
		c.with("Content-Encoding", "gzip").do(http.MethodPost, path, strings.NewReader(packed(large))).fails(http.StatusRequestEntityTooLarge, "too_large", "1 MiB")
	}
	c.upload("", "a.sql.gz", packed("select 1;"+strings.Repeat(" ", 2<<20))).fails(http.StatusRequestEntityTooLarge, "too_large", "")
	c.upload("", "a.sql", "", "b.sql", "", "c.sql", "").fails(http.StatusRequestEntityTooLarge, "too_large", "2 files")
	c.post("subgraph", object{"names": make([]string, 2001)}).fails(http.StatusUnprocessableEntity, "invalid", "2000")
	c.post("parse", object{"sql": strings.Repeat(" ", 1<<19)}).is(http.StatusOK)
}

// A faultyStore hangs when asked for a table, and panics when asked for a job.
type faultyStore struct{ store.Store }

func (faultyStore) Table(ctx context.Context, _ string) (*store.TableDetail, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func (faultyStore) Job(context.Context, string) (*graph.Job, error) { panic("password=hunter2") }

func TestTimeLimit(t *testing.T) {
	start(t, server.Options{Store: faultyStore{emptyStore(t)}, Limits: server.Limits{Time: 500 * time.Millisecond}}).
		get("table?name=a").fails(http.StatusServiceUnavailable, "timeout", "time limit")
}

func TestLogsHoldNoSecrets(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { // once the server has stopped
		text, _ := os.ReadFile(log.Name())
		if log.Close(); strings.Contains(string(text), "hunter2") || strings.Contains(string(text), tokens.Write) || strings.Count(string(text), `"msg":"request"`) != 5 {
			t.Errorf("the log holds %s", text)
		}
	})
	logger := slog.New(slog.NewJSONHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	c := start(t, server.Options{Store: faultyStore{emptyStore(t)}, Tokens: tokens, Log: logger}).with("Authorization", "Bearer "+tokens.Write)
	c.post("session", object{"token": tokens.Write}).is(http.StatusOK)
	c.get("/hunter2?token=hunter2").is(http.StatusOK)
	c.get("job?id=a").fails(http.StatusInternalServerError, "internal", "log")
	for _, got := range []answer{c.post("parse", object{"sql": []string{"hunter2"}}), c.get("search?limit=hunter2")} {
		if strings.Contains(got.is(http.StatusUnprocessableEntity).body, "hunter2") {
			t.Errorf("got %s", got.body)
		}
	}
}
