package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/memory"
)

const defaultTableLimit = 10_000

var errNegative = errors.New("--depth and --limit cannot be negative; 0 stands for all")

// errCutSheet refuses CSV, since a sheet has no place to say that it is not whole.
func errCutSheet(limit int) error {
	return fmt.Errorf("more than %d tables are reached; pass --limit 0, or a smaller --depth", limit)
}

// ask answers a question from the store, and then warns of each source that is incomplete, even if no name was found.
func ask(cmd *cobra.Command, flag *storeFlag, answer func(store.Store) error) error {
	return flag.with(cmd.Context(), func(db store.Store) error {
		failure := answer(db)
		gaps, err := query.Incomplete(cmd.Context(), db)
		return cmp.Or(failure, err, report.Incomplete(cmd.ErrOrStderr(), gaps))
	})
}

func newWalkCommand(direction graph.Direction) *cobra.Command {
	name, short := "upstream", "Show where a table or column comes from"
	if direction == graph.Downstream {
		name, short = "downstream", "Show what a table or column feeds"
	}
	cmd := &cobra.Command{
		Use:     name + " TABLE",
		Short:   short,
		Example: "  riverhead " + name + " dw.sales --depth 2\n  riverhead " + name + " dw.sales --column amount --indirect",
		Args:    needs(1, 1),
	}
	question, flags := query.Query{Direction: direction, DeadEnds: true, Gaps: true}, cmd.Flags()
	flags.StringVar(&question.Column, "column", "", "follow the column of this `NAME`, or a field such as addr.zip")
	flags.IntVar(&question.Depth, "depth", 0, "go at most `N` levels (default: all)")
	flags.IntVar(&question.Limit, "limit", defaultTableLimit, "show at most `N` tables; 0 for all")
	flags.BoolVar(&question.Indirect, "indirect", false, "also follow columns through joins, filters, groupings, sorts and windows")
	flags.BoolVar(&question.Columns, "columns", false, "give each edge's columns in JSON")
	flags.BoolVar(&question.Jobs, "jobs", false, "name the jobs behind each edge")
	asOf, shape, db, format := addAsOfFlag(cmd), addShapeFlags(cmd), addStoreFlag(cmd), addFormatFlag(cmd, "text", "json", "csv")
	cmd.ValidArgsFunction = completeTables(db, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		memory.ForOneRun()
		if question.Table = args[0]; question.Depth < 0 || question.Limit < 0 {
			return errNegative
		}
		fold, exclude, err := shape.patterns()
		if err != nil {
			return err
		}
		return ask(cmd, db, func(db store.Store) error {
			lineage, err := query.WalkAsOf(cmd.Context(), db, *asOf, question)
			if err != nil {
				return err
			}
			defer report.Past(cmd.ErrOrStderr(), lineage.AsOf)
			if exclude != nil {
				lineage.Exclude(exclude.MatchString)
			}
			if fold != nil {
				lineage.Fold(fold.MatchString)
			}
			if err := printLineage(cmd.OutOrStdout(), *format, question, lineage); err != nil {
				return err
			}
			return report.Caveat(cmd.ErrOrStderr(), lineage.Gaps)
		})
	}
	return cmd
}

func printLineage(w io.Writer, format string, question query.Query, lineage *query.Lineage) error {
	switch {
	case format == "text":
		return report.Tree(w, question, lineage)
	case format == "json":
		return report.JSON(w, lineage)
	case lineage.Truncated:
		return errCutSheet(question.Limit)
	}
	return export.Reached(w, lineage)
}

func newPathCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "path FROM TO",
		Short:   "Show a shortest chain between two tables",
		Example: "  riverhead path mysql:shop.orders ads.daily_sales",
		Args:    needs(2, 2),
	}
	asOf, db, format := addAsOfFlag(cmd), addStoreFlag(cmd), addFormatFlag(cmd, "text", "json")
	cmd.ValidArgsFunction = completeTables(db, 2)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return ask(cmd, db, func(db store.Store) error {
			chain, err := query.PathAsOf(cmd.Context(), db, *asOf, args[0], args[1])
			if err != nil {
				return err
			}
			defer report.Past(cmd.ErrOrStderr(), chain.AsOf)
			if *format == "json" {
				return report.JSON(cmd.OutOrStdout(), chain)
			}
			return report.Path(cmd.OutOrStdout(), args[0], args[1], chain)
		})
	}
	return cmd
}

func newSearchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "search TEXT...",
		Short:   "Find tables, columns and jobs by any part of a name or comment",
		Example: "  riverhead search order amount",
		Args:    needs(1, -1),

		ValidArgsFunction: cobra.NoFileCompletions,
	}
	limit := cmd.Flags().Int("limit", 20, "show at most `N` results")
	db, format := addStoreFlag(cmd), addFormatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		memory.ForOneRun()
		text := strings.Join(args, " ")
		return ask(cmd, db, func(db store.Store) error {
			found, err := query.Find(cmd.Context(), db, text, *limit, false)
			if err != nil {
				return err
			}
			if *format == "json" {
				return report.JSON(cmd.OutOrStdout(), found)
			}
			return report.Hits(cmd.OutOrStdout(), text, found)
		})
	}
	return cmd
}

// completeTables completes a command's first arguments with the names of stored tables.
func completeTables(db *storeFlag, arguments int) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
		if len(args) >= arguments || applySettings(cmd, nil) != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		// With no store there is nothing to offer, and a shell has no place for an error.
		_ = db.with(cmd.Context(), func(db store.Store) error {
			tables, err := query.TableNames(cmd.Context(), db, typed)
			names = slices.DeleteFunc(tables, func(name string) bool { return report.Clean(name) != name })
			return err
		})
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
