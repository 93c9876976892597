package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// book has a sheet for each list of rows, named S1, S2 and so on.
func book(t testing.TB, sheets ...[][]any) *excelize.File {
	t.Helper()
	file := excelize.NewFile()
	err := file.SetSheetName("Sheet1", "S1")
	for i, rows := range sheets {
		name := fmt.Sprint("S", i+1)
		_, _ = file.NewSheet(name)
		for line, row := range rows {
			err = errors.Join(err, file.SetSheetRow(name, fmt.Sprint("A", line+1), &row))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func saved(t testing.TB, file *excelize.File) io.Reader {
	t.Helper()
	data, err := file.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEverySheetOfTheTableIsRead(t *testing.T) {
	file := book(t,
		[][]any{{"job_name", "sql"}, {"a", "x"}},
		[][]any{{"Notes"}, {"Kept by hand"}},
		[][]any{{"More jobs"}, {"SQL", "owner", "Job Name"}, {"y", "me", "b"}},
		[][]any{{"job_name", "sql"}, {"hidden", "z"}})
	_ = file.SetSheetVisible("S4", false)
	for _, wanted := range [][]string{{"job_name"}, nil} {
		if got, want := render(t, saved(t, file), wanted...), "2:a=x 3:b=y"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if reader, _ := Open(saved(t, file)); !slices.Equal(reader.Header, []string{"job_name", "sql", "owner"}) {
		t.Errorf("the header is %q", reader.Header)
	}
}

func TestASheetThatGoesOnWithoutAHeaderIsReported(t *testing.T) {
	file := book(t, [][]any{{"job_name", "sql", "a", "b"}, {"a", "x", 1, 2}}, [][]any{{"b", "y", 1, 2}})
	if got := render(t, saved(t, file), "job_name"); !strings.HasPrefix(got, `2:a=x sheet "S2", row 1: the sheet is as wide`) {
		t.Errorf("got %q", got)
	}
}

func TestRowsUnderAMergedCellHaveItsValue(t *testing.T) {
	file := book(t, [][]any{{"Jobs"}, {"job_name", "sql"}, {"a", "mergeCells"}, {nil, "y"}, {}, {nil, "z"}, {nil, "alone"}})
	_, _ = file.MergeCell("S1", "A1", "B1"), file.MergeCell("S1", "A3", "A6")
	if got, want := render(t, saved(t, file), "job_name"), "3:a=mergeCells 4:a=y 6:a=z 7:=alone"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNumbersAndDates(t *testing.T) {
	day := time.Date(2024, 6, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		value      any
		code, want string
	}{
		{20240601, "", "20240601"}, {0.1 + 0.2, "0.00", "0.3"}, {7, "000", "007"}, {true, "", "TRUE"}, {1e17, "", "100000000000000000"},
		{day, "", "2024-06-01"}, {day, "dd/mm/yy", "2024-06-01"}, {day, "yyyymmdd", "20240601"}, {3, `0 "days"`, "3"},
		{day.Add(2 * time.Hour), "mm:ss.0", "2024-06-01 02:00:00"}, {0.25, "h:mm", "06:00:00"},
	} {
		file := book(t, [][]any{{"job_name", "sql"}, {"a", c.value}})
		if c.code != "" {
			style, _ := file.NewStyle(&excelize.Style{CustomNumFmt: &c.code})
			_ = file.SetCellStyle("S1", "B2", "B2", style)
		}
		if got := render(t, saved(t, file), "job_name"); got != "2:a="+c.want {
			t.Errorf("%v as %q gives %q, want %q", c.value, c.code, got, c.want)
		}
	}
}

// withSheet gives a workbook whose one sheet has the XML.
func withSheet(t testing.TB, content string) io.Reader {
	t.Helper()
	data, _ := io.ReadAll(saved(t, book(t)))
	parts, _ := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, part := range parts.File {
		if part.Name != "xl/worksheets/sheet1.xml" {
			_ = archive.Copy(part)
		} else if w, err := archive.Create(part.Name); err == nil {
			_, _ = io.WriteString(w, content)
		}
	}
	_ = archive.Close()
	return &out
}

const spelledSheet = `<?xml version="1.0"?><x:worksheet xmlns:x="n"><!-- <row> --><x:sheetData>
	<x:row><x:c t='inlineStr'><x:is><x:t>job_name</x:t></x:is></x:c><x:c/><x:c t="str"><x:f>A1</x:f><x:v>sql</x:v></x:c></x:row><x:row r="2"/>
	<x:row r="5"><x:c t="inlineStr"><x:is><x:r><x:t>a</x:t></x:r><x:r><x:t xml:space="preserve"> b</x:t></x:r><x:rPh><x:t>guide</x:t></x:rPh></x:is></x:c>
	<x:c r="C5" t="inlineStr"><x:is><x:t>1 &lt; 2 > 0_x000D_&#10;<![CDATA[<&lt;]]>!</x:t></x:is></x:c></x:row></x:sheetData></x:worksheet>`

func TestCellsAsOtherProgramsWriteThem(t *testing.T) {
	if got, want := render(t, withSheet(t, spelledSheet), "job_name"), "5:a b=1 < 2 > 0\n<&lt;!"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	start, _, _ := strings.Cut(spelledSheet, "guide")
	reader, err := Open(withSheet(t, start), "job_name")
	if err == nil {
		_, err = reader.Next()
	}
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a sheet that is cut off gives %v", err)
	}
}

func TestReadsWhatExcelizeWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	pieces := []string{"a", "表", " ", "<", ">", "&amp;", "\"", "\n", "]]>", strings.Repeat("x&", 1000)}
	for range 20 {
		rows := [][]any{{"one", "two", "three"}}
		for range 20 {
			cells := []string{"k", "", ""}
			for range random.IntN(12) {
				cells[random.IntN(3)] += pieces[random.IntN(len(pieces))]
			}
			rows = append(rows, []any{cells[0], cells[1], cells[2]})
		}
		reader, err := Open(saved(t, book(t, rows)), "one")
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range rows[1:] {
			got, err := reader.Next()
			if cells := widened(got.Cells, 2); err != nil || !slices.Equal([]any{cells[0], cells[1], cells[2]}, want) {
				t.Fatalf("got %q, %v; want %q", got.Cells, err, want)
			}
		}
	}
}

func FuzzWorksheet(f *testing.F) {
	f.Add(spelledSheet + `<mergeCells><mergeCell ref="A5:A9"/></mergeCells>`)
	f.Fuzz(func(t *testing.T, content string) {
		reader, err := Open(withSheet(t, content))
		for line := 0; err == nil; {
			var row Row
			if row, err = reader.Next(); err == nil && row.Line <= line {
				t.Fatalf("row %d after row %d", row.Line, line)
			}
			line = row.Line
		}
	})
}

// BenchmarkWorkbook is the reason for reading cells without a library.
func BenchmarkWorkbook(b *testing.B) {
	rows := [][]any{{"job_name", "owner", "runs", "sql"}}
	for i := range 5000 {
		rows = append(rows, []any{fmt.Sprint("load_", i), "finance", i, fmt.Sprint("insert into dw.t", i, " select id from ods.orders where total > 0")})
	}
	data, _ := io.ReadAll(saved(b, book(b, rows)))
	b.Run("own", func(b *testing.B) {
		for b.Loop() {
			reader, err := Open(bytes.NewReader(data), "sql")
			if err != nil || reader.Each(func(Row) error { return nil }) != nil {
				b.Fatal("not read:", err)
			}
		}
	})
	b.Run("library", func(b *testing.B) {
		for b.Loop() {
			file, err := excelize.OpenReader(bytes.NewReader(data))
			if err == nil {
				_, err = file.GetRows("S1")
			}
			if err != nil {
				b.Fatal(err)
			}
		}
	})
}
