package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/backend/udfs"
)

func newUDFsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "udfs PATH... | -",
		Short: "List the user-defined functions that a job calls, and the jars that it needs",
		Example: `  riverhead udfs job.sql --registry registry.csv
  riverhead udfs job.sql --dialect flink --format jars --strict`,
		Args: needs(1, -1),
	}
	read, format := addReadFlags(cmd), addFormatFlag(cmd, "text", "json", "jars", "dirs")
	registryPath := cmd.Flags().String("registry", "", "`FILE` that names each function's jar (CSV, TSV, xlsx, YAML or JSON)")
	strict := cmd.Flags().Bool("strict", false, "exit with status 1 if a function has no jar, or a statement is not understood")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts, err := read.options()
		if err != nil {
			return err
		}
		registry, err := loadFile(*registryPath, opts.Encoding, udfs.ReadRegistry)
		if err != nil {
			return err
		}
		opts.Details = true
		results, err := ingest.Parse(cmd.Context(), inputOf(cmd, args), opts)
		if err != nil {
			return err
		}
		known := udfs.Context{Registry: registry, Guessed: opts.Dialect == ""}
		if len(opts.SchemaPaths) > 0 {
			if known.DDL, err = ingest.Parse(cmd.Context(), opts.SchemaInput(), opts); err != nil {
				return err
			}
		}
		found, out := udfs.Find(results, known), cmd.OutOrStdout()
		switch *format {
		case "json":
			err = report.JSON(out, found)
		case "jars":
			_, err = fmt.Fprintln(out, report.Clean(found.PipelineJars))
		case "dirs":
			_, err = fmt.Fprintln(out, report.Clean(found.LibDirs))
		default:
			err = report.UDFs(out, found)
		}
		if err := errors.Join(err, report.UDFWarnings(cmd.ErrOrStderr(), found)); err != nil {
			return err
		}
		return failIf(*strict && len(found.Missing)+len(found.Gaps) > 0)
	}
	return cmd
}

// loadFile reads the file that a flag names, unpacked and decoded. Without a path it gives the zero value.
func loadFile[T any](path, encoding string, read func(name string, r io.Reader) (T, error)) (value T, err error) {
	if path == "" {
		return value, nil
	}
	file := ingest.File{Path: path, Open: func() (io.ReadCloser, error) { return os.Open(path) }}
	err = ingest.ReadRows(file, encoding, func(r io.Reader) (err error) {
		value, err = read("", r)
		return err
	})
	return value, err
}
