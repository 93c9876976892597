// Package catalog reads the objects of a live database. Each comes as a file, so that it is ingested as any other.
package catalog

import (
	"encoding/json"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// An Object is a table, view, routine or the like, with all that its SQL does not say.
type Object struct {
	Dialect  string      `json:"dialect"`
	System   string      `json:"system,omitempty"`
	Host     string      `json:"host,omitempty"`
	Catalog  string      `json:"catalog,omitempty"`
	Database string      `json:"database,omitempty"`
	Gaps     []graph.Gap `json:"gaps,omitempty"`
	SQL      string      `json:"-"`
}

// mark starts the first line of an object's file.
const mark = "-- Riverhead catalog object "

// Text gives the file that Format reads.
func (o *Object) Text() string {
	header, _ := json.Marshal(o) // it holds only strings and numbers
	return mark + string(header) + "\n" + o.SQL
}

// Script gives the object's SQL, with its lines counted as the database would show them.
func (o *Object) Script(path string) resolve.Script {
	return resolve.Script{
		Origin: resolve.Origin{File: path, Line: 1}, Text: o.SQL, Dialect: o.Dialect, Catalog: o.Catalog,
		Connection: resolve.Connection{System: o.System, Host: o.Host, Database: o.Database},
	}
}

// Parse is the reverse of Text.
func Parse(text string) (o Object, ok bool) {
	text, ok = strings.CutPrefix(text, mark)
	if ok {
		text, o.SQL, _ = strings.Cut(text, "\n")
	}
	return o, ok && json.Unmarshal([]byte(text), &o) == nil
}

// Format reads an object's file. Its SQL is never taken for a template or a client's script.
var Format = parsers.Format{
	Name:   "database",
	Claims: func(file parsers.File) bool { return strings.HasPrefix(file.Text, mark) },
	Read: func(job parsers.Builder, file parsers.File, _ parsers.Call) {
		o, ok := Parse(file.Text)
		if !ok {
			o.Gaps = []graph.Gap{{Severity: graph.Error, Code: graph.GapUnreadable, Message: "its first line is damaged"}}
		}
		for _, gap := range o.Gaps {
			gap.Line = 1
			job.Gap(gap)
		}
		if o.SQL != "" {
			job.Add(o.Script(file.Path))
		}
	},
}
