package engine

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
)

// Redshift is the record of Amazon Redshift.
var Redshift = &Engine{
	Name:   "redshift",
	Access: Access{SettableEscapes: true, OpenInformationSchema: true},
	Spelling: Spelling{
		BackslashEscapes: true, DollarQuotes: true, HashTables: true, NestedComments: true, SymbolOperators: true,
		Commands: strings.Fields("attach detach"),
	},
	Syntax: Syntax{
		Arrow: ArrowReadsJSON, DateParts: DatePartsFirst, TypedStrings: true, PostfixIsNull: true,
		ConvertTypeFirst: true, SearchPath: true, NestedTables: true, LateExclude: true,
		ValueWords: []string{"user", "sysdate", "current_user_id", "current_aws_account", "current_namespace"},
	},
	Meaning: Meaning{
		System: "redshift", ValuesPrefix: "column", ValuesFirst: 1, CastKeepsName: true, CallKeepsName: true,
		PivotNames: ValueThenAlias, ShortInserts: true, InsertsSkipIdentity: true, LateralAliases: true,
		ReusesAliases: true,
		PseudoColumns: []string{"$path", "$size", "$spectrum_oid", "oid", "level"},
	},
	Naming:     Naming{Schemas: true, DefaultSchema: "public"},
	Procedural: PLpgSQL,
	Signs: Signs{
		Sure: quotedNameSigns + castSigns + plpgsqlSigns + ownerSigns +
			`distkey|sortkey (; DDL distkey|sortkey ,|); diststyle all|even|key|auto;
			encode zstd|lzo|az64|raw|bytedict|delta|runlength; iam_role STRING|default; credentials STRING;
			^ unload ( STRING; no schema binding; create external schema; append from; DDL identity ( NUMBER ,`,
		Usual: qualifySigns + datePartSigns + `sysdate`,
	},
	Functions: builtin.Of("postgres", "redshift"),
}
