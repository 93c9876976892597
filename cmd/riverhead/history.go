package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/history"
	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

func addAsOfFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("as-of", "", "answer as of the end of `DATE`: a day in UTC (2025-01-31), or a time (2025-01-31T18:00:00+08:00)")
}

func newHistoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history TABLE",
		Short: "Show each change to a table or column: when, by whom, and its formula before and after",
		Long: `Show each change to a table or column, the latest first: its date, commit and author, and the formula before and after.
Every ingest adds to history, and ingest --history fills in the past from git.`,
		Example: "  riverhead history dw.sales\n  riverhead history dw.sales --column amount",
		Args:    needs(1, 1),
	}
	question, flags := query.HistoryQuery{}, cmd.Flags()
	flags.StringVar(&question.Column, "column", "", "show only the column of this `NAME`")
	flags.BoolVar(&question.Readers, "readers", false, "also show when other tables began or ceased to read it")
	flags.IntVar(&question.Limit, "limit", 0, "show at most `N` changes (default: all)")
	db, format := addStoreFlag(cmd), addFormatFlag(cmd, "text", "json")
	cmd.ValidArgsFunction = completeTables(db, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if question.Table = args[0]; question.Limit < 0 {
			return errors.New("--limit cannot be negative; 0 stands for all")
		}
		return ask(cmd, db, func(db store.Store) error {
			blame, err := query.History(cmd.Context(), db, question)
			switch {
			case err != nil:
				return err
			case *format == "json":
				return report.JSON(cmd.OutOrStdout(), blame)
			}
			return report.History(cmd.OutOrStdout(), blame)
		})
	}
	return cmd
}

func fillHistory(cmd *cobra.Command, db store.Store, summary *ingest.Summary, opts ingest.Options) error {
	if report.IsTerminal(cmd.ErrOrStderr()) {
		var erase func()
		opts.Progress, erase = progressBar(cmd.ErrOrStderr(), "commit")
		defer erase()
	}
	return history.Fill(cmd.Context(), db, summary, opts)
}

func forgetHistory(cmd *cobra.Command, flag *storeFlag, removal ingest.Removal, date string) error {
	before, err := time.Parse(time.DateOnly, date) // all of that day stays
	if date == "now" {
		before = time.Now()
	} else if err != nil {
		if before, err = graph.ParseDate(date); err != nil {
			return fmt.Errorf("--history-before: %w", err)
		}
	}
	return flag.with(cmd.Context(), func(db store.Store) error {
		versions, err := history.Forget(cmd.Context(), db, removal.Source, before, removal.DryRun)
		if err != nil {
			return err
		}
		return report.Forgotten(cmd.OutOrStdout(), versions, removal.DryRun)
	})
}
