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
		HashInNames: true, ClauseWords: strings.Fields("expand"),
		Commands: strings.Fields("collect database locking lock bt et ct cv give current validtime transactiontime sequenced nonsequenced nontemporal"),
		Synonyms: map[string]string{
			"sel": "select", "ins": "insert", "upd": "update", "del": "delete",
			"eq": "=", "ne": "=", "lt": "<", "le": "<", "gt": ">", "ge": ">",
			"p_intersect": "&", "ldiff": "&", "rdiff": "&", "precedes": "<", "succeeds": ">", "meets": "=",
		},
	},
	Syntax: Syntax{
		PostfixAttributes: true, OptionalInto: true, DotCommands: true, TrailingCommas: true,
		ValueWords: []string{"user", "date", "time", "session", "database", "account", "role", "profile"},
	},
	Meaning: Meaning{
		System: "teradata", SchemaIsLogin: true, LastingTemporaries: true, UpdateByAlias: true, LateralAliases: true,
		ReusesAliases: true,
	},
	Procedural: PersistentModules,
	Signs: Signs{
		Sure: quotedNameSigns + `^ . logon|logoff|quit|if|label|goto|export|run|set|os;
			multiset|volatile table; create set table; primary index (|NAME; no fallback|primary; , fallback;
			casespecific; ^ collect stats|statistics|stat; ^ sel NAME|*; locking row|table;
			^ replace view|macro|procedure; DDL NAME byteint; character set latin|unicode;
			oreplace|hashrow|otranslate (; ( format STRING; date format STRING; ^ database NAME; ^ del from`,
		Extensions: strings.Fields(".bteq .btq"),
		Usual:      qualifySigns,
	},
	Functions: builtin.Of("teradata"),
}
