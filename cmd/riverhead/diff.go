package main

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/backend/review"
	"github.com/riverhead-lineage/riverhead/graph/query/diff"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/memory"
)

var diffPrinters = map[string]func(io.Writer, *diff.Report) error{
	"text":     review.Text,
	"markdown": review.Markdown,
	"json":     func(w io.Writer, r *diff.Report) error { return report.JSON(w, r) },
}

func newDiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD NEW | --base REVISION [FOLDER]",
		Short: "Tell what a change to the jobs will break",
		Long: `Compares the lineage of two folders, or of a git revision and the work tree, which is not touched.
Exits with status 1 if something breaks, or if the change cannot be judged.`,
		Example: `  riverhead diff --base main
  riverhead diff --base main --store riverhead.db --format markdown
  riverhead diff --staged
  riverhead diff old/ new/`,
		Args: needs(0, 2),
	}
	read, db, format, strict := addReadFlags(cmd), addStoreFlag(cmd), addFormatFlag(cmd, "text", "json", "markdown"), addStrictFlag(cmd)
	flags := cmd.Flags()
	base := flags.String("base", "", "git `REVISION` to compare the work tree with")
	staged := flags.Bool("staged", false, "judge what is staged, and not the work tree; the default --base is then HEAD")
	flags.StringVar(&read.opts.Source, "source", "", "`NAME` under which the store has these same jobs")
	flags.Lookup("strict").Usage = "exit with status 1 also if a gap that could hide a break was accepted"
	storeFlag := flags.Lookup("store")
	storeFlag.Usage = "`FILE` or URL of a store, whose jobs from other repositories and from logs count as consumers; '' for none"
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if (len(args) == 2) == (*base != "" || *staged) {
			return usageError(cmd, errors.New("diff takes either two folders, or --base and at most one"))
		}
		memory.ForOneRun()
		opts := review.Options{Staged: *staged}
		if opts.Options, err = read.settings(); err != nil {
			return err
		}
		var result *diff.Report
		compare := func(consumers store.Store) (err error) {
			if opts.Store = consumers; len(args) == 2 {
				result, err = review.Folders(cmd.Context(), args[0], args[1], opts)
			} else {
				result, err = review.Revision(cmd.Context(), *base, append(args, "")[0], opts)
			}
			return err
		}
		if _, absent := os.Stat(db.address); db.address != "" && (absent == nil || db.address != storeFlag.DefValue || storeFlag.Changed) {
			err = db.with(cmd.Context(), compare)
		} else {
			err = compare(nil)
		}
		if err == nil {
			err = diffPrinters[*format](cmd.OutOrStdout(), result)
		}
		if err != nil {
			return err
		}
		return failIf(result.Verdict == diff.Breaking || result.Verdict == diff.Unjudged || *strict && len(result.Accepted) > 0)
	}
	return cmd
}
