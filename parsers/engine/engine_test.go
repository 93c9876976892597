package engine

import (
	"strings"
	"testing"
)

func TestFunctions(t *testing.T) {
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
	} {
		e, _ := Named(dialect)
		for name := range strings.FieldsSeq(c.has) {
			if !e.Functions.Has(name) {
				t.Errorf("%s lacks %s", dialect, name)
			}
		}
		for name := range strings.FieldsSeq(c.lacks) {
			if e.Functions.Has(name) {
				t.Errorf("%s has %s", dialect, name)
			}
		}
	}
}
