package udfs

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A schema is DDL that has run before the job. Of its calls, only those behind what the job reads are the job's.
type schema struct {
	declarations []declaration
	definitions  map[string]resolve.Statement // of views, and of tables with their computed columns
}

func schemaOf(results []*resolve.Result) schema {
	s := schema{definitions: map[string]resolve.Statement{}}
	for _, result := range results {
		var declared scope
		for _, statement := range result.Statements {
			declared.follow(statement)
			if statement.Kind == "create_view" || statement.Kind == "create_table" && len(statement.Reads) == 0 {
				for _, name := range slices.Concat(statement.Writes, statement.Affects) {
					s.definitions[name] = statement
				}
			}
		}
		s.declarations = append(s.declarations, declared.declarations...)
	}
	return s
}

// calls gives the functions of a statement and of the definitions behind it that have not been seen yet.
func (s schema) calls(statement resolve.Statement, seen map[string]bool) []string {
	names := slices.Clone(statement.Functions)
	for _, table := range statement.Reads {
		if definition, ok := s.definitions[table]; ok && !seen[table] {
			seen[table] = true
			names = append(names, s.calls(definition, seen)...)
		}
	}
	return names
}
