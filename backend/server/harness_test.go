package server_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/backend/server"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
)

var script = strings.Repeat("console.log('page');\n", 100)

func emptyStore(t testing.TB) store.Store {
	t.Helper()
	db, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

// A client talks to a server of its own, on a real socket.
type client struct {
	t      testing.TB
	url    string
	header http.Header
}

func start(t testing.TB, options server.Options) client {
	t.Helper()
	return startOn(t, options, func(listener net.Listener) net.Listener { return listener })
}

func startOn(t testing.TB, options server.Options, disguise func(net.Listener) net.Listener) client {
	t.Helper()
	if options.Store == nil {
		options.Store = emptyStore(t)
	}
	options.Page = fstest.MapFS{
		"index.html":      {Data: []byte(`<meta name="csp-nonce" content="__CSP_NONCE__">`)},
		"assets/app-1.js": {Data: []byte(script)},
		"theme.js":        {Data: []byte(script)},
	}
	s, err := server.New(options)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := server.Listen(t.Context(), "127.0.0.1:0", options.Tokens)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- s.Serve(ctx, disguise(listener)) }()
	t.Cleanup(func() {
		stop()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return client{t, "http://" + listener.Addr().String(), http.Header{}}
}

func (c client) with(name, value string) client {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return c
}

type answer struct {
	t      testing.TB
	asked  string
	status int
	header http.Header
	body   string
}

var plainClient = &http.Client{Transport: &http.Transport{DisableCompression: true, DisableKeepAlives: true, ExpectContinueTimeout: time.Minute}}

// do takes a path under the API, unless it starts with a slash.
func (c client) do(method, path string, body io.Reader) answer {
	c.t.Helper()
	if !strings.HasPrefix(path, "/") {
		path = "/api/v1/" + path
	}
	request, _ := http.NewRequestWithContext(c.t.Context(), method, c.url+path, body)
	request.Header, request.Host = c.header, c.header.Get("Host")
	got := answer{t: c.t, asked: method + " " + path}
	response, err := plainClient.Do(request)
	if err != nil {
		got.body = err.Error()
		return got
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		got.body = err.Error()
		return got
	}
	got.status, got.header, got.body = response.StatusCode, response.Header, string(text)
	return got
}

func (c client) get(path string) answer { return c.do(http.MethodGet, path, nil) }

type object = map[string]any

func (c client) post(path string, value any) answer {
	text, _ := json.Marshal(value)
	return c.do(http.MethodPost, path, bytes.NewReader(text))
}

// upload takes names and contents in turn.
func (c client) upload(query string, files ...string) answer {
	var form bytes.Buffer
	parts := multipart.NewWriter(&form)
	for file := range slices.Chunk(files, 2) {
		part, _ := parts.CreateFormFile("files", file[0])
		_, _ = io.WriteString(part, file[1])
	}
	_ = parts.Close()
	return c.with("Content-Type", parts.FormDataContentType()).do(http.MethodPost, "ingest"+query, &form)
}

func (a answer) is(status int) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("%s: status %d, want %d: %.500s", a.asked, a.status, status, a.body)
	}
	return a
}

// has takes gjson paths and their JSON in turn, and wants status 200.
func (a answer) has(pairs ...string) answer {
	a.t.Helper()
	a.is(http.StatusOK)
	for pair := range slices.Chunk(pairs, 2) {
		if got := gjson.Get(a.body, pair[0]+"|@ugly").Raw; got != pair[1] {
			a.t.Errorf("%s: %s is %s, want %s", a.asked, pair[0], got, pair[1])
		}
	}
	return a
}

// fails wants the one shape of an error.
func (a answer) fails(status int, code, words string) server.Problem {
	a.t.Helper()
	var p server.Problem
	err := json.Unmarshal([]byte(a.is(status).body), &p)
	isJSON := strings.HasPrefix(a.header.Get("Content-Type"), "application/json") && a.header.Get("Content-Disposition") == ""
	if err != nil || !isJSON || p.Status != status || p.Code != code || !strings.Contains(p.Message, words) {
		a.t.Errorf("%s: got %s (%v), want %s with %q", a.asked, a.body, a.header, code, words)
	}
	return p
}

func (a answer) says(text string) answer {
	a.t.Helper()
	if !strings.Contains(a.body, text) {
		a.t.Errorf("%s: got %.2000s, want %q in it", a.asked, a.body, text)
	}
	return a
}

func packed(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

// shop is a server that holds ods.orders -> dw.sales -> ads.daily, and one gap.
func shop(t testing.TB) client {
	t.Helper()
	c := start(t, server.Options{})
	c.upload("?source=etl",
		"ddl/tables.sql", `create table ods.orders (id int, amount double comment '订单金额', state string);
			create table dw.sales (id int, cents bigint);
			create table ads.daily (total bigint);`,
		"dw/sales.sql", "insert into dw.sales select id, to_cents(amount) from ods.orders where state = 'paid';",
		"ads/daily.sql", "insert into ads.daily select sum(cents) from dw.sales;\ninsert into ads.daily select from;",
	).has("jobs", "3", "gaps", "1")
	return c
}
