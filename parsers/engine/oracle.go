package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// Oracle is the record of Oracle Database.
var Oracle = &Engine{
	Name:    "oracle",
	Aliases: []string{"plsql"},
	Spelling: Spelling{
		ChosenQuotes: true, HashInNames: true, SlashBatches: true,
		Commands: strings.Fields("flashback audit noaudit associate disassociate administer"),
	},
	Syntax: Syntax{
		DatabaseLinks: true, IntoVariables: true, NamedPartitions: true,
		ValueWords: []string{"sysdate", "systimestamp", "user", "uid", "rownum", "dbtimezone", "sessiontimezone"},
		Sequences:  true, BareTargetAlias: true, FunctionBodies: true,
		MiningFunctions: true,
		Methods:         strings.Fields("extract existsnode getclobval getstringval getnumberval getblobval getrootelement"),
	},
	Meaning: Meaning{
		System: "oracle", SchemaIsLogin: true, LastingTemporaries: true, ExchangeSwaps: true, AlwaysRecursive: true,
		PseudoColumns: []string{"rowid", "level", "ora_rowscn", "connect_by_isleaf", "connect_by_iscycle"},
	},
	Naming:     Naming{Schemas: true, OwnSchema: OwnSchemaOnly, QuotedCase: MixedCaseKept},
	Procedural: PLSQL,
	Functions:  builtin.Of("oracle"),
}
