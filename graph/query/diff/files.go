package diff

import (
	"path"
	"regexp"
	"sync"

	"github.com/riverhead-lineage/riverhead/internal/migrations"
)

// Nothing in SQL says whether a file runs every night, ran once, or is kept in case. Its name does, by custom.

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + expression) })
}

var (
	preambleName = pattern(`(^|/)0+[._-][^/]*$|(^|/)(drop[_-]?all|reset)\w*\.\w+$`)
	oneOffName   = pattern(`(^|[^a-z])(once|one[ _-]?(off|time|shot)s?|ad[ _-]?hoc|back[ _-]?fills?|(data|hot)[ _-]?fix(es)?|fix|repair|init|initial|seeds?|migrat(e|ions?))([^a-z]|$)|` +
		`(19|20)\d\d[-_]?(0[1-9]|1[0-2])[-_]?[0-3]\d|初始化|补数|一次性`)
	historyName = pattern(`(^|[._])(hist|his|history|historic|historical|snapshots?|archive|log|audit|prev|previous|last|yesterday|bak|backup)([._]|$)`)
	digits      = pattern(`\d+`)
)

func runsBefore(a, b string) bool { return migrations.Key(a) < migrations.Key(b) }

// isNumberedBefore reports whether two files are steps of one series, in this order.
func isNumberedBefore(a, b string) bool {
	numbered := func(file string) bool {
		at := digits().FindStringIndex(path.Base(file))
		return at != nil && at[0] == 0
	}
	return (migrations.Is(a) && migrations.Is(b) || path.Dir(a) == path.Dir(b) && numbered(a) && numbered(b)) && runsBefore(a, b)
}

// isHistory reports whether a break lies in a migration that ran before the one that caused it. A view or a routine
// lives on after its migration, until a later one defines it again.
func (c *comparison) isHistory(b Break) bool {
	if b.Source != "" || !migrations.Is(b.File) {
		return b.Source == "" && migrations.IsUndo(b.File)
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
		if migrations.Is(j.File) && runsBefore(b.File, j.File) && len(j.Definitions) > 0 && c.changesLater(j, b) {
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
