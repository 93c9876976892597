package kettle_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/repo"
)

// copyTable copies a.x into the table that ${TARGET} names.
var copyTable = transformation("in>out", input("in", "select x from a"), "out TableOutput connection=my table=%%TARGET%%")

const (
	runCopy     = "copy TRANS filename='${Internal.Job.Filename.Directory}/copy.ktr'"
	withDefault = "parameters{parameter{name=TARGET default_value=t}}"
)

func TestJobs(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"a default": {map[string]string{"a.kjb": job(withDefault, "START>copy", runCopy)}, "a.x > t.x"},
		"a value passes a job that declares it empty, and names its child by a variable": {map[string]string{
			"a.kjb":       job(withDefault, "START>j", `j JOB filename='${Internal.Job.Filename.Directory}\lib\run.kjb' parameters{parameter{name=CHILD value='${Internal.Job.Filename.Directory}/copy.ktr'}}`),
			"lib/run.kjb": job("parameters{parameter{name=TARGET} parameter{name=CHILD}}", "START>c", "c TRANS filename='${CHILD}'"),
		}, "a.x > t.x"},
		"each call has its own values": {map[string]string{"a.kjb": job(withDefault, "START>one>copy", runCopy,
			"one TRANS specification_method=rep_name directory=/etl transname=copy parameters{parameter{name=TARGET value=u}}")}, "a.x > t.x; a.x > u.x"},
		"entries run along enabled hops": {map[string]string{"a.kjb": job("", "START>set>copy/off", runCopy,
			"set SET_VARIABLES fields{field{variable_name=TARGET variable_value=t}}", "off SQL connection=my sql='insert into u (x) select x from a'")}, "a.x > t.x"},
		"a properties file": {map[string]string{
			"a.kjb": job("", "START>set>copy", runCopy, "set SET_VARIABLES filename=/opt/etl/conf/a.properties"), "conf/a.properties": "TARGET = t \r\n",
		}, "a.x > t.x"},
		"kettle.properties": {map[string]string{".kettle/kettle.properties": "TARGET=t"}, "a.x > t.x"},
		"a script sets variables from properties": {map[string]string{
			"a.kjb": job("", "START>set>copy", runCopy, "set TRANS filename=set.ktr"), "a.properties": "TARGET=t",
			"set.ktr": transformation("p>js", "p PropertyInput file{name=a.properties} fields{field{name=Key column=key} field{name=Value column=value}}",
				`js ScriptValueMod jsScripts{jsScript{jsScript_script='setVariable(Key, Value, "r")'}}`),
		}, "a.x > t.x"},
		"a value from a query is not guessed from the default": {map[string]string{
			"a.kjb":   job(withDefault, "START>set>copy", runCopy, "set TRANS filename=set.ktr"),
			"set.ktr": transformation("q>s", input("q", "select name from b"), "s SetVariable fields{field{field_name=name variable_name=TARGET}}"),
		}, "a.x > ${TARGET}@a.kjb.x; ! unknown_variable TARGET ${TARGET}@a.kjb"},
		"once for each row of a list": {map[string]string{
			"a.kjb":    job("", "START>list>copy", "list TRANS filename=list.ktr", runCopy+" exec_per_row=Y parameters{parameter{name=TARGET stream_name=n}}"),
			"list.ktr": transformation("g>r", "g DataGrid fields{field{name=n}} data{line{item=t} line{item=u}}", "r RowsToResult"),
		}, "a.x > t.x; a.x > u.x"},
	} {
		t.Run(name, func(t *testing.T) {
			c.files["copy.ktr"] = copyTable
			expect(t, analyze(c.files, repo.Options{}), c.want)
		})
	}
}

func TestOtherEntries(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"SQL in its connection's dialect, and from a file": {map[string]string{
			"a.kjb": job(withDefault, "START>s>f", "s SQL connection=hive sql='insert into ${TARGET} (x) select x from a'", "f SQL connection=my sqlfromfile=T sqlfilename=/etl/b.sql"),
			"b.sql": "insert into ${TARGET} (x) select x from b",
		}, "dw.a.x > dw.t.x; b.x > t.x"},
		"a shell script with arguments": {map[string]string{
			"a.kjb": job(withDefault, "START>s", "s SHELL filename=/opt/etl/b.sh argument0='${TARGET}'"),
			"b.sh":  `hive -e "insert into dw.$1 (x) select x from dw.a"`,
		}, "dw.a.x > dw.t.x"},
		"every transformation of a folder": {map[string]string{
			"a.kjb": job("", "START>list>each", "list TRANS filename=list.ktr", "each JOB filename=one.kjb exec_per_row=Y"+
				" parameters{parameter{name=F stream_name=filename} parameter{name=TARGET stream_name=stem}}"),
			"list.ktr": transformation("g>x>r", `g GetFileNames file{name='${Internal.Entry.Current.Directory}/all/' filemask=.*\.ktr}`,
				`x RegexEval matcher=filename script=.*/(.*?)\.ktr fields{field{name=stem}}`, "r RowsToResult"),
			"one.kjb": job("", "START>c", "c TRANS filename='${F}'"), "all/t.ktr": copyTable, "all/u.ktr": copyTable,
		}, "a.x > t.x; a.x > u.x"},
		"rows pass between transformations": {map[string]string{
			"a.kjb": job("", "START>b>c", "b TRANS filename=b.ktr", "c TRANS filename=c.ktr"),
			"b.ktr": transformation("in>r", input("in", "select x from a"), "r RowsToResult"),
			"c.ktr": transformation("r>out", "r RowsFromResult fields{field{name=z}}", output),
		}, "a.x > t.z"},
		"a shared connection": {map[string]string{
			"a.ktr":      transformation("in>out", "in TableInput connection=crm sql='select x from a'", output),
			"shared.xml": expand("sharedobjects{connection{name=crm type=GENERIC attributes{attribute{code=CUSTOM_URL attribute='jdbc:sqlserver://h;databaseName=crm'}}}}"),
		}, "sqlserver:crm.dbo.a.x > t.x"},
		"a job that calls itself": {map[string]string{"a.kjb": job("", "START>j", "j JOB filename=a.kjb")}, ""},
		"calls that never end": {map[string]string{
			"a.kjb": job("", "START>j>k", "j JOB filename=a.kjb parameters{parameter{name=N value='${N}${N}a'}}", "k JOB filename=a.kjb parameters{parameter{name=N value='${N}b'}}"),
		}, "! limit"},
		"what is missing": {map[string]string{
			"a.kjb": job("", "START>m>v>p>ok", "m TRANS filename=/etl/gone.ktr", "v JOB filename='${NEXT}'", "p HadoopPigScript", "ok SUCCESS"),
			"b.ktr": "<transformation><step>",
		}, "! missing_file /etl/gone.ktr; ! unknown_variable NEXT; ! unsupported HadoopPigScript; ! unreadable"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, analyze(c.files, repo.Options{}), c.want) })
	}
}

func TestParameterTable(t *testing.T) {
	files := map[string]string{
		"ods.kjb": job("", "START>look>pull>put", "look TRANS filename=look.ktr",
			"pull SHELL insertScript=Y script=`sqoop import --connect '${URL}' --password ${DB_PASSWORD} --query '${QUERY}' --hive-import --hive-table ${STAGE}; check ${DB_PASSWORD}`",
			"put SQL connection=hive sql='insert overwrite table ${TARGET} select ${COLUMNS} from ${STAGE}'"),
		"look.ktr": transformation("q>s", input("q", "select * from parameters"), "s SetVariable fields{field{field_name=STAGE variable_name=STAGE}}"),
		"ddl.sql":  "create table dw.stg (x int, y int); create table dw.t (y int); create table dw.stg2 (z int); create table dw.t2 (z int)",
	}
	results := analyze(files, repo.Options{Params: []map[string]string{
		{"JOB_NAME": "one", "URL": "jdbc:mysql://db/s", "DB_PASSWORD": "hunter2", "QUERY": "select p, 'x' from a where $CONDITIONS", "STAGE": "dw.stg", "TARGET": "t", "COLUMNS": "y"},
		{"JOB_NAME": "two", "URL": "jdbc:mysql://db/s", "DB_PASSWORD": "hunter2", "QUERY": "select q from b where $CONDITIONS", "STAGE": "dw.stg2", "TARGET": "t2", "COLUMNS": "z"},
	}})
	expect(t, results, "a.p > dw.stg.x; dw.stg.y > dw.t.y; b.q > dw.stg2.z; dw.stg2.z > dw.t2.z")
	if stored, _ := json.Marshal(results); strings.Contains(string(stored), "hunter2") || strings.Contains(string(stored), "2be98afc") {
		t.Errorf("a password is in %s", stored)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(copyTable)
	f.Add(job(withDefault, "START>j>s>e", "j JOB filename=a.ktr", "s SQL connection=my sql='select 1'", `e EVAL script='setVariable("a", b)'`))
	f.Add(transformation("in>js>x>j>out in>j", input("in", "select x, ? from a"), output, "j MergeJoin step1=in step2=x",
		"x ExecSQL connection=my sql='update t set a = ?' arguments{argument{name=x}}",
		"js ScriptValueMod jsScripts{jsScript{jsScript_script='function f(a) { if (a) return /x/g } var z = f(x)'}} fields{field{name=z}}"))
	f.Fuzz(func(t *testing.T, text string) {
		for _, line := range lineage(analyze(map[string]string{"a.ktr": text}, repo.Options{})) {
			if strings.ContainsAny(line, "\x00\x01") && !strings.ContainsAny(text, "\x00\x01&") {
				t.Fatalf("a stand-in for a lost table got out: %q", line)
			}
		}
	})
}
