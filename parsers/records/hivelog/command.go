package hivelog

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/records/account"
	"github.com/riverhead-lineage/riverhead/parsers/records/history"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A command is one statement that Hive ran, as its driver, its hook or both logged it.
type command struct {
	path       string
	line       int
	id, thread string
	at         time.Time
	text       string
	database   string
	user       string // as the hook names it
	record     string // the hook's
	session    *session
	failed     bool
	finished   bool
	unended    bool // the log stops while it runs
}

func (r *reader) start(c *command) {
	if c.session = r.compiled.Get(c.id); c.session != nil {
		r.compiled.Delete(c.id)
	} else {
		user, _, _ := strings.Cut(c.id, "_20") // user_20240501020000_uuid
		c.session = r.sessionWithoutCompiling(c.thread, user)
	}
	r.running[c.thread], c.session.current = c, c
}

// finishAll takes the commands that are still running at the end of a log.
func (r *reader) finishAll() {
	for _, c := range slices.SortedFunc(maps.Values(r.running), func(a, b *command) int { return cmp.Or(a.at.Compare(b.at), a.line-b.line) }) {
		c.unended = r.logsEnds
		r.finish(c)
	}
}

func (r *reader) finish(c *command) {
	if c == nil || c.finished {
		return
	}
	c.finished = true
	if r.running[c.thread] == c {
		delete(r.running, c.thread)
	}
	s := c.session
	if s.current == c {
		s.current = nil
	}
	if c.failed {
		return
	}
	guessed := c.database == "" && s.shared && s.database != ""
	c.database = cmp.Or(c.database, s.database)
	shape := r.shaper.Of(c.text, c.database)
	prelude, counts := s.follow(c, shape, &r.parser, r.shaper.Dialect)
	if !counts {
		return
	}
	if len(prelude) > 0 {
		var texts []string
		for _, earlier := range append(prelude, c) {
			texts = append(texts, earlier.text)
		}
		shape.Hash = r.shaper.Of(strings.Join(texts, "\n;"), c.database).Hash
	}
	c.session = nil
	task := history.Task{Job: shape.Name(), User: c.user, Content: func() history.Content { return history.Content{Units: c.units(prelude, guessed)} }}
	if !c.unended { // without a time it shows for a new job, but never replaces a run that is known to have ended well
		task.Run, task.Start, task.End = c.id, c.at, c.at
	}
	r.log.Add(task)
}

// units gives the command after those that filled its temporary tables.
func (c *command) units(prelude []*command, guessed bool) []resolve.Unit {
	var units []resolve.Unit
	commands := append(slices.Clip(prelude), c)
	for i, each := range commands {
		origin := resolve.Origin{File: each.path, Line: each.line, Flat: each.record != ""}
		if i > 0 && each.database != commands[i-1].database {
			units = append(units, resolve.Script{Origin: origin, Text: "USE `" + each.database + "`", Continues: true})
		}
		script := resolve.Script{Origin: origin, Text: each.text, Dialect: dialect, Continues: i > 0}
		script.Database = each.database
		// The hook drops temporary tables as sources, so with them only its names of target columns are of use.
		units = append(units, account.Account{Origin: origin, Script: script, Writes: writesOf(each.record), NamesOnly: len(prelude) > 0})
	}
	if c.unended {
		units = append(units, account.Gap{
			File: c.path, Line: c.line, Severity: graph.Warning, Code: graph.GapPartialRun,
			Message: "the log stops while this query runs, so it may have failed or be cut off: ingest this file together with the next",
		})
	}
	if guessed {
		units = append(units, account.Gap{
			File: c.path, Line: c.line, Severity: graph.Warning, Code: graph.GapUnreadable,
			Message: "the log has no Compiling line to tell this query's session, so its database is taken from the last USE by the same user",
		})
	}
	return units
}
