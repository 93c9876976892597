package resolve

import (
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/builtin"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// isAggregate reports whether a function of any dialect folds many rows into one value.
func isAggregate(name string) bool {
	switch name {
	case "sum", "count", "min", "max", "avg", "mean", "median", "mode", "try_sum", "try_avg", "sum0", "count_big",
		"count_if", "any", "some", "every", "any_value", "arbitrary", "first", "last", "max_by", "min_by", "arg_max",
		"arg_min", "bool_and", "bool_or", "bit_and", "bit_or", "bit_xor", "bitwise_and_agg", "bitwise_or_agg",
		"bitwise_xor_agg", "checksum", "checksum_agg", "geometric_mean", "avg_weighted", "reduce_agg",
		"std", "stddev", "stddev_pop", "stddev_samp", "stdev", "stdevp", "var", "varp", "variance", "var_pop", "var_samp",
		"variance_pop", "variance_samp", "covar_pop", "covar_samp", "corr", "kurtosis", "skewness",
		"regr_avgx", "regr_avgy", "regr_count", "regr_intercept", "regr_r2", "regr_slope", "regr_sxx", "regr_sxy", "regr_syy",
		"percentile", "percentile_approx", "approx_percentile", "percentile_cont", "percentile_disc", "percentile_array",
		"approx_count_distinct", "approx_distinct", "approx_set", "approx_most_frequent", "ndv", "count_min_sketch",
		"multi_distinct_count", "multi_distinct_sum", "topn", "histogram", "histogram_numeric", "numeric_histogram",
		"ngrams", "context_ngrams", "collect", "collect_list", "collect_set", "array_agg", "set_agg", "set_union",
		"map_agg", "multimap_agg", "map_union", "map_union_sum", "listagg", "string_agg", "group_concat", "wm_concat",
		"json_agg", "jsonb_agg", "json_arrayagg", "json_objectagg", "json_object_agg", "jsonb_object_agg", "xmlagg",
		"bitmap_agg", "bitmap_union", "bitmap_union_count", "bitmap_intersect", "hll_union", "hll_union_agg",
		"hll_sketch_agg", "retention", "window_funnel",
		"countif", "logical_and", "logical_or", "approx_quantiles", "approx_top_count", "approx_top_sum", "approx_top_k",
		"array_concat_agg", "hll_count.init", "hll_count.merge", "hll_count.merge_partial", "st_union_agg", "arrayagg", "array_union_agg",
		"array_unique_agg", "object_agg", "booland_agg", "boolor_agg", "boolxor_agg", "bitand_agg", "bitor_agg", "bitxor_agg", "hash_agg",
		"hll", "hll_accumulate", "hll_combine", "minhash", "skew", "appx_median", "list", "product", "fsum", "favg", "mad", "entropy",
		"approx_quantile", "json_group_array", "json_group_object", "stats_mode", "argmax", "argmin", "anylast", "anyheavy",
		"avgweighted", "sumkahan", "sumcount", "sumwithoverflow", "stddevpop", "stddevsamp", "varpop", "varsamp", "covarpop", "covarsamp",
		"topk", "topkweighted", "groupconcat", "groupuniqarray", "windowfunnel", "sequencematch", "sequencecount", "deltasum":
		return true
	}
	if len(name) < len("uniq") {
		return false
	}
	switch name[:len("uniq")] {
	case "uniq", "quan", "medi", "grou":
		if strings.HasPrefix(name, "quantile") || strings.HasPrefix(name, "median") || strings.HasPrefix(name, "grouparray") ||
			strings.HasPrefix(name, "groupbit") || strings.HasPrefix(name, "uniq") && !strings.HasPrefix(name, "uniqu") {
			return true
		}
	}
	plain := builtin.Uncombined(name)
	return plain != name && isAggregate(plain)
}

// conditionalCall traces ClickHouse's multiIf and sumIf, some of whose arguments are conditions. It reports whether a
// call was one.
func (t *tracer) conditionalCall(sc *scope, name string, e *sql.Expr, u use) bool {
	last := len(e.Args) - 1
	if !t.dialect.ParametricCalls || last < 1 || e.Extra != nil || name != "multiif" && (!strings.HasSuffix(name, "if") || !isAggregate(name)) {
		return false
	}
	if u = u.atLeast(transformation); name != "multiif" {
		u = u.atLeast(aggregation)
	}
	for i, arg := range e.Args {
		if name == "multiif" && i%2 == 0 && i < last || name != "multiif" && i == last {
			t.expr(sc, arg, u.atLeast(conditional))
		} else {
			t.expr(sc, arg, u)
		}
	}
	return true
}

// ordersItsValue reports whether WITHIN GROUP (ORDER BY x) gives a function its value, and not only an order.
func ordersItsValue(name string) bool {
	return name == "percentile_cont" || name == "percentile_disc" || name == "mode"
}
