package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// Teradata is the record of Teradata Vantage, with BTEQ's commands.
var Teradata = &Engine{
	Name:    "teradata",
	Aliases: []string{"bteq"},
	Spelling: Spelling{
		HashInNames: true,
		Commands:    strings.Fields("collect database locking lock bt et ct cv give modify current validtime transactiontime sequenced nonsequenced nontemporal"),
		ClauseWords: strings.Fields("expand"),
		Synonyms: map[string]string{
			"sel": "select", "ins": "insert", "upd": "update", "del": "delete",
			"eq": "=", "ne": "=", "lt": "<", "le": "<", "gt": ">", "ge": ">",
		},
	},
	Syntax: Syntax{

		ValueWords:        []string{"user", "date", "time", "session", "database", "account", "role", "profile"},
		PostfixAttributes: true, OptionalInto: true, DotCommands: true,
		TrailingCommas: true,
	},
	Meaning:    Meaning{System: "teradata", SchemaIsLogin: true, LastingTemporaries: true, UpdateByAlias: true, LateralAliases: true},
	Procedural: PersistentModules,
	Functions:  builtin.Of("teradata"),
}
