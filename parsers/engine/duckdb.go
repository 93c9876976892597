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
		ClauseWords: strings.Fields("positional"),
		Commands:    strings.Fields("attach detach summarize pivot unpivot pragma force"),
		Synonyms:    map[string]string{"pivot_wider": "pivot", "pivot_longer": "unpivot"},
	},
	Syntax: Syntax{
		FileTables: true, FromFirst: true, FromAlone: true, ColonAliases: true, TrailingCommas: true,
		Arrow: ArrowDoesEither, ValueWords: []string{"user"}, TypedStrings: true, PostfixIsNull: true,
		ChainedCalls: true, SearchPath: true, DotCommands: true, ColumnsFunction: true,
	},
	Meaning: Meaning{
		System: "duckdb", ValuesPrefix: "col", PivotNames: ValueThenAlias, InsertsSkipComputed: true, RowValues: true,
		LateralAliases: true, PseudoColumns: []string{"rowid"}, ReusesAliases: true,
	},
	Naming:     Naming{Schemas: true, DefaultSchema: "main"},
	Procedural: Macros,
	Signs: Signs{
		Sure: quotedNameSigns + castSigns + replaceSigns +
			`read_csv|read_csv_auto|read_parquet|read_json|read_json_auto|parquet_scan|struct_pack|list_value|list_transform|list_aggregate (;
			^ install|load httpfs|spatial|json|parquet|postgres|sqlite|iceberg|delta|ducklake|icu|excel;
			^ attach STRING; create|replace secret; replace macro; using sample NUMBER; insert or replace|ignore;
			^ pivot|unpivot NAME on; ( format parquet; DDL NAME hugeint|ubigint|uinteger; group by all;
			on conflict (|do; distinct on (`,
		Usual: qualifySigns + `* exclude (`,
	},
	Functions: builtin.Of("duckdb"),
}
