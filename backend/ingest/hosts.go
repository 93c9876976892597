package ingest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A hostChecker warns once when one name is seen on two hosts, since it may then be two tables drawn as one. It takes
// jobs in the order of their IDs.
type hostChecker struct {
	stored resolve.Stored // may be nil
	first  map[hostKind]string
	warned map[[2]string]bool // by table and second host
}

// A hostKind keeps hosts that are written out apart from those in variables, which may hold any of them.
type hostKind struct {
	table      string
	isVariable bool
}

func kindOfHost(table, host string) hostKind { return hostKind{table, strings.ContainsAny(host, "${")} }

func newHostChecker(stored resolve.Stored) *hostChecker {
	return &hostChecker{stored, map[hostKind]string{}, map[[2]string]bool{}}
}

// check reports whether it gave the job a gap.
func (c *hostChecker) check(job *graph.Job) bool {
	before := len(job.Gaps)
	for _, table := range job.Tables {
		for _, host := range table.Hosts {
			if !isKnownHost(host) || c.warned[[2]string{table.Name, host}] {
				continue
			}
			if first := c.firstHost(table.Name, host); !sameHost(first, host, graph.KindOf(table.Name)) {
				job.Gaps = append(slices.Clip(job.Gaps), hostConflict(job, table.Name, first, host))
				c.warned[[2]string{table.Name, host}] = true
			}
		}
	}
	return len(job.Gaps) > before
}

func (c *hostChecker) firstHost(table, host string) string {
	kind := kindOfHost(table, host)
	if first, ok := c.first[kind]; ok {
		return first
	}
	if c.stored != nil {
		stored, _ := c.stored.Table(table)
		if i := slices.IndexFunc(stored.Hosts, func(host string) bool { return isKnownHost(host) && kindOfHost(table, host) == kind }); i >= 0 {
			host = stored.Hosts[i]
		}
	}
	c.first[kind] = host
	return host
}

// amendHosts gives the conflicts to the jobs that one ingest of everything would give them to.
func (u *update) amendHosts(ctx context.Context) error {
	tables, err := u.disputedTables(ctx)
	if err != nil || len(tables) == 0 {
		return err
	}
	heads, err := u.store.JobHeads(ctx, store.JobFilter{Touches: slices.Collect(maps.Keys(tables))})
	if err != nil {
		return err
	}
	var ids []string
	for _, head := range heads {
		ids = append(ids, head.ID)
	}
	checker := newHostChecker(nil)
	return u.amend(ctx, ids, func(job *graph.Job) {
		kept := without(job.Gaps, func(gap graph.Gap) bool { return gap.Code == graph.GapHostConflict })
		conflicts := without(job.Gaps, func(gap graph.Gap) bool { return gap.Code != graph.GapHostConflict || tables[gap.Subject] })
		probe := *job
		probe.Gaps, probe.Tables = nil, without(job.Tables, func(table graph.Table) bool { return !tables[table.Name] })
		if t := u.treeNamed(job.Source); checker.check(&probe) && t != nil && t.zones["."] != nil {
			t.zoneOf(cmp.Or(job.File, ".")).accept(probe.Gaps)
		}
		conflicts = append(conflicts, probe.Gaps...)
		place := func(gap graph.Gap) int {
			return slices.IndexFunc(job.Tables, func(table graph.Table) bool { return table.Name == gap.Subject })
		}
		slices.SortStableFunc(conflicts, func(a, b graph.Gap) int { return place(a) - place(b) })
		job.Gaps = slices.Concat(kept, conflicts)
	})
}

// disputedTables gives those of the tables whose hosts may have changed that have several, or had.
func (u *update) disputedTables(ctx context.Context) (nameSet, error) {
	if len(u.hosted) == 0 {
		return nil, nil
	}
	declared, err := u.store.Declared(ctx, slices.Collect(maps.Keys(u.hosted)), nil)
	disputed := nameSet{}
	for name, before := range u.hosted {
		if before > 1 || len(declared[name].Hosts) > 1 {
			disputed[name] = true
		}
	}
	return disputed, err
}

// isKnownHost is false for loopback too, which may be any machine that a job runs on.
func isKnownHost(host string) bool {
	name, _, _ := strings.Cut(host, ":")
	return host != "" && !strings.EqualFold(name, "localhost") && name != "127.0.0.1"
}

// sameHost allows for a port left out, for a cluster given by some of its members, and for a file system that answers
// on several ports.
func sameHost(a, b string, kind graph.TableKind) bool {
	for one := range strings.SplitSeq(a, ",") {
		for other := range strings.SplitSeq(b, ",") {
			name, port, _ := strings.Cut(strings.TrimSpace(one), ":")
			otherName, otherPort, _ := strings.Cut(strings.TrimSpace(other), ":")
			if strings.EqualFold(name, otherName) && (port == otherPort || port == "" || otherPort == "" || kind != graph.PlainTable) {
				return true
			}
		}
	}
	return false
}

func hostConflict(job *graph.Job, table, first, second string) graph.Gap {
	gap := graph.Gap{
		Job: job.Name, File: job.File, Severity: graph.Warning, Code: graph.GapHostConflict, Subject: table, Tables: []string{table},
		Message: fmt.Sprintf("%s is on %s here and on %s elsewhere; if these are two systems, name them apart under systems: in riverhead.yaml",
			table, second, first),
	}
	if step := firstStepUsing(job, func(name string) bool { return name == table }); step != nil {
		gap.File, gap.Line = step.File, step.Line
	}
	return gap
}

// firstStepUsing gives the first step that reads or writes a matching table, or nil.
func firstStepUsing(job *graph.Job, matches func(table string) bool) *graph.Step {
	for i := range job.Steps {
		step := &job.Steps[i]
		if matches(step.Target) || slices.ContainsFunc(step.Edges, func(edge graph.Edge) bool { return matches(edge.From) }) {
			return step
		}
	}
	return nil
}
