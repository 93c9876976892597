package engine

import "github.com/riverhead-lineage/riverhead/parsers/engine/builtin"

// Oracle is the record of Oracle Database.
var Oracle = &Engine{
	Name:     "oracle",
	Aliases:  []string{"plsql"},
	Spelling: Spelling{ChosenQuotes: true, HashInNames: true, SlashBatches: true},
	Syntax: Syntax{
		DatabaseLinks: true, IntoVariables: true, NamedPartitions: true,
		ValueWords: []string{"sysdate", "systimestamp", "user", "uid", "rownum", "dbtimezone", "sessiontimezone"},
		Sequences:  true, BareTargetAlias: true, FunctionBodies: true,
	},
	Meaning: Meaning{
		System: "oracle", SchemaIsLogin: true, LastingTemporaries: true, ExchangeSwaps: true, AlwaysRecursive: true,
		PseudoColumns: []string{"rowid", "level", "ora_rowscn", "connect_by_isleaf", "connect_by_iscycle"},
	},
	Naming:    Naming{Schemas: true, OwnSchema: OwnSchemaOnly, QuotedCase: MixedCaseKept},
	Functions: builtin.Of("oracle"),
}
