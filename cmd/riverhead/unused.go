package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

func newUnusedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "unused [TEXT]",
		Short: "List the tables and columns that nothing reads, and the jobs that only feed them",
		Long: `List the tables and columns that nothing reads, with the verdict that impact gives them, and the jobs that only feed
them. Exports, exposures and the products named in riverhead.yaml are not unused. TEXT keeps the tables whose names hold it.`,
		Example: "  riverhead unused\n  riverhead unused dwd. --format csv",
		Args:    needs(0, 1),

		ValidArgsFunction: cobra.NoFileCompletions,
	}
	question := query.UnusedQuery{}
	cmd.Flags().IntVar(&question.IdleDays, "idle-days", query.DefaultIdleDays, "also list what the logs' last `N` days never read; 0 for none")
	rows, db, format := addAllFlag(cmd), addStoreFlag(cmd), addFormatFlag(cmd, "text", "json", "csv")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if question.IdleDays < 0 {
			return errors.New("--idle-days cannot be negative")
		}
		if len(args) > 0 {
			question.Text = args[0]
		}
		return ask(cmd, db, func(db store.Store) error {
			list, err := query.FindUnused(cmd.Context(), db, question)
			switch {
			case err != nil:
				return err
			case *format == "json":
				return report.JSON(cmd.OutOrStdout(), list)
			case *format == "csv":
				return export.Unused(cmd.OutOrStdout(), list)
			}
			return report.Unused(cmd.OutOrStdout(), list, rows())
		})
	}
	return cmd
}
