package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// SQLServer is the record of SQL Server, Azure SQL, Synapse and Fabric.
var SQLServer = &Engine{
	Name:    "sqlserver",
	Aliases: []string{"mssql", "tsql"},
	Spelling: Spelling{
		Brackets: true, HashInNames: true, HashTables: true, NestedComments: true, GoBatches: true,
		OptionalSemicolons: true,
		Commands:           strings.Fields("reconfigure revert setuser"),
	},
	Syntax: Syntax{
		EmptySchemas: true, Top: true, AliasFirst: true, BareHints: true, ValueWords: []string{"user", "system_user"},
		DateParts: DatePartsFirst, ConvertTypeFirst: true, OptionalInto: true, QueryNeedsAs: true,
		OneAlteration: true, AlterRedefines: true, RoutineBodies: true, FunctionBodies: true,
		StaticMethods: true,
		Methods: strings.Fields(`value query exist nodes modify tostring getancestor getdescendant getlevel getreparentedvalue
isdescendantof makevalid reduce starea stas* stbuffer stcentroid stcontains stdistance stenvelope stequals stintersect*
stisvalid stlength stpointn stunion stwithin`),
	},
	Meaning: Meaning{
		System: "sqlserver", ShortInserts: true, InsertsSkipComputed: true, InsertsSkipIdentity: true,
		UpdateByAlias: true, AlwaysRecursive: true,
	},
	Naming:     Naming{Schemas: true, DefaultSchema: "dbo", OwnSchema: OwnSchemaFirst},
	Procedural: TransactSQL,
	Functions:  builtin.Of("sqlserver"),
}
