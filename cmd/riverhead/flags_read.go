package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/backend/live"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// readFlags are the flags of every command that reads jobs.
type readFlags struct {
	cmd    *cobra.Command
	opts   ingest.Options
	forget bool
}

// A readingValue is a flag that says how to read files. Package ingest weighs it against riverhead.yaml, since each
// folder may have its own.
type readingValue struct {
	values     []string
	repeatable bool
	takesPairs bool
}

func (v *readingValue) String() string { return "" }
func (v *readingValue) Type() string   { return "string" }

func (v *readingValue) Set(value string) error {
	if name, _, ok := strings.Cut(value, "="); v.takesPairs && value != "" && (!ok || strings.TrimSpace(name) == "") {
		return errors.New("expected NAME=VALUE")
	}
	v.values = append(v.values, value)
	return nil
}

func addReadFlags(cmd *cobra.Command) *readFlags {
	add := func(name, usage string) {
		cmd.Flags().Var(&readingValue{repeatable: strings.HasSuffix(usage, "(repeatable)"), takesPairs: settings.AddsUp(name)}, name, usage)
	}
	add(settings.Dialect, "`NAME` of the SQL dialect: "+strings.Join(engine.Names(), ", ")+" (default: decided per file)")
	add(settings.Database, "`NAME` of the database for bare table names, until a USE")
	add(settings.Schema, "`FILE` of DDL, a CSV export of information_schema.columns, or a database's URL (repeatable)")
	add(settings.Var, "value of a variable, as `NAME=VALUE` (repeatable)")
	add(settings.Params, "`FILE` of parameter rows (CSV, TSV or xlsx), or a database's URL with ?table=NAME; jobs that use its columns are read once per row (repeatable)")
	add(settings.Encoding, "`NAME` of the files' encoding, such as gbk (default: UTF-8, or what a byte order mark says)")
	add(settings.System, "tell the tables on a host apart from others of their name, as `HOST=SYSTEM` (repeatable)")
	add(settings.Catalog, "system behind a Trino, Flink or Spark catalog, as `CATALOG=SYSTEM`; empty for the warehouse (repeatable)")
	add(settings.Targets, "`PATTERN` of the files whose bare SELECT fills a table, such as {dataset}/{table}/query.sql (repeatable)")
	add(settings.Fold, foldUsage)
	add(settings.Exclude, excludeUsage)
	completeWith(cmd, "dialect", engine.Names()...)
	completeWith(cmd, "encoding", "utf-8", "gbk", "gb18030", "big5", "utf-16le", "latin1")
	return &readFlags{cmd: cmd}
}

// addSourceFlags adds the flags of a command that also stores what it reads.
func (f *readFlags) addSourceFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.opts.Source, "source", "", "`NAME` to store the jobs under (default: that of their git repository, or else their folder)")
	cmd.Flags().BoolVar(&f.opts.Moved, "moved", false, "the stored source of this name has moved here")
	cmd.Flags().BoolVar(&f.forget, "forget", false, "forget the reading flags that the paths were given before")
}

// settings gives the options by which package ingest reads files.
func (f *readFlags) settings() (ingest.Options, error) {
	given, fromEnvironment := settings.Values{}, settings.Values{}
	for _, name := range settings.Reading {
		flag := f.cmd.Flags().Lookup(name)
		if value, _ := flag.Value.(*readingValue); flag.Changed {
			given[name] = value.values
		}
		variable, values := environmentOf(flag)
		value := &readingValue{takesPairs: settings.AddsUp(name)}
		for _, text := range values {
			if err := value.Set(text); err != nil {
				return ingest.Options{}, fmt.Errorf("%s: %w", variable, err)
			}
			fromEnvironment[name] = value.values
		}
	}
	given = given.Over(fromEnvironment)
	if named := namedConfig(f.cmd); named != "" || f.cmd.Flags().Changed(configFlag) {
		given[settings.Config] = []string{named}
	} else if _, err := os.Stat(configName); err == nil {
		given[settings.FolderConfig] = []string{configName}
	}
	for name, values := range given {
		for i, path := range values {
			if !settings.IsPath(name) || path == "" || live.IsURL(path) {
				continue
			}
			if err := ingest.Paths(path).Check(); err != nil { // before a store is made
				return ingest.Options{}, fmt.Errorf("%s %w", name, err)
			}
			values[i], _ = filepath.Abs(path)
		}
	}
	opts := f.opts
	opts.Version, opts.Settings = build(), &ingest.Settings{Flags: given, Command: f.cmd.Name(), Forget: f.forget}
	if err := opts.Validate(); err != nil {
		return opts, err
	}
	return opts, opts.Settings.Connect(f.cmd.Context(), f.cmd.Name() == "ingest")
}

// options is settings with the fields filled in too, as they hold for the command's last path.
func (f *readFlags) options() (ingest.Options, error) {
	opts, err := f.settings()
	if err != nil {
		return opts, err
	}
	paths := slices.DeleteFunc(slices.Clone(f.cmd.Flags().Args()), func(arg string) bool { return arg == "-" || ingest.Paths(arg).Check() != nil })
	return opts.Resolved(ingest.Paths(paths[max(len(paths)-1, 0):]...))
}

const (
	foldUsage    = "bridge over the tables whose names match `REGEX` (repeatable)"
	excludeUsage = "leave out the tables whose names match `REGEX` (repeatable)"
)

// shapeFlags take tables out of an answer.
type shapeFlags struct{ fold, exclude []string }

func addShapeFlags(cmd *cobra.Command) *shapeFlags {
	f := &shapeFlags{}
	cmd.Flags().StringArrayVar(&f.fold, settings.Fold, nil, foldUsage)
	cmd.Flags().StringArrayVar(&f.exclude, settings.Exclude, nil, excludeUsage)
	return f
}

// patterns gives nil for a flag that is not set.
func (f *shapeFlags) patterns() (fold, exclude *regexp.Regexp, err error) {
	if fold, err = ingest.AnyOf(settings.Fold, f.fold); err == nil {
		exclude, err = ingest.AnyOf(settings.Exclude, f.exclude)
	}
	return fold, exclude, err
}

// inputOf reads the paths and databases that are a command's arguments, or standard input for "-".
func inputOf(cmd *cobra.Command, args []string) ingest.Input {
	paths := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-" || live.IsURL(arg) })
	input := ingest.Paths(paths...)
	if slices.Contains(args, "-") {
		input = ingest.Stdin(interruptible(cmd), paths...)
	}
	return input.WithDatabases(cmd.Context(), slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !live.IsURL(arg) })...)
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
