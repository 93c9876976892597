package engine

import "github.com/riverhead-lineage/riverhead/parsers/engine/builtin"

// MySQL is the record of MySQL and its forks.
var MySQL = &Engine{
	Name:     "mysql",
	Aliases:  []string{"mariadb", "tidb"},
	Access:   Access{SettableEscapes: true, SpacedComments: true, OpenInformationSchema: true},
	Spelling: Spelling{DoubleQuotedStrings: true, BackslashEscapes: true, HashComments: true, VersionedComments: true},
	Syntax: Syntax{
		NamedPartitions: true, IntoVariables: true, ConvertTypeLast: true, OptionalInto: true, ReplaceInserts: true,
		ValueWords: utcWords, ValuesFunction: true, Arrow: ArrowReadsJSON, IntervalExpressions: true,
		BinaryOperator: true, DeleteUsingAll: true, MySQLGrammar: true,
	},
	Meaning: Meaning{
		System: "mysql", ValuesPrefix: "column_", QueryAddsToList: true, RenameLeavesSchema: true, ExchangeSwaps: true,
	},
	Procedural: StoredPrograms,
	Signs: Signs{
		Sure: mySQLSigns + backtickSigns + storedSigns +
			`engine = innodb|myisam; engine = memory|archive; engine innodb|myisam; DDL NAME|) unsigned; ^ delimiter;
			^ set names|foreign_key_checks|sql_mode; on duplicate key update; ^ insert ignore; ^ replace into;
			create definer|algorithm =; on schedule every|at; for each row insert|update|delete|replace|set;
			^ create procedure QUOTED (;
			^ create procedure NAME () comment|deterministic|modifies|reads|insert|update|delete|replace;
			^ lock tables; load data infile; load data local infile; ^ declare continue|exit handler;
			DDL on update current_timestamp; DDL NAME longtext|mediumtext|mediumint`,
		Usual:   `for each row begin; DDL NAME datetime`,
		Headers: []string{"-- MySQL dump", "/*!40", "-- MariaDB dump"},
	},
	Functions: builtin.Of("mysql"),
}

var utcWords = []string{"utc_date", "utc_time", "utc_timestamp"}
