package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/memory"
)

func newExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [TABLE]",
		Short: "Write the graph, or a table's closure, as CSV, JSON, Mermaid, DOT or OpenLineage",
		Example: `  riverhead export --exclude '^tmp\.' --strip-database >edges.csv
  riverhead export dw.sales --direction upstream --format columns
  riverhead export dw.sales --depth 2 --format dot | dot -Tsvg >sales.svg`,
		Args: needs(0, 1),
	}
	var request export.Request
	db, format, flags := addStoreFlag(cmd), addFormatFlag(cmd, export.FormatNames()...), cmd.Flags()
	flags.StringVar(&request.Direction, "direction", export.Directions[0], "`SIDE` of the table to export: "+strings.Join(export.Directions, ", "))
	flags.StringVar(&request.Query.Column, "column", "", "follow only the table's column of this `NAME`")
	flags.IntVar(&request.Query.Depth, "depth", 0, "go at most `N` levels from the table (default: all)")
	flags.BoolVar(&request.Query.Indirect, "indirect", false, "also follow the column through joins, filters, groupings, sorts and windows")
	flags.BoolVar(&request.StripDatabase, "strip-database", false, "drop the database from each name that stays unique without it")
	flags.StringVar(&request.Metastore, "metastore", "", "`HOST:PORT` in the OpenLineage namespace of warehouse tables")
	exclude := flags.StringArray("exclude", nil, "leave out the tables whose names match `REGEX` (repeatable)")
	completeWith(cmd, "direction", export.Directions...)
	cmd.ValidArgsFunction = completeTables(db, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		memory.ForOneRun()
		if request.Format = *format; len(args) > 0 {
			request.Query.Table = args[0]
		}
		if request.Exclude, err = ingest.AnyOf("exclude", *exclude); err != nil {
			return err
		}
		if _, err := request.Check(); err != nil {
			return usageError(cmd, err)
		}
		return db.with(cmd.Context(), func(db store.Store) error {
			return export.Write(cmd.Context(), cmd.OutOrStdout(), db, request)
		})
	}
	return cmd
}
