package engine

import "github.com/riverhead-lineage/riverhead/parsers/engine/builtin"

// Flink is the record of Flink SQL.
var Flink = &Engine{
	Name:     "flink",
	Spelling: Spelling{SlashComments: true},
	Syntax: Syntax{
		ConvertTypeLast: true, ModelArguments: true, AlterRedefines: true, StatementSets: true, OptionHints: true,
		ResourceCommands: true,
	},
	Meaning: Meaning{
		DefaultDatabase: "default", UnnamedPrefix: "expr$", ValuesPrefix: "expr$", LocalCatalog: true,
		InsertsSkipComputed: true, BareFields: true, BuiltinsOutrankTemps: true, PseudoColumns: []string{"pi"},
	},
	Naming:    Naming{Branches: true},
	Functions: builtin.Of("flink"),
}
