package ingest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// An Account says what became of files.
type Account struct {
	Read         int             `json:"read"`
	ReadThrough  int             `json:"readThrough"`
	NotRead      int             `json:"notRead"`
	Writes       int             `json:"writes"` // statements that write, or may
	WritesTraced int             `json:"writesTraced"`
	Files        []AccountedFile `json:"files"` // by source and path
	Listed       int             `json:"-"`     // how many files the list would have without its limit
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
	Text   string     // so does this part of a file's source and path, in any letter case
	Limit  int        // of the list; 0 for all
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
	account := &Account{Files: []AccountedFile{}}
	for _, source := range sources {
		if err := account.addSource(ctx, db, source.Name, filter); err != nil {
			return nil, err
		}
	}
	account.cut(filter.Limit)
	return account, nil
}

func (a *Account) addSource(ctx context.Context, db store.Reader, source string, filter FileFilter) error {
	callers, under := map[string][]string{}, setOf(cmp.Or(localName(filter.Under), "."))
	var waiting []graph.File // to know their callers
	add := func(file graph.File) {
		through := sets.Sorted(callers[plainName(file.Path)])
		if file.Fate == "" && through != nil { // it lies outside the paths that were ingested
			file.Fate = graph.ReadThrough
		}
		if file.Fate != "" && (under.covers(file.Path) || under.covers(source+"/"+file.Path)) {
			a.add(file, through, filter)
		}
	}
	const partsAtOnce = 8
	for first := 0; first < len(store.FileParts{}); first += partsAtOnce {
		var parts store.FileParts
		for i := range partsAtOnce {
			parts[first+i] = true
		}
		files, err := db.FilesIn(ctx, source, parts)
		if err != nil {
			return err
		}
		for _, file := range files {
			if file.Lookups = nil; file.Fate != graph.Read {
				waiting = append(waiting, file)
				continue
			}
			for _, name := range file.Calls {
				callers[name] = append(callers[name], file.Path)
			}
			add(file)
		}
	}
	for _, file := range waiting {
		add(file)
	}
	return nil
}

// cut sorts the list, and keeps its first files.
func (a *Account) cut(limit int) {
	slices.SortFunc(a.Files, func(x, y AccountedFile) int {
		return cmp.Or(strings.Compare(x.Source, y.Source), strings.Compare(x.Path, y.Path))
	})
	if limit > 0 {
		a.Files = a.Files[:min(len(a.Files), limit)]
	}
}

func (a *Account) add(file graph.File, through []string, filter FileFilter) {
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
	if cmp.Or(filter.Fate, file.Fate) != file.Fate ||
		filter.Text != "" && !strings.Contains(strings.ToLower(file.Source+"/"+file.Path), strings.ToLower(strings.TrimSpace(filter.Text))) {
		return
	}
	if a.Files, a.Listed = append(a.Files, AccountedFile{file, through}), a.Listed+1; filter.Limit > 0 && len(a.Files)/4 > filter.Limit {
		a.cut(filter.Limit)
	}
}

// IsIgnored reports whether a file or folder was left out because git ignores it.
func IsIgnored(file graph.File) bool { return file.Reason == Ignored.explained() }
