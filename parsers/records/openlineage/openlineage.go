// Package openlineage reads OpenLineage events, and maps their names to ours and back.
package openlineage

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/araddon/dateparse"
	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/records/history"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

const source = "openlineage"

// How many bytes of events are remembered: of runs that go on, and of those that have ended, for a late event.
const (
	openBytes  = 48 << 20
	endedBytes = 8 << 20
)

// Format reads events that were saved to a file.
var Format = parsers.RecordFormat{
	Name: source,
	Claims: func(_ string, head []byte) bool {
		has := func(text string) bool { return bytes.Contains(head, []byte(text)) }
		return has(`"eventTime"`) && has(`"namespace"`) && (has(`"producer"`) || has(`"runId"`) || has(`"outputs"`))
	},
	Read: func(path string, records io.Reader) ([]*resolve.Job, error) {
		return new(Receiver).Read(path, records), nil
	},
}

// A Receiver adds up the events of each run, which arrive one by one. The zero value is ready, and it is safe for
// concurrent use.
type Receiver struct {
	mutex       sync.Mutex
	open, ended history.Recent[*run]
}

// Receive reads one event or an array of them, and gives the jobs that they change.
func (r *Receiver) Receive(body []byte) ([]*resolve.Job, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return history.ReadBody(source, body, r.add)
}

// Read reads a file of events, and gives the jobs that they change. The file transport writes a file for each event.
func (r *Receiver) Read(path string, records io.Reader) []*resolve.Job {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return history.ReadObjects(source, path, records, r.add)
}

// An event is the top level of a run, job or dataset event.
type event struct {
	kind, runID             string
	at                      time.Time
	job, dataset, runFacets gjson.Result
	inputs, outputs         []dataset
}

func parse(object gjson.Result) (event, error) {
	var e event
	for key, value := range object.ForEach {
		switch key.Str {
		case "eventType":
			e.kind = strings.ToUpper(value.Str)
		case "eventTime":
			if e.at = value.Time(); e.at.IsZero() && strings.HasPrefix(value.Str, "20") { // clients leave out the zone, or its colon
				e.at, _ = dateparse.ParseIn(value.Str, time.UTC)
			}
		case "run":
			e.runID, e.runFacets = value.Get("runId").Str, value.Get("facets")
		case "job":
			e.job = value
		case "dataset":
			e.dataset = value
		case "inputs":
			e.inputs = readDatasets(value)
		case "outputs":
			e.outputs = readDatasets(value)
		}
	}
	switch {
	case !e.job.Exists() && !e.dataset.Exists():
		return e, errors.New("this is not an OpenLineage event: it has neither a job nor a dataset")
	case e.at.IsZero():
		return e, errors.New("the event's eventTime is missing or is not a time such as 2024-05-01T02:00:00Z")
	case e.job.Exists() && !isNamed(e.job) || !e.job.Exists() && !isNamed(e.dataset):
		return e, errors.New("the event's job or dataset needs a namespace and a name")
	}
	if slices.ContainsFunc(slices.Concat(e.inputs, e.outputs), func(d dataset) bool { return d.Namespace == "" || d.Name == "" }) {
		return e, errors.New("each of the event's inputs and outputs needs a namespace and a name")
	}
	return e, nil
}

func readDatasets(list gjson.Result) (datasets []dataset) {
	for _, object := range list.Array() {
		datasets = append(datasets, readDataset(object))
	}
	return datasets
}

func isNamed(object gjson.Result) bool {
	return object.Get("namespace").Str != "" && object.Get("name").Str != ""
}

func nameOf(object gjson.Result) string {
	return secret.Mask(object.Get("namespace").Str + "/" + object.Get("name").Str)
}

func (r *Receiver) add(log *history.Log, line int, object gjson.Result) error {
	e, err := parse(object)
	if err != nil {
		return err
	}
	origin := resolve.Origin{File: log.Path(), Line: line, Flat: true}
	if !e.job.Exists() {
		d := readDataset(e.dataset)
		if d.Schema+d.Symlinks+d.Type != "" || d.isDropped() {
			describe(log, d, "", &run{Origin: origin, At: e.at, Inputs: []dataset{d}})
		}
		addLineageOf(log, d, origin, e.at)
		return nil
	}
	for _, d := range e.inputs { // a view may bring its own
		addLineageOf(log, d, origin, e.at)
	}
	state := r.runOf(nameOf(e.job), e, len(object.Raw))
	state.add(e, origin)
	switch task := (history.Task{Job: state.Job, Content: state.content}); {
	case state.failed && !state.shown:
	case !state.writes():
		// Under a name of its own, so that a run which found nothing to write does not replace one that did.
		if state.isWhole() && !state.failed && (len(state.Inputs) > 0 || state.Unextracted > 0) {
			log.Add(history.Task{Job: state.Job + "#reads", Run: state.ID, Start: state.At, End: state.At, Content: state.content})
		}
	case state.failed && !state.streaming || !state.isWhole():
		// Without a time, what is known so far shows for a new job, but never replaces a run that was whole.
		if state.shown = true; state.complete {
			task.Run = cmp.Or(state.Parent, state.ID)
		}
		log.Add(task)
	default:
		state.shown = true
		log.Add(state.task(state.Job))
	}
	return nil
}

// addLineageOf gives the sources that a dataset states for itself a job of their own, since the next event about it
// may hold only its schema.
func addLineageOf(log *history.Log, d dataset, origin resolve.Origin, at time.Time) {
	if d.ColumnLineage+d.Lineage != "" || d.isDropped() || gjson.Get(d.Lifecycle, "previousIdentifier").Exists() {
		describe(log, d, "#lineage", &run{Origin: origin, At: at, Outputs: []dataset{d}, started: true, complete: true})
	}
}

func describe(log *history.Log, d dataset, suffix string, told *run) {
	told.failed, told.describes = d.isDropped() || len(told.Outputs) > 0 && strings.Trim(d.ColumnLineage+d.Lineage+d.Lifecycle, "{}") == "", true
	log.Add(history.Task{Job: secret.Mask("dataset/"+d.Namespace+"/"+d.Name) + suffix, Run: told.At.String(), End: told.At, Content: told.content})
}

// runOf finds or starts the run of an event. An event without a run is whole in itself.
func (r *Receiver) runOf(job string, e event, size int) *run {
	if e.runID == "" {
		return &run{Job: job, ID: e.at.String(), started: true, complete: true}
	}
	r.open.Limit, r.ended.Limit = openBytes, endedBytes
	key := job + "\x00" + e.runID
	state := r.open.Get(key)
	if state == nil {
		state = r.ended.Get(key)
	}
	if state == nil {
		state = &run{Job: job, ID: strings.Clone(e.runID)}
	}
	state.size = max(state.size, size)
	if state.complete || state.failed || e.kind == "COMPLETE" || e.kind == "FAIL" || e.kind == "ABORT" {
		r.open.Delete(key)
		r.ended.Put(key, state, state.size)
	} else {
		r.open.Put(key, state, state.size)
	}
	return state
}
