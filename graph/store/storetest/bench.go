package storetest

import (
	"flag"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/scripts/bench/warehouse"
)

var benchmarkJobs = flag.Int("jobs", 10000, "the size of the warehouse in benchmarks")

// Benchmark times an empty database as it is filled with a generated warehouse, with no parser, and then asked.
func Benchmark(b *testing.B, database Database) {
	ctx, w, writer := b.Context(), warehouse.New(*benchmarkJobs, 1), database.open(b)
	order := make([]int, w.Len())
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, k int) int { return strings.Compare(w.Name(i), w.Name(k)) }) // as files are found
	var writing time.Duration
	for some := range slices.Chunk(order, 2000) {
		jobs := make([]*graph.Job, len(some))
		for i, job := range some {
			jobs[i] = w.Job(job)
		}
		start := time.Now()
		check(b, writer.Put(ctx, jobs))
		writing += time.Since(start)
	}
	b.Run("Fill", func(b *testing.B) { b.ReportMetric(float64(writing), "ns/op") })
	b.Run("ReplaceOne", func(b *testing.B) {
		job := w.Job(w.Len() / 2)
		for b.Loop() {
			job.Steps[0].Line++
			check(b, writer.Put(ctx, []*graph.Job{job}))
		}
	})
	probes := []struct {
		name string
		warehouse.Probe
	}{{"300", w.Upstream(300, 0)}, {"10000", w.Upstream(10000, 20)}, {"Hub", w.Hub()}, {"Column", w.ColumnUpstream(20)}}
	walks := func(prefix string, db store.Store) {
		for _, probe := range probes {
			b.Run(prefix+probe.name, func(b *testing.B) {
				for b.Loop() {
					must(query.Walk(ctx, db, probe.Query))(b)
				}
			})
		}
	}
	walks("WalkDirect/", writer)
	b.Run("Preload", func(b *testing.B) {
		for b.Loop() {
			db := must(database.Open())(b)
			must(db.Stats(ctx))(b)
			check(b, db.Close())
		}
	})
	server, before := database.open(b), heap()
	must(server.Stats(ctx))(b)
	start := time.Now()
	must(query.Search(ctx, server, "first", 0))(b)
	indexing, used := time.Since(start), heap()-before
	b.Run("FirstSearch", func(b *testing.B) {
		b.ReportMetric(float64(indexing), "ns/op")
		b.ReportMetric(used, "heap-MB")
	})
	walks("Walk/", server)
	for _, text := range []string{"a", "id", "order", "visit_199", "订单", "net_amt", "trade.order", "nothing"} {
		b.Run("Search/"+text, func(b *testing.B) {
			for b.Loop() {
				must(query.Search(ctx, server, text, 20))(b)
			}
		})
	}
}

func heap() float64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc >> 20)
}
