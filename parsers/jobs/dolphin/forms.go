package dolphin

import (
	"cmp"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/sqoop"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
)

// runDataXForm reads a transfer that was built in a form: each item of its query goes to the column of the same name.
func (t task) runDataXForm() {
	from, to := t.dataSource(t.params, "dsType", "dataSource"), t.dataSource(t.params, "dtType", "dataTarget")
	query, table := t.script(from, t.params.First("sql")), t.value("targetTable")
	if query.Text == "" || table == "" {
		t.job.Gap(transfer.NotUnderstood(t.origin, "this DATAX task has no query or no target", query.Text+" "+table))
		return
	}
	t.runSQL(to, t.params.Strings("preStatements"))
	t.job.Add(transfer.Copy{
		Origin: t.origin, Kind: "datax", Text: query.Text, From: transfer.Input{Query: query}, To: transfer.Table(to, table), ByName: true,
	})
	t.runSQL(to, t.params.Strings("postStatements"))
}

// sqoopOptions has the option of sqoop that each field of the form stands for.
var sqoopOptions = [][2]string{
	{"srcTable", "--table"}, {"srcColumns", "--columns"}, {"targetTable", "--table"}, {"targetColumns", "--columns"},
	{"targetPath", "--target-dir"}, {"exportDir", "--export-dir"}, {"hiveTargetDir", "--target-dir"},
}

// runSqoop writes a form as the command that DolphinScheduler makes of it.
func (t task) runSqoop() {
	if script := t.value("customShell"); script != "" && t.params.First("jobType") != "TEMPLATE" {
		t.inline("shell", script)
		return
	}
	source, target := embedded(t.params.Get("sourceParams")), embedded(t.params.Get("targetParams"))
	tool, at := strings.ToLower(t.params.First("modelType")), t.formDatabase(source, "sourceType", "srcDatasource")
	hive, hivePrefix := target, "--hive-"
	if tool == "export" {
		at, hive, hivePrefix = t.formDatabase(target, "targetType", "targetDatasource"), source, "--hcatalog-"
	}
	words := []string{tool, "--connect", cmp.Or(at.Database, at.System), "-m", cmp.Or(t.params.First("concurrency"), "1")}
	add := func(option, value string) {
		if value != "" {
			words = append(words, option, t.fill(value))
		}
	}
	for _, pair := range sqoopOptions {
		if pair[0] != "srcColumns" || source.First("srcColumnType") != "0" {
			add(pair[1], cmp.Or(source.First(pair[0]), target.First(pair[0])))
		}
	}
	if source.First("srcQueryType") == "1" {
		add("--query", source.First("srcQuerySql"))
	}
	add("--split-by", t.params.First("splitBy"))
	add(hivePrefix+"database", hive.First("hiveDatabase"))
	add(hivePrefix+"table", hive.First("hiveTable"))
	if tool == "import" && hive.First("hiveTable") != "" {
		words = append(words, "--hive-import")
		add("--hive-partition-key", hive.First("hivePartitionKey"))
	}
	for _, extra := range t.params.Get("sqoopAdvancedParams").Items() {
		words = append(words, strings.Fields(extra.First("prop"))...)
		words = append(words, extra.Strings("value")...)
	}
	sqoop.ReadOn(t.job, t.origin, words, at)
}

// formDatabase joins the product, which is in the task, and the number, which is in one of its forms.
func (t task) formDatabase(form *hocon.Node, product, number string) connection.Info {
	return t.dataSource(t.params.With(form), product, number)
}
