package ingest

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/secret"
)

// refuseOnlyFile refuses an input of one file that cannot be read.
func (u *update) refuseOnlyFile() error {
	var files []*record
	for r := range u.records {
		if r.tree.asked && r.content != nil && !isSettings(r.Path) && r.tree.scanned.covers(r.Path) {
			files = append(files, r)
		}
	}
	if len(files) != 1 || files[0].content.err == nil || files[0].tree.root != "" && !slices.Equal(files[0].tree.scope, []string{files[0].Path}) ||
		isDir(absolute(files[0].tree.root, files[0].Path)) && files[0].tree.root != "" {
		return nil
	}
	return refuse(ErrBadInput, "%s: %s", files[0].Path, secret.Mask(withoutPath(files[0].content.err).Error()))
}

// refuseEmptied refuses a folder from which every job has gone, as from one that is not mounted.
func (r *round) refuseEmptied() error {
	for _, t := range r.trees {
		lost, kept := map[string]int{}, nameSet{}
		for _, file := range r.members {
			if file.tree == t && file.gone && t.asked {
				lost[t.askedFor(file.Path)] += len(file.Jobs)
			}
		}
		if len(lost) == 0 {
			continue
		}
		t.loadAll()
		for _, file := range t.all {
			name := file.Path
			if o := r.outcomes[file]; !file.gone && (len(file.Jobs) > 0 || o != nil && (len(o.jobs) > 0 || o.has(active))) {
				kept[t.askedFor(name)] = true
			}
		}
		for _, name := range t.scope {
			if lost[name] > 0 && !kept[name] {
				advice := "`riverhead remove " + t.Name + "` removes them"
				if name != "." {
					advice = "ingest the folder above it"
				}
				return refuse(ErrEmptied, "%s has lost all its jobs (%d), and may not be mounted; nothing was changed. If they are really gone, %s",
					pathIn(t.Source, name), lost[name], advice)
			}
		}
	}
	return nil
}

// askedFor gives the path in the scope that holds a file, or "".
func (t *tree) askedFor(name string) string {
	for _, asked := range t.scope {
		if asked == "." || name == asked || strings.HasPrefix(name, asked) && name[len(asked)] == '/' {
			return asked
		}
	}
	return ""
}
