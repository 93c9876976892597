package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// Hive is the record of Apache Hive.
var Hive = &Engine{
	Name:     "hive",
	Aliases:  []string{"hql", "hiveql"},
	Access:   Access{CaselessNames: true},
	Spelling: Spelling{DoubleQuotedStrings: true, BackslashEscapes: true},
	Syntax: Syntax{
		FromFirst: true, MapReduce: true, RegexColumns: true, AliasedRows: true, StringTables: true, PathTables: true,
		TableProperties: true, BareIntervals: true, ArrayIsAName: true, OneAlteration: true, LineSettings: true,
		ResourceCommands: true, DottedQuotes: true, StringIntervals: true, QueryNeedsAs: true,
	},
	Meaning: Meaning{
		DefaultDatabase: "default", UnnamedPrefix: "_c", NumberedFields: true, ValuesPrefix: "col", ValuesFirst: 1,
		CastKeepsName: true, PartitionsLast: true, RenameLeavesSchema: true, PseudoColumns: hivePseudoColumns,
	},
	Naming: Naming{Branches: true, HostMatters: true},
	Signs: Signs{
		Sure:       hiveSigns + backtickSigns + stringTypeSigns,
		Extensions: strings.Fields(".hql .q .hive"),
	},
	Functions: builtin.Of("hive"),
}

var hivePseudoColumns = []string{
	"grouping__id", "input__file__name", "block__offset__inside__file", "row__offset__inside__block", "row__id",
	"row__is__deleted", "raw__data__size", "_metadata",
}
