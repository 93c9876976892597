package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// readFlags are the flags of every command that reads jobs.
type readFlags struct {
	opts                    ingest.Options
	vars, systems, catalogs pairsValue
	schemas, params         []string
	shape                   *shapeFlags
}

func addReadFlags(cmd *cobra.Command) *readFlags {
	f, flags := &readFlags{}, cmd.Flags()
	flags.StringVar(&f.opts.Dialect, "dialect", "", "`NAME` of the SQL dialect: "+strings.Join(engine.Names(), ", ")+" (default: decided per file)")
	flags.StringVar(&f.opts.Database, "database", "", "`NAME` of the database for bare table names, until a USE")
	flags.StringArrayVar(&f.schemas, "schema", nil, "`FILE` of DDL, or a CSV export of information_schema.columns (repeatable)")
	flags.Var(&f.vars, "var", "value of a variable, as `NAME=VALUE` (repeatable)")
	flags.StringArrayVar(&f.params, "params", nil, "`FILE` of parameter rows (CSV, TSV or xlsx); jobs that use its columns are read once per row")
	flags.StringVar(&f.opts.Encoding, "encoding", "", "`NAME` of the files' encoding, such as gbk (default: UTF-8, or what a byte order mark says)")
	flags.Var(&f.systems, "system", "tell the tables on a host apart from others of their name, as `HOST=SYSTEM` (repeatable)")
	flags.Var(&f.catalogs, "catalog", "system behind a Trino, Flink or Spark catalog, as `CATALOG=SYSTEM`; empty for the warehouse (repeatable)")
	f.shape = addShapeFlags(cmd)
	completeWith(cmd, "dialect", engine.Names()...)
	completeWith(cmd, "encoding", "utf-8", "gbk", "gb18030", "big5", "utf-16le", "latin1")
	return f
}

// addSourceFlags adds the flags of a command that also stores what it reads.
func (f *readFlags) addSourceFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.opts.Source, "source", "", "`NAME` to store the jobs under (default: that of their git repository, or else their folder)")
	cmd.Flags().BoolVar(&f.opts.Moved, "moved", false, "the stored source of this name has moved here")
}

func (f *readFlags) options() (opts ingest.Options, err error) {
	opts = f.opts
	opts.Vars, opts.Systems, opts.Catalogs, opts.Version = f.vars.pairs, f.systems.pairs, f.catalogs.pairs, build()
	if err := opts.Validate(); err != nil {
		return opts, err
	}
	if opts.Fold, opts.Exclude, err = f.shape.patterns(); err != nil {
		return opts, err
	}
	if opts.Schema, err = ingest.LoadSchema(ingest.OnDisk(f.schemas...), opts); err != nil {
		return opts, err
	}
	opts.Params, err = ingest.LoadParams(ingest.OnDisk(f.params...), opts)
	return opts, err
}

// shapeFlags take tables out of a graph.
type shapeFlags struct{ fold, exclude []string }

func addShapeFlags(cmd *cobra.Command) *shapeFlags {
	f := &shapeFlags{}
	cmd.Flags().StringArrayVar(&f.fold, "fold", nil, "bridge over the tables whose names match `REGEX` (repeatable)")
	cmd.Flags().StringArrayVar(&f.exclude, "exclude", nil, "leave out the tables whose names match `REGEX` (repeatable)")
	return f
}

// patterns gives nil for a flag that is not set.
func (f *shapeFlags) patterns() (fold, exclude *regexp.Regexp, err error) {
	if fold, err = anyOf("--fold", f.fold); err == nil {
		exclude, err = anyOf("--exclude", f.exclude)
	}
	return fold, exclude, err
}

func anyOf(flag string, patterns []string) (*regexp.Regexp, error) {
	// An empty pattern would match every table.
	patterns = slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return pattern == "" })
	if len(patterns) == 0 {
		return nil, nil
	}
	for _, pattern := range patterns {
		if _, err := regexp.Compile(pattern); err != nil {
			return nil, fmt.Errorf("%s takes a regular expression, such as '^tmp\\.|_tmp$': %w", flag, err)
		}
	}
	return regexp.Compile("(?i)(?:" + strings.Join(patterns, ")|(?:") + ")")
}

// inputOf reads the paths that are a command's arguments, or standard input for "-".
func inputOf(cmd *cobra.Command, args []string) ingest.Input {
	paths := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-" })
	if len(paths) < len(args) {
		return ingest.Stdin(interruptible(cmd), paths...)
	}
	return ingest.Paths(paths...)
}

// interruptible is standard input, made to end on Ctrl-C. A pipe does that by itself, but a terminal does not.
func interruptible(cmd *cobra.Command) io.Reader {
	if file, ok := cmd.InOrStdin().(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return cmd.InOrStdin()
	}
	typed, sink := io.Pipe()
	context.AfterFunc(cmd.Context(), func() { sink.CloseWithError(context.Canceled) })
	go func() {
		_, err := io.Copy(sink, cmd.InOrStdin())
		sink.CloseWithError(err)
	}()
	return typed
}
