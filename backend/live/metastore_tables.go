package live

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/parsers/jobs/catalog"
)

// A hiveTable is a table or view of a metastore.
type hiveTable struct {
	database           hiveDatabase
	name, kind         string
	location           string
	original, expanded string // a view's text as it was typed, and with every name in full
	columns, partition []column
	parameters         map[string]string // its own, over those of its SerDe
}

func (t *hiveTable) isView() bool { return strings.HasSuffix(t.kind, "_VIEW") }

// connectorKeys name the dataset behind a storage handler, or behind a table of Spark or Flink.
var connectorKeys = []string{
	"hbase.table.name", "es.resource", "kafka.topic", "kafka.bootstrap.servers", "hive.sql.table", "hive.sql.jdbc.url", "dbtable", "url",
	"flink.connector", "flink.topic", "flink.topic-pattern", "flink.url", "flink.table-name", "flink.database-name", "flink.schema-name",
	"flink.hostname", "flink.port", "flink.path", "flink.index", "flink.table.identifier", "flink.properties.bootstrap.servers",
}

// wantedParameters is a condition. Other parameters hold logins, or statistics with values of the data in them.
func wantedParameters() string {
	return "[PARAM_KEY] IN (" + joined(slices.Concat(connectorKeys, []string{"comment", "path", "storage_handler", "spark.sql.sources.provider", "spark.sql.create.version"}), ", ", standardString) +
		") OR " + joined([]string{"spark.sql.sources.schema%", "view.%", "flink.schema.%"}, " OR ", func(like string) string { return "[PARAM_KEY] LIKE '" + like + "'" })
}

func (m *metastore) readTables(databases map[string]hiveDatabase) (tables []*hiveTable) {
	// Each partition has a row in SDS too, so those are reached only from the tables.
	const stored = "{TBLS} t JOIN {SDS} s ON s.[SD_ID] = t.[SD_ID]"
	var (
		columns = m.byKey(m.spell("SELECT t.[TBL_ID], [COLUMN_NAME], [TYPE_NAME], [COMMENT] FROM " + stored +
			" JOIN {COLUMNS_V2} c ON c.[CD_ID] = s.[CD_ID] ORDER BY [INTEGER_IDX]"))
		partitions = m.byKey(m.spell("SELECT [TBL_ID], [PKEY_NAME], [PKEY_TYPE], [PKEY_COMMENT] FROM {PARTITION_KEYS} ORDER BY [INTEGER_IDX]"))
		own        = m.settings(m.spell("SELECT [TBL_ID], [PARAM_KEY], [PARAM_VALUE] FROM {TABLE_PARAMS} WHERE " + wantedParameters()))
		ofSerDe    = m.settings(m.spell("SELECT t.[TBL_ID], [PARAM_KEY], [PARAM_VALUE] FROM " + stored +
			" JOIN {SERDE_PARAMS} p ON p.[SERDE_ID] = s.[SERDE_ID] WHERE " + wantedParameters()))
	)
	for _, row := range m.rows(m.spell(`SELECT [TBL_ID], [DB_ID], [TBL_NAME], [TBL_TYPE], [LOCATION], [VIEW_ORIGINAL_TEXT], [VIEW_EXPANDED_TEXT]
FROM {TBLS} t LEFT JOIN {SDS} s ON s.[SD_ID] = t.[SD_ID]`)) {
		id := row[0]
		t := &hiveTable{
			database: databases[row[1]], name: row[2], kind: row[3], location: row[4], original: row[5], expanded: row[6],
			columns: hiveColumns(columns[id]), partition: hiveColumns(partitions[id]), parameters: map[string]string{},
		}
		maps.Copy(t.parameters, ofSerDe[id])
		maps.Copy(t.parameters, own[id])
		t.takeSparkSchema()
		t.takeFlinkSchema()
		tables = append(tables, t)
	}
	return tables
}

func hiveColumns(rows []row) (columns []column) {
	for _, row := range rows {
		c := column{name: row[0], kind: row[1]}
		if row[2] != "from deserializer" { // Hive's word for no comment
			c.comment = row[2]
		}
		columns = append(columns, c)
	}
	return columns
}

func (t *hiveTable) table() catalog.Object {
	sql := "CREATE TABLE " + t.database.qualified(t.name)
	if len(t.columns) > 0 {
		sql += " " + hiveDefinitions(t.columns)
	}
	sql += commentClause(t.parameters["comment"], escapedString)
	if len(t.partition) > 0 {
		sql += "\nPARTITIONED BY " + hiveDefinitions(t.partition)
	}
	provider := cmp.Or(t.parameters["storage_handler"], t.parameters["spark.sql.sources.provider"])
	if provider != "" {
		sql += "\nSTORED BY " + escapedString(provider)
	}
	// Spark keeps a path of its own beside a placeholder for Hive.
	if location := cmp.Or(t.parameters["path"], t.location); location != "" && !strings.HasSuffix(location, "-__PLACEHOLDER__") {
		sql += "\nLOCATION " + escapedString(location)
	}
	options := map[string]string{}
	for _, key := range connectorKeys {
		if value := t.parameters[key]; value != "" {
			options[strings.TrimPrefix(key, "flink.")] = value
		}
	}
	if len(options) > 0 {
		sql += "\nTBLPROPERTIES " + optionList(options, escapedString)
	}
	return t.database.object(sql + ";\n")
}

var fieldNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("([<,])([^<>,:`]+):") })

func hiveDefinitions(columns []column) string {
	return "(" + joined(columns, ",", func(c column) string {
		// The metastore keeps a struct's fields without the quotes that they may need.
		kind := fieldNames().ReplaceAllStringFunc(cmp.Or(c.kind, "string"), func(field string) string {
			if name := field[1 : len(field)-1]; identifiers().FindString(name) != name {
				return field[:1] + backticked(name) + ":"
			}
			return field
		})
		return "\n  " + backticked(c.name) + " " + kind + commentClause(c.comment, escapedString)
	}) + "\n)"
}

func commentClause(comment string, quote func(string) string) string {
	if comment == "" {
		return ""
	}
	return " COMMENT " + quote(comment)
}
