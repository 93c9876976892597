package ingest

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// uploadsPlace is the Place of a source that holds uploaded files. One that holds only engines' records has none.
const uploadsPlace = "uploaded files"

// A source is a stored source, with what ingest notes in its Digest.
type source struct {
	graph.Source
	settings string // the digest of the options that all its files were read with; empty if they differed
	content  string // the digest of the last input, while the store is known to hold just what that input gives
	whole    bool   // its whole place has been ingested, and not only some files in it
}

const wholeMark = "whole"

func parseSource(stored graph.Source) source {
	s := source{Source: stored}
	if parts := strings.Split(stored.Digest, "/"); len(parts) == 3 {
		s.settings, s.content, s.whole = parts[0], parts[1], parts[2] == wholeMark
	}
	return s
}

func (s source) stored() graph.Source {
	if s.Digest = s.settings + "/" + s.content + "/"; s.whole {
		s.Digest += wholeMark
	}
	return s.Source
}

// nearness ranks the sources around a path: the deepest first, and there the one that is named after its folder.
func (s source) nearness() int {
	if s.Name == sourceName(s.Place) {
		return 2*len(s.Place) + 1
	}
	return 2 * len(s.Place)
}

// A registry is a store's sources, as one run sees and changes them.
type registry struct {
	store   store.Store
	sources map[string]source
	token   string // stands for the content of each source that this run is writing
}

func openRegistry(ctx context.Context, db store.Store) (*registry, error) {
	r := &registry{store: db, token: rand.Text()}
	return r, r.reload(ctx)
}

func (r *registry) reload(ctx context.Context) error {
	stored, err := r.store.Sources(ctx)
	r.sources = map[string]source{}
	for _, s := range stored {
		r.sources[s.Name] = parseSource(s)
	}
	return err
}

func (r *registry) sorted() []source {
	return slices.SortedFunc(maps.Values(r.sources), func(a, b source) int { return strings.Compare(a.Name, b.Name) })
}

func (r *registry) put(ctx context.Context, s source) error {
	r.sources[s.Name] = s
	return r.store.PutSource(ctx, s.stored())
}

// begin notes that a source is being written, so that an ingest cut short is never taken for a complete one.
func (r *registry) begin(ctx context.Context, s source) error {
	s.content, s.Ingested = r.token, time.Now().UTC()
	return r.put(ctx, s)
}

// seal records what the sources that this run began now hold, unless another run has written meanwhile.
func (r *registry) seal(ctx context.Context, contents map[string]string) error {
	if err := r.reload(ctx); err != nil {
		return err
	}
	for _, s := range r.sorted() {
		content, begun := contents[s.Name]
		if !begun {
			continue
		}
		if s.content != r.token {
			content = ""
		}
		s.content = content
		if err := r.put(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// unsealOthers makes the next ingest of each other source trace it again, as it may depend on what is about to change.
func (r *registry) unsealOthers(ctx context.Context) error {
	if err := r.reload(ctx); err != nil {
		return err
	}
	for _, s := range r.sorted() {
		if s.content != "" && s.content != r.token {
			s.content = ""
			if err := r.put(ctx, s); err != nil {
				return err
			}
		}
	}
	return nil
}

// Locate gives the source that Run would store a path under, and the path's name in it.
func Locate(ctx context.Context, db store.Store, path string, opts Options) (source, name string, err error) {
	places, _, err := Paths(path).places()
	if err != nil || len(places) == 0 {
		return cmp.Or(opts.Source, uploads), ".", err
	}
	r, err := openRegistry(ctx, db)
	if err != nil {
		return "", "", err
	}
	trees, err := r.locate(ctx, places, &opts)
	if err != nil {
		return "", "", err
	}
	return trees[0].source, trees[0].scope[0], nil
}

// locate groups places into a tree for each source.
func (r *registry) locate(ctx context.Context, places []place, opts *Options) ([]*tree, error) {
	type key struct{ name, root string }
	var keys []key
	groups := map[key][]place{}
	for _, p := range places {
		owner, found, err := r.ownerOf(ctx, p, opts)
		if err != nil {
			return nil, err
		}
		k := key{sourceName(p.home), p.home}
		if found {
			p.home, k = owner.Place, key{owner.Name, owner.Place}
		}
		if opts.Source != "" {
			k = key{name: opts.Source}
		}
		if groups[k] == nil {
			keys = append(keys, k)
		}
		groups[k] = append(groups[k], p)
	}
	trees := make([]*tree, len(keys))
	for i, k := range keys {
		trees[i] = treeOver(groups[k])
		trees[i].source = k.name
	}
	return trees, nil
}

// ownerOf finds the stored source that a place is part of: one that already has jobs from it, else the one at its
// home, else a folder around it that was ingested whole.
func (r *registry) ownerOf(ctx context.Context, p place, opts *Options) (source, bool, error) {
	around := slices.DeleteFunc(r.sorted(), func(s source) bool {
		return !filepath.IsAbs(s.Place) || !holds(s.Place, p.at) || opts.Source != "" && s.Name != opts.Source
	})
	slices.SortStableFunc(around, func(a, b source) int { return b.nearness() - a.nearness() })
	if len(around) == 1 && around[0].Place == p.home {
		return around[0], true, nil
	}
	for _, s := range around {
		heads, err := headsUnder(ctx, r.store, s.Name, []string{relative(s.Place, p.at)})
		if err != nil || len(heads) > 0 {
			return s, true, err
		}
	}
	for _, s := range around {
		if s.Place == p.home || s.whole && !p.inRepository || opts.Source != "" && !opts.Moved {
			return s, true, nil
		}
	}
	return source{}, false, nil
}

// claim gives a source's record for a place, and refuses a name that another place has.
func (r *registry) claim(name, place string, moved bool) (source, error) {
	s := r.sources[name]
	if place != "" && s.Place != "" && s.Place != place && !moved {
		advice := "give this one another name with --source"
		if filepath.IsAbs(s.Place) && filepath.IsAbs(place) {
			advice += ", or pass --moved if it is the same one"
		}
		return s, refuse(ErrSourceTaken, "the source %q already stands for %s, not %s: %s", name, s.Place, place, advice)
	}
	s.Name, s.Place = name, cmp.Or(place, s.Place)
	return s, nil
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
