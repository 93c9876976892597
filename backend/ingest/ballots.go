package ingest

import (
	"bytes"
	"maps"
	"slices"

	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A ballot is a job's part in deciding dialects, encoded: what it shows, and what was decided for it. The decision
// rests on the evidence of all jobs, so that is kept for those that a run does not read.
type ballot struct{ evidence, decision []byte }

// decide gives each task its dialect, and marks the files for which that has changed.
func (r *round) decide() {
	var fresh []*task
	for _, task := range r.tasks {
		if task.isDirty() && !task.of.has(unreadable) {
			fresh = append(fresh, task)
		}
	}
	catalog, evidence := resolve.NewCatalog(r.opts.Options), make([]resolve.Evidence, len(fresh))
	parallel.Each(len(fresh), func(i int) { evidence[i] = catalog.EvidenceOf(fresh[i].job) })
	r.evidence = evidence
	if changed := r.store == nil || r.castBallots(fresh, evidence); changed || r.hasUndecidedSchema() {
		r.count(fresh, evidence)
	}
	for _, task := range r.tasks {
		if ballots := task.of.record.ballots; r.store != nil && task.place < len(ballots) {
			decodeValue(ballots[task.place].decision, &task.decision)
		}
	}
}

// castBallots gives the dirty files' records their new evidence, and reports whether any differs.
func (r *round) castBallots(fresh []*task, evidence []resolve.Evidence) (changed bool) {
	for _, file := range r.dirty {
		o := r.outcomes[file]
		o.ballots = make([]ballot, len(o.jobs))
	}
	parallel.Each(len(fresh), func(i int) { fresh[i].of.ballots[fresh[i].place].evidence = encodeValue(&evidence[i]) })
	recast := false
	for _, file := range r.dirty {
		o := r.outcomes[file]
		changed = changed || !r.decided && file.readWith != o.readWith && file.readWith != 0 // its schema may have gone
		if !o.has(unreadable) && !slices.EqualFunc(o.ballots, file.ballots, func(a, b ballot) bool { return bytes.Equal(a.evidence, b.evidence) }) {
			changed = changed || !keepDecisions(file.ballots, o.ballots)
			file.ballots, recast = o.ballots, true
		}
	}
	return changed || recast && r.weighsTables()
}

// keepDecisions gives new ballots the decisions of the old, if all that differs is tables that weigh nothing.
func keepDecisions(old, fresh []ballot) bool {
	for i := 0; i < len(old) && len(old) == len(fresh); i++ {
		var before, after resolve.Evidence
		var decided resolve.Decision
		decodeValue(old[i].evidence, &before)
		decodeValue(fresh[i].evidence, &after)
		if decodeValue(old[i].decision, &decided); len(old[i].decision) == 0 || !resolve.DecidesAlike(before, after, decided) {
			return false
		}
		fresh[i].decision = old[i].decision
	}
	return len(old) == len(fresh)
}

// weighsTables is false only if it is known that all evidence is of the warehouse.
func (r *round) weighsTables() bool {
	return slices.ContainsFunc(r.trees, func(t *tree) bool {
		for _, z := range t.zones {
			if len(z.schema)+len(z.opts.Schema.tables) > 0 {
				return true
			}
		}
		if !t.lacksRecords() {
			return slices.ContainsFunc(t.all, (*record).mixesUp)
		}
		parts, err := t.store.PartsWith(t.ctx, t.Name, thatMixUp)
		return err != nil || parts != store.FileParts{}
	})
}

func (r *round) hasUndecidedSchema() bool {
	return slices.ContainsFunc(r.zonesInUse(), func(z *zone) bool { return len(z.decisions) < len(z.schema) })
}

// count decides for all jobs.
func (r *round) count(fresh []*task, evidence []resolve.Evidence) {
	type voter struct {
		file  *record
		place int
	}
	var others []voter
	for _, t := range r.trees {
		t.loadAll()
	}
	for file := range r.records {
		if o := r.outcomes[file]; !file.dirty || o.has(unreadable) {
			for place := range file.ballots {
				others = append(others, voter{file, place})
			}
		}
	}
	all := append(slices.Clip(evidence), make([]resolve.Evidence, len(others))...)
	parallel.Each(len(others), func(i int) { decodeValue(others[i].file.ballots[others[i].place].evidence, &all[len(fresh)+i]) })
	var zones []*zone
	for _, t := range r.trees {
		zones = slices.AppendSeq(zones, maps.Values(t.zones))
	}
	decisions := r.decideWithSchemas(all, zones)

	encoded := map[resolve.Decision][]byte{}
	encode := func(d resolve.Decision) []byte {
		if encoded[d] == nil {
			encoded[d] = encodeValue(&d)
		}
		return encoded[d]
	}
	for i, task := range fresh {
		if task.decision = decisions[i]; r.store != nil {
			task.of.record.ballots[task.place].decision = encode(decisions[i])
		}
	}
	for i, other := range others {
		b := &other.file.ballots[other.place]
		if now := encode(decisions[len(fresh)+i]); !bytes.Equal(b.decision, now) {
			b.decision, other.file.unsaved = now, true
			r.reach(other.file, false)
		}
	}
	r.decided = true
}

// decideWithSchemas decides for some evidence and for the DDL of the zones' schemas.
func (r *round) decideWithSchemas(all []resolve.Evidence, zones []*zone) []resolve.Decision {
	catalog, starts := resolve.NewCatalog(r.opts.Options), map[*zone]int{}
	for _, z := range zones {
		if _, seen := starts[z]; !seen && len(z.schema)+len(z.opts.Schema.tables) > 0 {
			starts[z] = len(all)
			for _, job := range z.schema {
				all = append(all, catalog.EvidenceOf(job))
			}
			all = append(all, resolve.EvidenceOfTables(z.opts.Schema.tables))
		}
	}
	decisions := resolve.Decide(all)
	for z, start := range starts {
		if len(z.decisions) < len(z.schema) || len(r.outcomes) > 0 && r.evidence != nil {
			z.decisions = decisions[start : start+len(z.schema)]
		}
	}
	return decisions
}

// decideLoose decides for jobs from no file. Their evidence is not kept, so it counts for no others.
func (r *round) decideLoose(tasks []*task, z *zone) {
	catalog, evidence := resolve.NewCatalog(r.opts.Options), make([]resolve.Evidence, len(tasks))
	parallel.Each(len(tasks), func(i int) { evidence[i] = catalog.EvidenceOf(tasks[i].job) })
	ofFiles := r.evidence
	r.evidence = nil
	for i, decision := range r.decideWithSchemas(slices.Concat(evidence, ofFiles), []*zone{z})[:len(tasks)] {
		tasks[i].decision = decision
	}
}
