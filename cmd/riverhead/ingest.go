package main

import (
	"errors"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/history"
	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/memory"
)

func newIngestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ingest PATH... | URL... | -",
		Short: "Read repositories, files, engine logs or live databases into the store",
		Long: `Read repositories, files, engine logs or live databases into the store.

Ingesting a path again replaces its jobs, and removes those whose files have left it. Logs add up.
Only the jobs that a change can reach are traced. A source keeps its reading flags until they are changed or cleared.`,
		Example: `  riverhead ingest path/to/etl
  riverhead ingest path/to/etl --history
  riverhead ingest path/to/etl --var db=dw --params tables.csv --fold '^tmp\.'
  PGPASSWORD=... riverhead ingest postgres://reader@db1/app
  riverhead ingest hiveserver2.log.gz --store neo4j://localhost:7687`,
		Args: needs(1, -1),
	}
	storeFlag, read := addStoreFlag(cmd), addReadFlags(cmd)
	read.addSourceFlags(cmd)
	force := cmd.Flags().Bool("force", false, "trace the files even if nothing has changed")
	past := cmd.Flags().Bool("history", false, "also fill in the past, from git's first-parent commits")
	format, strict := addFormatFlag(cmd, "text", "json"), addStrictFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		memory.ForOneRun()
		opts, err := read.settings()
		if err != nil {
			return err
		}
		opts.Force = *force || *strict // so that the gaps can be shown
		input := inputOf(cmd, args)
		if err := input.Check(); err != nil { // before a store is made for it
			return err
		}
		if *past {
			if err := history.Check(cmd.Context(), args); err != nil {
				return err
			}
		}
		db, err := storeFlag.create(cmd.Context())
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, db.Close()) }()

		start := time.Now()
		summary, err := ingestWithBar(cmd, db, input, opts)
		if err != nil {
			return err
		}
		took := time.Since(start)
		if opts.Force = *force; *past {
			if err := fillHistory(cmd, db, summary, opts); err != nil {
				return err
			}
		}
		if *format == "json" {
			err = report.JSON(cmd.OutOrStdout(), summary)
		} else {
			err = report.Summary(cmd.OutOrStdout(), summary, took)
		}
		if err != nil {
			return err
		}
		return failIf(*strict && summary.Gaps > 0)
	}
	return cmd
}

// ingestWithProgress is for commands whose result is something else: the summary goes to standard error.
func ingestWithProgress(cmd *cobra.Command, db store.Store, in ingest.Input, opts ingest.Options) (*ingest.Summary, error) {
	start := time.Now()
	summary, err := ingestWithBar(cmd, db, in, opts)
	if err != nil {
		return nil, err
	}
	return summary, report.Summary(cmd.ErrOrStderr(), summary, time.Since(start))
}

// ingestWithBar shows progress on a terminal, and then the first gaps.
func ingestWithBar(cmd *cobra.Command, db store.Store, in ingest.Input, opts ingest.Options) (*ingest.Summary, error) {
	erase := func() {}
	if report.IsTerminal(cmd.ErrOrStderr()) {
		opts.Progress, erase = progressBar(cmd.ErrOrStderr(), "job")
	}
	summary, err := ingest.Run(cmd.Context(), db, in, opts)
	erase()
	if err != nil {
		return nil, err
	}
	return summary, report.Gaps(cmd.ErrOrStderr(), summary.FirstGaps)
}

// progressBar spins while files are read, and fills as their jobs are traced. A bar that cannot be drawn harms nothing.
func progressBar(w io.Writer, unit string) (progress func(done, total int), erase func()) {
	show := func(total int, label string) *progressbar.ProgressBar {
		return progressbar.NewOptions(total, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(label),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetWidth(30),
			progressbar.OptionSetRenderBlankState(true), progressbar.OptionSpinnerType(14), progressbar.OptionSetPredictTime(total > 0))
	}
	bar := show(-1, "Reading files")
	erase = func() { _ = bar.Finish() }
	return func(done, total int) {
		if done == 0 && total > 0 {
			erase()
			bar = show(total, "Tracing "+report.Count(total, unit))
		}
		_ = bar.Set(done)
	}, erase
}
