package access

import (
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

const trinoRules = `{
	"catalogs": [{"catalog": "archive", "allow": "read-only"}, {"catalog": "hive", "allow": true}],
	"schemas": [],
	"tables": [
		{"user": "u|v", "schema": "hr", "table": "staff", "privileges": ["SELECT", "DELETE"],
		 "columns": [{"name": "Salary", "allow": false}, {"name": "phone", "mask": "'***'"}]},
		{"schema": "hr", "table": "closed", "privileges": []},
		{"schema": "hr|d", "privileges": ["SELECT", "INSERT"]},
		{"schema": "mine", "privileges": ["OWNERSHIP", "GRANT_SELECT"]}
	],
	"functions": [{"catalog": "hive", "function": "open_.*", "privileges": ["EXECUTE"]}]
}`

func TestTrinoRules(t *testing.T) {
	grants := mustRead(t, trinoRules)
	for text, missing := range map[string]string{
		"insert into t select * from archive.d.s, information_schema.tables":                          "",
		"insert into archive.d.t table other.information_schema.tables":                               "r:other.information_schema.tables w:archive.d.t",
		"table hr.closed; table hrx.t; describe hr.closed":                                            "r:hr.closed r:hrx.t",
		"update t set a = 1; delete from u; truncate table v":                                         "w:d.t w:d.u w:d.v",
		"merge into t using s on true when not matched then insert values (1)":                        "",
		"merge into t using s on true when matched then delete":                                       "w:d.t",
		"create table t (a int); drop table u; show create table v":                                   "o:d.u r:d.v w:d.t",
		"create table mine.t as table mine.s; alter table mine.t rename to mine.u; drop table mine.u": "",
		"select hive.f.open_it(1), hive.f.shut(1), open_it(1)":                                        "e:hive.f.shut e:open_it",
	} {
		if d := check(text, grants); summary(d.Missing) != missing || d.Allowed != (missing == "") {
			t.Errorf("%s lacks %q, want %q; %v", text, summary(d.Missing), missing, d.Reasons)
		}
	}
}

func TestColumnRules(t *testing.T) {
	grants := mustRead(t, trinoRules)
	for _, text := range []string{
		"select name, phone, count(*) from hr.staff group by 1, 2", "select 1 as salary from hr.staff", "select salary, * from hr.bands",
		"select b.*, b.salary from hr.staff s join hr.bands b on s.band = b.id", "select * from (select name from hr.staff)",
		"select name from hr.staff; select salary from hr.bands", "describe hr.staff",
	} {
		if d := check(text, grants); !d.Allowed {
			t.Errorf("%s is denied: %+v", text, d)
		}
	}
	for _, text := range []string{
		`select "SALARY" from hr.staff`, "select name from hr.staff s where s.salary > 1", "select 1 from hr.staff order by hr.staff.salary",
		"select * from hr.staff", "table hr.staff", "select s.* from hr.staff s", "select name from (select * from hr.staff)",
		"select c from hr.staff s (a, b, c)", "select 1 from hr.staff natural join hr.bands", "select 1 from hr.staff join hr.bands using (salary)",
		"select x.* from hr.staff s, lateral (select s.*) x", "select j.salary from (hr.staff cross join t) j, hr.bands", "select j.* from (hr.staff cross join t) j",
		"select c from (hr.staff cross join t) j (a, b, c)", "select (select b.salary from (hr.staff cross join t) b) from hr.bands b",
		"delete from hr.staff where salary > 1", "show stats for hr.staff", `table hr."staff$files"`, "create table mine.t (like hr.staff)",
		"select * from table(exclude_columns(table(hr.staff), descriptor(name)))", "select s.salary.net from hr.staff s",
		"select sum(1) over (order by 1 rows salary preceding) from hr.staff",
	} {
		if d := check(text, grants); d.Allowed || len(d.Missing) == 0 || strings.Join(d.Missing[0].Columns, ",") != "salary" {
			t.Errorf("%s gives %+v", text, d)
		}
	}
}

func TestRulesForGroups(t *testing.T) {
	grants := mustRead(t, `{"tables": [{"group": "guests", "privileges": []}, {"role": "loader", "privileges": ["INSERT"]}, {"privileges": ["SELECT"]}]}`)
	none := []string{}
	for _, c := range []struct {
		groups, roles []string
		allowed       bool
	}{{none, none, true}, {[]string{"staff"}, none, true}, {[]string{"staff", "guests"}, none, false}, {none, []string{"loader"}, false}, {nil, none, false}} {
		d := Check(Request{SQL: "table t", User: "u", Groups: c.groups, Roles: c.roles}, resolve.Options{}, grants)
		if d.Allowed != c.allowed || (len(d.Reasons) > 0) != (c.groups == nil) {
			t.Errorf("%+v gives %+v", c, d)
		}
	}
}

func TestRulesThatGovernTheSession(t *testing.T) {
	for rules, text := range map[string]string{
		`{"queries": [{"user": "v", "allow": ["execute"]}]}`: "select 1", `{"catalogs": [], "system_session_properties": []}`: "set session a = 1",
	} {
		if d := check(text, mustRead(t, rules)); d.Allowed {
			t.Errorf("%s is allowed by %s", text, rules)
		}
	}
}

func TestAFaultRefusesTheRules(t *testing.T) {
	for _, rules := range []string{`{"tables": [{"usr": "u"}]}`, `{"tables": [{"user": "a)|(b"}]}`, `{"tables": [{"privileges": ["READ"]}]}`, `{"tables": [], "tabels": []}`} {
		if _, err := ReadGrants("", strings.NewReader(rules)); err == nil {
			t.Errorf("%s is accepted", rules)
		}
	}
}
