package access

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// tableFunctions make rows of nothing but their arguments. Any other, such as system.query, may read what it likes.
var tableFunctions = []string{
	"unnest", "sequence", "exclude_columns", "json_table", "generate_series", "range", "numbers", "explode", "explode_outer",
	"posexplode", "posexplode_outer", "inline", "inline_outer", "stack", "json_tuple", "json_each", "jsonb_each", "json_array_elements",
	"jsonb_array_elements", "string_split", "openjson", "tumble", "hop", "cumulate", "session",
}

// escapes are built-in functions that run code, read files or take a table's name as a string.
var escapes = []string{
	"table", "identifier", "reflect", "reflect2", "try_reflect", "java_method", "in_file", "load_file", "get_splits", "get_llap_splits",
	"get_sql_schema", "max_pt", "table_exists", "partition_exists", "get_data_from_oss", "dict_mapping", "dictionary_get",
	"get_query_profile", "openquery", "openrowset", "opendatasource", "nextval", "setval", "set_config", "ts_stat", "ts_rewrite",
	"loread", "lowrite", "bfilename", "xmlquery", "xmlexists", "sys_dburigen",
}

func (c *checker) function(parts sql.Name) {
	if name := strings.Join(parts, "."); c.dialect.Functions.Has(name) || name == "table" {
		c.checkEscape(name)
	} else {
		c.need(Execute, name, []string{name})
	}
}

func (c *checker) checkEscape(name string) {
	isEscape := slices.Contains(escapes, name) || strings.Contains(name, "_to_xml") ||
		strings.HasPrefix(name, "lo_") || strings.HasPrefix(name, "pg_") && name != "pg_typeof"
	if isEscape && (c.dialect.Functions.Has(name) || name == "table") {
		c.deny("the function %s reaches tables, files or code that the statement does not name", name)
	}
}
