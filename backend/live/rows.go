package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/secret"
)

// maxRows is far more than any parameter table has. It stops a table of data that was named by mistake.
const maxRows = 100_000

// Rows gives the rows of the table that the URL names, by column. The values of a column with a secret's name are
// not fetched.
func (a *Address) Rows(ctx context.Context) (rows []map[string]string, err error) {
	if a.table == "" {
		return nil, fmt.Errorf("%s: name the parameter table in the URL, as in ?table=ods_parameter", a)
	}
	err = a.with(ctx, func(s server) error {
		table := joined(strings.Split(a.table, "."), ".", s.quote)
		columns, err := s.columnsOf(ctx, table)
		if err != nil {
			return err
		}
		list := joined(columns, ", ", func(column string) string {
			if secret.IsKey(column) {
				return "'***'"
			}
			return s.quote(column)
		})
		found, err := s.query(ctx, fmt.Sprintf("SELECT %s FROM %s LIMIT %d", list, table, maxRows+1))
		switch {
		case err != nil:
			return err
		case len(found) == 0:
			return errors.New("the table has no rows")
		case len(found) > maxRows:
			return fmt.Errorf("the table has more than %d rows, so it is no parameter table", maxRows)
		}
		slices.SortFunc(found, slices.Compare) // a job with no name goes by its row's number
		for _, values := range found {
			named := make(map[string]string, len(columns))
			for i, column := range columns {
				named[strings.ReplaceAll(column, " ", "_")] = strings.TrimSpace(values[i])
			}
			rows = append(rows, named)
		}
		return nil
	})
	return rows, err
}
