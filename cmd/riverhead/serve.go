package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/live"
	"github.com/riverhead-lineage/riverhead/backend/server"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/memory"
	"github.com/riverhead-lineage/riverhead/internal/secret"
)

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve [PATH...]",
		Short: "Ingest the paths, then serve the page and the API",
		Long: `Ingest the paths, then serve the page and the API.

On any address but loopback it needs a token, for reading too. Pass tokens as RIVERHEAD_READ_TOKEN and
RIVERHEAD_WRITE_TOKEN, since other users of the machine can see a command line.`,
		Example: `  riverhead serve path/to/etl --watch
  RIVERHEAD_WRITE_TOKEN=$(openssl rand -hex 24) riverhead serve --listen :8080 --store neo4j://localhost:7687`,
	}
	flags := addServeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if flags.openAPI {
			return server.WriteOpenAPI(cmd.OutOrStdout())
		}
		return serve(cmd, flags, paths)
	}
	return cmd
}

func serve(cmd *cobra.Command, flags *serveFlags, paths []string) (err error) {
	ctx := cmd.Context()
	watched := slices.DeleteFunc(slices.Clone(paths), live.IsURL)
	if flags.watch && (len(watched) == 0 || slices.Contains(paths, "-")) {
		return usageError(cmd, errors.New("--watch needs the files or folders to follow"))
	}
	reading, err := flags.read.options()
	if err != nil {
		return err
	}
	options, err := flags.serverOptions(cmd, reading)
	if err != nil {
		return err
	}
	input := inputOf(cmd, paths)
	if err := input.Check(); err != nil {
		return err
	}
	// An address that cannot be had should not cost a long ingest first.
	listener, err := server.Listen(ctx, flags.listen, options.Tokens)
	if err != nil {
		return err
	}
	defer listener.Close()
	if options.Store, err = flags.store.create(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, options.Store.Close()) }()
	if len(paths) > 0 {
		if _, err := ingestWithProgress(cmd, options.Store, input, reading); err != nil {
			return err
		}
		memory.GiveBack()
	}
	options.Store.SetCache(int(flags.cache))
	s, err := server.New(options)
	if err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), "Riverhead is at", browseURL(listener.Addr()))

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.Serve(ctx, listener) })
	group.Go(func() error { warm(ctx, options.Store, options.Log); return nil })
	go memory.KeepNear(ctx, int(flags.cache))
	if flags.watch {
		group.Go(func() error { return follow(ctx, options.Store, watched, reading, options.Log) })
	}
	return group.Wait()
}

// warm fills the cache. Meanwhile, and if it fails, questions go to the store.
func warm(ctx context.Context, db store.Store, log *slog.Logger) {
	err := db.Preload(ctx)
	if err == nil {
		err = query.PrepareSearch(ctx, db)
	}
	if err == nil {
		_, err = db.Census(ctx) // which the page opens with
	}
	if err != nil && ctx.Err() == nil {
		log.Error("filling the cache failed", "error", secret.Mask(err.Error()))
	}
}

func browseURL(address net.Addr) string {
	host, port, _ := net.SplitHostPort(address.String())
	if net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, port)
}

// follow ingests the paths whenever they change.
func follow(ctx context.Context, db store.Store, paths []string, reading ingest.Options, log *slog.Logger) error {
	return ingest.Watch(ctx, db, paths, reading, func(summary *ingest.Summary, took time.Duration, err error) {
		if err != nil {
			log.Error("ingest failed", "error", secret.Mask(err.Error()))
		} else if !summary.UpToDate {
			log.Info("ingested", "written", summary.Written+summary.Refreshed, "removed", summary.Removed, "gaps", summary.Gaps, "ms", took.Milliseconds())
			go memory.GiveBack()
		}
	})
}
