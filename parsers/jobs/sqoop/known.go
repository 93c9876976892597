package sqoop

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
)

// The options of Sqoop 1.4.7 and 1.5, and of its connectors, that are not followed because they need not be.
var harmless = transfer.HarmlessOptions(`connection-manager metadata-transaction-isolation-level relaxed-isolation P password-file
	password-alias direct clear-staging-table hadoop-home hadoop-mapred-home hive-home hcatalog-home append delete-target-dir
	delete-compile-dir null-string null-non-string input-* map-column-* as-* hive-overwrite hive-drop-import-delims
	hive-delims-replacement hive-partition-value create-hive-table hcatalog-partition-* hcatalog-external-table create-hcatalog-table
	drop-and-create-hcatalog-table hcatalog-storage-stanza mapreduce-job-name z fields-terminated-by lines-terminated-by
	optionally-enclosed-by enclosed-by escaped-by mysql-delimiters outdir bindir package-name class-name jar-file verbose help
	temporary-rootdir update-key update-mode skip-dist-cache throw-on-error oracle-escaping-disabled escape-mapping-column-names
	parquet-configurator-implementation validat* incremental last-value merge-key autoreset-to-one-mapper hbase-bulkload
	hbase-create-table hbase-null-incremental-mode accumulo-visibility accumulo-create-table accumulo-instance meta-* datasettype tape
	buffersize ftp-commands table-hints identity-insert resilient non-resilient boolean-* crin-string ctrl-chars ignore-zero
	partitioned-access trunc-string default-character-set skip-lock-tables lock-tables libjars files archives jt conf
	import export`)

// Without an import into Hive, sqoop passes these over. An import into a table passes over the folders.
var hiveOptions = []string{"hive-table", "hive-database", "hive-partition-key", "hs2-url", "external-table-dir", "target-dir", "warehouse-dir"}

// switches take no value, so a word after one stands alone.
var switches = strings.Fields(`P z direct batch append compress verbose validate hive-import hive-overwrite hive-drop-import-delims
	create-hive-table create-hcatalog-table drop-and-create-hcatalog-table hcatalog-external-table delete-target-dir delete-compile-dir
	clear-staging-table as-textfile as-sequencefile as-avrodatafile as-parquetfile as-binaryfile mysql-delimiters skip-dist-cache
	relaxed-isolation throw-on-error autoreset-to-one-mapper hbase-bulkload hbase-create-table accumulo-create-table`)

// The -D properties that change what is read or written. All others tune Hadoop or a connector.
var steeringProperties = []string{
	"oraoop.oracle.session.initialization.statements", "oraoop.template.table", "sqoop.hbase.add.row.key",
	"fs.defaultFS", "fs.default.name",
}

// quietTools move no data.
var quietTools = strings.Fields("codegen create-hive-table help list-databases list-tables metastore version")
