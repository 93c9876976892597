package ingest

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// declaredKind is the kind of a step, and of a job, that the settings declare.
const declaredKind = "declared"

func keyOfAnswer(a *settings.Answer) graph.Key {
	return graph.KeyOf("answer", strings.Join([]string{a.Program, a.Code, a.File, a.Subject}, "\x00"))
}

// answerTo gives the first program that a gap stands for, else the first acceptance of it, else nil.
func (z *zone) answerTo(gap *graph.Gap) (found *settings.Answer) {
	for i := range z.answers {
		if answer := &z.answers[i]; answer.Matches(gap) {
			if answer.Program != "" {
				return answer
			} else if found == nil {
				found = answer
			}
		}
	}
	return found
}

// answer closes the gaps of a job that the settings answer, and gives the keys of those answers.
func (z *zone) answer(job *graph.Job) (used []graph.Key) {
	if len(z.answers) == 0 {
		return nil
	}
	var open []graph.Gap
	for _, gap := range job.Gaps {
		answer := z.answerTo(&gap)
		isNew := answer != nil && !slices.Contains(used, keyOfAnswer(answer))
		if answer != nil {
			used = append(used, keyOfAnswer(answer))
			gap.Accepted = secret.Mask(answer.Reason)
		}
		if answer == nil || answer.Program == "" {
			open = append(open, gap)
		} else if isNew {
			declare(job, answer, &gap)
		}
	}
	job.Gaps = open
	return used
}

// accept marks the gaps that the settings accept.
func (z *zone) accept(gaps []graph.Gap) {
	for i := range gaps {
		if answer := z.answerTo(&gaps[i]); answer != nil {
			gaps[i].Accepted = secret.Mask(answer.Reason)
		}
	}
}

// declare gives a job what a program does, at the place of its gap. Any column that it reads may shape any that it writes.
func declare(job *graph.Job, program *settings.Answer, at *graph.Gap) {
	use := func(d settings.Dataset, how graph.Kind, target string) {
		used := graph.Use{File: at.File, Line: at.Line, Table: d.Name, How: how, Target: target}
		for _, column := range columnsOf(d) {
			used.Columns = append(used.Columns, graph.ColumnUse{Name: column, How: how})
		}
		job.Uses = append(slices.Clip(job.Uses), used)
	}
	for _, to := range program.Writes {
		step := graph.Step{Kind: declaredKind, File: at.File, Line: at.Line, Target: to.Name, SQL: program.Program + ", as declared in " + settings.FileName}
		for _, from := range program.Reads {
			step.Edges = append(step.Edges, declaredEdge(from, to))
			use(from, graph.Transformation, to.Name)
		}
		job.Steps = append(slices.Clip(job.Steps), step)
		use(to, graph.Write, to.Name)
	}
	for _, from := range program.Reads {
		if len(program.Writes) == 0 {
			use(from, graph.Select, "")
		}
	}
}

func declaredEdge(from, to settings.Dataset) graph.Edge {
	edge := graph.Edge{From: from.Name, To: to.Name}
	for _, read := range columnsOf(from) {
		for _, written := range columnsOf(to) {
			column := graph.ColumnEdge{From: read, To: written, Kind: graph.Transformation}
			if column.CopiesAll() { // which would pair the columns by name
				column.To, column.Kind = "", graph.Filter
			}
			edge.Columns = append(edge.Columns, column)
		}
	}
	return edge
}

func columnsOf(d settings.Dataset) []string {
	if len(d.Columns) == 0 {
		return []string{graph.AllColumns}
	}
	return sets.Sorted(slices.Clone(d.Columns))
}

// idleAnswers gives the answers of a tree's zones that no gap of any tree needs, by their settings file.
func (t *tree) idleAnswers() map[string][]*settings.Answer {
	idle, listed := map[string][]*settings.Answer{}, map[graph.Key]bool{}
	for _, start := range slices.Sorted(maps.Keys(t.zones)) {
		answers := t.zones[start].answers
		for i := range answers {
			a := &answers[i]
			// These two gaps come and go with other sources.
			if key := keyOfAnswer(a); !listed[key] && a.Code != graph.GapStale && a.Code != graph.GapHostConflict {
				listed[key], idle[a.From] = true, append(idle[a.From], a)
			}
		}
	}
	if len(idle) == 0 {
		return nil
	}
	t.loadEverywhere(thatAnswer)
	own, anywhere := map[graph.Key]bool{}, maps.Clone(t.looseAnswers)
	for r := range t.ledger.records {
		for _, key := range r.answered {
			if r.Format != settingsFormat && !r.gone {
				own[key], anywhere[key] = own[key] || r.tree == t, true
			}
		}
	}
	for from, answers := range idle {
		idle[from] = slices.DeleteFunc(answers, func(a *settings.Answer) bool {
			return own[keyOfAnswer(a)] || filepath.IsAbs(from) && anywhere[keyOfAnswer(a)]
		})
	}
	return idle
}

// reportIdleAnswers gives a job with their gaps for each settings file of the tree in which they have changed. Those
// of a file outside it may be meant for another source, and are only noted.
func (t *tree) reportIdleAnswers() (jobs []*graph.Job) {
	if !t.Whole && !t.isWhole() {
		return nil
	}
	idle := t.idleAnswers()
	for _, from := range slices.Sorted(maps.Keys(idle)) {
		job, keys := &graph.Job{Source: t.Name, Name: from, Kind: settingsFormat, File: from, Steps: []graph.Step{}}, []graph.Key{}
		for _, a := range idle[from] {
			subject := cmp.Or(a.Program, a.Subject, a.File, a.Code)
			keys, job.Gaps = append(keys, keyOfAnswer(a)), append(job.Gaps, graph.Gap{
				Job: from, File: from, Line: a.Line, Severity: graph.Warning, Code: graph.GapIdleAnswer, Subject: subject,
				Message: fmt.Sprintf("the answer for %s matches no gap of %s", subject, t.Name),
			})
		}
		switch r := t.records[from]; {
		case r == nil || r.Format != settingsFormat:
			for _, gap := range job.Gaps {
				t.summary.note("%s:%d: %s", from, gap.Line, gap.Message)
			}
		case !slices.Equal(keys, r.answered):
			t.replace(r)
			r.answered, r.gaps, r.Jobs, r.unsaved = keys, len(keys), nil, true
			if len(keys) > 0 {
				r.Jobs, jobs = []string{from}, append(jobs, job)
			}
		}
	}
	return jobs
}
