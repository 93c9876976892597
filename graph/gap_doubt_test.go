package graph

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// assetOf reads "table", "table column" or "table column location".
func assetOf(text string) Asset {
	parts := strings.Fields(text)
	return Asset{Table: parts[0], Columns: parts[1:min(2, len(parts))], Location: strings.Join(parts[min(2, len(parts)):], "")}
}

func checkDoubts(t *testing.T, what string, gap Gap, reads bool, doubted, spared string) {
	t.Helper()
	for list, want := range map[string]bool{doubted: true, spared: false} {
		for text := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
			if got := gap.Doubts(assetOf(text), reads); got != want {
				t.Errorf("%s: doubts %s: got %v", what, text, got)
			}
		}
	}
}

var textCases = []struct{ text, doubted, spared string }{
	{"SELEC Amt FORM Ods.Orders", "ods.orders, ods.orders amt", "ods.users, ods.orders name, ods.order"},
	{"select amt from dw.orders where", "dw.orders amt, ${db}.orders, mysql:dw.orders", "ods.orders"},
	{"select amt from orders o", "dw.orders, ods.orders amt", "ods.orders id"},
	{`select 1 from "dw"."orders" join [crm]..[leads]`, "dw.orders, sqlserver:crm.dbo.leads", "ods.orders"},
	{"select extract(year from o.made) from orders o", "ods.orders made", "ods.orders id"},
	{"select 金额 from 订单", "dw.订单 金额", "dw.订单 名称"},
	{"select [unit price] from dbo.[order details]", "sqlserver:a.dbo.order", "sqlserver:a.dbo.users"},
	{`{"sql": "select\namt\nfrom\norders where a=\u0027b\u0027"}`, "ods.orders amt, ods.orders b", "ods.orders id"},
	{`consumer.subscribe("shop-orders")`, "kafka:shop-orders", "kafka:shop-users"},
	{`spark.read.parquet("/in/shop")`, "hdfs:/in/shop, ods.t * hdfs:/in/shop", "hdfs:/in/web"},

	{"select * from orders", "ods.orders id", "ods.users id"},
	{"select a, o.* from orders o", "ods.orders id", ""},
	{"select top 10 * from orders", "ods.orders id", ""},
	{"select /*+ hint */ *, 1 from orders", "ods.orders id", ""},
	{"select a, (select 1 from d), o.*, b from orders o", "ods.orders id", ""},
	{"select struct(*) from orders", "ods.orders id", ""},
	{`"select " + "*" + " from orders"`, "ods.orders id", "ods.users"},
	{`{"column": ["*"], "table": ["orders"]}`, "ods.orders id", "ods.users"},
	{`f"select {columns} from orders"`, "ods.orders id", "ods.users"},
	{"r orders%ROWTYPE;", "ods.orders id", ""},
	{`spark.table("ods.orders").write.save(p)`, "ods.orders id", "ods.users"},
	{`spark.table("ods.orders").select("amt")`, "ods.orders amt", "ods.orders id"},
	{"/* daily */ select a * b, 2*(c), count(*) from orders /** x */", "ods.orders a", "ods.orders id"},
	{"import java.util.*;\n/**\n * Reads\n */ run(\"select a from orders\", \"*.csv\")", "ods.orders a", "ods.orders id"},
	{"select a from orders where exists (select * from users)", "ods.users", "ods.orders id"},
	{"# 0 2 * * * orders\ndef f(*args, **kw)", "ods.orders", "ods.orders id"},

	{"select a from orders_${day}", "ods.orders_2024 a", "ods.users_2024, ods.orders_2024 b"},
	{"select a from ods.ods_${t}_di", "ods.ods_user_di", "ods.ods_user_df, ods.dwd_user_di"},
	{"select a from ${env}_orders_${day}", "ods.prod_orders_1", "ods.prod_users_1"},
	{"select a from log$n", "ods.log1", "ods.blog1"},
	{`q = "select a from orders_" + day`, "ods.orders_1 a", "ods.users_1"},
	{`q = "select a from ods_" + str(t["x"]) + "_di where"`, "ods.ods_user_di", "ods.dwd_user_di, ods.ods_user_df"},
	{`q := 'select a from ' || env || '_orders'`, "ods.prod_orders", "ods.prod_users"},
	{`name = env + "_orders"`, "ods.prod_orders", "ods.prod_users"},
	{`name = "orders_%s" % day`, "ods.orders_1", "ods.users_1"},
	{`name = "orders_{}".format(day)`, "ods.orders_1", "ods.users_1"},
	{`name = f"orders_20{yy}"`, "ods.orders_2024", "ods.users_2024"},
	{`name = concat('orders_', day); other = concat(env, '_users')`, "ods.orders_1, ods.prod_users", "ods.items"},
	{`name = "ord" + "ers"`, "ods.orders", "ods.users"},
	{`name = f"ods.{t}"`, "ods.users", "dw.users"},
	{"select amt_${n} from orders", "ods.orders amt_7", "ods.orders id"},

	{"select a from ${t}", "ods.orders, dw.users a", "dw.users b"},
	{"select a from ${db}.${t}", "ods.orders", ""},
	{"select a from ${db}.orders", "ods.orders, dw.orders", "ods.users"},
	{"select a from ods.${t}", "ods.orders", "dw.orders"},
	{`sql("select a from " + t)`, "ods.orders a", "ods.orders b"},
	{`sql(f"select a from {t} where b")`, "ods.orders a", ""},
	{`b.append("select a from ").append(t)`, "ods.orders a", ""},
	{`execute format('select a from %I', t)`, "ods.orders a", ""},
	{`exec('select a from [dbo].[' + @t + ']')`, "sqlserver:a.dbo.orders", "sqlserver:a.hr.orders"},
	{`sql(f"truncate table {t}")`, "ods.orders", ""},
	{"spark.table(name)", "ods.orders id", ""},
	{"select a from {{ ref ('orders') }}", "dw.orders", "dw.users"},
	{`f"select a from {source}"`, "dw.orders", ""},
	{`sql("select a from " + "orders")`, "ods.orders", "ods.users"},
	{"sql(\"select a from \"\n \"orders\")", "ods.orders", "ods.users"},
	{`log(f"cannot read from {path}: " + e + "s"); now.strftime("%Y%m%d"); ",".join(x)`, "", "ods.orders, ods.members"},
}

func TestTextDoubts(t *testing.T) {
	for _, c := range textCases {
		checkDoubts(t, c.text, Gap{Severity: Error, Code: GapSyntax, Mentions: MentionsOf(c.text)}, false, c.doubted, c.spared)
	}
}

func TestUnknownNameDoubts(t *testing.T) {
	for _, c := range []struct{ name, doubted, spared string }{
		{"${x}.orders", "ods.orders, ods.orders id, ${x}.orders", "ods.users, dw.target"},
		{"ods.orders_${x}", "ods.orders_1", "dw.orders_1, ods.users_1"},
		{"ods.{{ x }}", "ods.orders", "dw.orders"},
		{"default.${x}", "ods.orders", "hdfs:/in"},
		{"default.t_$x", "default.t_1", "ods.t_1"},
		{"jdbc:${x}.t", "mysql:shop.t", "mysql:shop.u"},
		{"mysql:${x}.t", "mysql:shop.t", "shop.t"},
		{"hdfs:${x}/log", "hdfs:/in/log, ods.log, ods.t id hdfs:/in/log", "hdfs:/in/web, ods.orders"},
		{"hdfs:/in/${x}", "hdfs:/in/log, ods.t id hdfs:/in/log", "hdfs:/out/log, ods.orders"},
	} {
		checkDoubts(t, c.name, Gap{Severity: Warning, Code: GapUnknownVariable, Subject: "x", Tables: []string{c.name, "dw.target"}}, false, c.doubted, c.spared)
	}
}

func TestDoubtsByCode(t *testing.T) {
	const everything = "ods.orders, dw.any id"
	for _, c := range []struct {
		gap             Gap
		reads           bool
		doubted, spared string
	}{
		{Gap{Code: GapOpaqueProgram, Subject: "a.jar"}, false, everything, ""},
		{Gap{Code: GapMissingFile}, false, everything, ""},
		{Gap{Code: GapIncomplete}, false, everything, ""},
		{Gap{Code: GapUnknownVariable, Subject: "sql"}, false, everything, ""},
		{Gap{Code: GapUnknownVariable, Subject: "x", Tables: []string{"${x}.t"}, Mentions: MentionsOf("select a from ${x}.t, u")}, false, "d.t a", "d.t b, d.u"},
		{Gap{Code: GapAmbiguousColumn, Subject: "id", Tables: []string{"d.t"}}, true, "d.t id", "d.t, d.t a, d.u id"},
		{Gap{Code: GapAmbiguousColumn, Subject: "id", Tables: []string{"d.t"}}, false, "", "d.t id"},
		{Gap{Severity: Error, Mentions: MentionsOf("select a from tmp where")}, true, "d.t a", "d.t b"},
		{Gap{Code: GapUnknownColumn, Subject: "id"}, true, "d.t id", "d.t a"},
		{Gap{Code: GapColumnCount, Subject: "d.t"}, false, "d.t id", "d.t, d.u id"},
		{Gap{Code: GapTablesOnly, Tables: []string{"d.target"}}, true, "d.t id", "d.t"},
		{Gap{Code: GapEncoding}, false, "d.订单, d.t 金额", "d.t id"},
		{Gap{Code: GapHostConflict, Subject: "d.t", Tables: []string{"d.t"}}, true, "", "d.t, d.t id"},
	} {
		checkDoubts(t, c.gap.Code, c.gap, c.reads, c.doubted, c.spared)
	}
}

func TestStoredHashesDoNotChange(t *testing.T) {
	want := Mentions{
		0x48a5a, 0x70290, 0xa9ede, 0xbafd3, 0xbd6ac, 0x17327c, 0x27a2e5, 0x5c80c0, 0x6d7b72, 0x782df2, 0xc13a0c, 0xef46db,
		0x1d24ec4, 0x8400bd6a, 0xc6027a2e,
	}
	if got := MentionsOf("select * from dw.a join b_${x} join ${y}_c_${z}"); !slices.Equal(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestAssetsFindTheFirstDoubted(t *testing.T) {
	var tables []string
	gaps := []Gap{{Code: GapEncoding}, {Code: GapTablesOnly}, {Code: GapColumnCount, Subject: "ods.users"}}
	for _, name := range []string{"${x}.orders", "ods.orders_${x}", "hdfs:${x}/shop", "default.${x}"} {
		gaps = append(gaps, Gap{Code: GapUnknownVariable, Subject: "x", Tables: []string{name}})
	}
	for _, c := range textCases {
		gaps = append(gaps, Gap{Severity: Error, Mentions: MentionsOf(c.text)})
		for text := range strings.FieldsFuncSeq(c.doubted+","+c.spared, func(r rune) bool { return r == ',' }) {
			tables = append(tables, assetOf(text).Table)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		columns := rapid.SampledFrom([][]string{nil, {"a"}, {"id", "amt"}}).Draw(t, "columns")
		var list []Asset
		for _, table := range rapid.SliceOfNDistinct(rapid.SampledFrom(tables), 0, 6, rapid.ID).Draw(t, "tables") {
			list = append(list, Asset{table, columns, rapid.SampledFrom([]string{"", "hdfs:/in/shop"}).Draw(t, "location")})
		}
		assets := NewAssets(list)
		for _, gap := range gaps {
			want := slices.IndexFunc(list, func(a Asset) bool { return gap.Doubts(a, a.Table == "dw.orders") })
			if got := assets.DoubtedBy(&gap, func() []string { return []string{"dw.orders"} }); got != want {
				t.Fatalf("%+v: got %d, want %d", gap, got, want)
			}
		}
	})
}

// checkEveryWord holds the one promise that the scanner makes of any text.
func checkEveryWord(text string, fail func(string, ...any)) {
	mentions := MentionsOf(text)
	for word := range strings.FieldsFuncSeq(text, partsWords) {
		if !mentions.Has(word) {
			fail("%q does not mention %q", text, word)
		}
	}
}

func TestEveryWordIsMentioned(t *testing.T) {
	pieces := strings.Split(`select |from |join |a|b_|_c|d|订|.|.table(|${|{{|{|}|}}|$|%|s|&|"|'|+|*|(|)|,| |\n|\`, "|")
	rapid.Check(t, func(t *rapid.T) {
		checkEveryWord(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 10, 60).Draw(t, "pieces"), ""), t.Fatalf)
	})
}

func FuzzMentions(f *testing.F) {
	for _, c := range textCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkEveryWord(text, t.Fatalf) })
}
