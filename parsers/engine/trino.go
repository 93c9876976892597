package engine

import "github.com/riverhead-lineage/riverhead/parsers/engine/builtin"

// Trino is the record of Trino, Presto and Athena.
var Trino = &Engine{
	Name:     "trino",
	Aliases:  []string{"presto", "athena"},
	Spelling: Spelling{DollarQuotes: true},
	Syntax:   Syntax{AtVersions: true, TypedStrings: true},
	Meaning: Meaning{
		DefaultDatabase: "default", UnnamedPrefix: "_col", ValuesPrefix: "_col",
		PseudoColumns: []string{"$path", "$bucket", "$partition", "$file_size", "$file_modified_time"},
	},
	Functions: builtin.Of("trino", "presto"),
}
