package query

import (
	"math"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A schedule is a graph of runs and of the tables between them, so that a table costs the sum of its readers and
// writers, and not their product. Runs have the first numbers.
type schedule struct {
	runs   []run
	tables map[string]int
	next   [][]int
}

// inWaves puts each run in the first wave that comes after the writers of all that it reads.
func inWaves(runs []run, changed []*store.Vertex) ([]Wave, []Cycle) {
	s := schedule{runs: runs, tables: map[string]int{}, next: make([][]int, len(runs))}
	var starts []int
	for _, n := range changed {
		starts = append(starts, s.table(n.Name))
	}
	for i, run := range runs {
		for _, name := range run.writes {
			table := s.table(name)
			s.next[i] = append(s.next[i], table)
		}
		starts = append(starts, i)
	}
	for i := range runs {
		runs[i].Reads = []string{}
		for _, name := range runs[i].reads {
			if table, changes := s.tables[name]; changes {
				s.next[table], runs[i].Reads = append(s.next[table], i), append(runs[i].Reads, name)
			}
		}
	}

	waves, cycles := []Wave{}, []Cycle{}
	written, read := make([]int, len(s.next)), make([]int, len(s.next)) // how many waves end with a table's last write, or read
	for _, members := range components(s.next, starts) {
		members = slices.DeleteFunc(members, func(node int) bool { return node >= len(runs) })
		if len(members) > 1 {
			cycles = append(cycles, s.cycleOf(members, len(cycles)+1))
		}
		for _, i := range members {
			wave := max(s.latest(written, runs[i].Reads), s.latest(read, runs[i].writes))
			s.mark(written, runs[i].writes, wave+1)
			s.mark(read, runs[i].Reads, wave+1)
			if wave == len(waves) {
				waves = append(waves, Wave{})
			}
			runs[i].wave = wave
		}
	}
	for _, run := range runs {
		waves[run.wave].Jobs = append(waves[run.wave].Jobs, run.Rerun)
	}
	return waves, cycles
}

func (s *schedule) table(name string) int {
	if _, known := s.tables[name]; !known {
		s.tables[name], s.next = len(s.next), append(s.next, nil)
	}
	return s.tables[name]
}

func (s *schedule) latest(waves []int, tables []string) (wave int) {
	for _, name := range tables {
		wave = max(wave, waves[s.tables[name]])
	}
	return wave
}

func (s *schedule) mark(waves []int, tables []string, wave int) {
	for _, name := range tables {
		waves[s.tables[name]] = max(waves[s.tables[name]], wave)
	}
}

// writersNamed keeps many jobs that all rewrite one table from filling the answer with every pair of them.
const writersNamed = 10

// cycleOf takes runs in the order that they are given in.
func (s *schedule) cycleOf(members []int, number int) (cycle Cycle) {
	later := map[string][]string{}
	for _, i := range slices.Backward(members) {
		run := &s.runs[i]
		run.Cycle, cycle.Jobs = number, append(cycle.Jobs, run.Job)
		for _, table := range slices.Backward(run.Reads) {
			if writers := later[table]; writers != nil {
				cycle.Early = append(cycle.Early, EarlyRead{run.Job, table, sets.Sorted(slices.Clone(writers[max(0, len(writers)-writersNamed):]))})
			}
		}
		for _, table := range run.writes {
			later[table] = append(later[table], run.Job)
		}
	}
	slices.Reverse(cycle.Jobs)
	slices.Reverse(cycle.Early)
	return cycle
}

// components gives the strongly connected parts of what some nodes lead to, by Tarjan's method, each before those that
// it leads to. Within a part, only the edges that lead back to where the search came from point backwards.
func components(next [][]int, starts []int) (parts [][]int) {
	const placed = math.MaxInt
	low, clock := make([]int, len(next)), 0
	var finished []int
	var visit func(node int)
	visit = func(node int) {
		clock++
		own, before := clock, len(finished)
		low[node] = own
		for _, other := range next[node] {
			if low[other] == 0 {
				visit(other)
			}
			low[node] = min(low[node], low[other])
		}
		if finished = append(finished, node); low[node] < own {
			return
		}
		part := slices.Clone(finished[before:])
		for _, member := range part {
			low[member] = placed
		}
		slices.Reverse(part)
		parts, finished = append(parts, part), finished[:before]
	}
	for _, node := range starts {
		if low[node] == 0 {
			visit(node)
		}
	}
	slices.Reverse(parts)
	return parts
}
