package engine

import "github.com/riverhead-lineage/riverhead/parsers/engine/builtin"

// Teradata is the record of Teradata Vantage, with BTEQ's commands.
var Teradata = &Engine{
	Name:     "teradata",
	Aliases:  []string{"bteq"},
	Spelling: Spelling{HashInNames: true},
	Syntax: Syntax{
		Abbreviations:     true,
		ValueWords:        []string{"user", "date", "time", "session", "database", "account", "role", "profile"},
		PostfixAttributes: true, OptionalInto: true, DotCommands: true,
	},
	Meaning:   Meaning{System: "teradata", SchemaIsLogin: true, LastingTemporaries: true, UpdateByAlias: true, LateralAliases: true},
	Functions: builtin.Of("teradata"),
}
