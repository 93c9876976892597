package code_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/repo/repotest"
)

// kinds are the programs of a made-up repository, in which # stands for a file's number.
var kinds = []parsers.File{
	{Path: "jobs/sql_#.py", Text: `from common.names import qualified
def load(spark, day):
    for part in ["web", "app"]:
        spark.sql(f"""insert into dw.{part}_# select o.id, u.name, sum(o.total) as total
            from {qualified('orders_#')} o join ods.users u on o.uid = u.id where o.dt = '{day}' group by o.id, u.name""")
if __name__ == "__main__":
    load(SparkSession.builder.getOrCreate(), sys.argv[1])
`},
	{Path: "jobs/frames_#.py", Text: `from pyspark.sql import functions as F
rows = spark.table("ods.events_#").select("id", "kind", "amount").filter(F.col("amount") > 0)
rows.withColumn("tax", F.col("amount") * 0.2).groupBy("kind").agg(F.sum("tax").alias("tax")).write.saveAsTable("dw.tax_#")
`},
	{Path: "src/jobs/Rollup#.scala", Text: `package jobs
object Rollup# {
  def main(args: Array[String]): Unit = spark.sql(s"insert into mart.rollup_# select kind, tax from dw.tax_# where dt = '${args(0)}'")
}
`},
	{Path: "src/app/Bean#.java", Text: "package app;\npublic class Bean# {\n" +
		strings.Repeat("  public String describe(int n) { if (n > 0) { return \"a bean of size \" + n; } return name.trim(); }\n", 40) + "}\n"},
	{Path: "app/view_#.py", Text: strings.Repeat("def show(request):\n    if request.user:\n        return render(request, 'page.html', {'n': 1})\n", 40)},
}

func BenchmarkFiveThousandPrograms(b *testing.B) {
	files := []parsers.File{{Path: "common/names.py", Text: "def qualified(table):\n    return 'ods.' + table\n"}}
	for i := range 5000 {
		numbered, kind := strings.NewReplacer("#", fmt.Sprint(i)), kinds[i%len(kinds)]
		files = append(files, parsers.File{Path: numbered.Replace(kind.Path), Text: numbered.Replace(kind.Text)})
	}
	for b.Loop() {
		if results := repotest.Trace(files, repo.Options{}); len(results) < 3000 {
			b.Fatalf("%d jobs", len(results))
		}
	}
}
