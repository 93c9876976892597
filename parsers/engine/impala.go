package engine

import "github.com/riverhead-lineage/riverhead/parsers/engine/builtin"

// Impala is the record of Apache Impala.
var Impala = &Engine{
	Name:     "impala",
	Access:   Access{CaselessNames: true},
	Spelling: Spelling{DoubleQuotedStrings: true, BackslashEscapes: true},
	Syntax: Syntax{
		AliasedRows: true, ArrayIsAName: true, OneAlteration: true, LineSettings: true, QueryNeedsAs: true,
		NestedTables: true,
	},
	Meaning: Meaning{
		DefaultDatabase: "default", UnnamedPrefix: "_c", ValuesPrefix: "_c", PartitionsLast: true,
		RenameLeavesSchema: true, PseudoColumns: hivePseudoColumns, UpdateByAlias: true,
		ElementColumns: []string{"item", "pos", "key", "value"},
	},
	Signs: Signs{
		Sure: hadoopSigns + backtickSigns + stringTypeSigns +
			`^ invalidate metadata; ^ compute stats; ^ compute incremental stats; stored as kudu; 'kudu. =;
			^ set mem_limit|request_pool|mt_dop|num_nodes|compression_codec|sync_ddl =`,
	},
	Functions: builtin.Of("hive", "impala"),
}
