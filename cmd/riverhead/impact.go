package main

import (
	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/memory"
)

func newImpactCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "impact TABLE",
		Short: "Say whether a table or column is safe to drop, and what uses it",
		Long: `Say whether a table or column is safe to drop: in use, unused, or unknown because a gap could hide a use.
Then list each statement that names it, what lies further downstream, and those gaps.`,
		Example: "  riverhead impact ods.orders\n  riverhead impact ods.orders --column addr.zip --format csv",
		Args:    needs(1, 1),
	}
	question, flags := query.ImpactQuery{}, cmd.Flags()
	flags.StringVar(&question.Column, "column", "", "ask about the column of this `NAME`, or a field such as addr.zip")
	flags.IntVar(&question.Depth, "depth", 0, "go at most `N` levels downstream (default: all)")
	flags.IntVar(&question.Limit, "limit", defaultTableLimit, "give at most `N` tables downstream; 0 for all")
	asOf, rows, db, format := addAsOfFlag(cmd), addAllFlag(cmd), addStoreFlag(cmd), addFormatFlag(cmd, "text", "json", "csv")
	cmd.ValidArgsFunction = completeTables(db, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		memory.ForOneRun()
		if question.Table = args[0]; question.Depth < 0 || question.Limit < 0 {
			return errNegative
		}
		return ask(cmd, db, func(db store.Store) error {
			impact, err := query.ImpactAsOf(cmd.Context(), db, *asOf, question)
			if err != nil {
				return err
			}
			defer report.Past(cmd.ErrOrStderr(), impact.AsOf)
			switch {
			case *format == "json":
				return report.JSON(cmd.OutOrStdout(), impact)
			case *format == "csv" && impact.Truncated:
				return errCutSheet(question.Limit)
			case *format == "csv":
				return export.Impact(cmd.OutOrStdout(), impact)
			}
			return report.Impact(cmd.OutOrStdout(), impact, rows())
		})
	}
	return cmd
}

func newCallsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "calls ROUTINE | JOB",
		Short:   "Show what calls a procedure or function, and what it calls",
		Example: "  riverhead calls dbo.load_sales\n  riverhead calls etl/nightly.sql",
		Args:    needs(1, 1),

		ValidArgsFunction: cobra.NoFileCompletions,
	}
	db, format := addStoreFlag(cmd), addFormatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return ask(cmd, db, func(db store.Store) error {
			calls, err := query.Calls(cmd.Context(), db, args[0])
			if err != nil {
				return err
			}
			if *format == "json" {
				return report.JSON(cmd.OutOrStdout(), calls)
			}
			return report.Calls(cmd.OutOrStdout(), calls)
		})
	}
	return cmd
}
