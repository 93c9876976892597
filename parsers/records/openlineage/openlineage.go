// Package openlineage reads OpenLineage events, and maps their names to ours and back.
package openlineage

import (
	"bytes"
	"errors"
	"io"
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
	kind, runID                   string
	at                            time.Time
	job, dataset, inputs, outputs gjson.Result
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
			e.runID = value.Get("runId").Str
		case "job":
			e.job = value
		case "dataset":
			e.dataset = value
		case "inputs":
			e.inputs = value
		case "outputs":
			e.outputs = value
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
	for _, list := range []gjson.Result{e.inputs, e.outputs} {
		for _, dataset := range list.Array() {
			if !isNamed(dataset) {
				return e, errors.New("each of the event's inputs and outputs needs a namespace and a name")
			}
		}
	}
	return e, nil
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
		described := &run{origin: origin, inputs: []dataset{readDataset(e.dataset)}}
		log.Add(history.Task{Job: "dataset/" + nameOf(e.dataset), Run: e.at.String(), End: e.at, Content: described.content})
		return nil
	}
	name := nameOf(e.job)
	state := r.runOf(name, e, len(object.Raw))
	state.add(e, origin)
	task := history.Task{Job: name, Run: state.id, Start: state.at, End: state.at, Content: state.content}
	switch {
	case len(state.written()) == 0, state.failed && !state.shown:
		return nil
	case state.failed && !state.streaming || !state.isWhole():
		// Without a time, what is known so far shows for a new job, but never replaces a run that was whole.
		task.Start, task.End = time.Time{}, time.Time{}
		if !state.complete {
			task.Run = ""
		}
	}
	state.shown = true
	log.Add(task)
	return nil
}

// runOf finds or starts the run of an event. An event without a run is whole in itself.
func (r *Receiver) runOf(job string, e event, size int) *run {
	if e.runID == "" {
		return &run{id: e.at.String(), started: true, complete: true}
	}
	r.open.Limit, r.ended.Limit = openBytes, endedBytes
	key := job + "\x00" + e.runID
	state := r.open.Get(key)
	if state == nil {
		state = r.ended.Get(key)
	}
	if state == nil {
		state = &run{id: strings.Clone(e.runID)}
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
