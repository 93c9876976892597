package server

import (
	"fmt"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// numberRefills renames a temporary table each time that it is emptied and filled again, as "tmp #2". Drawn as one
// card, what fed it before would seem to feed what reads it after.
func numberRefills(result *resolve.Result) {
	lasting, filled, lives := map[string]bool{}, map[string]bool{}, map[string]int{}
	for _, step := range result.Job.Steps {
		lasting[step.Target] = true
	}
	current := func(name string) string {
		if lives[name] == 0 {
			return name
		}
		return fmt.Sprintf("%s #%d", name, lives[name]+1)
	}
	for i := range result.Statements {
		s := &result.Statements[i]
		edges := slices.Clone(s.Edges)
		for k := range edges {
			edges[k].From = current(edges[k].From)
		}
		for _, name := range emptiedBy(s) {
			if filled[name] && !lasting[name] {
				lives[name], filled[name] = lives[name]+1, false
			}
		}
		for k := range edges {
			edges[k].To = current(edges[k].To)
		}
		s.Edges, s.Writes = edges, slices.Clone(s.Writes)
		for k, name := range s.Writes {
			s.Writes[k], filled[name] = current(name), true
		}
	}
}

func emptiedBy(s *resolve.Statement) []string {
	switch {
	case s.Kind == "drop" || s.Kind == "truncate":
		return slices.Concat(s.Affects, s.Writes)
	case strings.HasPrefix(s.Kind, "create"):
		return s.Writes
	}
	return s.Replaces
}
