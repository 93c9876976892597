package sql

import (
	"fmt"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// report is a statement of the size and mix of a warehouse's usual job.
const report = `CREATE TABLE ads.parcel_delay AS
WITH scans AS (
  SELECT s.parcel_id, s.depot_id, min(s.scanned_at) first_scan, max(s.scanned_at) last_scan, count(*) scan_count
  FROM dwd.parcel_scan s, dim.calendar c
  WHERE s.day_key = c.day_key AND c.fiscal_year = 2024 AND s.scan_kind IN ('arrive', 'sort', 'leave')
  GROUP BY s.parcel_id, s.depot_id
  HAVING count(*) > 1
)
SELECT
  d.region_name,
  d.depot_name,
  p.service_level,
  sum(CASE WHEN datediff(last_scan, first_scan) <= 1 THEN 1 ELSE 0 END) AS same_day,
  sum(CASE WHEN datediff(last_scan, first_scan) BETWEEN 2 AND 3 THEN 1 ELSE 0 END) AS slow,
  cast(avg(p.weight_grams) / 1000 AS DECIMAL(12, 2)) AS mean_kilos,
  rank() OVER (PARTITION BY d.region_name ORDER BY sum(scan_count) DESC) AS busiest -- within its region
FROM scans
  JOIN dim.depot d ON d.depot_id = scans.depot_id
  LEFT JOIN dwd.parcel p ON p.parcel_id = scans.parcel_id
WHERE p.postage > (SELECT 0.5 * avg(postage) FROM dwd.parcel q WHERE q.service_level = p.service_level)
  AND NOT EXISTS (SELECT 1 FROM dwd.claim k WHERE k.parcel_id = p.parcel_id AND k.state <> 'withdrawn')
GROUP BY ROLLUP (d.region_name, d.depot_name, p.service_level)
ORDER BY d.region_name, busiest
LIMIT 100;
`

func readAll(p *Parser, script string, d *engine.Engine) (statements int, first *Error) {
	p.Reset(script, d)
	for parsed := p.Next(); parsed != nil; parsed = p.Next() {
		if statements++; first == nil {
			first = parsed.Err
		}
	}
	return statements, first
}

func benchmarkScript(b *testing.B, p *Parser, script string, d *engine.Engine) {
	b.SetBytes(int64(len(script)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := readAll(p, script, d); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkLex(b *testing.B) {
	l := lexer{dialect: engine.Spark, words: new(dictionary)}
	b.SetBytes(int64(len(report)))
	b.ReportAllocs()
	for b.Loop() {
		l.chunk(report, 0)
	}
}

func BenchmarkParse(b *testing.B) { benchmarkScript(b, &Parser{}, report, engine.Spark) }
func BenchmarkSkim(b *testing.B)  { benchmarkScript(b, &Parser{Skim: true}, report, engine.Spark) }

func BenchmarkDump(b *testing.B) {
	var dump strings.Builder
	for range 10 {
		dump.WriteString("INSERT INTO `parcel` VALUES (0,'',NULL,0,'')")
		for i := range 10_000 {
			fmt.Fprintf(&dump, ",(%d,'O\\'Neill, 12 Mill Lane',NULL,-%d.50,'2024-01-02 03:04:05')", i, i%97)
		}
		dump.WriteString(";\n")
	}
	benchmarkScript(b, &Parser{}, dump.String(), engine.MySQL)
}

func BenchmarkDetect(b *testing.B) {
	b.SetBytes(int64(len(report)))
	b.ReportAllocs()
	for b.Loop() {
		Detect(report)
	}
}
