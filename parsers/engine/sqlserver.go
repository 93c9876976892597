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
		VariableMarks:      []string{"$("},
	},
	Syntax: Syntax{
		EmptySchemas: true, Top: true, AliasFirst: true, BareHints: true, DateParts: DatePartsFirst,
		ConvertTypeFirst: true, OptionalInto: true, QueryNeedsAs: true, OneAlteration: true, AlterRedefines: true,
		StaticMethods: true,
		ValueWords:    []string{"user", "system_user"},
		Methods: strings.Fields(`value query exist nodes modify tostring getancestor getdescendant getlevel getreparentedvalue
isdescendantof makevalid reduce starea stas* stbuffer stcentroid stcontains stdistance stenvelope stequals stintersect*
stisvalid stlength stpointn stunion stwithin`),
	},
	Meaning: Meaning{
		System: "sqlserver", InsertsSkipComputed: true, InsertsSkipIdentity: true, UpdateByAlias: true,
		AlwaysRecursive: true,
		PseudoColumns:   strings.Fields("$node_id $edge_id $from_id $to_id $identity $rowguid"),
	},
	Naming:     Naming{Schemas: true, DefaultSchema: "dbo", OwnSchema: OwnSchemaFirst},
	Procedural: TransactSQL,
	Signs: Signs{
		Sure: quotedNameSigns + `] . [; dbo . [; from|into|table|procedure|proc|view|use [ NAME ];
			^ set nocount|ansi_nulls|quoted_identifier|xact_abort|identity_insert|ansi_padding;
			with ( nolock|tablock|readuncommitted; ^ declare VARIABLE;
			DDL NAME uniqueidentifier|datetime2|datetimeoffset|smalldatetime; nvarchar|varchar|varbinary ( max );
			^ go; begin try|tran; ^ bulk insert; create or alter proc|procedure|view|function|trigger;
			create proc NAME;
			object_id|raiserror|scope_identity|newid|sysdatetime|getutcdate|quotename|eomonth|serverproperty (;
			sp_executesql; key clustered|nonclustered; clustered|nonclustered index|columnstore;
			for xml|json path|auto|raw; ^ exec|execute NAME . NAME VARIABLE; ^ print STRING|VARIABLE; select top (;
			DDL identity ( NUMBER ,; with ( distribution =; on [ primary ]; ^ dbcc NAME; data_source =; file_format =`,
		Usual: datePartSigns + `dbo .; select top NUMBER; cross|outer apply; isnull ( NAME ,; isnull ( NAME . NAME ,;
			convert ( varchar|nvarchar|date|datetime|int|char|decimal;
			NAME nvarchar (; into|from HASHED; sys . NAME; as [ NAME`,
		Extensions: strings.Fields(".tsql"),
	},
	Functions: builtin.Of("sqlserver"),
}
