package ingest

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// beginSources notes which sources the round is about to change, so that an ingest cut short is never taken for a
// complete one. It checks the names of all before it begins any.
func (r *round) beginSources(ctx context.Context) error {
	changing := map[*tree]bool{}
	for _, file := range r.dirty {
		changing[file.tree] = true
	}
	claims := map[string]graph.Source{}
	for _, t := range r.trees {
		if t.begun || !changing[t] || !t.stored && !r.isWorthStoring(t) {
			continue
		}
		if err := r.claim(claims, t.next(), t.stored); err != nil {
			return err
		}
		t.begun = true
	}
	for _, job := range r.loose {
		s := cmp.Or(sourceIn(claims, job.Source), sourceIn(r.found, job.Source), &graph.Source{Name: job.Source})
		if t := r.treeNamed(job.Source); t != nil && t.begun {
			t.Logged = true
			*s = t.next()
		}
		if s.Logged = s.Logged || job.Runs != nil; job.Runs == nil {
			s.Place = uploadsPlace
		}
		if err := r.claim(claims, *s, false); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(claims)) {
		s := claims[name]
		if r.claimed[name] = true; len(r.dirty) > 0 || len(r.loose) > 1 { // one event is stored at once or not at all
			s.Unfinished = r.token
		}
		s.Ingested = time.Now().UTC()
		if err := r.store.PutSource(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

func sourceIn(sources map[string]graph.Source, name string) *graph.Source {
	if s, ok := sources[name]; ok {
		return &s
	}
	return nil
}

// isWorthStoring is false for a folder of logs, which add up wherever they come from, and for one that holds nothing.
func (r *round) isWorthStoring(t *tree) bool {
	hasLogs, hasText := false, false
	for file, o := range r.outcomes {
		if file.tree == t {
			if len(o.jobs) > 0 {
				return true
			}
			hasLogs, hasText = hasLogs || o.has(logs), hasText || len(o.Mentions) > 0
		}
	}
	return !hasLogs && (hasText || t.hasOwnRules())
}

// next gives the source as it is to be stored.
func (t *tree) next() graph.Source {
	s := t.Source
	if s.ReadWith = "riverhead " + t.opts.Version; t.asked && t.lasts() {
		s.Options, s.Whole, s.Pending = t.keptForLater(), s.Whole || t.isWhole(), t.scope
	}
	s.Logged = s.Logged || t.found[t.Name].Logged
	return s
}

// claim refuses a name that another place has.
func (r *registry) claim(claims map[string]graph.Source, s graph.Source, isOwner bool) error {
	holder := sourceIn(claims, s.Name)
	if holder == nil && !isOwner {
		holder = sourceIn(r.found, s.Name)
	}
	if holder != nil && holder.Place != "" && holder.Place != s.Place {
		advice := "give this one another name with --source"
		if isLasting(*holder) && isLasting(s) {
			advice += ", or pass --moved if it is the same one"
		}
		return refuse(ErrSourceTaken, "the source %q already stands for %s, not %s: %s", s.Name, holder.Place, s.Place, advice)
	}
	claims[s.Name] = s
	return nil
}

// seal stores the records, and then says that the sources are complete. Where another run has written meanwhile, each
// may have missed what the other did, so the records vouch for nothing and the next ingest reads all again.
func (u *update) seal(ctx context.Context) error {
	now, err := u.sources(ctx)
	if err != nil {
		return err
	}
	raced, seen := false, maps.Clone(now)
	for name, s := range now {
		if u.claimed[name] {
			raced = raced || s.Unfinished != u.token && isLasting(s)
		} else {
			raced = raced || isLasting(s) && !s.Ingested.Equal(u.found[name].Ingested)
		}
	}
	for _, t := range u.trees {
		if !t.begun && t.asked && t.differs() {
			s := t.next()
			s.Unfinished = u.token
			now[t.Name], u.claimed[t.Name] = s, true
		}
		if t.stored || t.begun {
			if t.dropIdleBundles(); t.walked && t.root != "" {
				t.recordStrangers()
			}
			indexed, err := t.save(ctx)
			if err != nil {
				return err
			}
			if s, exists := now[t.Name]; exists && u.claimed[t.Name] {
				s.Indexed = indexed
				now[t.Name] = s
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(u.claimed)) {
		if s, exists := now[name]; exists {
			if err := u.sealSource(ctx, s, seen[name], raced); err != nil {
				return err
			}
		}
	}
	return nil
}

func (u *update) sealed(s graph.Source, raced bool) graph.Source {
	if s.Unfinished == u.token {
		s.Unfinished, s.Pending, s.Ingested = "", nil, time.Now().UTC()
	}
	if raced {
		s.ReadWith = ""
	}
	return s
}

// sealSource is given the source as it is to be, and as it was in the store before the records were saved.
func (u *update) sealSource(ctx context.Context, before, seen graph.Source, raced bool) error {
	s, t := u.sealed(before, raced), u.treeNamed(before.Name)
	if t != nil && t.dissolved {
		logged, err := u.store.JobHeads(ctx, store.JobFilter{Source: s.Name})
		if err != nil {
			return err
		} else if len(logged) == 0 {
			return u.store.DeleteSource(ctx, s.Name)
		}
		s = graph.Source{Name: s.Name, Ingested: s.Ingested, Logged: true}
	}
	if reflect.DeepEqual(s, before) {
		return nil
	}
	return u.store.ChangeSource(ctx, s.Name, func(stored graph.Source) graph.Source {
		if isLasting(stored) && !reflect.DeepEqual(stored, seen) {
			return u.sealed(stored, true)
		}
		return s
	})
}
