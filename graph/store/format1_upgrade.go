package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/secret"
)

// A Source1 is a source of format 1, in a store or a backup.
type Source1 struct {
	Name, Place string
	Ingested    time.Time
	Digest      string // settings/content/whole
}

// Upgrade keeps no digest, so that the next ingest reads every file again.
func (s Source1) Upgrade() graph.Source {
	return graph.Source{Name: s.Name, Place: s.Place, Ingested: s.Ingested, Whole: strings.HasSuffix(s.Digest, "/whole")}
}

// A Job1 is a job of format 1, in a store or a backup.
type Job1 struct {
	graph.Job
	DeadEnds []graph.DeadEnd `json:"deadEnds"`
}

// Upgrade masks what format 1 let through, and gives the job the uses that its edges and dead ends show.
func (j *Job1) Upgrade() *graph.Job {
	job := &j.Job
	mask1(job)
	for i := range job.Steps {
		job.Uses = append(job.Uses, usesOfStep(&job.Steps[i])...)
	}
	for _, end := range j.DeadEnds {
		job.Uses = append(job.Uses, end.Use())
	}
	job.Uses = mergedReads(job.Uses)
	return job
}

func usesOfStep(step *graph.Step) (uses []graph.Use) {
	write := graph.Use{File: step.File, Line: step.Line, Table: step.Target, How: graph.Write, Target: step.Target}
	for _, edge := range step.Edges {
		read := graph.Use{File: step.File, Line: step.Line, Table: edge.From, How: graph.Filter, Target: step.Target}
		for _, c := range edge.Columns {
			if read.Columns = append(read.Columns, graph.ColumnUse{Name: c.From, How: c.Kind}); c.To != "" {
				write.Columns = append(write.Columns, graph.ColumnUse{Name: c.To, How: graph.Write})
			}
		}
		if len(read.Columns) > 0 {
			read.How = slices.MinFunc(read.Columns, func(a, b graph.ColumnUse) int {
				return slices.Index(numberedKinds[:], a.How) - slices.Index(numberedKinds[:], b.How)
			}).How
		}
		uses = append(uses, read)
	}
	return append(uses, write)
}

// mergedReads joins a dead end to the use of its table by the same statement, if there is one.
func mergedReads(uses []graph.Use) (merged []graph.Use) {
	type statement struct {
		file, table string
		line        int
	}
	reads := map[statement]int{}
	for _, use := range uses {
		key := statement{use.File, use.Table, use.Line}
		if i, found := reads[key]; found && use.How == graph.Select && len(use.Columns) > 0 {
			merged[i].Columns = append(merged[i].Columns, use.Columns...)
			continue
		}
		if use.How != graph.Write {
			reads[key] = len(merged)
		}
		merged = append(merged, use)
	}
	for i := range merged {
		slices.SortFunc(merged[i].Columns, func(a, b graph.ColumnUse) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.How, b.How)) })
		merged[i].Columns = slices.Compact(merged[i].Columns)
	}
	return merged
}

// quoting1 is that of the dialects that format 1 knew. The others have neither.
var quoting1 = func() map[string]secret.Quoting {
	quoting := map[string]secret.Quoting{}
	for dialect := range strings.FieldsSeq("hive spark odps mysql doris starrocks") {
		quoting[dialect] = secret.Quoting{DoubleQuotes: true, Backslashes: true}
	}
	return quoting
}()

func mask1(job *graph.Job) {
	for i := range job.Steps {
		step, mask := &job.Steps[i], secret.Mask
		if job.Runs != nil {
			mask = func(sql string) string { return secret.MaskData(sql, quoting1[step.Dialect]) }
		}
		maskStep(step, mask)
	}
	for i := range job.Tables {
		t := &job.Tables[i]
		t.Comment = secret.MaskComment(t.Comment)
		for k := range t.Columns {
			t.Columns[k].Comment = secret.MaskComment(t.Columns[k].Comment)
		}
	}
	for _, f := range job.Functions {
		for i := range f.Jars {
			f.Jars[i] = secret.Mask(f.Jars[i])
		}
	}
	for i := range job.Gaps {
		gap := &job.Gaps[i]
		gap.Message, gap.Subject = secret.Mask(gap.Message), secret.Mask(gap.Subject)
		if job.Runs != nil && gap.Code == graph.GapSyntax {
			gap.Message = secret.MaskData(gap.Message, secret.Quoting{DoubleQuotes: true}) // it quotes the token that it stopped at
		}
	}
	if job.Runs != nil {
		job.Runs.Tasks = maskTasks(job.Runs.Tasks, quoting1[job.Dialect])
	}
}

func maskStep(step *graph.Step, mask func(string) string) {
	plain := step.SQL
	step.SQL = mask(plain)
	for i := range step.Edges {
		edge := &step.Edges[i]
		for k := range edge.Columns {
			// Only the statement around it shows that the 'x' of 'x' AS phone is personal.
			c := &edge.Columns[k]
			text, cut := strings.CutSuffix(c.Expression, "…")
			if start := int(c.Span[0]); c.Span[1] > 0 && start < len(plain) && strings.HasPrefix(plain[start:], text) {
				if c.Expression = step.SQL[start : start+len(text)]; cut {
					c.Expression += "…"
				}
			} else {
				c.Expression = mask(c.Expression)
			}
		}
	}
}

// maskTasks takes a line of JSON for each task, whose SQL a later import traces again.
func maskTasks(tasks string, quoting secret.Quoting) string {
	lines := strings.Split(tasks, "\n")
	for i, line := range lines {
		var task struct{ SQL json.RawMessage }
		var sql string
		if json.Unmarshal([]byte(line), &task) == nil && json.Unmarshal(task.SQL, &sql) == nil {
			masked, _ := json.Marshal(secret.MaskDataToTrace(sql, quoting)) // a string always encodes
			lines[i] = strings.Replace(line, `"SQL":`+string(task.SQL), `"SQL":`+string(masked), 1)
		}
	}
	return strings.Join(lines, "\n")
}
