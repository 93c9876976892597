package repo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// What more jobs than this run with the same values is kept once, in a job named after its own file.
const maxSharers = 8

// draftsOf lists the roots' jobs. The files that use one parameter row together make that row's job.
func draftsOf(roots []*entry) []*draft {
	drafts := make([]*draft, 0, len(roots))
	rows := map[string]*draft{}
	for _, root := range inRunningOrder(roots) {
		for _, d := range root.drafts {
			if first := rows[d.name]; d.row && first != nil {
				first.secrets = first.secrets.And(d.secrets)
				first.items = append(first.items, d.items...)
				first.calls = append(append(first.calls, d.calls...), d.file)
				continue
			}
			if d.row {
				rows[d.name] = d
			}
			drafts = append(drafts, d)
		}
	}
	return drafts
}

func assemble(drafts []*draft) []*resolve.Job {
	closeGaps(drafts)
	drafts = slices.DeleteFunc(drafts, func(d *draft) bool { return len(d.items) == 0 })
	drafts = append(drafts, hoistShared(drafts)...)
	jobs := make([]*resolve.Job, len(drafts))
	taken := make(map[string]bool, len(drafts))
	for i, d := range drafts {
		name := d.name
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%s (%d)", d.name, n)
		}
		taken[name] = true
		jobs[i] = d.job(name)
		d.owner.Jobs = append(d.owner.Jobs, jobs[i])
	}
	slices.SortFunc(jobs, func(a, b *resolve.Job) int { return strings.Compare(a.Name, b.Name) })
	return jobs
}

func (d *draft) job(name string) *resolve.Job {
	job := &resolve.Job{Job: graph.Job{Name: name, Kind: d.kind, File: d.file, Calls: sortedWithout(d.calls, d.file), Owners: d.authors}, Secrets: d.secrets}
	type place struct {
		file, message string
		line          int
	}
	reported := map[place]bool{}
	for _, it := range d.items {
		if it.gap == nil {
			job.Units = append(job.Units, it.unit)
		} else if at := (place{it.gap.File, it.gap.Message, it.gap.Line}); !reported[at] {
			reported[at] = true
			gap := *it.gap
			gap.Job = name
			job.Gaps = append(job.Gaps, gap)
		}
	}
	return job
}

// hoistShared moves the items that many jobs hold into new jobs, one for each file that they come from.
func hoistShared(drafts []*draft) (hoisted []*draft) {
	sharers := map[*item]int{}
	for _, d := range drafts {
		for i, it := range d.items {
			if it.file != d.file && !inSession(d.items, i) {
				sharers[it]++
			}
		}
	}
	homes := map[string]*draft{}
	moved := map[*item]bool{}
	for _, d := range drafts {
		if len(d.calls) == 0 {
			continue
		}
		var kept []*item
		for i, it := range d.items {
			if sharers[it] <= maxSharers || inSession(d.items, i) {
				kept = append(kept, it)
				continue
			}
			if homes[it.file] == nil {
				homes[it.file] = &draft{name: it.file, kind: graph.SharedJob, file: it.file, owner: d.owner}
				hoisted = append(hoisted, homes[it.file])
			}
			if !moved[it] {
				moved[it], homes[it.file].secrets = true, homes[it.file].secrets.And(d.secrets)
				homes[it.file].items = append(homes[it.file].items, it)
			}
		}
		d.items = kept
	}
	return hoisted
}

// closeGaps drops the gaps about what another file provides, such as a saved sqoop job.
func closeGaps(drafts []*draft) {
	provided := map[string]bool{}
	for _, d := range drafts {
		for _, it := range d.items {
			if name := it.provides(); name != "" {
				provided[name] = true
			}
		}
	}
	if len(provided) == 0 {
		return
	}
	for _, d := range drafts {
		d.items = slices.DeleteFunc(d.items, func(it *item) bool { return it.gap != nil && provided[it.gap.Subject] })
	}
}

func (it *item) provides() string {
	if provider, ok := it.unit.(interface{ Provides() string }); ok {
		return provider.Provides()
	}
	return ""
}
