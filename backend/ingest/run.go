package ingest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Run brings a store up to date with an input. Jobs from paths replace those stored from the same paths, and the jobs
// of files that have left them are removed; other inputs only add and replace. Each job is stored whole or not at all.
func Run(ctx context.Context, db store.Store, in Input, opts Options) (*Summary, error) {
	opts.Uses = true
	p, err := newPipeline(opts)
	if err != nil {
		return nil, err
	}
	places, files, err := in.places()
	if err != nil {
		return nil, err
	}
	registry, err := openRegistry(ctx, db)
	if err != nil {
		return nil, err
	}
	trees, err := registry.locate(ctx, places, &opts)
	if err != nil {
		return nil, err
	}
	if len(files) > 0 {
		trees = append(trees, treeOf(files, in, &opts))
	}
	u := &update{registry: registry, settings: opts.settings(), contents: map[string]string{}}
	first := u.newPass(p, trees)
	if err := first.run(ctx, in.jobs); err != nil || p.summary.UpToDate {
		return p.summary, err
	}
	if err := first.refreshDependents(ctx); err != nil {
		return p.summary, err
	}
	return p.summary, registry.seal(ctx, u.contents)
}

// An update is one Run: a pass over the input, then passes over the stored jobs that depend on what it changed.
type update struct {
	*registry
	settings string
	contents map[string]string // of each source that has been begun: the digest to seal it with
	wrote    bool
}

// A pass reads some trees, and stores their jobs.
type pass struct {
	*update
	*pipeline
	trees    []*tree
	replaced map[string]store.JobHead // the stored jobs that this pass writes anew or removes
	incoming map[string]bool          // the IDs of the jobs that it traces
	absorbed []source
	watch    *shapeWatch // nil when the pass replaces all that the store holds
}

func (u *update) newPass(p *pipeline, trees []*tree) *pass {
	return &pass{update: u, pipeline: p, trees: trees, replaced: map[string]store.JobHead{}, incoming: map[string]bool{}}
}

func (p *pass) run(ctx context.Context, given []*resolve.Job) error {
	digests, err := p.read(ctx)
	if err != nil {
		return err
	}
	if len(given) == 0 && p.isUpToDate(digests) {
		for _, t := range p.trees {
			p.summary.Sources = append(p.summary.Sources, t.source)
		}
		p.summary.UpToDate = true
		return nil
	}
	loose, err := p.plan(ctx, p.trees, given, false)
	if err != nil {
		return err
	}
	if err := p.completeRuns(ctx, loose); err != nil {
		return err
	}
	holdsMore, err := p.claimSources(ctx, digests, loose)
	if err != nil {
		return err
	}
	jobs := append(takeJobs(p.trees), loose...)
	for _, job := range jobs {
		p.incoming[job.ID()] = true
	}
	var stored *declarations
	if p.opts.Stored = nil; holdsMore {
		stored = newDeclarations(ctx, p.store, func(id string) bool { _, replaced := p.replaced[id]; return replaced || p.incoming[id] })
		p.opts.Stored, p.watch = stored, newShapeWatch(p.store)
	}
	if err := p.write(ctx, jobs, stored); err != nil {
		return err
	}
	return p.removeVanished(ctx)
}

// read reads the trees, and gives the digest of each.
func (p *pass) read(ctx context.Context) ([]string, error) {
	digests := make([]string, len(p.trees))
	for i, t := range p.trees {
		t.list(p.summary)
		if !t.isWhole() && p.isStored(t) {
			if err := p.widen(ctx, t); err != nil {
				return nil, err
			}
		}
		if err := t.read(ctx, p.reader, true); err != nil {
			return nil, err
		}
		if t.root != "" {
			digests[i] = t.digest(&p.opts)
			continue
		}
		// Each text from a pipe gets a name of its own, or it would replace the one before.
		for i := range t.contents {
			if c := &t.contents[i]; c.named && c.err == nil {
				c.Path = fmt.Sprintf("%s-%08x", c.Path, uint32(c.digest))
				c.name = c.Path
			}
		}
	}
	return digests, nil
}

// isStored reports whether the stored source of a tree's name is that tree's own.
func (p *pass) isStored(t *tree) bool {
	s, known := p.sources[t.source]
	return known && t.root != "" && (s.Place == t.root || p.opts.Moved)
}

func (p *pass) isUpToDate(digests []string) bool {
	for i, t := range p.trees {
		if s := p.sources[t.source]; digests[i] == "" || s.content != digests[i] || s.Place != t.root {
			return false
		}
	}
	return len(p.trees) > 0 && !p.opts.Force && !p.unasked
}

// claimSources checks the names of all sources before it begins any, and finds the jobs to replace. It reports whether
// the store holds others too.
func (p *pass) claimSources(ctx context.Context, digests []string, loose []*resolve.Job) (holdsMore bool, err error) {
	before, claimed := maps.Clone(p.sources), map[string]string{}
	claim := func(name, place string, moved bool) error {
		s, err := p.claim(name, place, moved)
		if err == nil {
			p.sources[name] = s
			claimed[name] += ""
		}
		return err
	}
	for i, t := range p.trees {
		isStored := p.isStored(t)
		if len(t.jobs) == 0 && !isStored { // a folder of logs, which add up wherever they come from
			continue
		}
		_, claimedAlready := claimed[t.source]
		if err := claim(t.source, cmp.Or(t.root, uploadsPlace), p.opts.Moved && t.root != "" && !claimedAlready); err != nil {
			return false, err
		}
		if t.root == "" {
			continue
		}
		keepsSome, err := p.findReplaced(ctx, t, isStored)
		if err != nil {
			return false, err
		}
		if !keepsSome {
			delete(before, t.source)
		}
		if !t.lookedOut.Load() {
			claimed[t.source] = digests[i]
		}
		p.noteSettings(t, keepsSome)
	}
	for _, job := range loose {
		place := ""
		if job.Runs == nil {
			place = uploadsPlace
		}
		if err := claim(job.Source, place, false); err != nil {
			return false, err
		}
	}
	p.summary.Sources = append(p.summary.Sources, slices.Sorted(maps.Keys(claimed))...)
	for _, name := range p.summary.Sources {
		if !p.unasked {
			p.contents[name] = claimed[name]
		} else if _, begun := p.contents[name]; !begun {
			p.contents[name] = ""
		}
		if err := p.begin(ctx, p.sources[name]); err != nil {
			return false, err
		}
	}
	return len(before) > 0, nil
}

// noteSettings keeps track of whether all of a source was read with the same options, since only then can one of its
// files be read again unasked.
func (p *pass) noteSettings(t *tree, keepsSome bool) {
	s := p.sources[t.source]
	switch {
	case !keepsSome || t.isWhole():
		s.settings = p.settings
	case s.settings != p.settings && s.settings != "":
		s.settings = ""
		p.summary.note("the rest of %s was ingested with other options; riverhead.yaml keeps them the same", t.source)
	}
	s.whole = s.whole || t.isWhole()
	p.sources[t.source] = s
}
