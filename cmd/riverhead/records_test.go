package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
)

// BenchmarkMillionLogRows ingests 200 days of a MaxCompute history of 5,000 jobs, half of them named by a scheduler.
func BenchmarkMillionLogRows(b *testing.B) {
	const jobs, days = 5000, 200
	path := filepath.Join(b.TempDir(), "history.csv")
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, "task_catalog,task_type,inst_id,status,end_time,input_tables,output_tables,ext_node_name,operation_text")
	columns := "a." + strings.Join(strings.Fields("shop_id region channel product brand category currency status source medium campaign device"), ", a.")
	for i := range jobs * days {
		job, node := i%jobs, ""
		at := time.Date(2024, 1, 1+i/jobs, 0, 0, 10*job, 0, time.UTC)
		if job%2 == 0 {
			node = fmt.Sprint("node_", job)
		}
		fmt.Fprintf(out, `p,SQL,%d,Terminated,%s,"[p.src_%d, p.dim]",[p.out_%[3]d],%s,"INSERT OVERWRITE TABLE out_%[3]d PARTITION (ds = '%[5]s')
SELECT %[6]s, SUM(CASE WHEN b.kind = 'x' THEN a.amount ELSE 0 END) AS total
FROM src_%[3]d a JOIN dim b ON a.k = b.k WHERE a.ds = '%[5]s' AND a.n > %[1]d GROUP BY %[6]s"
`, i, at.Format(time.DateTime), job, node, at.Format("20060102"), columns)
	}
	if out.Flush() != nil || file.Close() != nil {
		b.Fatal("the history cannot be written")
	}
	for b.Loop() {
		store, err := sqlite.Open(b.Context(), filepath.Join(b.TempDir(), "store.db"))
		if err != nil {
			b.Fatal(err)
		}
		if _, err := ingest.Run(b.Context(), store, ingest.Paths(path), ingest.Options{}); err != nil {
			b.Fatal(err)
		}
		if job, err := store.Job(b.Context(), "maxcompute/p/node_0"); err != nil || job.Runs.Count != days {
			b.Fatalf("got %+v, %v", job, err)
		}
		_ = store.Close()
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys>>20), "MB-held")
}
