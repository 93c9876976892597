package shell_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func plan(script string, others ...string) []*resolve.Job {
	files := []parsers.File{{Path: "etl/main.sh", Text: script}}
	for pair := range slices.Chunk(others, 2) {
		files = append(files, parsers.File{Path: pair[0], Text: pair[1]})
	}
	return repo.Plan(files, repo.Options{}).Jobs
}

func scripts(jobs []*resolve.Job) (all []resolve.Script) {
	for _, job := range jobs {
		for _, unit := range job.Units {
			if script, ok := unit.(resolve.Script); ok {
				all = append(all, script)
			}
		}
	}
	return all
}

// sent lists the SQL that reaches a client, then the codes of the gaps.
func sent(script string, others ...string) (all []string) {
	jobs := plan(script, others...)
	for _, script := range scripts(jobs) {
		all = append(all, strings.Join(strings.Fields(script.Text), " "))
	}
	for _, job := range jobs {
		for _, gap := range job.Gaps {
			all = append(all, "gap "+gap.Code)
		}
	}
	return all
}

type example struct{ script, want string }

func check(t *testing.T, examples []example, others ...string) {
	t.Helper()
	for _, ex := range examples {
		if got := strings.Join(sent(ex.script, others...), " | "); got != ex.want {
			t.Errorf("%s\n got: %s\nwant: %s", ex.script, got, ex.want)
		}
	}
}

func TestExpansions(t *testing.T) {
	check(t, []example{
		{`t=ods_shop_full; d=${t:4}; hive -e "${d%%_full} ${t:0-4} ${t#*_} ${t##*_} ${t%_*} ${#t}"`, "shop full shop_full full ods_shop 13"},
		{`t=a.b.c; hive -e "${t/./_} ${t//./_} ${t^^} ${t/#a/x} ${none:-d} ${t:+e} ${t:2:-2}"`, "a_b.c a_b_c A.B.C x.b.c d e b"},
		{`l=(a "b c"); l+=(d); for t in "${l[@]}"; do hive -e "$t"; done; hive -e "${#l[@]} ${l[-1]}"`, "a | b c | d | 3 d"},
		{`declare -A m=([x]=1 [y]=2); for k in "${!m[@]}"; do hive -e "$k ${m[$k]}"; done`, "x 1 | y 2"},
		{`a=b; b=c; hive -e "${!a}"; eval "hive -e \"\$$a $a\""`, "c | c b"},
		{"hive -e \"select \\`date\\`, `order`, '\\$.id', '$.id'\"' $X'", "select `date`, `order`, '$.id', '$.id' $X"},
		{`hive -e "a ${hiveconf:day} \${hivevar:x} ${flow.start.year} $[yyyyMMdd-1] ${表}"`, "a ${hiveconf:day} ${hivevar:x} ${flow.start.year} ${date} ${表}"},
		{`db=$1; t=$(lookup); hive -e "$db.$t $2 $HOME"`, "${db}.${t} ${2} ${HOME}"},
		{`for i in {1..2} $(seq -w 9 10); do hive -e "t$i"; done`, "t1 | t2 | t09 | t10"},
		{`for ((i=0;i<2;i++)); do hive -e "t$(printf %02d $i)"; done; i=$(expr $i + 1); let i*=2; hive -e "$((i+1))"`, "t00 | t01 | 7"},
		{`p=a:b; IFS=: read x y <<< "$p"; hive -e "$y $(echo $p | cut -d: -f1) $(echo $p | awk -F: '{print $2}' | tr a-z A-Z)"`, "b a B"},
		{`sql="$sql a;"; sql+=" b;"; hive -e "$sql"`, "a; b;"},
		{`f() { local t=in; echo "$1_$t"; }; t=out; x=$(f a); f b; hive -e "$x $t"`, "a_in out"},
		{`(t=in); t2=$(t=in); hive -e "use $t"`, "use ${t}"},
	})
}

func TestSettingsAndListsInFiles(t *testing.T) {
	check(t, []example{
		{`hive -e "$(grep ^url db.ini | cut -d= -f2-)"`, "jdbc?a=1"},
		{`hive -e "$(awk -F= '/^db/{print $2}' db.ini) $(awk -F = '$1=="db" {print $2; exit}' db.ini)"`, "dw dw"},
		{`hive -e "$(sed -n 's/^db=//p' db.ini) $(sed '/^db=/!d;s/.*=//' db.ini) $(sed -n 2p db.ini)"`, "dw dw db=dw"},
		{`for t in $(tail -n +2 list.txt) $(sed 1d list.txt | head -1)2 $(awk 'NR>2{print $1}' list.txt)3; do hive -e $t; done`, "a | b | a2 | b3"},
		{`hive -e "$(jq -r .db job.cfg) $(jq .db job.cfg) $(jq -r '.tables[].name' job.cfg)"`, `dw "dw" a b`},
		{`db=$(awk '{ n += $1 } END { print n }' db.ini); t=$(sed 'y/a/b/' db.ini); hive -e "use $db.$t"`, "use ${db}.${t}"},
	}, "etl/db.ini", "url=jdbc?a=1\ndb=dw\n", "etl/list.txt", "name\na\nb\n", "etl/job.cfg", `{"db": "dw", "tables": [{"name": "a"}, {"name": "b"}]}`)
}

func TestCommandsThatRunCommands(t *testing.T) {
	check(t, []example{
		{`echo a b | xargs -n1 -I{} hive -e "use {}_{}"`, "use a_a | use b_b"},
		{`echo a b | xargs -P 2 -n 1 hive -e`, "a | b"},
		{`lookup | xargs -I % sh -c 'hive -e "use %"'`, "use ${output}"},
		{`alias hive='hive -S'; alias q="hive -e"; q "a b"`, "a b"},
		{`spark-sql -e --conf a=b "insert into a select 1"`, "insert into a select 1"},
		{`java -jar /opt/presto-cli-0.280.jar --execute a`, "a"},
		{`if ls /flag; then hive -e a; else hive -e b; fi`, "a | b"},
	})
	check(t, []example{{`find sql -name '*.sql' -exec hive -f {} \;`, "a | b"}}, "etl/sql/1.sql", "a", "etl/sql/2.sql", "b")
}

func TestDatesAreOneValue(t *testing.T) {
	check(t, []example{
		{"if [ -n \"$1\" ]; then d=$1; else d=`date -d '-1 day' +%F`; fi; hive -e \"t_$d ${d:0:4}${d:5:2} ${d//-/}\"", "t_${date} ${date} ${date}"},
		{`if [ "z$1" = z ]; then d=$(date +%F); else d=$1; fi; hive -e "t_$d"`, "t_${date}"},
		{`[ "$2" ] && d=$2 || d=$(date +%F); hive -e "t_$d"`, "t_${date}"},
		{`d=20240101; while [ $d -le 20240301 ]; do hive -e "t_$d"; d=$(date -d "$d 1 day" +%Y%m%d); done`, "t_20240101 | t_${date}"},
		{`for i in $(seq 10 28); do d=202402$i; hive -e "t_$d"; done`, "t_${date}"},
	})
}

func TestEachArmKeepsItsOwnValues(t *testing.T) {
	check(t, []example{
		{`if check; then a=1a; b=1b; else a=2a; b=2b; fi; hive -e "$a $b"`, "1a 1b | 2a 2b"},
		{`if [ $E = p ]; then a=1a; else a=2a; fi; if [ "$E" == p ]; then b=1b; else b=2b; fi; hive -e "$a $b"`, "1a 1b | 2a 2b"},
		{`if [ $E = p ]; then a=1a; else a=2a; fi; case $E in p) hive -e "p $a";; q) hive -e "q $a";; esac`, "p 1a | q 2a"},
		{`case $1 in a|b) hive -e "t_$1";; *) echo usage; exit 1;; esac`, "t_a | t_b"},
		{`case $1 in a) s=x; t=y;; b) s=p; t=q;; esac; hive -e "$s $t"`, "x y | p q"},
		{`t=x; [ -f /flag ] && t=y; hive -e "use $t"`, "use y | use x"},
		{`f() { if [ $E = p ]; then t=x; return; fi; t=y; }; f; hive -e "use $t"`, "use x | use y"},
		{`if [ $E = p ]; then t=x; else t=y; fi; [ $E = p ] && exit; hive -e "use $t"`, "use y"},
		{`for t in a b; do probe $t || continue; hive -e $t; done`, "a | b"},
		{`n=$(count a); if [ $n = 0 ]; then n=$(count b); [ $n != 0 ] && hive -e x; fi`, "x"},
		{`if [ -z "$DB" ]; then DB=dw; fi; hive -e "use $DB"`, "use dw"},
		{`if probe; then w="where x"; fi; hive -e "q $w"`, "q where x | q"},
		{`if probe; then d=x; else d=y; fi; for t in a b; do probe && s="$s $d.$t;"; done; hive -e "$s"`, "x.a; x.b; | y.a; y.b;"},
		{`m=full; if [ $m = full ]; then hive -e a; else hive -e b; fi`, "a"},
		{`if [ $# != 2 ]; then echo usage; exit 1; fi; hive -e a; exit; hive -e b`, "a"},
		{`a() { hive -e a; }; b() { hive -e b; }; $1`, "a | b"},
		{`while getopts d:t: o; do case $o in d) d=$OPTARG;; t) t=$OPTARG;; esac; done; hive -e "use $d.$t"`, "use ${d}.${t}"},
		{`for ((i=0;;i++)); do d=$(date -d "+$i day"); [[ $d > $END ]] && break; hive -e "t_$d"; done`, "t_${date}"},
		{`for i in {1..30}; do if probe; then eval "v$i=up"; else eval "v$i=down"; fi; all="$all \$v$i"; done; eval "notify $all"; hive -e a`, "a"},
		{`while true; do if ready; then break; fi; n=$((n+1)); sleep 9; done; hive -e a`, "a"},
	})
}

func TestUnrelatedTestsDoNotMultiply(t *testing.T) {
	script, want := `for t in $(seq 60); do
	  hadoop fs -test -e /in/$t
	  if [ $? = 0 ]; then sql="$sql load $t;"; else missed=$((missed+1)); fi
	  if probe; then eval "state$t=up"; else eval "state$t=down"; fi
	done; hive -e "$sql"`, ""
	for i := range 60 {
		want += fmt.Sprintf(" load %d;", i+1)
	}
	check(t, []example{{script, want[1:]}})
}

func TestHowSQLReachesAClient(t *testing.T) {
	check(t, []example{
		{"t=a\nhive <<Eof\nx $t\nEof\nhive <<-'E'\n\ty $t\n\tE\n", "x a | y $t"},
		{"mysql <<EOF\nx\n  EOF  \nhive -e y", "x | y"},
		{`echo "x" | hive; cat <<E | spark-sql` + "\ny\nE", "x | y"},
		{`echo "running: hive -e x"; # hive -e y`, ""},
		{`t=a; ssh -p 22 etl@host "cd /x; hive -e \"use $t\""; ssh host hive -e b; su - etl -c 'hive -e c'`, "use a | b | c"},
		{`H="/opt/bin/hive -S"; nohup $H -e a & sudo -u etl timeout 9 $HIVE_BIN -e b; n=$(beeline -e c)`, "a | b | c"},
		{"echo a > /tmp/q.sql; echo b >> /tmp/q.sql; hive -f /tmp/q.sql", "a b"},
		{"hive \\\u3000\r\n -e \"a\r\nb\"\r\n", "a b"},
		{`run_sql "insert into a select * from b"`, "insert into a select * from b"},
		{"f() { hive -e $1; }; $TOOL a <<E\ninsert into a select 1\nE", "insert into a select 1"},
		{`db_password=hunter2; mysql -e "call login('$db_password')"`, "call login('***')"},
		{`hive -e "$(fetch)"`, "gap unknown_variable"},
		{"sql='\ninsert overwrite table a select 1'", "gap unsupported"},
		{"old='\ninsert overwrite table a select 1'\n:<<E\ninsert overwrite table b select 1\nE\nhive -e a", "a"},
		{"Load (daily) tables\nhive -e a", "a | gap syntax"},
		{`spark-submit --jars lib.jar --class X app.jar; source /etc/profile; . ~/.bashrc; sh gone.sh`, "gap opaque_program | gap missing_file"},
	})
}

func TestCalledFiles(t *testing.T) {
	check(t, []example{
		{`sh /opt/etl/load.sh a; ./load.sh b; bash $(dirname $0)/load.sh a`, "use da | use db"},
		{`export DB=x; for t in $(cat tables.txt); do sh load.sh $t; done`, "use xa | use xb"},
		{`while read t; do . ./load.sh $t; done < tables.txt`, "use da | use db"},
		{`grep -v a tables.txt | while read t; do ${BIN}/load.sh $t; done`, "use db"},
	}, "etl/load.sh", `hive -e "use ${DB:-d}$1"`, "etl/tables.txt", "a\r\nb\r\n")
	check(t, []example{
		{`hive -f ${HOME}/sql/q.sql`, "use @db@"},
		{`mysql -e "source /srv/sql/q.sql;"`, "use @db@"},
		{`cd /srv/sql; mysql < q.sql`, "use @db@"},
		{`for f in ../sql/*.sql; do hive -f $f; done`, "use @db@"},
		{`hive -e "$(sed 's/@db@/a/g' ../sql/q.sql)"`, "use a"},
		{`q=$(cat ../sql/q.sql); hive -e "${q//@db@/b}"`, "use b"},
		{`q=$(cat ../sql/q.sql)`, "use @db@"},
	}, "sql/q.sql", "use @db@")
	for script, want := range map[string]string{`hive --database dw -f /srv/sql/load_$1.sql`: "dw dw ", `hive --database dw -f /srv/sql/$1.sql`: "  "} {
		var databases []string
		for _, found := range scripts(plan(script, "sql/load_a.sql", "use a", "sql/load_b.sql", "use b", "sql/other.sql", "use c")) {
			databases = append(databases, found.Database)
		}
		if got := strings.Join(databases, " "); got != want {
			t.Errorf("%s: the files run in %q, want %q", script, got, want)
		}
	}
	check(t, []example{
		{`sh load.sh --db=x --table y`, "use x.y"},
	}, "etl/load.sh", `eval set -- "$(getopt -o '' -l db:,table: -- "$@")"
		while true; do case $1 in --db) d=$2; shift 2;; --table) t=$2; shift 2;; --) break;; *) exit 1;; esac; done
		hive -e "use $d.$t"`)
}

func TestClientSettings(t *testing.T) {
	for script, want := range map[string]string{
		`hive --database dw -hiveconf a=1 --hivevar b="2 3" -e x`:         "hive {  dw } a=1 b=2 3",
		`beeline -u "jdbc:hive2://h:10000/dw;a=b" -n etl -p -e1 -e x`:     "hive { h:10000 dw }",
		`spark-sql --master yarn -d a=1 --database=dw -e x`:               "spark {  dw } a=1",
		`mysql -hdb1 -P 3306 -u etl -psecret shop -e x`:                   "mysql {mysql db1:3306 shop }",
		`mysql -h fe -P9030 -Dods --execute=x`:                            "doris {doris fe:9030 ods }",
		`PGDATABASE=app psql -U etl -c x`:                                 "postgres {postgres  app } PGDATABASE=app",
		`psql postgresql://etl:secret@pg/app -v a=1 -c x`:                 "postgres {postgres pg app } a=1",
		`odpscmd --project=mart -e x`:                                     "odps {  mart }",
		`presto --server h:8080 --catalog hive --schema dw --execute x`:   "trino {  dw }",
		`impala-shell -i h -d dw --var=a=1 -q x`:                          "impala { h dw } a=1",
		`beeline -u $PROD/dw -e x`:                                        "hive { ${PROD} dw }",
		`beeline -u "$URL" --hivevar password=hunter2 -e x`:               "hive { ${URL}  } password=***",
		`psql -h a.redshift.amazonaws.com -d dev -c x`:                    "redshift {redshift a.redshift.amazonaws.com dev }",
		`psql "host=h port=5439 dbname=dev" -c x`:                         "redshift {redshift h:5439 dev }",
		`snowsql -a acme -d db -s s -D a=1 -o quiet=true -q x`:            "snowflake {snowflake acme db s} a=1",
		`snow sql --database db -q x`:                                     "snowflake {snowflake  db }",
		`clickhouse client -h ch -d dw --param_t=a -q x`:                  "clickhouse {clickhouse ch dw } t=a",
		`sqlcmd -S tcp:ms,1433 -d crm -v a=1 b=2 -Q x`:                    "sqlserver {sqlserver ms:1433 crm } a=1 b=2",
		`echo x > q.sql; sqlplus -s dw/pw@//ora:1521/erp @q t`:            "oracle {oracle ora:1521 erp dw} 1=t",
		`duckdb data/shop.duckdb x`:                                       "duckdb {duckdb  shop }",
		`echo x | bteq`:                                                   "teradata {teradata   }",
		`bq --project_id p query --nouse_legacy_sql x`:                    "bigquery {bigquery  p }",
		`echo x > q.sql; $FLINK_HOME/bin/sql-client.sh embedded -f q.sql`: "flink {   }",
	} {
		found := scripts(plan(script))
		if len(found) != 1 {
			t.Fatalf("%s: %d scripts", script, len(found))
		}
		got := fmt.Sprint(found[0].Dialect, " ", found[0].Connection)
		for _, name := range slices.Sorted(maps.Keys(found[0].Vars)) {
			got += " " + name + "=" + found[0].Vars[name]
		}
		if got != want {
			t.Errorf("%s\n got: %s\nwant: %s", script, got, want)
		}
	}
}

func TestClientsOwnVariablesAndIncludes(t *testing.T) {
	check(t, []example{
		{`snowsql -D db=a -q 'use &db &{db}_x &other'`, "use ${db} ${db}_x &other"},
		{`sqlcmd -v db=a -Q 'use $(db)'`, "use ${db}"},
		{`echo 'use &1..t &&1' > f.sql; sqlplus a/b @f.sql dw`, "use ${1}.t ${1}"},
		{`clickhouse-client --param_t=a -q 'use {t:Identifier}'`, "use ${t}"},
	})
	check(t, []example{
		{`sqlcmd -Q ':r "q.sql"'; snowsql -q '!source q.sql'; duckdb -c '.read q.sql'; echo '.RUN FILE=q.sql' | bteq`, "q | q | q | q"},
	}, "etl/q.sql", "q")
	check(t, []example{{`hive -f q.sql`, "use b | use a"}}, "etl/q.sql", "use {% if full %}a{% else %}b{% endif %}")
}

func TestLinesOfSQLAreThoseOfTheFile(t *testing.T) {
	found := scripts(plan(`db=dw
a="
${db}.three
four \
five
six"
b="seven
eight"
hive -e "$b
$a
eleven"
hive <<EOF
thirteen $db
$db fourteen
EOF`))
	if diff := cmp.Diff([]int{7, 8, 2, 3, 4, 6, 11}, found[0].Lines); diff != "" {
		t.Error(diff)
	}
	appended := scripts(plan("s='use dw;'\n\ns=\"$s;insert into a select 1;\"\nhive -e \"$s\""))[0]
	if diff := cmp.Diff([]int{1, 3}, appended.Lines); diff != "" {
		t.Error(diff)
	}
	if found[1].Line != 13 || found[1].Lines != nil {
		t.Errorf("the here-document is at %d %v", found[1].Line, found[1].Lines)
	}
}

func TestLimits(t *testing.T) {
	check(t, []example{
		{`while true; do :; done; hive -e after`, "after | gap limit"},
		{`hive -e before; f() { f; }; f; hive -e after`, "before | after | gap limit"},
		{`f() { f | f; }; f`, "gap limit"},
		{`s=x; while :; do s=$s$s; done`, "gap limit"},
		{`l=(x); while :; do l=("${l[@]}" "${l[@]}"); done`, "gap limit"},
		{`for a in {1..999}; do for b in {1..999}; do :; done; done`, "gap limit"},
		{`: {1..99}{1..99}{1..99}`, "gap limit"},
		{`source main.sh`, "gap limit"},
		{`sh main.sh`, "gap limit"},
		{`c='eval $c'; eval $c`, "gap limit"},
		{strings.Repeat("( ", 100_000), "gap limit"},
	})
	if got := sent(`sh main.sh a$1; sh main.sh b$1`); !slices.Contains(got, "gap limit") {
		t.Errorf("a recursion that forks gave %v", got)
	}
}
