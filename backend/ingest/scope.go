package ingest

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// widen adds to part of a source the files that it cannot be read without: those of the stored jobs that run it.
func (p *pass) widen(ctx context.Context, t *tree) error {
	heads, err := headsUnder(ctx, p.store, t.source, t.scope)
	if err != nil {
		return err
	}
	needs, err := p.alsoNeeded(ctx, t, filesOf(heads))
	if err != nil {
		return err
	}
	if t.heads = heads; needs != nil {
		all, err := headsUnder(ctx, p.store, t.source, []string{"."})
		if err != nil {
			return err
		}
		heads = append(without(all, func(head store.JobHead) bool { return !needs(head) }), heads...)
	}
	scope := setOf(t.scope...)
	t.beyond = nameSet{}
	for _, name := range slices.Sorted(maps.Keys(filesOf(heads))) {
		if at := absolute(t.root, name); !scope.covers(name) && isReadable(at) {
			t.beyond[name] = true
			t.files = append(t.files, diskFile(name, at))
		}
	}
	return nil
}

// alsoNeeded picks out the stored jobs that are tied to a tree's files without running them; it is nil if none can be.
func (p *pass) alsoNeeded(ctx context.Context, t *tree, stored nameSet) (func(store.JobHead) bool, error) {
	sameOptions := p.sources[t.source].settings == p.settings
	if sameOptions && p.opts.Fold != nil { // any job may write or read a table that has been folded away
		return func(store.JobHead) bool { return true }, nil
	}
	arrived := nameSet{}
	for _, file := range t.files {
		if !stored[file.Path] {
			arrived[path.Base(file.Path)] = true
		}
	}
	waiting := map[string]bool{} // jobs that called one of the files before it was there
	if len(arrived) > 0 {
		gaps, err := p.store.Gaps(ctx)
		if err != nil {
			return nil, err
		}
		for _, gap := range gaps {
			if gap.Code == graph.GapMissingFile && arrived[path.Base(gap.Subject)] {
				waiting[gap.Source+"/"+gap.Job] = true
			}
		}
	}
	joinsRows := sameOptions && len(p.opts.Params) > 0 // all the files that use a parameter row make one job
	if len(waiting) == 0 && !joinsRows {
		return nil, nil
	}
	return func(head store.JobHead) bool {
		return waiting[head.ID] || joinsRows && head.ID != t.source+"/"+head.File
	}, nil
}

func filesOf(heads []store.JobHead) nameSet {
	files := nameSet{}
	for _, head := range heads {
		files[head.File] = true
		for _, name := range head.Calls {
			files[name] = true
		}
	}
	return files
}

// findReplaced finds the stored jobs that a planned tree stands in for. It reports whether the source may have others.
func (p *pass) findReplaced(ctx context.Context, t *tree, isStored bool) (keepsSome bool, err error) {
	if err := p.absorbInner(ctx, t); err != nil || !isStored {
		return false, err
	}
	called := nameSet{}
	for _, job := range t.jobs {
		for _, name := range job.Calls {
			called[name] = true
		}
	}
	heads := t.heads
	if t.isWhole() || len(t.beyond)+len(called) > 0 || p.sources[t.source].settings != p.settings {
		if heads, err = p.store.JobHeads(ctx, store.JobFilter{Source: t.source}); err != nil {
			return false, err
		}
	} else {
		keepsSome = true
	}
	scope, unreadable, calledByKept := setOf(t.scope...), setOf(t.unreadable...), nameSet{}
	for _, head := range heads {
		if isFromFile(head) && (scope.covers(head.File) || t.beyond[head.File] || called[head.File]) && !unreadable.covers(head.File) {
			p.replaced[head.ID] = head
			continue
		}
		keepsSome = true
		for _, name := range head.Calls {
			calledByKept[name] = true
		}
	}
	// A file that has lost one caller is a job of its own only if it has lost them all.
	t.jobs = slices.DeleteFunc(t.jobs, func(job *resolve.Job) bool { return t.beyond[job.File] && calledByKept[job.File] })
	return keepsSome, nil
}

// absorbInner takes over the folders in a tree that were ingested before it, as sources of their own. Their jobs would
// otherwise be stored twice.
func (p *pass) absorbInner(ctx context.Context, t *tree) error {
	for _, inner := range p.sorted() {
		if !filepath.IsAbs(inner.Place) || inner.Place == t.root || inner.Name != sourceName(inner.Place) || !holds(t.root, inner.Place) {
			continue
		}
		folder := relative(t.root, inner.Place)
		isInside := func(file File) bool { return strings.HasPrefix(file.Path, folder+"/") }
		if !setOf(t.scope...).covers(folder) || !slices.ContainsFunc(t.files, isInside) || inner.Name == t.source {
			continue
		}
		heads, err := headsUnder(ctx, p.store, inner.Name, []string{"."})
		if err != nil {
			return fmt.Errorf("source %s: %w", inner.Name, err)
		}
		for _, head := range heads {
			p.replaced[head.ID] = head
		}
		p.absorbed = append(p.absorbed, inner)
		p.summary.note("the source %s lies inside %s, and is now part of it", inner.Name, t.source)
	}
	return nil
}
