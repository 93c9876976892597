package builtin

import (
	"io/fs"
	"strings"
	"testing"
)

func TestHas(t *testing.T) {
	for dialect, c := range map[string]struct{ has, lacks string }{
		"hive":      {"get_json_object explode cast count", "wm_concat date_parse"},
		"spark":     {"posexplode_outer try_cast transform", "max_pt"},
		"odps":      {"wm_concat max_pt trans_array", "date_parse"},
		"flink":     {"tumble hop_start split_index avg", "get_json_object nvl func"},
		"trino":     {"date_parse unnest try array_sum", "nvl query"},
		"mysql":     {"group_concat str_to_date", "nvl"},
		"postgres":  {"generate_series string_agg", "ifnull"},
		"doris":     {"bitmap_union explode_split", "json_each"},
		"starrocks": {"bitmap_union json_each", "explode_split"},
		"oracle":    {"nvl2 sys_connect_by_path", "getdate"},
		"sqlserver": {"getdate string_split", "nvl"},
		"cobol":     {"", "count"},
	} {
		for name := range strings.FieldsSeq(c.has) {
			if !Has(dialect, name) {
				t.Errorf("%s lacks %s", dialect, name)
			}
		}
		for name := range strings.FieldsSeq(c.lacks) {
			if Has(dialect, name) {
				t.Errorf("%s has %s", dialect, name)
			}
		}
	}
}

func TestListsAreSortedAndInLowerCase(t *testing.T) {
	files, _ := fs.Glob(lists, "names/*")
	for _, file := range files {
		list, _ := lists.ReadFile(file)
		previous := ""
		for name := range strings.FieldsSeq(string(list)) {
			if name <= previous || name != strings.ToLower(name) {
				t.Errorf("%s: %s after %s", file, name, previous)
			}
			previous = name
		}
	}
}
