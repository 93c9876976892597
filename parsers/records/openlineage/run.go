package openlineage

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A run is the sum of its events so far.
type run struct {
	id              string
	origin          resolve.Origin
	at              time.Time // of its latest event
	size            int       // of its largest event
	inputs, outputs []dataset
	query, dialect  string

	started, complete, failed bool
	streaming                 bool // it is never meant to complete
	shown                     bool // a job has been given for it
}

// A dataset is an input or an output, with the JSON of the facets that are read.
type dataset struct {
	namespace, name                            string
	schema, symlinks, columnLineage, lifecycle string
}

func readDataset(object gjson.Result) dataset {
	var d dataset
	for key, value := range object.ForEach {
		switch key.Str {
		case "namespace":
			d.namespace = strings.Clone(value.Str)
		case "name":
			d.name = strings.Clone(value.Str)
		case "facets":
			d.schema = strings.Clone(value.Get("schema").Raw)
			d.symlinks = strings.Clone(value.Get("symlinks").Raw)
			d.columnLineage = strings.Clone(value.Get("columnLineage").Raw)
			d.lifecycle = strings.Clone(value.Get("lifecycleStateChange").Raw)
		}
	}
	return d
}

func (r *run) add(e event, origin resolve.Origin) {
	isLatest := !e.at.Before(r.at)
	if isLatest {
		r.at, r.origin = e.at, origin
	}
	later := func(held *string, incoming string) {
		if isLatest {
			*held = cmp.Or(incoming, *held)
		} else {
			*held = cmp.Or(*held, incoming)
		}
	}
	merge := func(held []dataset, list gjson.Result) []dataset {
		index := make(map[[2]string]int, len(held))
		for i, d := range held {
			index[[2]string{d.namespace, d.name}] = i
		}
		for _, object := range list.Array() {
			d := readDataset(object)
			i, ok := index[[2]string{d.namespace, d.name}]
			if !ok {
				index[[2]string{d.namespace, d.name}], held = len(held), append(held, d)
				continue
			}
			later(&held[i].schema, d.schema)
			later(&held[i].symlinks, d.symlinks)
			later(&held[i].columnLineage, d.columnLineage)
			later(&held[i].lifecycle, d.lifecycle)
		}
		return held
	}
	r.inputs, r.outputs = merge(r.inputs, e.inputs), merge(r.outputs, e.outputs)
	facets := e.job.Get("facets")
	later(&r.query, strings.Clone(facets.Get("sql.query").Str))
	later(&r.dialect, strings.Clone(facets.Get("sql.dialect").Str))
	r.streaming = r.streaming || strings.EqualFold(facets.Get("jobType.processingType").Str, "STREAMING")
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
	return slices.DeleteFunc(slices.Clone(r.outputs), func(d dataset) bool { return gjson.Get(d.lifecycle, "lifecycleStateChange").Str == "DROP" })
}

// isWhole reports whether the run has told all that it will. Its inputs may have come only with a START that was missed.
func (r *run) isWhole() bool {
	return (r.complete || r.streaming) && (r.started || len(r.inputs) > 0)
}
