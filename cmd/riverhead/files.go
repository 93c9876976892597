package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

func newFilesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "files [PATH]",
		Short: "Say what became of each file: read, read through another, or not read, and why",
		Example: `  riverhead files --fate not_read
  riverhead files etl/dw`,
		Args: needs(0, 1),
	}
	fate := &choiceValue{choices: []string{string(graph.Read), string(graph.ReadThrough), string(graph.NotRead)}}
	cmd.Flags().Var(fate, "fate", "list only the files of one `FATE`: "+strings.Join(fate.choices, ", "))
	completeWith(cmd, "fate", fate.choices...)
	db, format := addStoreFlag(cmd), addFormatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return ask(cmd, db, func(db store.Store) error {
			account, err := ingest.AccountFor(cmd.Context(), db, ingest.FileFilter{Under: append(args, "")[0], Fate: graph.Fate(fate.value)})
			if err != nil {
				return err
			}
			if *format == "json" {
				return report.JSON(cmd.OutOrStdout(), account)
			}
			return report.Files(cmd.OutOrStdout(), account)
		})
	}
	return cmd
}
