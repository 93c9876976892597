package engine

import "github.com/riverhead-lineage/riverhead/parsers/engine/builtin"

// SQLServer is the record of SQL Server, Azure SQL, Synapse and Fabric.
var SQLServer = &Engine{
	Name:    "sqlserver",
	Aliases: []string{"mssql", "tsql"},
	Spelling: Spelling{
		Brackets: true, HashInNames: true, HashTables: true, NestedComments: true, GoBatches: true,
		OptionalSemicolons: true,
	},
	Syntax: Syntax{
		EmptySchemas: true, Top: true, AliasFirst: true, BareHints: true, ValueWords: []string{"user", "system_user"},
		DateParts: true, ConvertTypeFirst: true, XMLMethods: true, OptionalInto: true, QueryNeedsAs: true,
		OneAlteration: true, AlterRedefines: true, RoutineBodies: true, FunctionBodies: true,
	},
	Meaning: Meaning{
		System: "sqlserver", ShortInserts: true, InsertsSkipComputed: true, InsertsSkipIdentity: true,
		UpdateByAlias: true, AlwaysRecursive: true,
	},
	Naming:    Naming{Schemas: true, DefaultSchema: "dbo", OwnSchema: OwnSchemaFirst},
	Functions: builtin.Of("sqlserver"),
}
