package main

import (
	"errors"
	"io"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/access"
	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/server"
	"github.com/riverhead-lineage/riverhead/backend/udfs"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/web"
)

type serveFlags struct {
	options          server.Options
	store            *storeFlag
	read             *readFlags
	listen           string
	watch, openAPI   bool
	grants, registry string
	cache            sizeValue
	logLevel         slog.Level
	logFormat        choiceValue
}

func addServeFlags(cmd *cobra.Command) *serveFlags {
	f := &serveFlags{store: addStoreFlag(cmd), read: addReadFlags(cmd), logFormat: choiceValue{"text", []string{"text", "json"}}}
	f.read.addSourceFlags(cmd)
	flags, limits, usual := cmd.Flags(), &f.options.Limits, server.DefaultLimits
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8080", "`ADDRESS` to listen on; port 0 picks a free one")
	f.cache = store.DefaultCache
	flags.Var(&f.cache, "cache", "most `SIZE` of the graph to keep in memory, such as 64MB; the rest is read from the store when asked for")
	flags.BoolVar(&f.watch, "watch", false, "ingest the paths again whenever they change")
	flags.BoolVar(&f.openAPI, "openapi", false, "print the API's OpenAPI description, and exit")
	flags.StringVar(&f.options.Tokens.Read, "read-token", "", "`TOKEN` that may read")
	flags.StringVar(&f.options.Tokens.Write, "write-token", "", "`TOKEN` that may read, upload and send events")
	flags.StringSliceVar(&f.options.Hosts, "allow-host", nil, "host `NAME` to answer to, beside localhost (repeatable)")
	flags.StringVar(&f.grants, "grants", "", "`FILE` of grants for /api/v1/access")
	flags.StringVar(&f.registry, "registry", "", "`FILE` of functions and their jars for /api/v1/udfs")
	flags.IntVar(&limits.BodyMiB, "max-body", usual.BodyMiB, "most `MIB` of SQL or events in a request")
	flags.IntVar(&limits.UploadMiB, "max-upload", usual.UploadMiB, "most `MIB` in an upload")
	flags.IntVar(&limits.Files, "max-files", usual.Files, "at most `N` files in an upload")
	flags.IntVar(&limits.Heavy, "max-heavy", usual.Heavy, "at most `N` heavy requests at once")
	flags.DurationVar(&limits.Time, "request-timeout", usual.Time, "longest `TIME` of a request; uploads and exports get ten times as long")
	flags.TextVar(&f.logLevel, "log-level", slog.LevelInfo, "`LEVEL` of the log: debug (every request), info, warn, error")
	flags.Var(&f.logFormat, "log-format", "`FORMAT` of the log: text, json")
	completeWith(cmd, "log-level", "debug", "info", "warn", "error")
	completeWith(cmd, "log-format", f.logFormat.choices...)
	return f
}

// serverOptions gives all but the store.
func (f *serveFlags) serverOptions(cmd *cobra.Command, reading ingest.Options) (server.Options, error) {
	options, limits := f.options, f.options.Limits
	if min(limits.BodyMiB, limits.UploadMiB, limits.Files, limits.Heavy) <= 0 || limits.Time <= 0 {
		return options, usageError(cmd, errors.New("every limit must be above zero"))
	}
	options.Page, options.Version, options.Log = web.Files(), version(), f.logger(cmd.ErrOrStderr())
	options.Reading = reading
	options.Reading.Source, options.Reading.Moved = "", false // they speak of the paths, not of what clients send
	var err error
	if options.Grants, err = loadFile(f.grants, reading.Encoding, access.ReadGrants); err == nil {
		options.Registry, err = loadFile(f.registry, reading.Encoding, udfs.ReadRegistry)
	}
	return options, err
}

func (f *serveFlags) logger(w io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: f.logLevel}
	if f.logFormat.value == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}
