package store

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// An Annotation belongs to a source, which has a page of them for each key.
type Annotation = graph.Annotation

// knownAnnotations are those of one version of the store, by the keys that were asked for.
type knownAnnotations struct {
	version int64
	lists   map[string][]Annotation
}

func (s *store) Annotations(ctx context.Context, keys ...string) ([]Annotation, error) {
	asked, known := strings.Join(keys, "/"), s.annotations.Load()
	if known != nil {
		if list, has := known.lists[asked]; has {
			if version, err := s.backend.Version(ctx); err != nil || version == known.version {
				return list, err
			}
		}
	}
	return read(ctx, s, func(snapshot Snapshot) ([]Annotation, error) {
		names, err := pageNames(ctx, snapshot, annotationPages)
		if err != nil {
			return nil, err
		}
		var list []Annotation
		if names = slices.DeleteFunc(names, func(name string) bool { return len(keys) > 0 && !slices.Contains(keys, path.Base(name)) }); len(names) > 0 {
			if list, err = itemsIn[Annotation](ctx, snapshot, names...); err != nil {
				return nil, err
			}
		}
		now := knownAnnotations{snapshot.Version(), map[string][]Annotation{}}
		if known != nil && known.version == now.version {
			maps.Copy(now.lists, known.lists)
		}
		now.lists[asked] = list
		s.annotations.Store(&now)
		return list, nil
	})
}

func (s *store) Annotate(ctx context.Context, source string, annotations []Annotation) error {
	if err := checkSourceName(source); err != nil {
		return err
	}
	prefix, content := pagesOf(annotationPages, source), map[string][]Annotation{}
	for _, a := range annotations {
		a.Source = source
		content[prefix+a.Key] = append(content[prefix+a.Key], a)
	}
	return s.backend.Write(ctx, func(snapshot Snapshot) (update Update, err error) {
		names, err := pageNames(ctx, snapshot, prefix)
		if err != nil {
			return update, err
		}
		stored, err := snapshot.Pages(ctx, names)
		if err != nil {
			return update, err
		}
		before := map[string][]byte{}
		for _, page := range stored {
			if before[page.Name] = page.Data; content[page.Name] == nil {
				update.Pages = append(update.Pages, Page{Name: page.Name})
			}
		}
		for _, name := range slices.Sorted(maps.Keys(content)) {
			if err := putIfChanged(&update, name, content[name], before[name]); err != nil {
				return update, err
			}
		}
		return update, nil
	})
}

func (e *encoder) owner(o *graph.Owner) {
	e.text(o.Name)
	e.text(o.From)
	e.text(o.File)
	e.int(o.Line)
	e.text(o.Section)
}

func (c cursor) owner() graph.Owner {
	return graph.Owner{Name: c.text(), From: c.text(), File: c.text(), Line: c.int(), Section: c.text()}
}

// NamesOwners reports whether the job's Head may have Owners, or a Task with one, without decoding it.
func (o *Outline) NamesOwners() bool {
	head := o.part(headPart)
	head.skip(4)
	head.skip(head.int() + 2)
	head.section()
	task, owners := head.section(), head.section()
	return task.more() || owners.more()
}

// FilesThatWrite gives the file of each step that writes a table.
func (o *Outline) FilesThatWrite(table string) (files []string) {
	for step := range o.steps() {
		if step.Target == table {
			files = append(files, step.File)
		}
	}
	return files
}

// Makers gives the jobs that write the table, or if there are none, those that declare it.
func (n *Vertex) Makers() []*Outline {
	mentions := n.writes
	if len(mentions) == 0 {
		mentions = n.declarations
	}
	jobs := make([]*Outline, len(mentions))
	for i, m := range mentions {
		jobs[i] = n.Job(m)
	}
	return byID(jobs)
}
