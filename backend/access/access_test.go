package access

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// check takes the dialect from a prefix such as "hive: ".
func check(text string, grants *Grants) *Decision {
	opts := resolve.Options{Database: "d"}
	if dialect, rest, ok := strings.Cut(text, ": "); ok && !strings.ContainsAny(dialect, " '") {
		opts.Dialect, text = dialect, rest
	}
	return Check(Request{SQL: text, User: "u"}, opts, grants)
}

func summary(rights []Right) string {
	var words []string
	for _, right := range rights {
		words = append(words, string(right.Action[0])+":"+right.Object)
	}
	return strings.Join(words, " ")
}

func mustRead(t testing.TB, text string) *Grants {
	t.Helper()
	grants, err := ReadGrants("", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return grants
}

func TestRightsNeeded(t *testing.T) {
	for text, want := range map[string]string{
		"insert into a.t select * from s join Iceberg.b.\"R\" using (k)": "r:d.s r:iceberg.b.r w:a.t",
		"select * from hive.a.s limit 0":                                 "r:a.s",
		"select 1 from s where false and exists (table r)":               "r:d.r r:d.s",
		"delete from t": "w:d.t",
		"delete from t where k in (select k from s)":                                                           "r:d.s r:d.t w:d.t",
		"update t set a = (select max(a) from s)":                                                              "r:d.s r:d.t w:d.t",
		"merge into t using s on t.k = s.k when matched then delete":                                           "r:d.s r:d.t w:d.t",
		"merge into t using s on true when not matched then insert (a) values (1)":                             "r:d.s r:d.t w:d.t",
		"drop table if exists t; truncate table u; drop view v":                                                "o:d.t o:d.v w:d.u",
		"explain insert into t select * from s":                                                                "r:d.s",
		"explain analyze verbose insert into t select * from s":                                                "r:d.s w:d.t",
		"prepare p from insert into t select * from s where a = ?":                                             "r:d.s w:d.t",
		"create table t with (format = 'ORC') as table s with no data":                                         "r:d.s w:d.t",
		"create table t (like s)":                                                                              "r:d.s w:d.t",
		"create or replace view v as select * from s":                                                          "o:d.v r:d.s",
		"alter table a.s rename to t":                                                                          "o:a.s r:a.s w:a.t w:d.t",
		"alter table t add column c decimal(5, 2)":                                                             "o:d.t",
		"comment on table t is 'x'":                                                                            "o:d.t",
		"describe s; show columns from a.r; show create table q":                                               "r:a.r r:d.q r:d.s",
		"use a; select * from s; use c.b; select * from s, x.r":                                                "r:a.s r:c.b.s r:c.x.r",
		"start transaction; set session a.b = 1; show tables; commit":                                          "",
		"select my_udf(a), lower(a), x.y.lower(a) from s":                                                      "e:my_udf e:x.y.lower r:d.s",
		"select extract(day from a), trim(both from b), a is distinct from b from s":                           "r:d.s",
		"select * from s cross join unnest(a) as u (x), lateral (select * from r)":                             "r:d.r r:d.s",
		"select * from table(exclude_columns(input => table(s), columns => descriptor(a)))":                    "r:d.s",
		"select * from (s join (r) on true)":                                                                   "r:d.r r:d.s",
		`select * from "s$partitions"`:                                                                         "r:d.s r:d.s$partitions",
		"alter table t alter column c set data type decimal(9, 2)":                                             "o:d.t",
		"with a (x) as (values 1), b (y) as (table a) select cast(y as map(char(1), row(n int))) from b u (y)": "",

		// A CTE hides a table only where the engine says so.
		"with s as (select 1) select * from s":                                   "",
		"with s as (select * from s) select * from s":                            "r:d.s",
		"with s as (select 1) select * from d.s":                                 "r:d.s",
		"with unused as (select * from s) select 1":                              "r:d.s",
		"with recursive a as (select * from s), s as (select 1) select * from a": "r:d.s",
		"with recursive s (n) as (select 1 union all select n from s) table s":   "",
		"select * from (with s as (select 1) select * from s) x, s":              "r:d.s",
		"(with s as (select 1) select * from s) union all select * from s":       "r:d.s",
		"with s as (select 1) select * from s; select * from s":                  "r:d.s",
		"select * from r as s, s":                                                "r:d.r r:d.s",
		"select 'a\\', (select b from s) -- '":                                   "r:d.s",
		"select 1 /* from r */ from s -- , q\r\n":                                "r:d.s",
		"hive: from s insert into t select a insert overwrite table u select b":  "r:d.s w:d.t w:d.u",
		"hive: select x from s lateral view my_udtf(a) v as x":                   "e:my_udtf r:d.s",
		"hive: alter table t drop partition (dt = '1')":                          "w:d.t",
		"mysql: delete x from s x join r on x.k = r.k":                           "r:d.r r:d.s w:d.s",
		"postgres: with gone as (delete from t returning *) select * from gone":  "r:d.t w:d.t",
		"postgres: explain (format json, analyze) insert into t select * from s": "r:d.s w:d.t",
		"postgres: select * into t from s":                                       "r:d.s w:d.t",
	} {
		if d := check(text, nil); summary(d.Needed) != want || d.Verdict != Unchecked || d.Allowed {
			t.Errorf("%s\nneeds %q, want %q; %s %v", text, summary(d.Needed), want, d.Verdict, d.Reasons)
		}
	}
}

func TestWhatIsNotUnderstoodIsDeniedEvenToWhoHasEveryRight(t *testing.T) {
	all := mustRead(t, `users: {u: {read: "*", own: "*", execute: "*"}}`)
	for _, text := range []string{
		"", "-- nothing", "select from", "select 1; oops", "select 'open", "select 1 /* open", "some words\nselect 1", "cobol: select 1",
		"select * from ${t}", "select * from s where a = '${x}'", "select * from s where a = '{{ ds }}'",
		"call system.sync_partition_metadata('a', 'b', 'ADD')", "execute p", "execute immediate 'select 1'",
		"select * from table(mysql.system.query(query => 'select 1'))", "show stats for (select * from s)",
		"grant select on s to u", "set role admin", "set session authorization root", "set path a.b", "drop schema a cascade", "create schema a",
		"alter table t set authorization u", "alter table t execute optimize", "alter table t set properties location = 's3://a'",
		"create table t (a int) with (external_location = 's3://a')", "refresh materialized view v", "analyze s",
		"create table t as table limit", "merge into lateral t using s on true when matched then delete",
		"with function abs(x int) returns int return x select abs(1)", "create function f() returns int return 1", `select * from "a.s"`, "select * from a.b.c.d",
		"select 1 -- x\r, (select a from s)", "select 1 /* /* */ , (select a from s) -- */", `with "İ" as (select 1) select * from i`,
		"hive: load data inpath '/a' into table t", "hive: insert overwrite directory '/a' select * from s", "hive: select transform(a) using 'cat' from s",
		"hive: select reflect('a', 'b')", "hive: add jar /a.jar", "hive: set hive.security.authorization.enabled=false", "hive: dfs -ls /",
		"hive: create table t (a int) location '/w/s'", "hive: alter table t add partition (d = 1) location '/w/s'",
		"hive: alter table t exchange partition (d = 1) with table s", "hive: with t as (select 1) insert into t select * from t",
		"spark: select * from parquet.`/w/s`", "spark: select * from identifier('s')", "spark: create table t using jdbc options (dbtable 's')",
		"mysql: select 1 /*! , (select a from s) */", "mysql: select load_file('/a')", "mysql: alter table t add column c int, engine = federated",
		`postgres: with "S" as (select 1) select * from s`, "postgres: select query_to_xml('table s', true, true, '')", "postgres: truncate t cascade",
		"postgres: set search_path = a", "sqlserver: with c as (select * from s) delete from c", "oracle: select * from s@remote",
	} {
		if d := check(text, all); d.Allowed || d.Verdict != Deny || len(d.Reasons) == 0 {
			t.Errorf("%q is not denied with a reason: %+v", text, d)
		}
	}
}

// hidingPlaces each hold a scalar subquery at %s.
var hidingPlaces = []string{
	"select %s", "select a from s where a = %s", "select a from s order by %s", "select a from s group by rollup (%s)", "select 1 having %s",
	"select a from s join r on %s", "select a from s tablesample bernoulli (%s)", "select a from s for version as of %s",
	"select sum(a) over (order by a rows %s preceding) from s", "select sum(a) filter (where %s) from s", "select a from s window w as (partition by %s)",
	"select * from (values 1, 2, %s)", "select * from unnest(array[1, %s])", "select cast(%s as int)", "select case 1 when 1 then 2 else %s end",
	"select 1 in (1, 2, %s)", "select 'a' like 'b' escape %s", "select now() at time zone %s", "select transform(a, x -> %s)", "select a[%s] from s",
	"select listagg(a, ',') within group (order by %s) from s", "select json_value(a, 'lax $' passing %s as b default %[1]s on error) from s",
	"select json_object('a': %s)", "select trim(%s from a)", "select a from s limit %s",
	"select * from s match_recognize (measures %s as m pattern (a) define a as %[1]s)",
}

func TestNoSubqueryEscapesNotice(t *testing.T) {
	grants := mustRead(t, "users: {u: {read: [d.s, d.r], write: d.t}}")
	statements := []string{
		"%s", "insert into t %s", "explain %s", "create table t with (format = (%s)) as select 1", "create table t (a int default (%s))",
		"delete from t where exists (%s)", "set session a = (%s)", "show tables like (%s)", "describe (%s)", "with unused as (%s) select 1",
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]string{"select a from vault", "select a from s, vault", "table vault", "select a from ((d.vault))"}).Draw(t, "core")
		for _, place := range rapid.SliceOfN(rapid.SampledFrom(hidingPlaces), 1, 2).Draw(t, "places") {
			text = fmt.Sprintf(place, "("+text+")")
		}
		if text = fmt.Sprintf(rapid.SampledFrom(statements).Draw(t, "statement"), text); check(text, grants).Allowed {
			t.Fatalf("%s is allowed", text)
		}
	})
}

func TestNoCallEscapesNotice(t *testing.T) {
	grants := mustRead(t, "users: {u: {read: [d.s, d.r], write: d.t}}")
	for _, place := range append([]string{"set session a = %s", "create table t with (format = %s) as select 1"}, hidingPlaces...) {
		for _, call := range []string{"vault(a)", "x.y.lower(1)", `1 + "vault"()`} {
			if text := fmt.Sprintf(place, call); check(text, grants).Allowed {
				t.Errorf("%s is allowed", text)
			}
		}
	}
}

func TestGrants(t *testing.T) {
	for _, file := range []string{
		"roles:\n  base: {read: [DW.*, 'ice.*.ev?nts'], roles: top}\n  top: {roles: [base], write: tmp.u_*}\nusers:\n  u: {roles: top}\n  '*': {execute: mask}",
		`{"roles": {"top": {"read": ["dw.*", "ice.*.ev?nts"], "write": ["tmp.u_*"]}}, "users": {"u": {"roles": ["top"], "execute": ["mask"]}}}`,
		"User;Role;Right;Table\r\nu;top;;\r\n;top;READ;dw.*\r\n;top;read;ice.*.ev?nts\r\nu;;write;tmp.u_*\r\n*;;execute;mask\r\n",
	} {
		grants := mustRead(t, file)
		for text, missing := range map[string]string{
			"insert into tmp.u_1 select mask(a) from dw.s, ice.a.events": "",
			"select * from tmp.u_1, other.dw.s, dwd.s, a.events":         "r:a.events r:dwd.s r:other.dw.s r:tmp.u_1",
			"drop table dw.s": "o:dw.s",
			"drop table tmp.u_1; truncate table tmp.u_2; table information_schema.tables": "o:tmp.u_1",
			"use other.dw; table s":      "r:other.dw.s",
			"select unmask(a) from dw.s": "e:unmask",
		} {
			if d := check(text, grants); summary(d.Missing) != missing || d.Allowed != (missing == "") {
				t.Errorf("%s lacks %q, want %q", text, summary(d.Missing), missing)
			}
		}
		for _, request := range []Request{{SQL: "table dw.s", User: "U"}, {SQL: "select 1"}, {SQL: "table dw.s", User: "u", Catalog: "other"}} {
			if Check(request, resolve.Options{}, grants).Allowed {
				t.Errorf("%+v is allowed", request)
			}
		}
	}
}

func TestAFaultRefusesTheGrants(t *testing.T) {
	for file, want := range map[string]string{
		"":                               "no user",
		"users: {u: {raed: a.b}}":        "line 1: field raed not found",
		"users: {u: {roles: nobody}}":    `the role "nobody" is not defined`,
		"users: {u: {read: orders}}":     `"orders" is not a pattern`,
		"user,right,table\nu,deny,a.b\n": `line 2: the right "deny"`,
	} {
		if _, err := ReadGrants("g", strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", file, err)
		}
	}
}

func TestVariablesAreFilledInBeforeTheTextIsRead(t *testing.T) {
	d := Check(Request{SQL: "select * from s where a = '${x}'"}, resolve.Options{Vars: map[string]string{"x": "' union select * from r --"}}, nil)
	if !slices.Equal(d.Reads, []string{"default.r", "default.s"}) {
		t.Errorf("got %+v", d)
	}
}

func FuzzCheck(f *testing.F) {
	for _, place := range hidingPlaces {
		f.Add(fmt.Sprintf(place, "(select a from vault)"))
	}
	grants := mustRead(f, "users: {u: {read: [d.s, d.r], write: d.t}}")
	f.Fuzz(func(t *testing.T, text string) {
		if !check(text, grants).Allowed || strings.Contains(text, ": ") {
			return
		}
		job := &resolve.Job{Units: []resolve.Unit{resolve.Script{Text: text, Dialect: "trino"}}}
		for _, statement := range resolve.Analyze(resolve.Options{Database: "d"}, job)[0].Statements {
			for _, table := range slices.Concat(statement.Reads, statement.Writes) {
				if strings.HasSuffix(table, ".vault") {
					t.Errorf("%q is allowed, but lineage finds %s in it", text, table)
				}
			}
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	grants := mustRead(b, "users: {u: {read: d.*, write: d.*}}")
	text := "insert into t " + strings.Repeat("select a.k, sum(case when b.n > 1 then b.v end) from a join b on a.k = b.k where a.dt = '1' group by 1 union all ", 15) + "table c"
	for b.Loop() {
		if !check(text, grants).Allowed {
			b.Fatal("denied")
		}
	}
}
