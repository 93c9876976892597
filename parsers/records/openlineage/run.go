package openlineage

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/records/history"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A run is the sum of its events so far. A store keeps the latest runs of one parent as JSON.
type run struct {
	Job, ID, Parent string
	Origin          resolve.Origin
	At              time.Time // of its latest event
	Inputs, Outputs []dataset
	Query, Dialect  string
	Lineage         string // the job's facet
	Unextracted     int64  // how many of its statements the producer could not read

	size                      int // of its largest event
	started, complete, failed bool
	streaming                 bool // it is never meant to complete
	describes                 bool // it stands for an event about one dataset, which reads nothing
	shown                     bool // a job has been given for it
}

// A dataset is an input or an output, with the JSON of the facets that are read.
type dataset struct {
	Namespace, Name                                           string
	Schema, Symlinks, ColumnLineage, Lineage, Lifecycle, Type string `json:",omitempty"`
}

var facetNames = [...]string{"schema", "symlinks", "columnLineage", "lineage", "lifecycleStateChange", "datasetType"}

func (d *dataset) facets() [len(facetNames)]*string {
	return [...]*string{&d.Schema, &d.Symlinks, &d.ColumnLineage, &d.Lineage, &d.Lifecycle, &d.Type}
}

func (d *dataset) key() [2]string { return [2]string{d.Namespace, d.Name} }

func (d *dataset) isDropped() bool {
	return gjson.Get(d.Lifecycle, "lifecycleStateChange").Str == "DROP"
}

func readDataset(object gjson.Result) dataset {
	var d dataset
	for key, value := range object.ForEach {
		switch key.Str {
		case "namespace":
			d.Namespace = strings.Clone(value.Str)
		case "name":
			d.Name = strings.Clone(value.Str)
		case "facets":
			for name, facet := range value.ForEach {
				if i := slices.Index(facetNames[:], name.Str); i >= 0 {
					*d.facets()[i] = textOf(facet)
				}
			}
		}
	}
	return d
}

// textOf gives a facet that is marked as deleted as an empty one, which still replaces an earlier.
func textOf(facet gjson.Result) string {
	if !facet.IsObject() {
		return ""
	}
	if strings.Contains(facet.Raw, `"_deleted"`) && facet.Get("_deleted").Bool() {
		return "{}"
	}
	return strings.Clone(facet.Raw)
}

func (r *run) add(e event, origin resolve.Origin) {
	isLatest := !e.at.Before(r.At)
	if isLatest {
		r.At, r.Origin = e.at, origin
	}
	later := func(held *string, incoming string) {
		if isLatest {
			*held = cmp.Or(incoming, *held)
		} else {
			*held = cmp.Or(*held, incoming)
		}
	}
	merge := func(held, incoming []dataset) []dataset {
		index := make(map[[2]string]int, len(held))
		for i, d := range held {
			index[d.key()] = i
		}
		for _, d := range incoming {
			i, ok := index[d.key()]
			if !ok {
				index[d.key()], held = len(held), append(held, d)
				continue
			}
			for j, facet := range d.facets() {
				later(held[i].facets()[j], *facet)
			}
		}
		slices.SortFunc(held, func(a, b dataset) int {
			return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
		})
		return held
	}
	r.Inputs, r.Outputs = merge(r.Inputs, e.inputs), merge(r.Outputs, e.outputs)
	for name, facet := range e.job.Get("facets").ForEach {
		switch name.Str {
		case "sql":
			later(&r.Query, strings.Clone(facet.Get("query").Str))
			later(&r.Dialect, strings.Clone(facet.Get("dialect").Str))
		case "lineage":
			later(&r.Lineage, textOf(facet))
		case "jobType":
			processing := strings.ToUpper(facet.Get("processingType").Str)
			r.streaming = r.streaming || processing == "STREAMING" || processing == "SERVICE"
		}
	}
	later(&r.Parent, strings.Clone(e.runFacets.Get("parent.run.runId").Str))
	r.Unextracted = max(r.Unextracted, e.runFacets.Get("extractionError.failedTasks").Int())
	switch e.kind {
	case "START":
		r.started = true
	case "COMPLETE", "":
		r.complete = true
	case "FAIL", "ABORT":
		r.failed = true
	}
}

// written gives the outputs but for those that the run drops.
func (r *run) written() []dataset {
	return slices.DeleteFunc(slices.Clone(r.Outputs), func(d dataset) bool { return d.isDropped() })
}

func (r *run) writes() bool { return len(r.written()) > 0 || len(targetsOf(r.Lineage)) > 0 }

// isWhole reports whether the run has told all that it will. Its inputs may have come only with a START that was missed.
func (r *run) isWhole() bool {
	return (r.complete || r.streaming) && (r.started || len(r.Inputs) > 0 || r.Lineage != "")
}

// task gives a run that is whole. The runs of a job under one parent are the parts of one: Spark names each write of
// an application after its target alone.
func (r *run) task(job string) history.Task {
	task := history.Task{Job: job, Run: r.ID, Start: r.At, End: r.At, Content: r.content}
	if r.Parent != "" {
		part := xxhash.New()
		for _, d := range slices.Concat(r.Inputs, []dataset{{}}, r.Outputs) {
			_, _ = part.WriteString(d.Namespace + " " + d.Name + "\n") // never fails
		}
		_, _ = part.WriteString(r.work())
		task.Run, task.Shared, task.Part, task.Record = r.Parent, true, part.Sum64(), r.record
	}
	return task
}

// work tells apart two runs between the same datasets.
func (r *run) work() (text string) {
	for _, d := range r.Outputs {
		for column, field := range gjson.Get(d.ColumnLineage, "fields").ForEach {
			text += column.Str + field.Get("inputFields.#.field").Raw
		}
	}
	return text
}

func (r *run) record() string {
	text, _ := json.Marshal(r.masked()) // fails only for a year past 9999
	return string(text)
}

// Join gives a job from its graph.Runs.Tasks in several imports, or nil if they hold no run.
func Join(imports ...string) *resolve.Job {
	log := history.New(source, "")
	for _, text := range imports {
		for line := range strings.Lines(text) {
			if r := (&run{started: true, complete: true}); json.Unmarshal([]byte(line), r) == nil {
				log.Add(r.task(r.Job))
			}
		}
	}
	if jobs := log.Jobs(); len(jobs) > 0 {
		return jobs[0]
	}
	return nil
}

// masked gives the run without the data in its SQL and in its expressions.
func (r *run) masked() *run {
	kept := *r
	var quoting secret.Quoting
	if dialect, ok := engine.Named(r.script(resolve.Dataset{}).Dialect); ok {
		quoting = secret.Quoting{DoubleQuotes: dialect.DoubleQuotedStrings, Backslashes: dialect.BackslashEscapes}
	}
	mask := func(facet string) string {
		return description().ReplaceAllStringFunc(secret.Mask(facet), func(member string) string {
			key, value, _ := strings.Cut(member, ":")
			text, _ := json.Marshal(secret.MaskData(gjson.Parse(value).Str, quoting)) // a string never fails
			return key + ":" + string(text)
		})
	}
	kept.Query, kept.Lineage = secret.MaskDataToTrace(r.Query, quoting), mask(r.Lineage)
	for _, list := range []*[]dataset{&kept.Inputs, &kept.Outputs} {
		*list = slices.Clone(*list)
		for i := range *list {
			d := &(*list)[i]
			d.Namespace, d.Name, d.Symlinks, d.Lifecycle = secret.Mask(d.Namespace), secret.Mask(d.Name), secret.Mask(d.Symlinks), secret.Mask(d.Lifecycle)
			d.ColumnLineage, d.Lineage = mask(d.ColumnLineage), mask(d.Lineage)
		}
	}
	return &kept
}

var description = lazy.Regexp(`"\w*[dD]escription"\s*:\s*"(?:[^"\\]|\\.)*"`)
