package ingest

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// Locate gives the source that Run would store a path under, and the path's name in it.
func Locate(ctx context.Context, db store.Store, path string, opts Options) (source, name string, err error) {
	in := Paths(path)
	places, _, err := in.places()
	if err != nil || len(places) == 0 {
		return cmp.Or(opts.Source, Uploads), ".", err
	}
	u, err := openUpdate(ctx, db, opts)
	if err != nil {
		return "", "", err
	}
	trees, err := u.locate(ctx, places, in)
	if err != nil {
		return "", "", err
	}
	return trees[0].Name, trees[0].scope[0], nil
}

// locate groups places into a tree for each source.
func (u *update) locate(ctx context.Context, places []place, in Input) ([]*tree, error) {
	type key struct{ name, root string }
	var keys []key
	groups := map[key][]place{}
	var folders []folderSource
	for _, s := range u.sorted() {
		if filepath.IsAbs(s.Place) && (u.opts.Source == "" || s.Name == u.opts.Source) {
			folders = append(folders, folderSource{s, realPath(s.Place)})
		}
	}
	slices.SortStableFunc(folders, func(a, b folderSource) int { return b.nearness() - a.nearness() })
	for _, p := range places {
		owner, err := u.ownerOf(ctx, p, folders)
		if err != nil {
			return nil, err
		}
		k := key{sourceName(p.spelt), p.home}
		if owner != nil {
			p.home, p.spelt, k = owner.root, owner.Place, key{owner.Name, owner.root}
		}
		if u.opts.Source != "" {
			k = key{name: u.opts.Source}
		}
		if groups[k] == nil {
			keys = append(keys, k)
		}
		groups[k] = append(groups[k], p)
	}
	trees := make([]*tree, len(keys))
	for i, k := range keys {
		trees[i] = u.treeOver(k.name, groups[k], in)
	}
	return trees, nil
}

// A folderSource is a source with the folder that its place leads to now.
type folderSource struct {
	graph.Source
	root string
}

// nearness ranks the sources around a path: the deepest first, and there the one that is named after its folder.
func (s folderSource) nearness() int { return 2*len(s.root) + bit(s.Name == sourceName(s.Place)) }

// ownerOf finds the stored source that a place is part of: one that already has jobs from it, else the one at its
// home, else a folder around it that was ingested whole.
func (u *update) ownerOf(ctx context.Context, p place, folders []folderSource) (*folderSource, error) {
	around := without(folders, func(s folderSource) bool { return !holds(s.root, p.at) })
	if len(around) == 1 && around[0].root == p.home {
		return &around[0], nil
	}
	for _, s := range around {
		heads, err := headsUnder(ctx, u.store, s.Name, []string{relative(s.root, p.at)})
		if err != nil || len(heads) > 0 {
			return &s, err
		}
	}
	for _, s := range around {
		if s.root == p.home || s.Whole && !p.inRepository || u.opts.Source != "" && !u.opts.Moved {
			return &s, nil
		}
	}
	return nil, nil
}

// headsUnder lists the jobs of a source whose file, or a file that they call, lies in scope.
func headsUnder(ctx context.Context, db store.Reader, source string, scope []string) ([]store.JobHead, error) {
	const fewQuestions = 50
	questions, covered := scope, setOf(scope...)
	if covered["."] || len(scope) > fewQuestions {
		questions = []string{""}
	}
	var heads []store.JobHead
	for _, under := range questions {
		found, err := db.JobHeads(ctx, store.JobFilter{Source: source, Under: under})
		if err != nil {
			return nil, err
		}
		heads = append(heads, found...)
	}
	return slices.DeleteFunc(heads, func(head store.JobHead) bool {
		return !isFromFile(head) || !covered.covers(head.File) && !slices.ContainsFunc(head.Calls, covered.covers)
	}), nil
}

func isFromFile(head store.JobHead) bool { return head.File != "" && head.LastSeen.IsZero() }
