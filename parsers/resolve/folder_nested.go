package resolve

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// checkNestedFolders reports each folder that the job uses inside a table's LOCATION. Whether its files are rows of
// that table depends on the engine's settings, or on partitions that were not seen.
func (s *Session) checkNestedFolders() {
	var checked map[string]bool
	check := func(step *graph.Step, folder string) {
		if strings.IndexByte(folder, '/') < 0 || graph.KindOf(folder) != graph.Folder || checked[folder] {
			return
		}
		if checked == nil {
			checked = map[string]bool{}
		}
		checked[folder] = true
		if table := s.tableAround(folder); table != "" {
			s.Gap(graph.Gap{
				File: step.File, Line: step.Line, Code: graph.GapUnsupported, Subject: folder, Tables: []string{folder, table},
				Mentions: graph.MentionsOf("select * from " + table),
				Message:  folder + " lies inside the LOCATION of " + table + ", and is not known to be a part of that table",
			})
		}
	}
	for i := range s.result.Job.Steps {
		step := &s.result.Job.Steps[i]
		check(step, step.Target)
		for _, edge := range step.Edges {
			check(step, edge.From)
		}
	}
}

// tableAround gives a table that is stored in the nearest folder above one.
func (s *Session) tableAround(folder string) string {
	for {
		end := strings.LastIndexByte(folder, '/')
		if folder = folder[:max(end, 0)]; !strings.Contains(folder, "/") {
			return ""
		}
		tables := s.tablesStoredIn(folder)
		if tables == nil {
			tables = s.catalog.storedLocations()[folder]
		}
		if tables != nil {
			return tables[0]
		}
	}
}
