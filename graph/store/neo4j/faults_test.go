package neo4j_test

import (
	"compress/gzip"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/neo4j"
	"github.com/riverhead-lineage/riverhead/graph/store/neo4j/neo4jtest"
	"github.com/riverhead-lineage/riverhead/graph/store/storetest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openAt(t *testing.T, url string) (store.Store, error) {
	db, err := neo4j.Open(t.Context(), url, neo4jtest.User, neo4jtest.Password)
	if err == nil {
		t.Cleanup(func() { check(t, db.Close()) })
	}
	return db, err
}

func TestWrongAddressOrPassword(t *testing.T) {
	host := strings.TrimPrefix(neo4jtest.Empty(t), "bolt://")
	web := httptest.NewServer(http.NotFoundHandler())
	defer web.Close()
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer silent.Close()
	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()

	var tries sync.WaitGroup
	for url, want := range map[string]string{
		"bolt://nobody:hunter2@" + host:                              "the password of user nobody was refused",
		"neo4j://other:hunter2@" + host:                              "the password of user other was refused",
		"bolt://" + host + "/missing":                                "missing",
		"bolt+s://u:hunter2@" + host:                                 "cannot be reached",
		"bolt://u:hunter2@" + closed.Listener.Addr().String():        "cannot be reached: connect: connection refused",
		"neo4j://u:hunter2@" + closed.Listener.Addr().String():       "connection refused",
		"bolt://u:hunter2@" + web.Listener.Addr().String():           "cannot be reached",
		"bolt://u:hunter2@" + silent.Addr().String():                 "cannot be reached: it does not answer",
		"bolt://u:hunter2%zz@" + host:                                "a Neo4j address looks like",
		"bolt://u:1234/hunter2@" + host:                              "a Neo4j address looks like",
		"neo4j://" + closed.Listener.Addr().String() + "?pw=hunter2": "cannot be reached",
	} {
		tries.Go(func() {
			_, err := openAt(t, url)
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%s gives %v, want one line with %q and no password", url, err, want)
			}
		})
	}
	tries.Wait()
}

func TestOtherDataIsLeftAlone(t *testing.T) {
	url := neo4jtest.Empty(t)
	if _, err := neo4j.OpenExisting(t.Context(), url, neo4jtest.User, neo4jtest.Password); !errors.Is(err, store.ErrNoStore) {
		t.Errorf("an empty database gives %v", err)
	}
	for _, c := range []struct {
		create string
		want   error
	}{{`CREATE (:Table {seats: 4})`, store.ErrForeign}, {`CREATE (:Riverhead {name: 'store', format: 4})`, store.ErrNewerFormat}} {
		check(t, neo4jtest.Wipe(url))
		cypher(t, url, c.create, nil)
		if _, err := openAt(t, url); !errors.Is(err, c.want) {
			t.Errorf("%s gives %v", c.create, err)
		}
		if nodes := cypher(t, url, `MATCH (n) RETURN 1`, nil); len(nodes) != 1 {
			t.Errorf("%s left %d nodes", c.create, len(nodes))
		}
	}
}

func TestEmptiedUnderAReader(t *testing.T) {
	url := neo4jtest.Empty(t)
	db, err := openAt(t, url)
	check(t, err)
	for range 2 {
		check(t, db.Put(t.Context(), []*graph.Job{storetest.Job("1", "a -> b")}))
		wantJobs(t, db, 1)
		check(t, neo4jtest.Wipe(url))
		wantJobs(t, db, 0)
	}
}

func wantJobs(t *testing.T, db store.Store, want int) {
	t.Helper()
	if stats, err := db.Stats(t.Context()); err != nil || stats.Jobs != want {
		t.Fatalf("got %+v, %v, want %d jobs", stats, err, want)
	}
}

// On its own server, which is also the only one without our constraints, and small enough to run out of memory.
func TestFirstUseAndRestart(t *testing.T) {
	server, err := neo4jtest.NewServer("NEO4J_SETTINGS=db.memory.transaction.max=4m", "NEO4J_VERSION=")
	check(t, err)
	defer server.Close()
	var group errgroup.Group
	stores := make([]store.Store, 3)
	for i, scheme := range []string{"bolt", "bolt", "neo4j"} {
		group.Go(func() (err error) {
			stores[i], err = openAt(t, strings.Replace(server.URL, "bolt", scheme, 1))
			return err
		})
	}
	check(t, group.Wait())
	var jobs []*graph.Job
	for i := range 1000 {
		jobs = append(jobs, storetest.Job(fmt.Sprint(i), fmt.Sprintf("a%d(x>x,y>y) -> b%[1]d", i)))
	}
	check(t, stores[0].Put(t.Context(), jobs))
	if writes := cypher(t, server.URL, `MATCH (c:RiverheadChange) RETURN 1`, nil); len(writes) < 2 {
		t.Error("the jobs fitted in one transaction")
	}
	wantJobs(t, stores[1], len(jobs))

	// The last job of this restore cannot fit, which shows only after the others have been swapped in.
	wide := storetest.Job("wide")
	wide.Tables = []graph.Table{{Name: "wide", Columns: make([]graph.Column, 20_000)}}
	for i := range wide.Tables[0].Columns {
		wide.Tables[0].Columns[i].Name = fmt.Sprint(i)
	}
	before, after := storetest.ContentOf(t, stores[1]), storetest.SomeContent(t, "new", 0, 20)
	after[0].Job = storetest.Job("0", "other -> b0")
	if err := stores[0].Replace(t.Context(), append(after, store.Entry{Job: wide}).Then(nil)); !errors.Is(err, store.ErrTooLarge) {
		t.Errorf("a restore that cannot fit gives %v", err)
	}
	if diff := cmp.Diff(before, storetest.ContentOf(t, stores[1])); diff != "" {
		t.Errorf("after a failed restore:\n%s", diff)
	}

	check(t, server.Stop())
	for _, db := range stores {
		_, walking := query.Walk(t.Context(), db, query.Query{Table: "b1"})
		for _, err := range []error{walking, db.Ping(t.Context()), db.Delete(t.Context(), []string{"s/1"})} {
			if !errors.Is(err, store.ErrUnavailable) {
				t.Errorf("a stopped server gives %v", err)
			}
		}
	}
	check(t, server.Start())
	for _, db := range stores {
		wantJobs(t, db, len(jobs))
	}
}

// The script makes a store of a released format. It is never rewritten; a new format gets its own.
func TestFormat1Opens(t *testing.T) {
	url := neo4jtest.Empty(t)
	script, err := os.ReadFile("testdata/format1.cypher")
	check(t, err)
	blobs := map[string]any{} // Cypher has no literal for bytes
	for _, blob := range regexp.MustCompile(`(?m)^// \$(\w+) = (\w+)$`).FindAllStringSubmatch(string(script), -1) {
		blobs[blob[1]], err = hex.DecodeString(blob[2])
		check(t, err)
	}
	for statement := range strings.SplitSeq(strings.TrimSuffix(string(script), ";\n"), ";\n") {
		cypher(t, url, statement, blobs)
	}
	storetest.HoldsFullJob(t, databaseAt(t, url))
}

func TestInterruptedMigrationGoesOn(t *testing.T) {
	url := neo4jtest.Empty(t)
	packed, err := os.Open("../../../cmd/riverhead/testdata/format1/neo4j.json.gz")
	check(t, err)
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	check(t, err)
	dump, err := io.ReadAll(unpacked)
	check(t, err)
	neo4jtest.Load(t, url, dump)
	defer func(usual int) { *neo4j.MigratedAtOnce = usual }(*neo4j.MigratedAtOnce)
	*neo4j.MigratedAtOnce = 1

	ctx, interrupt := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() {
		_, err := neo4j.OpenExisting(ctx, url, neo4jtest.User, neo4jtest.Password)
		ended <- err
	}()
	for len(ended) == 0 && len(cypher(t, url, `MATCH (s:Riverhead) WHERE s.migratedTo > '' RETURN 1`, nil)) == 0 {
		time.Sleep(time.Millisecond)
	}
	interrupt()
	if err := <-ended; err == nil {
		t.Log("it ended before it could be interrupted")
	}

	db, err := openAt(t, url)
	check(t, err)
	var jobs []*graph.Job
	for job, err := range db.Jobs(t.Context()) {
		check(t, err)
		jobs = append(jobs, job)
	}
	wantJobs(t, db, 47)
	databaseAt(t, url).Inspect(t, jobs)
}

// A dyingBackend stands for a process that is killed after its first write of jobs.
type dyingBackend struct {
	store.Backend
	dead bool
}

func (b *dyingBackend) Write(ctx context.Context, plan func(store.Snapshot) (store.Update, error)) error {
	if b.dead {
		return store.ErrUnavailable
	}
	return b.Backend.Write(ctx, func(s store.Snapshot) (store.Update, error) {
		update, err := plan(s)
		b.dead = len(update.Jobs) > 0
		return update, err
	})
}

func TestKilledRestoreIsFinishedOnOpening(t *testing.T) {
	url := neo4jtest.Empty(t)
	server, err := openAt(t, url)
	check(t, err)
	check(t, server.Replace(t.Context(), storetest.SomeContent(t, "old", 0, 3).Then(nil)))
	backend, err := neo4j.Backend(t.Context(), url, neo4jtest.User, neo4jtest.Password)
	check(t, err)
	defer backend.Close()
	after := storetest.SomeContent(t, "new", 2, 5)
	if err := store.NewStore(&dyingBackend{Backend: backend}).Replace(t.Context(), after.Then(nil)); !errors.Is(err, store.ErrUnfinished) {
		t.Fatalf("got %v", err)
	}
	if gaps, err := server.Gaps(t.Context()); err != nil || len(gaps) != 1 || gaps[0].Code != graph.GapIncomplete {
		t.Errorf("meanwhile the gaps are %v, %v", gaps, err)
	}
	db, err := openAt(t, url)
	check(t, err)
	if diff := cmp.Diff(after, storetest.ContentOf(t, db)); diff != "" {
		t.Error(diff)
	}
	if left := cypher(t, url, `MATCH (p:RiverheadPage) WHERE p.name STARTS WITH 'replacing/' RETURN p.name`, nil); len(left) != 1 {
		t.Errorf("it left %v", left)
	}
}
