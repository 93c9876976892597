package resolve

import "github.com/riverhead-lineage/riverhead/graph"

// Use notes that an engine's record says a dataset was read, and written nowhere.
func (s *Session) Use(at Origin, d Dataset) {
	if s.pass == tracing && s.options.Uses {
		s.uses = append(s.uses, graph.Use{File: at.File, Line: at.Line, Table: s.Name(d), How: graph.Select})
	}
}

// Folder gives a path's name in the graph, even if a table is stored in it.
func (s *Session) Folder(path string) string { return s.folderAt(path, false) }
