package live

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// addRoutines adds a file for each name of a function or procedure, with all its overloads.
func (r *postgresReading) addRoutines() {
	rows := r.rows(`SELECT p.oid, nspname, proname, pg_get_userbyid(proowner), proowner, ` + r.since(14, "prosqlbody IS NOT NULL", "false") + `
  OR EXISTS (SELECT FROM unnest(proconfig) setting WHERE setting LIKE 'search\_path=%'),
  prolang NOT IN (SELECT oid FROM pg_language WHERE lanname IN ('sql', 'plpgsql', 'c', 'internal'))
FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace
WHERE ` + r.since(11, "prokind <> 'a'", "NOT proisagg") + ` AND n.oid IN ` + userSchemas + ` AND ` + notOfExtension("pg_proc", "p.oid") + `
ORDER BY nspname, proname, oidvectortypes(proargtypes)`)
	texts := r.definitions("pg_get_functiondef(id)", firstValues(rows))
	// Of a role's settings, that for this database comes first. The role 0 stands for all.
	paths := r.byKey(`SELECT setrole, substr(setting, length('search_path=') + 1) FROM pg_db_role_setting, unnest(setconfig) setting
WHERE setting LIKE 'search\_path=%' AND setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database())) ORDER BY setdatabase DESC`)
	homes := map[string][]string{}
	for _, t := range r.relations {
		homes[t.name] = append(homes[t.name], t.schema)
	}
	schemas := firstValues(r.rows("SELECT nspname FROM pg_namespace WHERE oid IN " + userSchemas))
	var previous row
	for _, routine := range rows {
		text, schema, name, owner := texts[routine[0]], routine[1], routine[2], routine[3]
		if text == "" {
			continue
		}
		if previous == nil || previous[1] != schema || previous[2] != name {
			r.add(r.home, schema, "routines", name)
		}
		file := &r.Files[len(r.Files)-1]
		if hasOwnPath := routine[5] == "t"; !hasOwnPath {
			usual := firstValues(slices.Concat(paths[routine[4]], paths["0"], []row{{r.searchPath}}))[0]
			path, gaps := searchPathFor(text, schema, schemasIn(usual, owner, schemas), homes)
			if len(path) > 0 && !slices.Equal(path, []string{"public"}) {
				text = withSearchPath(text, path)
			}
			file.Gaps = append(file.Gaps, gaps...)
		}
		file.SQL, file.Opaque, previous = file.SQL+text, file.Opaque || routine[6] == "t", routine
	}
}

// withSearchPath adds a clause to the line of a routine's language, so that no line moves.
func withSearchPath(definition string, path []string) string {
	head, rest, _ := strings.Cut(definition, "\n LANGUAGE ")
	language, rest, _ := strings.Cut(rest, "\n")
	return head + "\n LANGUAGE " + language + " /* assumed: */ SET search_path TO " + joined(path, ", ", doubleQuoted) + "\n" + rest
}

const identifier = `"(?:[^"]|"")+"|[\pL_][\pL\pN_$]*`

var (
	identifiers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$user|` + identifier) })
	tablePlaces = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:(?:from|join|into|update|table|using|truncate|view|only)\s+)+(` + identifier + `)(\s*\.)?`)
	})
)

func unquoted(name string) string {
	if inner, quoted := strings.CutPrefix(name, `"`); quoted {
		return strings.ReplaceAll(inner[:len(inner)-1], `""`, `"`)
	}
	return strings.ToLower(name)
}

// schemasIn gives those of a setting of search_path that exist.
func schemasIn(setting, user string, existing []string) (schemas []string) {
	for _, name := range identifiers().FindAllString(setting, -1) {
		if name = unquoted(name); name == "$user" {
			name = user
		}
		if slices.Contains(existing, name) {
			schemas = append(schemas, name)
		}
	}
	return schemas
}

// searchPathFor gives the path of a routine that leaves it to its callers. That is the usual one. A table that is not
// on it can be meant only if a caller adds its schema: the routine's own, or the only one that has it.
func searchPathFor(body, own string, usual []string, homes map[string][]string) (path []string, gaps []graph.Gap) {
	var names []string
	for _, match := range tablePlaces().FindAllStringSubmatch(body, -1) {
		if match[2] == "" {
			names = append(names, unquoted(match[1]))
		}
	}
	for _, name := range sets.Sorted(names) {
		schemas := homes[name]
		switch {
		case slices.ContainsFunc(usual, func(schema string) bool { return slices.Contains(schemas, schema) }):
		case slices.Contains(schemas, own):
			path = slices.Insert(path, 0, own)
		case len(schemas) == 1:
			path = append(path, schemas[0])
		case len(schemas) > 1:
			gaps = append(gaps, unsupported(name, fmt.Sprintf("%s is in the schemas %s, and the caller's search_path decides which is meant",
				name, strings.Join(sets.Sorted(slices.Clone(schemas)), ", "))))
		}
	}
	var distinct []string
	for _, schema := range slices.Concat(usual, path) {
		if !slices.Contains(distinct, schema) {
			distinct = append(distinct, schema)
		}
	}
	return distinct, gaps
}
