package graph

import (
	"cmp"
	"slices"
	"strings"
)

// An Owner is a person or team to tell of a change, with the place that says so.
type Owner struct {
	Name    string `json:"name"`
	From    string `json:"from" doc:"riverhead.yaml, CODEOWNERS, dbt meta, dbt group, dbt exposure, scheduler, header or log"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Section string `json:"section,omitempty" doc:"Of a CODEOWNERS file, or the name of a dbt group"`
}

// Where an Owner or an Annotation is from.
const (
	FromSettings    = "riverhead.yaml"
	FromCodeOwners  = "CODEOWNERS"
	FromDBTMeta     = "dbt meta"
	FromDBTTags     = "dbt tags"
	FromDBTGroup    = "dbt group"
	FromDBTExposure = "dbt exposure"
	FromScheduler   = "scheduler"
	FromHeader      = "header"
	FromLog         = "log"
)

// JoinOwners gives the owners of several lists, sorted and without repeats. It changes none of them.
func JoinOwners(lists ...[]Owner) []Owner {
	all := slices.Concat(lists...)
	slices.SortFunc(all, func(a, b Owner) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.From, b.From), strings.Compare(a.File, b.File),
			a.Line-b.Line, strings.Compare(a.Section, b.Section))
	})
	return slices.Compact(all)
}
