package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/backup"
	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

func newBackupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Write all that the store holds to a file, which either kind of store can restore",
		Example: `  riverhead backup lineage.jsonl.gz
  riverhead restore lineage.jsonl.gz --store neo4j://localhost:7687`,
		Args: needs(1, 1),
	}
	db := addStoreFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return db.with(cmd.Context(), func(db store.Store) error {
			jobs, err := backup.Write(cmd.Context(), db, args[0])
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Backed up %s to %s.\n", report.Count(jobs, "job"), report.Clean(args[0]))
			return err
		})
	}
	return cmd
}

func newRestoreCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "restore FILE", Short: "Fill an empty store from a backup", Args: needs(1, 1)}
	replace := cmd.Flags().Bool("replace", false, "put the backup in place of all that the store holds")
	storeFlag := addStoreFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		db, err := storeFlag.create(cmd.Context())
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, db.Close()) }()
		jobs, err := backup.Restore(cmd.Context(), db, file, *replace)
		if err != nil {
			return fmt.Errorf("cannot restore %s: %w", args[0], err)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Restored %s.\n", report.Count(jobs, "job"))
		return err
	}
	return cmd
}
