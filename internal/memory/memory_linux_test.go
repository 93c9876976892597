package memory

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

var tunings = []struct {
	name string
	tuning
}{
	{"all", tuning{true, true, true}},
	{"none", tuning{}},
	{"not roomy", tuning{false, true, true}},
	{"no huge pages", tuning{true, false, true}},
	{"not lean", tuning{true, true, false}},
}

// The collector is set for a whole process, so each run is one.
func TestMain(m *testing.M) {
	var which, kept, rounds int
	if _, err := fmt.Sscan(os.Getenv("MEMORY_BENCHMARK"), &which, &kept, &rounds); err != nil {
		os.Exit(m.Run())
	}
	tunings[which].apply()
	results := trace(kept)
	for range rounds {
		trace(400)
	}
	runtime.KeepAlive(results)
}

func trace(n int) []*resolve.Result {
	var items []string
	for i := range 20 {
		items = append(items, fmt.Sprintf("a.c%d + b.c%[1]d as c%[1]d", i))
	}
	query := " as select " + strings.Join(items, ", ") + " from ods.a a join ods.b b on a.id = b.id where a.day = '2024-01-01'"
	jobs := make([]*resolve.Job, n)
	for i := range jobs {
		jobs[i] = &resolve.Job{Units: []resolve.Unit{resolve.Script{Text: fmt.Sprint("create table dw.t", i, query)}}}
	}
	return resolve.Analyze(resolve.Options{Dialect: "hive"}, jobs...)
}

// BenchmarkOneRun leaves out one adjustment at a time.
func BenchmarkOneRun(b *testing.B) {
	for _, work := range []struct {
		name         string
		kept, rounds int // the jobs whose results stay, and the batches of those that are garbage
	}{{"short", 2000, 0}, {"much garbage", 0, 30}, {"large", 35_000, 60}} {
		for which, t := range tunings {
			b.Run(work.name+"/"+t.name, func(b *testing.B) {
				var spent time.Duration
				var peak int64
				for b.Loop() {
					cmd := exec.Command(os.Args[0])
					cmd.Env = []string{fmt.Sprint("MEMORY_BENCHMARK=", which, work.kept, work.rounds)}
					if out, err := cmd.CombinedOutput(); err != nil {
						b.Fatalf("%v: %s", err, out)
					}
					spent += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
					peak = max(peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
				}
				b.ReportMetric(float64(spent.Milliseconds())/float64(b.N), "cpu-ms/op")
				b.ReportMetric(float64(peak)/1024, "peak-MB")
			})
		}
	}
}

func TestThePaceFollowsTheHeap(t *testing.T) {
	for live, want := range map[int]int{0: 1600, 16 << 20: 400, 100 << 20: 100, 300 << 20: leanPercent} {
		if got := tunings[0].percent(live); got != want {
			t.Errorf("at %d MB: got %d%%, want %d%%", live>>20, got, want)
		}
	}
}
