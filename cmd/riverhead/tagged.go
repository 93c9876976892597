package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/memory"
)

func newTaggedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tagged [TAG]",
		Short: "List the columns that tagged ones reach, such as personal data",
		Long: `List every column that a tagged one reaches by value, with its path, and say whether it arrives as a copy, derived,
or masked. Tags and masking functions come from riverhead.yaml and dbt. Without a tag, list the tags.`,
		Example: "  riverhead tagged pii\n  riverhead tagged pii --table 'ads.*' --format csv",
		Args:    needs(0, 1),

		ValidArgsFunction: cobra.NoFileCompletions,
	}
	question, flags := query.TagQuery{}, cmd.Flags()
	flags.StringArrayVar(&question.Tables, "table", nil, "list only the columns of the tables that match this `PATTERN`; repeatable")
	flags.IntVar(&question.Limit, "limit", 0, "give at most `N` columns (default: all)")
	rows, db, format := addAllFlag(cmd), addStoreFlag(cmd), addFormatFlag(cmd, "text", "json", "csv")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		memory.ForOneRun()
		switch {
		case question.Limit < 0:
			return errNegative
		case len(args) == 0 && *format == "csv":
			return needs(1, 1)(cmd, args)
		case len(args) == 0:
			return ask(cmd, db, func(db store.Store) error { return listTags(cmd, db, *format) })
		}
		return ask(cmd, db, func(db store.Store) error {
			reach, err := query.FollowTag(cmd.Context(), db, args[0])
			if err != nil {
				return err
			}
			if err := query.CheckTables(cmd.Context(), db, question.Tables); err != nil {
				return err
			}
			switch tagging := reach.Answer(question); {
			case *format == "json":
				return report.JSON(cmd.OutOrStdout(), tagging)
			case *format == "csv" && tagging.Truncated:
				return fmt.Errorf("more than %d columns are reached; pass --limit 0", question.Limit)
			case *format == "csv":
				return export.Tagged(cmd.OutOrStdout(), tagging)
			default:
				return report.Tagged(cmd.OutOrStdout(), tagging, rows())
			}
		})
	}
	return cmd
}

func listTags(cmd *cobra.Command, db store.Store, format string) error {
	tags, err := query.Tags(cmd.Context(), db)
	if err != nil {
		return err
	}
	if format == "json" {
		return report.JSON(cmd.OutOrStdout(), tags)
	}
	return report.Tags(cmd.OutOrStdout(), tags)
}

func newTableCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "table TABLE",
		Short:   "Show a table's columns, comments and owners, and what writes and reads it",
		Example: "  riverhead table dw.sales",
		Args:    needs(1, 1),
	}
	rows, db, format := addAllFlag(cmd), addStoreFlag(cmd), addFormatFlag(cmd, "text", "json")
	cmd.ValidArgsFunction = completeTables(db, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return ask(cmd, db, func(db store.Store) error {
			table, err := query.Table(cmd.Context(), db, args[0])
			if err != nil {
				return err
			}
			if *format == "json" {
				return report.JSON(cmd.OutOrStdout(), table)
			}
			return report.Table(cmd.OutOrStdout(), table, rows())
		})
	}
	return cmd
}
