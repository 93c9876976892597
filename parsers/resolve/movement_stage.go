package resolve

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// stageShelf has the URL of each external stage, by the stage's folder.
const stageShelf Shelf[string] = "stage"

// folderAt gives the table or folder at a path, which may start with a stage.
func (t *tracer) folderAt(path string, local bool, at sql.Span) *tableRef {
	if stage, ok := strings.CutPrefix(path, "@"); ok && t.dialect.Stages {
		name, rest, _ := strings.Cut(stage, "/")
		folder := t.stageFolder(sql.ParseName(name))
		if url, declared := stageShelf.Nearest(t.session, folder); declared {
			folder = url
		}
		path = strings.TrimSuffix(folder, "/") + "/" + rest
	}
	return t.tableAt(path, local, at)
}

// stageFolder gives the name of the files in a stage that lies in the engine's own storage.
func (t *tracer) stageFolder(name sql.Name) string {
	if len(name) == 0 || name[0] == "~" {
		return "stage://~"
	}
	_, qualified, _ := strings.Cut(t.qualify(name).key, ":")
	return "stage://" + qualified
}
