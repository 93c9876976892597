package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// render gives "line:job=sql" for each row.
func render(t *testing.T, r io.Reader, wanted ...string) string {
	t.Helper()
	reader, err := Open(r, wanted...)
	if err != nil {
		return err.Error()
	}
	var out []string
	job, query := reader.Column("job_name"), reader.Column("sql", "query")
	for {
		row, err := reader.Next()
		var rowError *RowError
		switch {
		case errors.Is(err, io.EOF):
			return strings.Join(out, " ")
		case errors.As(err, &rowError):
			out = append(out, err.Error())
		case err != nil:
			t.Fatal(err)
		default:
			out = append(out, fmt.Sprintf("%d:%s=%s", row.Line, row.Get(job), row.Get(query)))
		}
	}
}

func TestAsPeopleSaveIt(t *testing.T) {
	for text, want := range map[string]string{
		"job_name,sql\na,\"x, y\"\nb,z":                             "2:a=x, y 3:b=z",
		"\ufeffJOB_NAME;Query\r\na;x,y,z,w\r\n\r\n;\r\nb;z\r\n":     "2:a=x,y,z,w 5:b=z",
		"Job Name\tSQL\ra\t\"x\" + 1\r":                             `2:a="x" + 1`,
		"t.job_name|t.sql\na|\"1\r\n2\"\nb|\"\"\"\"":                "2:a=1\n2 4:b=\"",
		"sep=;\nJobs of May\n\njob_name;sql\na;x\n":                 "5:a=x",
		"Jobs,,\nmade: today,,\n,job_name,sql\n,a,x\n":              "4:a=x",
		"job_name\x01sql\na\x01select a, b, c\n":                    "2:a=select a, b, c",
		"job_name, sql\na, \"x,y\" \njob_name, sql\nb\nc,x,,":       "2:a=x,y 4:b= 5:c=x",
		"+---+\n| job_name | sql |\n| a | x |\n":                    "3:a=x",
		"job_name,sql\na,\"x\nb,y":                                  "line 2: a quoted cell is never closed",
		"job_name,sql\na,1,2\nb,y":                                  "line 2: the row has 3 cells and the header 2: a cell that holds ',' must be in double quotes 3:b=y",
		"job_name,sql\na,\"x\nb,\"y\"\nc,z":                         "line 2: text follows the end of a quoted cell: a quote inside one must be doubled 4:c=z",
		"job_name,sql\na," + strings.Repeat("x", 1<<20) + "\nb,y\n": "2:a=" + strings.Repeat("x", 1<<20) + " 3:b=y",
	} {
		for _, wanted := range [][]string{{"job_name", "sql|query"}, nil} {
			if got := render(t, strings.NewReader(text), wanted...); got != want {
				t.Errorf("%.80q, wanting %v:\n got %.200q\nwant %.200q", text, wanted, got, want)
			}
		}
	}
}

func TestNoHeader(t *testing.T) {
	_, err := Open(strings.NewReader("a,b\n1,2\n"), "job_name", "sql|query")
	if !errors.Is(err, ErrNoHeader) || !strings.Contains(err.Error(), "job_name, sql or query") {
		t.Errorf("got %v", err)
	}
	if HasHeader([]byte("select job_name, sql from t"), "job_name", "sql") || !HasHeader([]byte("SQL\tjob_name\nx\t\"cut"), "job_name", "sql") {
		t.Error("HasHeader is wrong")
	}
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("jobs")
	for cell, row := range map[string][]any{"A1": {"Jobs"}, "B3": {"Job Name", "SQL"}, "B4": {"a", "x\ny"}, "B70": {7, "z"}} {
		err = errors.Join(err, book.SetSheetRow("jobs", cell, &row))
	}
	var file bytes.Buffer
	if err = errors.Join(err, book.SetSheetCol("Sheet1", "A1", &[]string{"Notes", "Exported by hand"}), book.Write(&file)); err != nil {
		t.Fatal(err)
	}
	for _, wanted := range [][]string{{"job_name"}, nil} {
		if got, want := render(t, bytes.NewReader(file.Bytes()), wanted...), "4:a=x\ny 70:7=z"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if _, err := Open(bytes.NewReader(file.Bytes()), "operation_text"); !errors.Is(err, ErrNoHeader) {
		t.Errorf("got %v", err)
	}
	if got := render(t, bytes.NewReader(file.Bytes()[:100])); !strings.HasPrefix(got, "not a readable xlsx") {
		t.Errorf("got %q", got)
	}
}

func TestReadsWhatEncodingCSVWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{"a", "表", " ", ",", ";", "\t", "|", "\"", "\n", strings.Repeat("x", 1020)}
	for range 300 {
		rows := [][]string{{"one", "two", "three"}}
		for range random.IntN(6) {
			row := []string{"k", "", ""}
			for range random.IntN(12) {
				row[random.IntN(3)] += pieces[random.IntN(len(pieces))]
			}
			rows = append(rows, row)
		}
		var file bytes.Buffer
		writer := csv.NewWriter(&file)
		writer.Comma, writer.UseCRLF = rune(separators[random.IntN(5)]), random.IntN(2) == 0
		if err := writer.WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		reader, err := Open(&file, "one", "three")
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range rows[1:] {
			if got, err := reader.Next(); err != nil || !slices.Equal(got.Cells, want) {
				t.Fatalf("got %q, %v; want %q", got.Cells, err, want)
			}
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add("title\na;b\n1;\"x\"\"\r\ny\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		reader, err := Open(strings.NewReader(text))
		for line := 0; err == nil; {
			var row Row
			if row, err = reader.Next(); err == nil && row.Line <= line {
				t.Fatalf("line %d after line %d", row.Line, line)
			}
			line = row.Line
		}
	})
}
