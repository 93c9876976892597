package ingest

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/sheet"
)

// LoadParams reads the rows of parameter tables: CSV, TSV or xlsx.
func LoadParams(files []File, opts Options) ([]map[string]string, error) {
	var params []map[string]string
	for _, file := range files {
		if file.rows != nil {
			params = append(params, file.rows...)
			continue
		}
		err := ReadRows(file, opts.Encoding, func(from io.Reader) error {
			rows, err := readParams(from)
			params = append(params, rows...)
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("parameter table %w", err)
		}
	}
	return params, nil
}

// ReadRows hands read a file as package sheet takes it: unpacked, and decoded unless it is a workbook.
// An error starts with the path.
func ReadRows(file File, encoding string, read func(io.Reader) error) error {
	r, err := newReader(encoding, &intake{})
	if err != nil {
		return err
	}
	o, err := r.open(file)
	if err == nil {
		defer o.close()
		err = read(r.rows(o))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file.Path, withoutPath(err))
	}
	return nil
}

func readParams(from io.Reader) ([]map[string]string, error) {
	rows, err := sheet.Open(from)
	if err != nil {
		return nil, err
	}
	var params []map[string]string
	for {
		row, err := rows.Next()
		switch {
		case errors.Is(err, io.EOF) && len(params) == 0:
			return nil, errors.New("it has no rows under its header")
		case errors.Is(err, io.EOF):
			return params, nil
		case err != nil:
			return nil, err
		}
		values := make(map[string]string, len(rows.Header))
		for i, name := range rows.Header {
			if name != "" {
				values[strings.ReplaceAll(name, " ", "_")] = cell(row, i)
			}
		}
		params = append(params, values)
	}
}

func hasUndecoded(row map[string]string) bool {
	for name, value := range row {
		if strings.Contains(name, undecoded) || strings.Contains(value, undecoded) {
			return true
		}
	}
	return false
}
