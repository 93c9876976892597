package resolve

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// This file serves the readers that put their SQL together.

// Locate says where the lines of a script's text were written. Its File and Line are where it is run from: a line from
// another file counts as the one of that File before it, except in a gap.
func (script *Script) Locate(origins []eval.Origin) {
	if first := slices.IndexFunc(origins, func(o eval.Origin) bool { return o.File == script.File }); first >= 0 {
		script.Line = origins[first].Line
	}
	lines, regular := make([]int, len(origins)), true
	for i, origin := range origins {
		if lines[i] = origin.Line; origin.File != script.File {
			if lines[i] = max(script.Line, lines[max(i-1, 0)]); origin.File != "" {
				script.written = origins
			}
		}
		regular = regular && lines[i] == script.Line+i
	}
	if !regular {
		script.Lines = lines
	}
}

// writtenAt gives the file and line that a line of the script was written in.
func (script *Script) writtenAt(line int) (string, int) {
	if line >= 1 && line <= len(script.written) && script.written[line-1].File != "" {
		return script.written[line-1].File, script.written[line-1].Line
	}
	return script.File, script.fileLine(line)
}

// Declaring is true while only the job's DDL is looked at, and nothing is known of other jobs' tables.
func (s *Session) Declaring() bool { return s.pass == declaring }

// Traced gives the job with the steps and gaps that it has so far, or nil in a pass that keeps none.
func (s *Session) Traced() *graph.Job {
	if s.pass != tracing {
		return nil
	}
	return &s.result.Job
}

// Columns gives what is known of a dataset's columns. AllColumns stands for those that are not.
func (s *Session) Columns(d Dataset) []graph.Column {
	if columns := s.dataset(d).Columns; len(columns) > 0 {
		return columns
	}
	return []graph.Column{{Name: graph.AllColumns}}
}
