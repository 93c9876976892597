package repo

import (
	"path"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
)

// submodulesFormat reports the submodules that are not checked out, whose jobs could use any table.
var submodulesFormat = parsers.Format{
	Name:   "git",
	Claims: func(file parsers.File) bool { return path.Base(file.Path) == ".gitmodules" },
	Read: func(job parsers.Builder, file parsers.File, _ parsers.Call) {
		for i, line := range strings.Split(file.Text, "\n") {
			key, value, _ := strings.Cut(line, "=")
			if !strings.EqualFold(strings.TrimSpace(key), "path") {
				continue
			}
			if folder := path.Join(path.Dir(file.Path), strings.Trim(value, " \t\r\"")); len(job.List(folder)) == 0 {
				job.Gap(graph.Gap{
					Line: i + 1, Severity: graph.Warning, Code: graph.GapMissingFile, Subject: folder,
					Message: "the submodule " + folder + " is not checked out; run git submodule update --init",
				})
			}
		}
	},
}
