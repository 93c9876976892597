package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
)

func TestMoved(t *testing.T) {
	for after, want := range map[string]string{"abcde": "", "eabcd": "e", "bcdea": "a", "adbce": "d", "deabc": "de"} {
		if got := strings.Join(moved(strings.Split("abcde", ""), strings.Split(after, "")), ""); got != want {
			t.Errorf("%s: got %q, want %q", after, got, want)
		}
	}
}

// jobsOf makes a job for each table, which writes it from the tables that the matrix says.
func jobsOf(reads [][]bool) []Job {
	var jobs []Job
	for to, row := range reads {
		step := graph.Step{Kind: "create_table", Target: fmt.Sprint("t", to)}
		for from, read := range row {
			if read {
				step.Edges = append(step.Edges, graph.Edge{From: fmt.Sprint("t", from), To: step.Target})
			}
		}
		jobs = append(jobs, Job{Job: &graph.Job{Name: fmt.Sprint("j", to), Steps: []graph.Step{step}}})
	}
	return jobs
}

// distances gives the length of the shortest way between each two tables, or far.
func distances(reads [][]bool) [][]int {
	d := make([][]int, len(reads))
	for from := range d {
		d[from] = slices.Repeat([]int{far}, len(reads))
		for to := range d {
			if reads[to][from] {
				d[from][to] = 1
			}
		}
	}
	for via := range d {
		for from := range d {
			for to := range d {
				d[from][to] = min(d[from][to], d[from][via]+d[via][to])
			}
		}
	}
	return d
}

const far = 100

// One edge is added to a random graph. The cycle and the downstream tables are checked against all shortest paths.
func TestOneMoreEdge(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	const size = 7
	for range 500 {
		reads := make([][]bool, size)
		for to := range reads {
			for range size {
				reads[to] = append(reads[to], random.IntN(6) == 0)
			}
		}
		from, to := random.IntN(size), random.IntN(size)
		if from == to || reads[to][from] {
			continue
		}
		old, before := jobsOf(reads), distances(reads)
		reads[to][from] = true
		report, after := Compare(Input{Old: old, New: jobsOf(reads)}), distances(reads)

		closesCycle := before[to][from] < far && before[from][to] == far
		if len(report.Breaks) > 0 != closesCycle || closesCycle && strings.Count(report.Breaks[0].Message, "→") != before[to][from]+1 {
			t.Fatalf("t%d to t%d in %v: %+v", from, to, reads, report.Breaks)
		}
		var got, want []string
		for _, reached := range report.Tables[0].Downstream {
			got = append(got, fmt.Sprint(reached.Distance, reached.Table))
		}
		for other, distance := range after[to] {
			if other != to && distance < far {
				want = append(want, fmt.Sprint(distance, "t", other))
			}
		}
		if slices.Sort(want); len(report.Tables) != 1 || !slices.Equal(got, want) {
			t.Fatalf("t%d in %v: got %v, want %v", to, reads, got, want)
		}
	}
}
