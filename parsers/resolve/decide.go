package resolve

import (
	"cmp"
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// Plain SQL looks the same in every dialect, and much SQL fits several. Were each file judged alone, the tables of one
// repository would be nodes of several systems. So a job's syntax only narrows its engines down. Among those, the
// jobs that share its tables decide; else the files around it; else the order of engine.All.

// A Decision is what the whole input says about one job.
type Decision struct {
	Dialect  string // of its SQL that states none
	Database string // that its names are in, where they have three parts and it gives two
	Schema   string // of its bare names, where the engine has no default one
	Rival    string // an engine of another system that nearly as much speaks for
}

// Decide gives a decision for each job's evidence. It does not depend on their order.
func Decide(all []Evidence) []Decision {
	d := &decider{all: all, engines: make([]*engine.Engine, len(all)), decisions: make([]Decision, len(all))}
	d.surroundings = surroundingsOf(all)
	isForeign := func(t TableSeen) bool { return t.System != "" }
	warehouse := engine.OfSystem("")
	mixed := slices.ContainsFunc(all, func(e Evidence) bool {
		return e.Fits != 0 && e.Fits&warehouse == 0 || slices.ContainsFunc(e.Tables, isForeign)
	})
	// The surer a job is of its system, the sooner its tables speak for it.
	for stage, isNext := range []func(e *Evidence) bool{
		func(e *Evidence) bool { return e.Fits != 0 && e.Fits&^engine.OfSystem(e.Fits.First().System) == 0 },
		func(e *Evidence) bool { return e.Fits != 0 },
		func(e *Evidence) bool { return d.surroundings.choose(e, engine.Every()).supported },
		func(*Evidence) bool { return true },
	} {
		for i := range all {
			if d.isOpen(i) && isNext(&all[i]) {
				d.settle(i, cmp.Or(all[i].Fits, engine.Every()))
			}
		}
		if mixed {
			d.followTables(stage == 0)
		}
	}
	d.placeInDatabases()
	d.placeInSchemas()
	return d.decisions
}

type decider struct {
	all          []Evidence
	engines      []*engine.Engine // of the undecided jobs that have been settled
	decisions    []Decision
	surroundings *surroundings
}

func (d *decider) isOpen(job int) bool { return d.all[job].Undecided && d.engines[job] == nil }

func (d *decider) settle(job int, among engine.Set) {
	c := d.surroundings.choose(&d.all[job], among)
	d.engines[job], d.decisions[job] = c.engine, Decision{Dialect: c.engine.Name, Rival: c.rival}
}

// systemOf gives the system of a table that a job names, once that is known.
func (d *decider) systemOf(job int, t TableSeen) (system string, known bool) {
	if !t.Undecided {
		return t.System, true
	}
	if e := d.engines[job]; e != nil {
		return e.System, true
	}
	return "", false
}

// A label is what shows that two jobs mean the same thing: a table with its schema, or a schema alone.
type label struct {
	schema string
	table  uint32
}

// maxRounds bounds how many jobs apart one may be from those that it takes its system or database from.
const maxRounds = 16

// followTables settles each job whose tables other jobs have in one system. Those then speak for it in turn.
func (d *decider) followTables(signedOnly bool) {
	var open []int
	for job := range d.all {
		if d.isOpen(job) && (d.all[job].Fits != 0 || !signedOnly) {
			open = append(open, job)
		}
	}
	if open == nil {
		return
	}
	systems, ofSystem := make(map[label]engine.Set), make(map[string]engine.Set)
	note := func(job int) {
		for _, t := range d.all[job].Tables {
			if system, known := d.systemOf(job, t); known {
				if ofSystem[system] == 0 {
					ofSystem[system] = engine.OfSystem(system)
				}
				systems[label{t.Schema, t.Table}] |= ofSystem[system]
				if t.Schema != "" {
					systems[label{schema: t.Schema}] |= ofSystem[system]
				}
			}
		}
	}
	for job := range d.all {
		note(job)
	}
	for range maxRounds {
		var settled []int
		for _, job := range open {
			if !d.isOpen(job) {
				continue
			}
			if among := byTables(d.all[job].Tables, cmp.Or(d.all[job].Fits, engine.Every()), systems); among != 0 {
				d.settle(job, among)
				settled = append(settled, job)
			}
		}
		if settled == nil {
			return
		}
		for _, job := range settled {
			note(job)
		}
	}
}

// byTables gives the engines whose systems have the most of some tables, if that is most of those that tell anything.
func byTables(tables []TableSeen, among engine.Set, systems map[label]engine.Set) engine.Set {
	var room [32]int
	votes, unknown := room[:len(engine.All)], 0
	for _, t := range tables {
		if !t.Undecided {
			continue
		}
		having, weight := systems[label{t.Schema, t.Table}]&among, 3
		if having == 0 {
			having, weight = systems[label{schema: t.Schema}]&among, 2
		}
		if having == 0 && t.Schema != "" { // an unknown bare name may be a variable
			unknown += 3
		}
		for i := range having.Places() {
			votes[i] += weight
		}
	}
	if slices.Max(votes) <= unknown {
		return 0
	}
	return engine.Best(among, votes)
}
