package maxcompute

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/records/history"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A task is one instance that has ended. A store keeps the latest of each node as JSON.
type task struct {
	File            string
	Line            int
	Flat            bool `json:",omitempty"`
	ID              string
	Project, Type   string
	Node, NodeRun   string // the scheduler's
	Start, End      time.Time
	Failed          bool `json:",omitempty"`
	SQL             string
	Cut             bool   `json:",omitempty"`
	Settings        string `json:",omitempty"` // those that change what names mean, as SET statements
	Inputs, Outputs string // as exported
	user            string
}

// Join gives a node's job from its graph.Runs.Tasks in several imports, the latest import last, or nil if they hold no
// task. A node sends each statement as a task of its own, so one run may be spread over them.
func Join(imports ...string) *resolve.Job {
	var tasks []*task
	for _, text := range imports {
		var later []*task
		ids := map[string]bool{}
		for line := range strings.Lines(text) {
			if t := new(task); json.Unmarshal([]byte(line), t) == nil {
				later, ids[t.ID] = append(later, t), t.ID != ""
			}
		}
		// A task that comes again may come in a better state: whole, or in the right encoding.
		tasks = append(slices.DeleteFunc(tasks, func(t *task) bool { return ids[t.ID] }), later...)
	}
	r := newReader("")
	for _, t := range tasks {
		r.add(t)
	}
	if jobs := r.log.Jobs(); len(jobs) > 0 {
		return jobs[0]
	}
	return nil
}

func (r *reader) add(t *task) {
	entry := history.Task{Run: cmp.Or(t.NodeRun, t.ID), Shared: t.NodeRun != "", Start: t.Start, End: t.End, Origin: t.origin(), User: t.user}
	if t.Node != "" {
		entry.Job, entry.Record = t.qualify(t.Node), t.record
	}
	if t.Failed {
		if entry.Job != "" {
			r.log.Fail(entry)
		}
		return
	}
	context := []string{t.Project, "", t.Settings}
	if t.SQL == "" || t.Cut {
		context[1], context[2] = strings.Join(tables(t.Inputs), ","), strings.Join(tables(t.Outputs), ",")
	}
	shape := r.shaper.Of(t.SQL, context...)
	if shape.Inert && !t.Cut && !t.hasOutputs() {
		if t.SQL == "" && t.isSQL() && t.Inputs == "" && t.Outputs == "" {
			r.log.Broken(t.Line, "the task has neither operation_text nor output_tables")
		}
		if !shape.Reads {
			return
		}
		entry.Job, entry.Record, entry.Run = "", nil, t.ID // a query in a node's editor must not replace the node's run
	}
	if entry.Job == "" {
		if shape.Target == "" && t.hasOutputs() {
			shape.Target = tables(t.Outputs)[0]
		}
		entry.Job = t.qualify(shape.Name())
	}
	if entry.Part = shape.Hash; entry.Run == "" {
		entry.Run = t.End.String() + t.SQL
	}
	entry.Content = func() history.Content { return t.content(shape.Target) }
	r.log.Add(entry)
}

func (t *task) record() string {
	kept := *t
	kept.SQL = secret.MaskDataToTrace(t.SQL, secret.Quoting{DoubleQuotes: true, Backslashes: true})
	text, _ := json.Marshal(&kept) // fails only for a year past 9999
	return string(text)
}

func (t *task) origin() resolve.Origin {
	return resolve.Origin{File: t.File, Line: t.Line, Flat: t.Flat}
}

func (t *task) qualify(name string) string {
	if t.Project == "" {
		return name
	}
	return t.Project + "/" + name
}

func (t *task) isSQL() bool {
	return t.Type == "" || strings.EqualFold(t.Type, "SQL") || strings.EqualFold(t.Type, "SQLRT")
}

func (t *task) hasOutputs() bool {
	return strings.Trim(t.Outputs, `[]"' `) != "" && len(tables(t.Outputs)) > 0
}

// tables reads a list of tables, with or without brackets, quotes and partitions.
func tables(list string) []string {
	var names []string
	for item := range strings.SplitSeq(list, ",") {
		item = strings.TrimLeft(item, "[\"' \t\n")
		if end := strings.IndexAny(item, "]\"' \t\n/("); end >= 0 {
			item = item[:end]
		}
		if item != "" && !strings.Contains(item, "=") {
			names = append(names, strings.ToLower(item))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
