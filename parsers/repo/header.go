package repo

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
)

// authorOf reads the header that DataWorks puts among the first comments of a node: --author:NAME, or ##author:NAME.
func authorOf(file parsers.File) []graph.Owner {
	const headerBytes = 1024
	head, number := file.Text[:min(len(file.Text), headerBytes)], 0
	for line := range strings.Lines(head) {
		number++
		line = strings.TrimSpace(line)
		if name, found := strings.CutPrefix(strings.TrimLeft(line, "-#"), "author:"); found && line[0] != 'a' && strings.TrimSpace(name) != "" {
			return []graph.Owner{{Name: strings.Clone(strings.TrimSpace(name)), From: graph.FromHeader, File: file.Path, Line: number}}
		} else if line != "" && line[0] != '-' && line[0] != '#' {
			break
		}
	}
	return nil
}
