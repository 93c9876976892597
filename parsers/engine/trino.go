package engine

import "github.com/riverhead-lineage/riverhead/parsers/engine/builtin"

// Trino is the record of Trino, Presto and Athena.
var Trino = &Engine{
	Name:     "trino",
	Aliases:  []string{"presto", "athena"},
	Access:   Access{CaselessNames: true, MetadataTables: true, SessionProperties: true, OpenInformationSchema: true, OnlyLateralQueries: true},
	Spelling: Spelling{DollarQuotes: true},
	Syntax:   Syntax{AtVersions: true, TypedStrings: true},
	Meaning: Meaning{
		DefaultDatabase: "default", UnnamedPrefix: "_col", ValuesPrefix: "_col",
		PseudoColumns: []string{"$path", "$bucket", "$partition", "$file_size", "$file_modified_time"},
	},
	Signs: Signs{
		Sure: quotedNameSigns + `partitioned_by|external_location|bucketed_by =; approx_distinct|date_parse (;
			^ set session NAME =|.; with ( format =`,
		Usual: `join unnest (; as varchar )`,
	},
	Functions: builtin.Of("trino", "presto"),
}
