package live

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
)

// MySQL leaves out of its lists what a user has no right to, so only the user's grants tell whether a list is whole.

// A grant is one line of SHOW GRANTS.
type grant struct {
	revoked    bool
	privileges []string
	database   *regexp.Regexp // nil for all
	table      string
}

type grants []grant

var grantLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^(GRANT|REVOKE) (.+?) ON (\\*|`(?:[^`]|``)+`)\\.(\\*|`proc`) (?:TO|FROM) ")
})

var wildcards = strings.NewReplacer(`\\_`, "_", `\\%`, "%", "_", ".", "%", ".*", "``", "`")

func readGrants(lines []string) (all grants) {
	for _, line := range lines {
		match := grantLine().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		g := grant{revoked: match[1] == "REVOKE", privileges: strings.Split(strings.ReplaceAll(match[2], ", ", ","), ","), table: strings.Trim(match[4], "`")}
		if name := match[3]; name != "*" {
			var err error
			if g.database, err = regexp.Compile("^" + wildcards.Replace(regexp.QuoteMeta(name[1:len(name)-1])) + "$"); err != nil {
				continue
			}
		}
		all = append(all, g)
	}
	return all
}

// allow reports whether the user has one of some privileges on a table, or with "*" on all of a database.
func (all grants) allow(database, table string, privileges ...string) bool {
	return slices.ContainsFunc(privileges, func(privilege string) (allowed bool) {
		for _, g := range all {
			if (g.database == nil || g.database.MatchString(database)) && (g.table == "*" || g.table == table) &&
				(slices.Contains(g.privileges, privilege) || slices.Contains(g.privileges, "ALL PRIVILEGES")) {
				if allowed = !g.revoked; g.revoked {
					break
				}
			}
		}
		return allowed
	})
}

// hiddenGaps gives a gap for each kind of object of which the user may not see all.
func hiddenGaps(database string, objects []*storedObject, all grants) (gaps []graph.Gap) {
	on := " ON " + backticked(database) + ".*"
	for _, kind := range []struct {
		plural   string
		kinds    []string
		isListed bool
		grant    string
	}{
		{"tables", []string{"TABLE"}, all.allow(database, "*", "SELECT", "REFERENCES", "SHOW VIEW"), "SELECT" + on},
		{"views", []string{"VIEW"}, all.allow(database, "*", "SELECT", "REFERENCES", "SHOW VIEW"), "SELECT, SHOW VIEW" + on},
		{"routines", []string{"PROCEDURE", "FUNCTION", "PACKAGE", "PACKAGE BODY"},
			all.allow(database, "*", "EXECUTE", "ALTER ROUTINE", "CREATE ROUTINE", "SHOW_ROUTINE", "SHOW CREATE ROUTINE") || all.allow("mysql", "proc", "SELECT"),
			"SHOW_ROUTINE ON *.* in MySQL 8, or else SELECT ON mysql.proc"},
		{"triggers", []string{"TRIGGER"}, all.allow(database, "*", "TRIGGER"), "TRIGGER" + on},
		{"events", []string{"EVENT"}, all.allow(database, "*", "EVENT"), "EVENT" + on},
	} {
		var hidden []string
		for _, o := range objects {
			if o.text == "" && slices.Contains(kind.kinds, o.kind) {
				hidden = append(hidden, o.name)
			}
		}
		gap := graph.Gap{Severity: graph.Error, Code: graph.GapHidden, Subject: kind.plural + " of " + database}
		switch slices.Sort(hidden); {
		case len(hidden) > 0:
			gap.Message = fmt.Sprintf("the definitions of these %s are hidden from this user: %s", gap.Subject, strings.Join(hidden, ", "))
		case !kind.isListed:
			gap.Message = fmt.Sprintf("this user may not list the %s, so some may be missing", gap.Subject)
		default:
			continue
		}
		gap.Message += "; grant " + kind.grant
		gaps = append(gaps, gap)
	}
	return gaps
}
