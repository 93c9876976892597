package engine

import "github.com/riverhead-lineage/riverhead/parsers/engine/builtin"

// MySQL is the record of MySQL and its forks.
var MySQL = &Engine{
	Name:     "mysql",
	Aliases:  []string{"mariadb", "tidb"},
	Spelling: Spelling{DoubleQuotedStrings: true, BackslashEscapes: true, HashComments: true, VersionedComments: true},
	Syntax: Syntax{
		NamedPartitions: true, IntoVariables: true, ConvertTypeLast: true, OptionalInto: true, ReplaceInserts: true,
		ValueWords: utcWords, ValuesFunction: true, Arrow: ArrowReadsJSON, IntervalExpressions: true,
		BinaryOperator: true, DeleteUsingAll: true, SetAssigns: true, RoutineBodies: true, FunctionBodies: true,
		MySQLGrammar: true,
	},
	Meaning: Meaning{
		System: "mysql", ValuesPrefix: "column_", QueryAddsToList: true, RenameLeavesSchema: true, ExchangeSwaps: true,
	},
	Procedural: StoredPrograms,
	Functions:  builtin.Of("mysql"),
}

var utcWords = []string{"utc_date", "utc_time", "utc_timestamp"}
