package diff

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"
)

// Nothing in SQL says whether a file runs every night, ran once, or is kept in case. Its name does, by custom.

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + expression) })
}

var (
	migrationName = pattern(`(^|/)(v\d[\d._]*__[^/]*|[^/]*\.up\.sql)$|(^|/)\w*(migrations?|migrate|change_?logs?|flyway|liquibase|patches|upgrades?|releases?)/(.*/)?\D{0,9}\d[^/]*(/|$)`)
	undoName      = pattern(`(^|/)u\d[\d._]*__|(^|[/._-])(down|downgrade|undo|revert|rollback|teardown|uninstall)[/._-]`)
	preambleName  = pattern(`(^|/)0+[._-][^/]*$|(^|/)(drop[_-]?all|reset)\w*\.\w+$`)
	oneOffName    = pattern(`(^|[^a-z])(once|one[ _-]?(off|time|shot)s?|ad[ _-]?hoc|back[ _-]?fills?|(data|hot)[ _-]?fix(es)?|fix|repair|init|initial|seeds?|migrat(e|ions?))([^a-z]|$)|` +
		`(19|20)\d\d[-_]?(0[1-9]|1[0-2])[-_]?[0-3]\d|初始化|补数|一次性`)
	historyName = pattern(`(^|[._])(hist|his|history|historic|historical|snapshots?|archive|log|audit|prev|previous|last|yesterday|bak|backup)([._]|$)`)
	digits      = pattern(`\d+`)
)

// isMigration reports whether a file is one of a numbered series, each of which runs once.
func isMigration(file string) bool { return migrationName().MatchString(file) }

// isUndo reports whether a file takes a change back, and so does not run with it.
func isUndo(file string) bool { return undoName().MatchString(file) }

// runsBefore compares two files' names, with the numbers in them as numbers.
func runsBefore(a, b string) bool {
	padded := func(file string) string {
		const width = 20
		return digits().ReplaceAllStringFunc(strings.ToLower(file), func(n string) string { return strings.Repeat("0", max(0, width-len(n))) + n })
	}
	return cmp.Less(padded(a), padded(b))
}

// isNumberedBefore reports whether two files are steps of one series, in this order.
func isNumberedBefore(a, b string) bool {
	numbered := func(file string) bool {
		at := digits().FindStringIndex(path.Base(file))
		return at != nil && at[0] == 0
	}
	return (isMigration(a) && isMigration(b) || path.Dir(a) == path.Dir(b) && numbered(a) && numbered(b)) && runsBefore(a, b)
}

// isHistory reports whether a break lies in a migration that ran before the one that caused it. A view or a routine
// lives on after its migration, until a later one defines it again.
func (c *comparison) isHistory(b Break) bool {
	if b.Source != "" || !isMigration(b.File) {
		return b.Source == "" && isUndo(b.File)
	}
	if target := c.new.table(b.Target); target.view {
		return target.declarer.File != b.File
	}
	for _, j := range c.new.jobs {
		if j.Name == b.Job && j.Routine != "" {
			return c.isRedefinedLater(j)
		}
	}
	for _, j := range c.new.jobs {
		if isMigration(j.File) && runsBefore(b.File, j.File) && len(j.Definitions) > 0 && c.changesLater(j, b) {
			return true
		}
	}
	return false
}

func (c *comparison) isRedefinedLater(routine *job) bool {
	for _, j := range c.new.jobs {
		if j.Routine == routine.Routine && runsBefore(routine.File, j.File) {
			return true
		}
	}
	return false
}

// changesLater reports whether a job brings a statement that could be what a break comes from.
func (c *comparison) changesLater(j *job, b Break) bool {
	for _, d := range j.Definitions {
		if (d.Name == b.Table || d.Name == b.Target || b.Table == "" || d.Object != TableObject) && !c.old.has(d.Text) {
			return true
		}
	}
	return false
}
