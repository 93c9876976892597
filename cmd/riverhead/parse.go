package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/memory"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func newParseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "parse PATH... | URL... | -",
		Short: "Print the lineage of files or of standard input, storing nothing",
		Example: `  riverhead parse load.sql
  echo 'insert into b select x from a' | riverhead parse --format json -`,
		Args: needs(1, -1),
	}
	read, format, strict := addReadFlags(cmd), addFormatFlag(cmd, "text", "json"), addStrictFlag(cmd)
	inside := cmd.Flags().Bool("inside", false, "show each CTE, subquery, temporary table and variable as a step of its own")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		memory.ForOneRun()
		opts, err := read.settings()
		if err != nil {
			return err
		}
		var printer interface {
			Add(*resolve.Result) error
			Close() error
		} = report.NewParseText(cmd.OutOrStdout())
		switch opts.Inside, opts.WithoutSQL = *inside, !*inside; {
		case *inside && *format == "json":
			printer = report.NewInsideJSON(cmd.OutOrStdout())
		case *inside:
			printer = report.NewInsideText(cmd.OutOrStdout())
		case *format == "json":
			printer = report.NewParseJSON(cmd.OutOrStdout())
		}
		var gaps []graph.Gap
		summary, err := ingest.Trace(cmd.Context(), inputOf(cmd, args), opts, func(result *resolve.Result) error {
			for _, gap := range result.Job.Gaps {
				if gap.Accepted == "" {
					gaps = append(gaps, gap)
				}
			}
			return printer.Add(result)
		})
		if err != nil {
			return err
		}
		if err := cmp.Or(printer.Close(), report.Gaps(cmd.ErrOrStderr(), gaps), report.Omissions(cmd.ErrOrStderr(), summary)); err != nil {
			return err
		}
		return failIf(*strict && len(gaps) > 0)
	}
	return cmd
}
