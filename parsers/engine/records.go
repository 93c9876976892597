package engine

// The engines.
var (
	Hive = &Engine{
		Name:    "hive",
		Aliases: []string{"hql", "hiveql", "impala"},
		Syntax:  Syntax{DoubleQuotedStrings: true, BackslashEscapes: true, RegexColumns: true, DottedQuotes: true},
		Meaning: Meaning{DefaultDatabase: "default", UnnamedPrefix: "_c", CastKeepsName: true, PartitionsLast: true, PseudoColumns: hivePseudoColumns},
	}
	Spark = &Engine{
		Name:    "spark",
		Aliases: []string{"sparksql", "spark-sql", "databricks"},
		Syntax:  Syntax{DoubleQuotedStrings: true, BackslashEscapes: true, RegexColumns: true, NestedComments: true, RoutineBodies: true},
		Meaning: Meaning{
			DefaultDatabase: "default", CastKeepsName: true, PartitionsLast: true, LateralAliases: true, BareVariables: true,
			PseudoColumns: hivePseudoColumns,
		},
	}
	ODPS = &Engine{
		Name:    "odps",
		Aliases: []string{"maxcompute"},
		Syntax:  Syntax{DoubleQuotedStrings: true, BackslashEscapes: true, RegexColumns: true, DottedQuotes: true, RoutineBodies: true},
		Meaning: Meaning{DefaultDatabase: "default", UnnamedPrefix: "_c", PartitionsLast: true, PseudoColumns: hivePseudoColumns},
	}
	Flink = &Engine{
		Name:    "flink",
		Syntax:  Syntax{},
		Meaning: Meaning{DefaultDatabase: "default", UnnamedPrefix: "expr$", LocalCatalog: true, BareFields: true, PseudoColumns: []string{"pi"}},
	}
	Trino = &Engine{
		Name:    "trino",
		Aliases: []string{"presto", "athena"},
		Syntax:  Syntax{TypedStrings: true, DollarQuotes: true},
		Meaning: Meaning{
			DefaultDatabase: "default", UnnamedPrefix: "_col",
			PseudoColumns: []string{"$path", "$bucket", "$partition", "$file_size", "$file_modified_time"},
		},
	}
	MySQL = &Engine{
		Name:    "mysql",
		Aliases: []string{"mariadb", "tidb"},
		Syntax:  Syntax{DoubleQuotedStrings: true, BackslashEscapes: true, HashComments: true, VersionedComments: true, RoutineBodies: true},
		Meaning: Meaning{System: "mysql", QueryAddsToList: true},
	}
	Postgres = &Engine{
		Name:    "postgres",
		Aliases: []string{"postgresql", "greenplum", "redshift"},
		Syntax:  Syntax{TypedStrings: true, DollarQuotes: true, NestedComments: true},
		Meaning: Meaning{
			System: "postgres", RowValues: true, CastKeepsName: true, ShortInserts: true,
			PseudoColumns: []string{"ctid", "xmin", "xmax", "cmin", "cmax", "tableoid", "sysdate"},
		},
	}
	Doris = &Engine{
		Name:    "doris",
		Syntax:  Syntax{DoubleQuotedStrings: true, BackslashEscapes: true, HashComments: true},
		Meaning: Meaning{System: "doris"},
	}
	StarRocks = &Engine{
		Name:    "starrocks",
		Syntax:  Syntax{DoubleQuotedStrings: true, BackslashEscapes: true, HashComments: true},
		Meaning: Meaning{System: "starrocks", LateralAliases: true},
	}
	Oracle = &Engine{
		Name:   "oracle",
		Syntax: Syntax{},
		Meaning: Meaning{
			System: "oracle", AlwaysRecursive: true,
			PseudoColumns: []string{
				"rownum", "rowid", "level", "sysdate", "systimestamp", "user", "ora_rowscn", "connect_by_isleaf",
				"connect_by_iscycle",
			},
		},
	}
	SQLServer = &Engine{
		Name:    "sqlserver",
		Aliases: []string{"mssql", "tsql"},
		Syntax:  Syntax{Brackets: true, NestedComments: true, RoutineBodies: true},
		Meaning: Meaning{System: "sqlserver", AlwaysRecursive: true, ShortInserts: true},
	}
)

// All lists the engines.
var All = []*Engine{Hive, Spark, ODPS, Flink, Trino, MySQL, Postgres, Doris, StarRocks, Oracle, SQLServer}

var hivePseudoColumns = []string{
	"grouping__id", "input__file__name", "block__offset__inside__file", "row__offset__inside__block", "row__id",
	"row__is__deleted", "raw__data__size", "_metadata",
}
