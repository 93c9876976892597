package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/riverhead-lineage/riverhead/graph/store/neo4j/neo4jtest"
)

func TestTwoIngestsBesideAServer(t *testing.T) {
	const jobs, rounds = 20, 5
	// Both steps of a job change in each round, so half of a job would break the chain.
	chain := func(db string, job, round int) []string {
		return []string{fmt.Sprintf("%s.out_%d", db, job), fmt.Sprintf("%s.mid_%d_%d", db, job, round), fmt.Sprint("shared.in_", round)}
	}
	roundOf := func(s *served, db string, job int) int {
		got := s.upstream(chain(db, job, 0)[0])
		for round := range rounds {
			if got == `["`+strings.Join(chain(db, job, round), `","`)+`"]` {
				return round
			}
		}
		s.t.Errorf("job %d of %s gives %s", job, db, got)
		return -1
	}
	onEachStore(t, func(t *testing.T, store string) {
		folders := map[string]string{"east": t.TempDir(), "west": t.TempDir()}
		ingest := func(db string, round int) {
			for job := range jobs {
				c := chain(db, job, round)
				save(t, filepath.Join(folders[db], fmt.Sprint(job, ".sql")),
					fmt.Sprintf("insert into %s (x) select x from %s; insert into %s (x) select x from %[1]s;", c[1], c[2], c[0]))
			}
			if output, err := process(t, store, "ingest", folders[db], "--source", db).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		}
		s := serveOn(t, store)
		ingest("east", 0)
		ingest("west", 0)

		var running atomic.Int32
		for db := range folders {
			running.Add(1)
			go func() {
				defer running.Add(-1)
				for round := 1; round < rounds; round++ {
					ingest(db, round)
				}
			}()
		}
		for job := 0; running.Load() > 0; job++ {
			if !t.Failed() {
				roundOf(s, "east", job%jobs)
				roundOf(s, "west", job%jobs)
			}
		}
		for job := range jobs {
			if east, west := roundOf(s, "east", job), roundOf(s, "west", job); east != rounds-1 || west != rounds-1 {
				t.Errorf("job %d is still at rounds %d and %d", job, east, west)
			}
		}
	})
}

func TestServerOutlivesNeo4j(t *testing.T) {
	t.Parallel()
	neo4j, err := neo4jtest.NewServer()
	if err != nil {
		t.Fatal(err)
	}
	defer neo4j.Close()
	folder := folderOf(t, map[string]string{"b.sql": copyAToB})
	s := serveOn(t, neo4j.URL, folder, "--watch")

	if err := neo4j.Stop(); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"/healthz", "/api/v1/upstream?table=db.b", "/api/v1/overview", "/api/v1/export"} {
		if status, body := s.get(path); status != http.StatusServiceUnavailable || !strings.Contains(body, `"unavailable"`) {
			t.Errorf("%s: %d %s", path, status, body)
		}
	}
	if _, metrics := s.get("/metrics"); !strings.Contains(metrics, "riverhead_store_up 0") {
		t.Error("the metrics do not show the outage")
	}
	save(t, filepath.Join(folder, "c.sql"), "insert into db.c (x) select x from db.b")

	if err := neo4j.Start(); err != nil {
		t.Fatal(err)
	}
	s.await("the change made meanwhile", func() bool { return s.upstream("db.c") == `["db.c","db.b","db.a"]` })
	if status, body := s.get("/healthz"); status != http.StatusOK || strings.Contains(s.log(), neo4jtest.Password) {
		t.Errorf("afterwards: %d %s\n%s", status, body, s.log())
	}
}

// A relay passes connections on to Neo4j, and can swallow what is sent on them.
type relay struct{ stalled atomic.Bool }

func (r *relay) start(t *testing.T, url string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			go r.pass(near, strings.TrimPrefix(url, "bolt://"))
		}
	}()
	return "bolt://" + listener.Addr().String()
}

func (r *relay) pass(near net.Conn, address string) {
	defer near.Close()
	far, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer far.Close()
	go func() { _, _ = io.Copy(near, far) }()
	buffer := make([]byte, 32<<10)
	for n, err := near.Read(buffer); err == nil; n, err = near.Read(buffer) {
		if !r.stalled.Load() {
			_, _ = far.Write(buffer[:n])
		}
	}
}

func TestAClientThatLeavesCancelsItsTraversal(t *testing.T) {
	var between relay
	s := serveOn(t, between.start(t, neo4jtest.Empty(t)), folderOf(t, map[string]string{"b.sql": copyAToB}), "--request-timeout", "1h")
	between.stalled.Store(true)
	s.await("a traversal to end", func() bool {
		ctx, leave := context.WithTimeout(t.Context(), 300*time.Millisecond)
		defer leave()
		s.ask(ctx, http.MethodGet, "/api/v1/upstream?table=db.b", "")
		return strings.Contains(s.log(), "route=/api/v1/upstream status=499")
	})

	between.stalled.Store(false)
	s.await("the next to succeed", func() bool { return s.upstream("db.b") == `["db.b","db.a"]` })
}
