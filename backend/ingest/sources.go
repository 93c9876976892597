package ingest

import (
	"context"
	"crypto/rand"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A registry is a store's sources, as one run finds and changes them.
type registry struct {
	store   store.Store
	found   map[string]graph.Source // as they were when the run began
	claimed map[string]bool         // those that it has begun to write
	token   string                  // the Unfinished of each source that this run is writing
	loaded  bool                    // every source has a tree
}

func (r *registry) open(ctx context.Context, db store.Store) (err error) {
	r.store, r.claimed, r.token = db, map[string]bool{}, rand.Text()
	r.found, err = r.sources(ctx)
	return err
}

func (r *registry) sources(ctx context.Context) (map[string]graph.Source, error) {
	stored, err := r.store.Sources(ctx)
	byName := make(map[string]graph.Source, len(stored))
	for _, s := range stored {
		byName[s.Name] = s
	}
	return byName, err
}

func (r *registry) sorted() []graph.Source {
	return slices.SortedFunc(maps.Values(r.found), func(a, b graph.Source) int { return strings.Compare(a.Name, b.Name) })
}

// treeNamed gives the tree of a source that is stored, or nil.
func (u *update) treeNamed(name string) *tree {
	for _, t := range u.trees {
		if t.Name == name && (t.stored || t.begun) {
			return t
		}
	}
	return nil
}

// attach finds what is stored of a tree that is asked for.
func (t *tree) attach(ctx context.Context) error {
	s, known := t.found[t.Name]
	switch {
	case known && (s.Place == t.Place || t.root != "" && filepath.IsAbs(s.Place) && realPath(s.Place) == t.root):
		t.stored, t.Source = true, s
	case known && t.opts.Moved && t.lasts() && t.treeNamed(t.Name) == nil:
		s.Place, s.Options = t.Place, movedOptions(s, t.Place)
		t.stored, t.Source = true, s
	default:
		return nil
	}
	maps.Copy(t.kept, s.Options)
	if t.root != "" {
		t.widen()
	}
	return t.load(ctx, t.store)
}

// movedOptions makes the paths among a source's options that led into its place lead into another.
func movedOptions(s graph.Source, place string) map[string]map[string][]string {
	moved := map[string]map[string][]string{}
	for name, values := range s.Options {
		moved[name] = map[string][]string{}
		for flag, all := range values {
			for _, value := range all {
				if settings.IsPath(flag) && holds(s.Place, value) {
					value = absolute(place, relative(s.Place, value))
				}
				moved[name][flag] = append(moved[name][flag], value)
			}
		}
	}
	return moved
}

// widen adds to the scope what an ingest that was cut short left undone, and the folder of a .gitignore.
func (t *tree) widen() {
	var wider []string
	for _, name := range slices.Concat(t.scope, t.Pending) {
		if path.Base(name) == ".gitignore" && t.Whole {
			name = path.Dir(name)
		}
		if exists(absolute(t.root, name)) {
			wider = append(wider, name)
		}
	}
	all := setOf(wider...)
	t.scope = slices.DeleteFunc(sets.Sorted(wider), func(name string) bool { return name != "." && all.covers(path.Dir(name)) })
}

// differs reports whether a source that is asked for is to be stored otherwise, even if none of its files has changed.
func (t *tree) differs() bool {
	s := t.found[t.Name]
	return t.stored && (!t.isTrusted() || s.Place != t.Place || t.isWhole() && !s.Whole && t.lasts() || !reflect.DeepEqual(t.keptForLater(), s.Options))
}

// loadOthers gives a tree to each source that the input may reach or need. One whose folder or settings are not as they
// should be gets no zones, and so is not at hand.
func (u *update) loadOthers(ctx context.Context) error {
	if u.loaded {
		return nil
	}
	u.loaded = true
	for _, s := range u.sorted() {
		if s.Place == "" || u.treeNamed(s.Name) != nil {
			continue
		}
		t, err := u.storedTree(ctx, s)
		if err != nil {
			return err
		}
		if isDatabase(s) && t.isTrusted() {
			t.recall()
		}
		if t.root != "" && t.isTrusted() && t.isMounted() {
			if t.settle(t.settingsAbove(append(t.recordedSettings(), "."))) != nil {
				clear(t.zones)
			}
		}
		if t.zones["."] == nil {
			t.loadAll()
		}
	}
	return nil
}

func (u *update) storedTree(ctx context.Context, s graph.Source) (*tree, error) {
	t := u.newTree(s.Name)
	if t.Source, t.stored = s, true; filepath.IsAbs(s.Place) {
		t.root = realPath(s.Place)
	}
	maps.Copy(t.kept, s.Options)
	u.trees, u.indexed = append(u.trees, t), false
	return t, t.load(ctx, u.store)
}

// isMounted reports whether any file of the source's jobs is where it was.
func (t *tree) isMounted() bool {
	isThere := func(r *record) bool { return len(r.Jobs) > 0 && exists(absolute(t.root, r.Path)) }
	for _, more := range []store.FileParts{{}, {true}, store.AllFileParts()} {
		if t.partial {
			t.loadParts(more)
		}
		if slices.ContainsFunc(t.all, isThere) {
			return true
		}
	}
	return false
}

// absorbInner takes over the folders in a tree that were ingested before it, as sources of their own, with their
// options. Their jobs would otherwise be stored twice.
func (u *update) absorbInner(ctx context.Context) error {
	for _, t := range slices.Clone(u.trees) {
		for _, inner := range u.sorted() {
			if t.root == "" || !filepath.IsAbs(inner.Place) || inner.Name != sourceName(inner.Place) || inner.Name == t.Name || u.treeNamed(inner.Name) != nil {
				continue
			}
			at := realPath(inner.Place)
			folder := relative(t.root, at)
			if !holds(t.root, at) || folder == "." || !setOf(t.scope...).covers(folder) ||
				!slices.ContainsFunc(walkAsPart(t.root, []string{folder}).files, func(file File) bool { return file.skip == "" }) {
				continue
			}
			for name, values := range inner.Options {
				t.kept[path.Join(folder, name)] = values
			}
			if err := u.dissolve(ctx, inner); err != nil {
				return err
			}
			u.summary.note("the source %s lies inside %s, and is now part of it", inner.Name, t.Name)
		}
	}
	return nil
}

// dissolve drops all the files of a source. It goes at the end of the run, unless it holds logged jobs too.
func (u *update) dissolve(ctx context.Context, s graph.Source) error {
	s.ReadWith = "" // so that jobs which no record has are found too
	t, err := u.storedTree(ctx, s)
	if err != nil {
		return err
	}
	t.dissolved, u.changedLoose = true, u.changedLoose || u.found[s.Name].ReadWith == ""
	if t.zones["."], err = u.plainZone(); err != nil {
		return err
	}
	if err := t.recordJobs(ctx, u.store); err != nil {
		return err
	}
	for _, r := range t.all {
		r.gone = true
		u.mark(r)
	}
	return nil
}
