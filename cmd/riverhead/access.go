package main

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/access"
	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

func newAccessCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "access FILE | -",
		Short: "Say which rights a query needs, and whether a user has them",
		Example: `  riverhead access query.sql
  riverhead access query.sql --user etl --grants grants.yaml`,
		Args: needs(1, 1),
	}
	var (
		request access.Request
		opts    ingest.Options
		vars    pairsValue
	)
	flags, format := cmd.Flags(), addFormatFlag(cmd, "text", "json")
	grantsPath := flags.String("grants", "", "`FILE` of users, roles and rights (YAML, JSON, CSV, TSV or xlsx), or Trino's rules.json")
	flags.StringSliceVar(&request.Groups, "group", nil, "the user's `GROUPS`, for Trino's rules; '' for none")
	flags.StringSliceVar(&request.Roles, "role", nil, "the user's enabled `ROLES`, for Trino's rules; '' for none")
	flags.StringVar(&request.User, "user", "", "`NAME` of the user who would run the query")
	flags.StringVar(&opts.Dialect, "dialect", access.DefaultDialect, "`NAME` of the SQL dialect: "+strings.Join(engine.Names(), ", "))
	flags.StringVar(&request.Catalog, "session-catalog", access.DefaultCatalog, "`NAME` of the session's catalog")
	flags.StringVar(&opts.Database, "database", "", "`NAME` of the session's schema (default: default)")
	flags.Var(&vars, "var", "value of a variable, as `NAME=VALUE` (repeatable)")
	flags.StringVar(&opts.Encoding, "encoding", "", "`NAME` of the files' encoding, such as gbk")
	completeWith(cmd, "dialect", engine.Names()...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// Status 0 must never pass for "allowed" when nothing was checked.
		if (request.User == "") != (*grantsPath == "") {
			return errors.New("--user and --grants go together; with neither, the rights needed are listed")
		}
		if err := opts.Validate(); err != nil {
			return err
		}
		grants, err := loadFile(*grantsPath, opts.Encoding, access.ReadGrants)
		if err != nil {
			return err
		}
		if request.SQL, err = readQuery(cmd, args[0], opts.Encoding); err != nil {
			return err
		}
		opts.Vars = vars.pairs
		decision := access.Check(request, opts.Options, grants)
		if *format == "json" {
			err = report.JSON(cmd.OutOrStdout(), decision)
		} else {
			err = report.Access(cmd.OutOrStdout(), decision)
		}
		if err != nil {
			return err
		}
		return failIf(decision.Verdict == access.Deny)
	}
	return cmd
}

func readQuery(cmd *cobra.Command, path, encoding string) (string, error) {
	file := ingest.File{Path: path, Open: func() (io.ReadCloser, error) {
		if path == "-" {
			return io.NopCloser(cmd.InOrStdin()), nil
		}
		return os.Open(path)
	}}
	var text strings.Builder
	err := ingest.ReadRows(file, encoding, func(r io.Reader) error {
		_, err := io.Copy(&text, io.LimitReader(r, access.MaxBytes+1))
		return err
	})
	return text.String(), err
}
