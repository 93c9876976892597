package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// ODPS is the record of MaxCompute.
var ODPS = &Engine{
	Name:    "odps",
	Aliases: []string{"maxcompute"},
	Access:  Access{CaselessNames: true},
	Spelling: Spelling{
		DoubleQuotedStrings: true, BackslashEscapes: true, BracketedRawStrings: true, SlashComments: true,
		WideMarks: true,
	},
	Syntax: Syntax{
		FromFirst: true, MapReduce: true, RegexColumns: true, AliasedRows: true, StringTables: true, PathTables: true,
		TableProperties: true, BareIntervals: true, ArrayIsAName: true, OneAlteration: true, LineSettings: true,
		ResourceCommands: true, DottedQuotes: true, TrailingCommas: true, ParameterisedViews: true,
		FunctionPrefixes: true, JavaCode: true, SharedWith: true, TableVariables: true, ConsoleCommands: true,
	},
	Meaning: Meaning{
		DefaultDatabase: "default", UnnamedPrefix: "_c", NumberedFields: true, ValuesPrefix: "_c", PartitionsLast: true,
		PseudoColumns: hivePseudoColumns,
	},
	Naming:     Naming{ProjectSchemas: true},
	Procedural: MaxComputeScript,
	Signs: Signs{
		Sure: hiveSigns + backtickSigns + stringTypeSigns +
			`lifecycle NUMBER; ^ set odps .; ^ VARIABLE :=; ^ tunnel upload|download; max_pt|trans_array (`,
		Headers:    []string{"--odps sql", "--MaxCompute SQL"},
		Extensions: strings.Fields(".osql"),
	},
	Functions: builtin.Of("odps"),
}
