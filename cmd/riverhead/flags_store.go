package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/neo4j"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
)

type storeFlag struct{ address string }

func addStoreFlag(cmd *cobra.Command) *storeFlag {
	f := &storeFlag{}
	cmd.Flags().StringVar(&f.address, "store", "riverhead.db", "`FILE` of the store, or a neo4j:// or bolt:// URL with NEO4J_USERNAME and NEO4J_PASSWORD set")
	return f
}

// open opens a store that must exist.
func (f *storeFlag) open(ctx context.Context) (store.Store, error) {
	db, err := f.connect(ctx, sqlite.OpenExisting, neo4j.OpenExisting)
	if errors.Is(err, store.ErrNoStore) {
		err = fmt.Errorf("%w; run `riverhead ingest PATH` first, or name another store with --store", err)
	}
	return db, err
}

// create opens a store, and makes it if need be.
func (f *storeFlag) create(ctx context.Context) (store.Store, error) {
	return f.connect(ctx, sqlite.Open, neo4j.Open)
}

func (f *storeFlag) connect(ctx context.Context,
	file func(ctx context.Context, path string) (store.Store, error),
	server func(ctx context.Context, url, user, password string) (store.Store, error),
) (store.Store, error) {
	ctx = store.WithNotices(ctx, func(notice string) { fmt.Fprintln(os.Stderr, report.Clean(notice)) })
	if strings.Contains(f.address, "://") {
		return server(ctx, f.address, os.Getenv("NEO4J_USERNAME"), os.Getenv("NEO4J_PASSWORD"))
	}
	return file(ctx, f.address)
}

// with runs use on the store, which must exist, and closes it.
func (f *storeFlag) with(ctx context.Context, use func(store.Store) error) error {
	db, err := f.open(ctx)
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}
