package resolve

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/riverhead-lineage/riverhead/internal/databasetest"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

// A programWording has one pattern for each kind of statement that the generated programs are made of.
// They move values from the column a of the tables t0, t1 and t2, through v0, v1 and v2, into o.c0, o.c1 and o.c2.
type programWording struct {
	whole, read, mix, write, swap, dynamic, branch, loop, leave, stop string
}

var programWordings = map[string]programWording{
	"postgres": {
		whole: `create or replace procedure swap(inout a bigint, inout b bigint) language plpgsql as $$
			declare was bigint := a; begin a := b; b := was; end $$;
			create or replace procedure run() language plpgsql as $$ declare v0 bigint := 0; v1 bigint := 0; v2 bigint := 0; begin %s end $$;`,
		read: "select a into v%d from t%d;", mix: "v%d := v%d | v%d;", write: "insert into o (c%d) values (v%d);", swap: "call swap(v%d, v%d);",
		dynamic: "execute format('insert into %%I (c%d) values ($1)', 'o') using v%d;", branch: "if random() < 0.5 then %s else %s end if;",
		loop: "while random() < 0.7 loop %s end loop;", leave: "exit when random() < 0.3;", stop: "if random() < 0.3 then return; end if;",
	},
	"oracle": {
		whole: "create procedure swap(a in out number, b in out number) is was number := a; begin a := b; b := was; end;\n/\n" +
			"create procedure run is v0 number := 0; v1 number := 0; v2 number := 0; begin %s end;",
		read: "select a into v%d from t%d;", mix: "v%d := v%d + v%d;", write: "insert into o (c%d) values (v%d);", swap: "swap(v%d, v%d);",
		dynamic: "execute immediate 'insert into ' || 'o (c%d) values (:v)' using v%d;", branch: "if coin = 1 then %s else %s end if;",
		loop: "while coin = 1 loop %s end loop;", leave: "exit when coin = 1;", stop: "if coin = 1 then return; end if;",
	},
	"sqlserver": {
		whole: "create proc swap @a int output, @b int output as declare @was int = @a set @a = @b set @b = @was\ngo\n" +
			"create proc run as declare @v0 int = 0, @v1 int = 0, @v2 int = 0 %s",
		read: "select @v%d = a from t%d", mix: "set @v%d = @v%d | @v%d", write: "insert o (c%d) values (@v%d)", swap: "exec swap @v%d out, @v%d out",
		dynamic: "exec sp_executesql N'insert o (c%d) values (@v)', N'@v int', @v%d", branch: "if rand() < 0.5 begin %s end else begin %s end",
		loop: "while rand() < 0.5 begin %s end", leave: "if rand() < 0.5 break", stop: "if rand() < 0.5 return",
	},
	"bigquery": {
		whole: "create procedure swap(inout a int64, inout b int64) begin declare was int64 default a; set a = b; set b = was; end;" +
			"create procedure run() begin declare v0, v1, v2 int64 default 0; %s end;",
		read: "set v%d = (select a from t%d);", mix: "set v%d = v%d | v%d;", write: "insert o (c%d) values (v%d);", swap: "call swap(v%d, v%d);",
		dynamic: "execute immediate 'insert o (c%d) values (?)' using v%d;", branch: "if rand() < 0.5 then %s else %s end if;",
		loop: "while rand() < 0.5 do %s end while;", leave: "if rand() < 0.5 then leave; end if;", stop: "if rand() < 0.5 then return; end if;",
	},
}

type program func(w programWording) string

func drawProgram(t *rapid.T, depth int, inLoop bool) program {
	var parts []program
	for range rapid.IntRange(2, 5).Draw(t, "statements") {
		i, j, k := rapid.IntRange(0, 2).Draw(t, "i"), rapid.IntRange(0, 2).Draw(t, "j"), rapid.IntRange(0, 2).Draw(t, "k")
		kinds := []string{"read", "read", "mix", "write", "write", "swap", "dynamic", "stop"}
		if depth < 2 {
			kinds = append(kinds, "branch", "loop", "loop")
		}
		if inLoop {
			kinds = append(kinds, "leave")
		}
		kind := rapid.SampledFrom(kinds).Draw(t, "kind")
		var first, second program
		if kind == "branch" || kind == "loop" {
			first, second = drawProgram(t, depth+1, inLoop || kind == "loop"), drawProgram(t, depth+1, inLoop)
		}
		parts = append(parts, func(w programWording) string {
			switch kind {
			case "branch":
				return fmt.Sprintf(w.branch, first(w), second(w))
			case "loop":
				return fmt.Sprintf(w.loop, first(w))
			case "mix":
				return fmt.Sprintf(w.mix, i, j, k)
			case "swap":
				return fmt.Sprintf(w.swap, i, (i+1+j%2)%3)
			case "leave":
				return w.leave
			case "stop":
				return w.stop
			}
			return fmt.Sprintf(map[string]string{"read": w.read, "write": w.write, "dynamic": w.dynamic}[kind], i, j)
		})
	}
	return func(w programWording) string {
		var text strings.Builder
		for _, part := range parts {
			text.WriteString(part(w) + "\n")
		}
		return text.String()
	}
}

// valueFlows gives "t0>c1" for each source that reaches a column of o, and the message of each gap.
func valueFlows(dialect, script string) (flows []string) {
	for _, result := range Analyze(Options{}, jobsOf(dialect, script)...) {
		for _, gap := range result.Job.Gaps {
			flows = append(flows, gap.Message)
		}
		for _, step := range result.Job.Steps {
			for _, edge := range step.Edges {
				for _, c := range edge.Columns {
					if source := edge.From[len(edge.From)-len("t0"):]; c.Kind.IsValue() && source[0] == 't' {
						flows = append(flows, source+">"+c.To)
					}
				}
			}
		}
	}
	return sets.Sorted(flows)
}

func (p program) in(dialect string) string {
	w := programWordings[dialect]
	return fmt.Sprintf(w.whole, p(w))
}

func TestAProgramHasOneLineageInEveryLanguage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProgram(t, 0, false)
		want := valueFlows("postgres", p.in("postgres"))
		for _, dialect := range []string{"oracle", "sqlserver", "bigquery"} {
			if diff := cmp.Diff(want, valueFlows(dialect, p.in(dialect))); diff != "" {
				t.Fatalf("%s\n%s", p.in(dialect), diff)
			}
		}
	})
}

func TestDamagedProgramsAreSound(t *testing.T) {
	all := fixturesIn(t, routineFixtures)
	rapid.Check(t, func(rt *rapid.T) {
		for range 10 {
			f := rapid.SampledFrom(all).Draw(rt, "fixture")
			words, other := strings.Split(f.sql, " "), strings.Split(rapid.SampledFrom(all).Draw(rt, "other").sql, " ")
			at, from := rapid.IntRange(0, len(words)-1).Draw(rt, "at"), rapid.IntRange(0, len(other)-1).Draw(rt, "from")
			cut, put := rapid.IntRange(0, 3).Draw(rt, "cut"), rapid.IntRange(0, 3).Draw(rt, "put")
			words = slices.Replace(words, at, min(at+cut, len(words)), other[from:min(from+put, len(other))]...)
			checkNoFault(t, f.dialect, strings.Join(words, " "))
		}
	})
}

// postgresPrograms each define run, with what the generated programs lack.
var postgresPrograms = []string{
	`create table s (k bigint, v bigint);
	create function keep() returns trigger language plpgsql as $$ begin insert into o (c0) select a from t1; return new; end $$;
	create trigger keep before insert on s for each row execute function keep();
	create or replace procedure run() language sql as $$ insert into s values (1, 2) $$`,

	`create function pairs(out k bigint, out v bigint) returns setof record language plpgsql as $$
	begin for k, v in select t0.a, t1.a from t0, t1 loop return next; end loop; return query select 0::bigint, a from t2; end $$;
	create or replace procedure run() language sql as $$ insert into o (c0, c1) select v, k from pairs() $$`,

	`create or replace procedure run() language plpgsql as $$
	declare c refcursor; r record; x bigint; y bigint;
	begin
	  if random() < 0.5 then open c for select t0.a, t1.a from t0, t1; else open c for execute 'select a, 0 from ' || quote_ident('t2'); end if;
	  fetch c into x, y; close c;
	  select y as p, x as q into r;
	  r.p := r.p | 0;
	  insert into o (c0, c1) values (r.p, r.q);
	end $$`,

	`create or replace procedure run() language plpgsql as $$
	declare name text; target text; v bigint := 0;
	begin
	  if random() < 0.5 then name := 't0'; target := 'c0'; else name := 't1'; target := 'c1'; end if;
	  execute format('insert into o (%I) select a from %I', target, name);
	  foreach name in array array['t1', 't2'] loop execute 'select a from ' || name into v; insert into o (c2) values (v); end loop;
	end $$`,

	`create or replace procedure run() language plpgsql as $$
	declare v bigint := 0;
	begin
	  begin
	    select a into v from t0; perform 1 / (random() < 0.5)::int;
	    select a into v from t1; perform 1 / (random() < 0.5)::int;
	  exception when division_by_zero then insert into o (c0) values (v); return;
	  end;
	  insert into o (c1) values (v);
	end $$`,

	`create procedure stage(v bigint) language plpgsql as $$ begin insert into w values (v); end $$;
	create or replace procedure run() language plpgsql as $$
	declare v bigint;
	begin
	  create temp table w (k bigint);
	  <<rounds>> for i in 1..2 loop
	    insert into o (c0) select k from w;
	    truncate w;
	    select a into v from t0; call stage(v);
	    continue rounds when i = 1;
	    insert into w select a from t1;
	    exit rounds;
	  end loop;
	  insert into o (c1) select k from w;
	  drop table w;
	end $$`,
}

// TestProgramsMoveOnPostgreSQLWhatIsTraced runs them often enough to go every way. Each source holds one bit.
func TestProgramsMoveOnPostgreSQLWhatIsTraced(t *testing.T) {
	conn := databasetest.ConnectPostgres(t)
	run := func(script string) [][]byte {
		results, err := conn.Exec(t.Context(), script).ReadAll()
		if err != nil {
			t.Fatalf("%s\n%v", script, err)
		}
		return results[len(results)-1].Rows[0]
	}
	run(`create table t0 as select 1::bigint a; create table t1 as select 2::bigint a; create table t2 as select 4::bigint a;
		create unlogged table o (c0 bigint, c1 bigint, c2 bigint); select setseed(0)`)
	observe := func(script string, times int) (flows []string) {
		row := run(fmt.Sprintf(`%s; truncate o; do $$ begin for i in 1..%d loop call run(); end loop; end $$;
			select bit_or(c0), bit_or(c1), bit_or(c2) from o`, script, times))
		for column, text := range row {
			bits, _ := strconv.Atoi(string(text))
			for source := range 3 {
				if bits&(1<<source) != 0 {
					flows = append(flows, fmt.Sprintf("t%d>c%d", source, column))
				}
			}
		}
		return sets.Sorted(flows)
	}
	for _, script := range postgresPrograms {
		if diff := cmp.Diff(observe(script, 40), valueFlows("postgres", script)); diff != "" {
			t.Errorf("%s\n(-PostgreSQL +traced):\n%s", script, diff)
		}
	}
	programs := rapid.Custom(func(t *rapid.T) program { return drawProgram(t, 0, false) })
	for seed := range 60 {
		script := programs.Example(seed).in("postgres")
		if diff := cmp.Diff(observe(script, 200), valueFlows("postgres", script)); diff != "" {
			t.Errorf("%s\n(-PostgreSQL +traced):\n%s", script, diff)
		}
	}
}
