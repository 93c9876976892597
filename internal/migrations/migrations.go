// Package migrations tells from the names of files which are migrations, and in what order they run. Nothing in their SQL
// says so.
package migrations

import (
	"regexp"
	"strings"
	"sync"
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + expression) })
}

var (
	migration = pattern(`(^|/)(v\d[\d._]*__[^/]*|[^/]*\.up\.sql)$|` +
		`(^|/)\w*(migrations?|migrate|change_?logs?|flyway|liquibase|patches|upgrades?|releases?)/(.*/)?[^/\d]{0,9}\d[^/]*(/|$)`)
	undo   = pattern(`(^|/)u\d[\d._]*__|(^|[/.])down\.sql$|(^|/)\d[^/]*[_-]down\.sql$|(^|[/._-])(downgrade|undo|revert|rollback|teardown|destroy|uninstall)[/._-]`)
	digits = pattern(`\d+`)
)

// Is reports whether a file is one of a numbered series, each of which runs once.
func Is(file string) bool { return migration().MatchString(file) }

// IsUndo reports whether a file takes a change back, and so does not run with it.
func IsUndo(file string) bool { return undo().MatchString(file) }

// Key sorts files in the order that they run: V2 before V10.
func Key(file string) string {
	const width = 20
	return digits().ReplaceAllStringFunc(strings.ToLower(file), func(n string) string { return strings.Repeat("0", max(0, width-len(n))) + n })
}
