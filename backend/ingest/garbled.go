package ingest

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
)

// Bytes that do not decode do no harm in a comment. In names they make two look alike, and in GBK, Big5 and Shift JIS
// the second byte of a character may pass for a backslash, so that a string swallows what follows it.

// A garbling tells of a file with bytes that did not decode.
type garbling struct {
	line         int
	mayRunOnward bool
}

func (t *tree) noteGarbling(name, text string, badLine int) {
	if badLine == 0 {
		return
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.garbled == nil {
		t.garbled = map[string]garbling{}
	}
	t.garbled[plainName(name)] = garbling{badLine, strings.Contains(text, undecoded+`\`)}
	t.sawGarbled.Store(true)
}

// warnOfEncoding gives the first job that runs a garbled file the warning.
func (t *tree) warnOfEncoding(planned repo.Planned) {
	unwarned := nameSet{}
	for _, file := range planned.Files {
		if _, garbled := t.garbled[file.Path]; garbled && file.Active {
			unwarned[file.Path] = true
		}
	}
	for _, job := range planned.Jobs {
		if len(unwarned) == 0 {
			return
		}
		for _, name := range append([]string{job.File}, job.Calls...) {
			if unwarned[name] {
				job.Gaps = append(job.Gaps, encodingGap(&job.Job, name, t.garbled[name].line))
				delete(unwarned, name)
			}
		}
	}
}

func encodingGap(job *graph.Job, file string, line int) graph.Gap {
	return graph.Gap{
		Job: job.Name, File: file, Line: line, Severity: graph.Warning, Code: graph.GapEncoding, Subject: file, Message: undecodedAdvice,
	}
}

// leaveOutGarbled takes from a job the lineage that may be wrong for its encoding, and puts one error in its place.
func (t *tree) leaveOutGarbled(job *graph.Job) {
	gap := encodingGap(job, job.File, 1)
	if i := slices.IndexFunc(job.Gaps, func(gap graph.Gap) bool { return gap.Code == graph.GapEncoding }); i >= 0 {
		gap = job.Gaps[i]
	}
	gap.Severity = graph.Error
	if slices.ContainsFunc(append([]string{plainName(job.File)}, job.Calls...), func(name string) bool { return t.garbled[name].mayRunOnward }) {
		gap.Message = "nothing is taken from this job, as " + gap.Message
		job.Steps, job.Tables, job.Uses, job.Gaps = nil, nil, nil, []graph.Gap{gap}
		return
	}
	found := false
	isGarbled := func(name string) bool {
		garbled := strings.Contains(name, undecoded)
		found = found || garbled
		return garbled
	}
	leaveOut(job, isGarbled)
	job.Tables = without(job.Tables, func(table graph.Table) bool {
		return slices.ContainsFunc(table.Columns, func(c graph.Column) bool { return isGarbled(c.Name) })
	})
	for _, step := range job.Steps {
		for i := range step.Edges {
			step.Edges[i].Columns = without(step.Edges[i].Columns, func(c graph.ColumnEdge) bool { return isGarbled(c.From) || isGarbled(c.To) })
		}
	}
	for i := range job.Uses {
		job.Uses[i].Columns = without(job.Uses[i].Columns, func(c graph.ColumnUse) bool { return isGarbled(c.Name) })
	}
	if found {
		gap.Message = "some names are left out, as " + gap.Message
		job.Gaps = append(without(job.Gaps, func(gap graph.Gap) bool { return gap.Code == graph.GapEncoding || isGarbled(gap.Subject) }), gap)
	}
}
