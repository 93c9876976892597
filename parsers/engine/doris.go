package engine

import "github.com/riverhead-lineage/riverhead/parsers/engine/builtin"

// Doris is the record of Apache Doris.
var Doris = &Engine{
	Name:     "doris",
	Spelling: Spelling{DoubleQuotedStrings: true, BackslashEscapes: true, HashComments: true},
	Syntax: Syntax{
		NamedPartitions: true, IntoVariables: true, ConvertTypeLast: true, OptionalInto: true, ReplaceInserts: true,
		ValueWords: utcWords,
	},
	Meaning:   Meaning{System: "doris"},
	Functions: builtin.Of("doris-starrocks", "doris"),
}
