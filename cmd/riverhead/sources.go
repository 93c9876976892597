package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

func newSourcesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "sources", Short: "List the repositories, folders and logs that the store holds", Args: needs(0, 0)}
	db, format := addStoreFlag(cmd), addFormatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return db.with(cmd.Context(), func(db store.Store) error {
			sources, err := db.Sources(cmd.Context())
			if err != nil {
				return err
			}
			counted := make([]report.SourceCount, len(sources))
			for i, source := range sources {
				_, jobs, err := db.FirstJobs(cmd.Context(), store.JobFilter{Source: source.Name}, "", 1)
				if err != nil {
					return err
				}
				counted[i] = report.SourceCount{
					Name: source.Name, Place: source.Place, Jobs: jobs, Ingested: source.Ingested,
					Incomplete: source.Unfinished != "", Options: source.Options,
				}
			}
			if *format == "json" {
				return report.JSON(cmd.OutOrStdout(), map[string]any{"sources": counted})
			}
			return report.Sources(cmd.OutOrStdout(), counted)
		})
	}
	return cmd
}

func newRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remove [SOURCE]",
		Short: "Remove a source, the logged jobs that have not run since a date, or old history",
		Example: `  riverhead remove old-etl
  riverhead remove --not-seen-since 2025-01-01 --dry-run
  riverhead remove --history-before 2024-01-01`,
		Args: needs(0, 1),

		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var removal ingest.Removal
	since := cmd.Flags().String("not-seen-since", "", "remove only jobs from engines' records whose last run was before `DATE` (YYYY-MM-DD, UTC)")
	history := cmd.Flags().String("history-before", "", "remove no job, but the history before `DATE` (YYYY-MM-DD, UTC, or now)")
	cmd.Flags().BoolVar(&removal.DryRun, "dry-run", false, "list the jobs, and remove nothing")
	db := addStoreFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		// The source is an argument so that no setting meant for ingest can choose what is removed.
		if removal.Version = build(); len(args) > 0 {
			removal.Source = args[0]
		}
		if *history != "" && *since != "" {
			return usageError(cmd, errors.New("pass --history-before or --not-seen-since, and not both"))
		} else if *history != "" {
			return forgetHistory(cmd, db, removal, *history)
		}
		if *since != "" {
			if removal.Before, err = time.Parse(time.DateOnly, *since); err != nil {
				return fmt.Errorf("--not-seen-since takes a date such as 2025-01-31, not %q", *since)
			}
		} else if removal.Source == "" {
			return usageError(cmd, errors.New("name a source, or pass --not-seen-since"))
		}
		return db.with(cmd.Context(), func(db store.Store) error {
			ids, err := ingest.Remove(cmd.Context(), db, removal)
			if err != nil {
				return err
			}
			return report.Removed(cmd.OutOrStdout(), ids, removal.DryRun)
		})
	}
	return cmd
}
