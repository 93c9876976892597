package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/neo4j/neo4jtest"
)

func openStore(t *testing.T, address string) store.Store {
	t.Setenv("NEO4J_USERNAME", neo4jtest.User)
	t.Setenv("NEO4J_PASSWORD", neo4jtest.Password)
	db, err := (&storeFlag{address}).open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func jobsIn(t *testing.T, db store.Store) (jobs []*graph.Job) {
	for job, err := range db.Jobs(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		jobs = append(jobs, job)
	}
	return jobs
}

func TestBothStoresGiveTheSameAnswers(t *testing.T) {
	file, server := newStoreFile(t), neo4jtest.Empty(t)
	outputOf(t, file, "ingest", examples+"/warehouse")
	outputOf(t, server, "ingest", examples+"/warehouse")
	for question, mention := range map[string]string{
		"upstream mysql:report.city_revenue --columns --jobs":   "mysql:ride.trips",
		"upstream mysql:report.city_revenue --column revenue":   "amount_cents",
		"downstream ods.payments --column amount_cents":         "mysql:report.city_revenue",
		"downstream ods.trips --depth 2 --limit 4":              `"truncated": true`,
		"upstream ads.city_revenue --column revenue --indirect": `"group_by"`,
		"path mysql:ride.trips ads.rider_churn":                 "dwd.trip",
		"search 营收":                                             "revenue",
		"gaps":                                                  "opaque_program",
	} {
		args := append(strings.Fields(question), "--format", "json")
		want := outputOf(t, file, args...)
		if diff := cmp.Diff(want, outputOf(t, server, args...)); diff != "" || !strings.Contains(want, mention) {
			t.Errorf("%s should mention %s on both stores:\n%s\n%s", question, mention, want, diff)
		}
	}

	// Through backups, the graph goes from the file to the server and back.
	want, backup, moved := jobsIn(t, openStore(t, file)), filepath.Join(t.TempDir(), "backup.gz"), newStoreFile(t)
	if diff := cmp.Diff(want, jobsIn(t, openStore(t, server))); diff != "" {
		t.Error(diff)
	}
	outputOf(t, file, "backup", backup)
	outputOf(t, server, "restore", "--replace", backup)
	outputOf(t, server, "backup", backup)
	outputOf(t, moved, "restore", backup)
	if diff := cmp.Diff(want, jobsIn(t, openStore(t, moved))); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(outputOf(t, file, "sources"), outputOf(t, moved, "sources")); diff != "" {
		t.Error(diff)
	}
}

// versionedJobs are more than one transaction holds.
const versionedJobs = 1100

// versionedFolder makes jobs of two steps, both of which name a column after the variable v.
func versionedFolder(t *testing.T) string {
	dir := t.TempDir()
	for i := range versionedJobs {
		sql := fmt.Sprintf("insert into d.a%[1]d (v${v}) select x from d.in;\ninsert into d.b%[1]d (v${v}) select 1 from d.a%[1]d", i)
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d.sql", i)), []byte(sql), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func checkWhole(t *testing.T, db store.Store) {
	t.Helper()
	jobs := jobsIn(t, db)
	if len(jobs) != versionedJobs {
		t.Fatalf("%d jobs, want %d", len(jobs), versionedJobs)
	}
	for _, job := range jobs {
		if len(job.Steps) != 2 || !strings.Contains(job.Steps[1].SQL, "("+job.Steps[0].Edges[0].Columns[0].To+")") {
			t.Fatalf("half a job: %+v", job)
		}
	}
}

func checkAsIfClean(t *testing.T, db store.Store, args ...string) {
	t.Helper()
	file := newStoreFile(t)
	outputOf(t, file, args...)
	graphOf := func(db store.Store) []any {
		stats, _ := db.Stats(t.Context())
		table, err := db.Table(t.Context(), "d.a7")
		return []any{stats, table, err, jobsIn(t, db)}
	}
	if diff := cmp.Diff(graphOf(openStore(t, file)), graphOf(db)); diff != "" {
		t.Error(diff)
	}
}

func TestKilledIngestLeavesEveryJobWhole(t *testing.T) {
	dir := versionedFolder(t)
	ingest := func(v int) []string { return []string{"ingest", dir, "--var", "v=" + strconv.Itoa(v)} }
	onEachStore(t, func(t *testing.T, address string) {
		start := time.Now()
		outputOf(t, address, ingest(0)...)
		span, db, random := time.Since(start), openStore(t, address), rand.New(rand.NewPCG(1, 2))
		for v, kills := 1, 0; kills < 20; v++ {
			before, _ := db.Version(t.Context())
			cmd, ended := process(t, address, ingest(v)...), make(chan error, 1)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			go func() { ended <- cmd.Wait() }()
			for now := before; now == before && len(ended) == 0; now, _ = db.Version(t.Context()) {
				time.Sleep(time.Millisecond) // until it has begun to write
			}
			time.Sleep(time.Duration(random.Int64N(int64(span) + 1)))
			_ = cmd.Process.Kill()
			switch err := <-ended; {
			case err == nil:
				span = span * 2 / 3
			case cmd.ProcessState.Exited():
				t.Fatalf("the ingest after a killed one: %v", err)
			default:
				kills++
			}
			checkWhole(t, db)
		}
		outputOf(t, address, ingest(0)...)
		checkAsIfClean(t, db, ingest(0)...)
	})
}

func TestIngestsOfOneFolderAtOnce(t *testing.T) {
	dir := versionedFolder(t)
	onEachStore(t, func(t *testing.T, address string) {
		var both sync.WaitGroup
		for _, v := range []string{"v=1", "v=2"} {
			both.Go(func() {
				if output, err := process(t, address, "ingest", dir, "--var", v).CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, output)
				}
			})
		}
		both.Wait()
		db := openStore(t, address)
		checkWhole(t, db)
		outputOf(t, address, "ingest", dir, "--var", "v=1")
		checkAsIfClean(t, db, "ingest", dir, "--var", "v=1")
	})
}
