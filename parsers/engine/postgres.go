package engine

import "github.com/riverhead-lineage/riverhead/parsers/engine/builtin"

// Postgres is the record of PostgreSQL and Greenplum.
var Postgres = &Engine{
	Name:     "postgres",
	Aliases:  []string{"postgresql", "greenplum"},
	Spelling: Spelling{EscapeStrings: true, DollarQuotes: true, NestedComments: true, SymbolOperators: true},
	Syntax: Syntax{
		Inheritance: true, EmptySelects: true, Arrow: ArrowReadsJSON, ValueWords: []string{"user"}, TypedStrings: true,
		PostfixIsNull: true, FieldTargets: true, SearchPath: true, FunctionBodies: true,
	},
	Meaning: Meaning{
		System: "postgres", ValuesPrefix: "column", ValuesFirst: 1, CastKeepsName: true, CallKeepsName: true,
		ShortInserts: true, RowValues: true,
		PseudoColumns: []string{"ctid", "xmin", "xmax", "cmin", "cmax", "tableoid", "sysdate"},
	},
	Naming:     Naming{Schemas: true, DefaultSchema: "public", QuotedCase: CaseKept},
	Procedural: PLpgSQL,
	Functions:  builtin.Of("postgres"),
}
