package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

func newGapsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gaps",
		Short: "Show what could not be read or resolved, by cause, and what would close each",
		Args:  needs(0, 0),
	}
	all := cmd.Flags().Bool("all", false, "list every gap, not just a few of each cause")
	db, format, strict := addStoreFlag(cmd), addFormatFlag(cmd, "text", "json"), addStrictFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return db.with(cmd.Context(), func(db store.Store) error {
			gaps, err := db.Gaps(cmd.Context())
			if err != nil {
				return err
			}
			unread, err := db.Unread(cmd.Context())
			if err != nil {
				return err
			}
			gaps = slices.Clone(gaps)
			for i := range gaps {
				gaps[i].Mentions = nil // they say nothing to a reader
			}
			causes, examples := report.GroupGaps(gaps), 3
			if *all {
				examples = 0
			}
			if *format == "json" {
				err = report.JSON(cmd.OutOrStdout(), map[string]any{"total": report.OpenGaps(causes), "unreadFiles": len(unread), "causes": causes})
			} else {
				err = report.Causes(cmd.OutOrStdout(), causes, examples, len(unread))
			}
			if err != nil {
				return err
			}
			return failIf(*strict && report.OpenGaps(causes) > 0)
		})
	}
	return cmd
}
