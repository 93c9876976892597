package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/memory"
)

var errNoWorkflow = errors.New("there is no workflow to check; ingest the files of Azkaban, DolphinScheduler, Airflow or Oozie")

func newOrderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "order TABLE | --check [TABLE]",
		Short: "List the jobs to run again after a table changes, or find races in workflows",
		Long: `List the jobs to run again after a table's data changes, in waves: the jobs of a wave may run together.

With --check, find each task of a scheduler that reads a table, and does not wait for the task of its workflow that
writes it. The exit status is 1 if there is one.`,
		Example: "  riverhead order ods.orders\n  riverhead order ods.orders --column amount --format csv\n  riverhead order --check",
		Args:    needs(0, 1),
	}
	question, flags := query.OrderQuery{}, cmd.Flags()
	flags.StringVar(&question.Column, "column", "", "only the column of this `NAME` has changed")
	flags.IntVar(&question.Limit, "limit", 0, "go to at most `N` tables downstream (default: all)")
	check := flags.Bool("check", false, "find races in the schedulers' workflows")
	allowed := flags.StringArray("allow-race", nil, "with --check, leave out the tables that match this `REGEXP`; repeatable")
	rows, db, format := addAllFlag(cmd), addStoreFlag(cmd), addFormatFlag(cmd, "text", "json", "csv")
	cmd.ValidArgsFunction = completeTables(db, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		memory.ForOneRun()
		if len(args) > 0 {
			question.Table = args[0]
		}
		switch {
		case *check && question.Column != "":
			return usageError(cmd, errors.New("--check is about tables, and takes no --column"))
		case *check:
			return checkRaces(cmd, db, question.Table, *allowed, *format, rows())
		case len(args) == 0:
			return needs(1, 1)(cmd, args)
		case question.Limit < 0:
			return errNegative
		}
		return ask(cmd, db, func(db store.Store) error {
			order, err := query.Order(cmd.Context(), db, question)
			switch {
			case err != nil:
				return err
			case *format == "json":
				return report.JSON(cmd.OutOrStdout(), order)
			case *format == "text":
				return report.Order(cmd.OutOrStdout(), order, rows())
			case order.Truncated:
				return errCutSheet(question.Limit)
			}
			return export.Order(cmd.OutOrStdout(), order)
		})
	}
	return cmd
}

func checkRaces(cmd *cobra.Command, db *storeFlag, table string, allowed []string, format string, rows int) error {
	question := query.RaceQuery{Table: table}
	if pattern, err := ingest.AnyOf("allow-race", allowed); err != nil {
		return err
	} else if pattern != nil {
		question.Exclude = pattern.MatchString
	}
	return ask(cmd, db, func(db store.Store) error {
		races, err := query.Races(cmd.Context(), db, question)
		switch {
		case err != nil:
		case races.Workflows == 0:
			err = errNoWorkflow
		case format == "json":
			err = report.JSON(cmd.OutOrStdout(), races)
		case format == "csv":
			err = export.Races(cmd.OutOrStdout(), races)
		default:
			err = report.Races(cmd.OutOrStdout(), races, rows)
		}
		if err != nil {
			return err
		}
		return failIf(len(races.Races) > 0)
	})
}
