package ingest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// An Account says what became of files.
type Account struct {
	Read         int             `json:"read"`
	ReadThrough  int             `json:"readThrough"`
	NotRead      int             `json:"notRead"`
	Writes       int             `json:"writes"` // statements that write, or may
	WritesTraced int             `json:"writesTraced"`
	Files        []AccountedFile `json:"files"` // by source and path
}

// An AccountedFile is a file with those that it is read through.
type AccountedFile struct {
	graph.File
	Through []string `json:"through,omitempty"`
}

// A FileFilter selects files; every field that is set must match.
type FileFilter struct {
	Source string
	Under  string     // a file or folder, with or without its source before it
	Fate   graph.Fate // narrows the list, and not the counts
}

// AccountFor says what became of each file that was ingested.
func AccountFor(ctx context.Context, db store.Reader, filter FileFilter) (*Account, error) {
	sources, err := db.Sources(ctx)
	if err != nil {
		return nil, err
	}
	if filter.Source != "" {
		if sources = without(sources, func(s graph.Source) bool { return s.Name != filter.Source }); len(sources) == 0 {
			return nil, refuse(store.ErrNotFound, "no source is named %q", filter.Source)
		}
	}
	account, under := &Account{Files: []AccountedFile{}}, setOf(cmp.Or(localName(filter.Under), "."))
	for _, source := range sources {
		files, err := db.Files(ctx, source.Name)
		if err != nil {
			return nil, err
		}
		slices.SortFunc(files, func(a, b graph.File) int { return strings.Compare(a.Path, b.Path) })
		callers := map[string][]string{}
		for _, file := range files {
			for _, name := range file.Calls {
				if file.Fate == graph.Read {
					callers[name] = append(callers[name], file.Path)
				}
			}
		}
		for _, file := range files {
			through := callers[plainName(file.Path)]
			if file.Fate == "" && through != nil { // it lies outside the paths that were ingested
				file.Fate = graph.ReadThrough
			}
			if file.Fate != "" && (under.covers(file.Path) || under.covers(source.Name+"/"+file.Path)) {
				account.add(file, through, filter.Fate)
			}
		}
	}
	return account, nil
}

func (a *Account) add(file graph.File, through []string, listed graph.Fate) {
	switch file.Fate {
	case graph.Read:
		a.Read, through = a.Read+1, nil
	case graph.ReadThrough:
		a.ReadThrough, file.Reason = a.ReadThrough+1, ""
	case graph.NotRead:
		if through == nil {
			a.NotRead++
		} else { // git ignores it
			a.ReadThrough, file.Fate, file.Reason = a.ReadThrough+1, graph.ReadThrough, ""
		}
	}
	a.Writes, a.WritesTraced = a.Writes+file.Writes, a.WritesTraced+file.Traced
	if listed == "" || listed == file.Fate {
		a.Files = append(a.Files, AccountedFile{file, through})
	}
}

// IsIgnored reports whether a file or folder was left out because git ignores it.
func IsIgnored(file graph.File) bool { return file.Reason == Ignored.explained() }
