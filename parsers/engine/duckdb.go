package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// DuckDB is the record of DuckDB and MotherDuck.
var DuckDB = &Engine{
	Name:    "duckdb",
	Aliases: []string{"motherduck"},
	Spelling: Spelling{
		EscapeStrings: true, DollarQuotes: true, NestedComments: true, SymbolOperators: true,
		Commands:    strings.Fields("attach detach summarize pivot unpivot pragma force"),
		ClauseWords: strings.Fields("positional"),
		Synonyms:    map[string]string{"pivot_wider": "pivot", "pivot_longer": "unpivot"},
	},
	Syntax: Syntax{
		FileTables: true, FromFirst: true, FromAlone: true, ColonAliases: true, TrailingCommas: true,
		Arrow: ArrowDoesEither, ValueWords: []string{"user"}, TypedStrings: true, PostfixIsNull: true,
		ChainedCalls: true, SearchPath: true, DotCommands: true,
		ColumnsFunction: true,
	},
	Meaning: Meaning{
		System: "duckdb", ValuesPrefix: "col", PivotNames: ValueThenAlias, InsertsSkipComputed: true, RowValues: true,
		LateralAliases: true, PseudoColumns: []string{"rowid"},
	},
	Naming:     Naming{Schemas: true, DefaultSchema: "main"},
	Procedural: Macros,
	Functions:  builtin.Of("duckdb"),
}
