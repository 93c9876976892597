package review

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query/diff"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// An Edit is one file before and after a change. An empty text stands for no file.
type Edit struct{ Path, Old, New string }

// Edits judges a change to some files against the rest of a store's jobs. It touches no file on this machine.
func Edits(ctx context.Context, edits []Edit, opts Options) (*diff.Report, error) {
	if len(edits) == 0 {
		return nil, errors.New("no file is given")
	}
	texts := [2]map[string]ingest.File{{}, {}}
	edits, opts.Settings = slices.Clone(edits), nil
	for i, edit := range edits {
		name := path.Clean("/" + strings.ReplaceAll(edit.Path, `\`, "/"))[1:]
		if name == "" || path.Base(name) == settings.FileName || slices.ContainsFunc(edits[:i], func(e Edit) bool { return e.Path == name }) {
			return nil, fmt.Errorf("%q cannot be judged: each file needs a path of its own, and must not be a %s", edit.Path, settings.FileName)
		}
		edits[i].Path = name
		for side, text := range [...]string{edit.Old, edit.New} {
			if text != "" {
				texts[side][name] = ingest.Bytes(name, []byte(text))
			}
		}
	}
	old, now := sentVersion(texts[0]), sentVersion(texts[1])
	if opts.Store == nil {
		return compare(ctx, old, now, nil, opts)
	}
	stored, source, err := storedAt(ctx, edits, opts)
	if err != nil {
		return nil, err
	}
	for _, a := range stored.annotations {
		if a.Source == source && (a.Key == graph.CodeOwnersKey || a.Key == graph.PathOwnerKey) {
			now.notes = append(now.notes, a)
		}
	}
	report, err := compare(ctx, old, now, stored, opts)
	if err != nil {
		return nil, err
	}
	return report, stored.checkStandIns(ctx, old)
}

func sentVersion(files map[string]ingest.File) *version {
	v := listedVersion("", files)
	v.input = ingest.Upload(slices.SortedFunc(maps.Values(files), func(a, b ingest.File) int { return strings.Compare(a.Path, b.Path) })...)
	return v
}

// storedAt finds the jobs that the edited files stand in for, and their source.
func storedAt(ctx context.Context, edits []Edit, opts Options) (_ *stored, source string, err error) {
	s := &stored{store: opts.Store, own: map[string]bool{}, ownSources: map[string]bool{}}
	var sources []string
	for _, edit := range edits {
		heads, err := opts.Store.JobHeads(ctx, store.JobFilter{Source: opts.Source, Under: edit.Path})
		if err != nil {
			return nil, "", err
		}
		if len(heads) > 0 && edit.Old == "" {
			return nil, "", fmt.Errorf("%s has been ingested, so its old text is needed too", edit.Path)
		}
		for _, head := range heads {
			source, _, _ = strings.Cut(head.ID, "/")
			s.own[head.ID], sources = true, append(sources, source)
		}
	}
	if sources = sets.Sorted(sources); len(sources) > 1 {
		return nil, "", fmt.Errorf("several sources have such files; name one of %s", strings.Join(sources, ", "))
	}
	return s, source, s.readAnnotations(ctx)
}

// checkStandIns refuses files that do not do, by themselves, what the jobs that they replace were found to. A dbt model
// needs its project, and a script may get its names from another, and their breaks would go unseen.
func (s *stored) checkStandIns(ctx context.Context, old *version) error {
	touched := map[string]bool{}
	for _, job := range old.jobs {
		for _, table := range tablesOf(job.Job) {
			touched[table] = true
		}
	}
	for job, err := range s.store.JobsByID(ctx, slices.Sorted(maps.Keys(s.own))) {
		if err != nil {
			return err
		}
		for _, table := range tablesOf(job) {
			if !touched[table] {
				return fmt.Errorf("these files cannot be judged by themselves: the ingested job %s touches %s, and their old texts do not. "+
					"Send the other files of that job too, or its dialect, database or variables; or run `riverhead diff` in the repository", job.ID(), table)
			}
		}
	}
	return nil
}

func tablesOf(job *graph.Job) (tables []string) {
	for _, table := range job.Tables {
		tables = append(tables, table.Name)
	}
	for _, step := range job.Steps {
		tables = append(tables, step.Target)
	}
	for _, use := range job.Uses {
		tables = append(tables, use.Table)
	}
	return tables
}
