package repo

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

const jobNameColumn = "JOB_NAME"

func rowsOf(params []map[string]string) []map[string]string {
	rows := make([]map[string]string, len(params))
	for i, given := range params {
		rows[i] = make(map[string]string, len(given))
		for column, value := range given {
			if value != "" && secret.IsKey(column) {
				value = "***"
			}
			rows[i][strings.ToLower(column)] = value
		}
	}
	return rows
}

// Lookup implements shell.ParameterTable. A script that is told its table, and asks for the rest, gets that table's row:
// reading it once for every row would cross its source with all their targets.
func (b *builder) Lookup(column string, known iter.Seq2[string, string]) (string, bool) {
	column = strings.ToLower(column)
	rows := slices.DeleteFunc(slices.Clone(b.rows), func(row map[string]string) bool { _, has := row[column]; return !has })
	all := len(rows)
	if all == 0 {
		return "", false
	}
	first, keyed := rows[0], false
	for name, text := range known {
		key := strings.ToLower(name)
		if _, isColumn := first[key]; isColumn && key != column && text != "" && !secret.IsKey(key) {
			rows, keyed = slices.DeleteFunc(rows, func(row map[string]string) bool { return !strings.EqualFold(row[key], text) }), true
		}
	}
	if !keyed || len(rows) == all && all > 1 {
		return "", false
	}
	b.run.keyed = true
	if len(rows) == 0 || slices.ContainsFunc(rows, func(row map[string]string) bool { return row[column] != rows[0][column] }) {
		return "", false
	}
	return rows[0][column], true
}

// expandRows reads each entry that uses the parameter table's columns again, once for each row.
func (p *planner) expandRows(entries []*entry) {
	var users []*entry
	for _, e := range entries {
		if e.reading.reference != nil && p.usesColumns(e) {
			users, e.Ties = append(users, e), append(e.Ties, rowsKey)
		}
	}
	// A user that another user calls gets its rows from that one.
	users, _ = findRoots(users)
	for _, e := range users {
		rows := make([][]*draft, len(e.reading.Params))
		parallel.Each(len(rows), func(i int) { rows[i] = p.readRow(e, i) })
		e.noteLookups()
		e.drafts = slices.Concat(rows...)
	}
}

func (p *planner) readRow(e *entry, i int) []*draft {
	vars := map[string]string{}
	maps.Copy(vars, e.reading.Vars)
	// An export's header may be in another letter case than the variables.
	for column := range e.reading.Params[i] {
		value := e.reading.rows[i][strings.ToLower(column)]
		vars[column], vars[strings.ToUpper(column)], vars[strings.ToLower(column)] = value, value, value
	}
	drafts := p.read(e, vars)
	for _, d := range drafts {
		d.name, d.row = cmp.Or(strings.TrimSpace(vars[jobNameColumn]), fmt.Sprintf("row %d", i+1)), true
	}
	return drafts
}

// columnReference matches a use of any column but the job's name, which alone does not make a job generic.
func columnReference(params []map[string]string) *regexp.Regexp {
	spellings := map[string]bool{}
	for _, row := range params {
		for column := range row {
			if column != "" && !strings.EqualFold(column, jobNameColumn) {
				spellings[column], spellings[strings.ToUpper(column)], spellings[strings.ToLower(column)] = true, true, true
			}
		}
	}
	if len(spellings) == 0 {
		return nil
	}
	var names []string
	for name := range spellings {
		names = append(names, regexp.QuoteMeta(strings.ToValidUTF8(name, "")))
	}
	slices.Sort(names)
	return regexp.MustCompile(`(?:\$\{(?:hive(?:var|conf):|env:)?|%%|\{\{ *(?:params\.)?)(` + strings.Join(names, "|") + `)(?:\}|%%| +\})`)
}

// usesColumns reports whether a column's variable is still unknown once the entry has been read. A job that sets a
// variable of the same name itself is not generic.
func (p *planner) usesColumns(e *entry) bool {
	reference := e.reading.reference
	if e.usesRows() {
		return false
	}
	// Kettle fills its variables as it is traced, so its files are asked instead of its units.
	for _, path := range append(e.calls(), e.file.Path) {
		if file, _ := (view{p.tree, &e.Asks}).at(path); isKettle(file) && reference.MatchString(file.Text) {
			return true
		}
	}
	for _, d := range e.drafts {
		if slices.ContainsFunc(d.items, func(it *item) bool { return it.lacks(reference) }) {
			return true
		}
	}
	return false
}

func isKettle(file parsers.File) bool {
	ext := extension(file.Path)
	return ext == ".ktr" || ext == ".kjb"
}

func (it *item) lacks(reference *regexp.Regexp) bool {
	script, ok := it.unit.(resolve.Script)
	switch {
	case it.gap != nil:
		return reference.MatchString(it.gap.Subject)
	case !ok:
		return reference.MatchString(fmt.Sprint(it.unit))
	case !strings.Contains(script.Text, "${") && !strings.Contains(script.Text, "{{") && len(script.Vars) == 0:
		return reference.MatchString(script.Database)
	}
	for _, match := range reference.FindAllStringSubmatch(script.Text, -1) {
		if value, given := script.Vars[match[1]]; !given && !sets(script.Text, match[1]) || reference.MatchString(value) {
			return true
		}
	}
	return reference.MatchString(fmt.Sprint(script.Database, script.Vars))
}

func sets(sql, variable string) bool {
	return regexp.MustCompile(`(?i)\bset\s+(?:\w+:)?` + regexp.QuoteMeta(variable) + `\s*=`).MatchString(sql)
}

var insertTarget = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:insert\s+(?:into|overwrite)(?:\s+table)?|--hive-table|--hcatalog-table)\s+['"]?([^\s('"]+)`)
})

// inRunningOrder puts each file that serves parameter rows after those that write the tables it names. No job says in
// which order they run, and a SELECT * needs the columns that the step before it wrote.
func inRunningOrder(roots []*entry) []*entry {
	ordered := make([]*entry, 0, len(roots))
	targets := map[*entry][]string{}
	var waiting []*entry
	for _, e := range roots {
		if len(e.drafts) == 0 || !e.drafts[0].row {
			ordered = append(ordered, e)
			continue
		}
		waiting = append(waiting, e)
		for _, match := range insertTarget().FindAllStringSubmatch(e.file.Text, -1) {
			targets[e] = append(targets[e], match[1])
		}
	}
	feeds := func(from, to *entry) bool {
		return slices.ContainsFunc(targets[from], func(name string) bool {
			return !slices.Contains(targets[to], name) && strings.Contains(to.file.Text, name)
		})
	}
	seen := map[*entry]bool{}
	var place func(e *entry)
	place = func(e *entry) {
		seen[e] = true
		for _, before := range waiting {
			if !seen[before] && feeds(before, e) {
				place(before)
			}
		}
		ordered = append(ordered, e)
	}
	for _, e := range waiting {
		if !seen[e] {
			place(e)
		}
	}
	return ordered
}
