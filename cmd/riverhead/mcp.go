package main

import (
	"context"
	"errors"
	"sync"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/mcp"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

func newMCPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Answer an AI assistant over the Model Context Protocol",
		Long: `Answer an AI assistant over the Model Context Protocol, on standard input and output. No tool changes anything.
A server that riverhead serve started offers the same at /mcp.`,
		Example: "  riverhead mcp --store /path/to/riverhead.db",
		Args:    needs(0, 0),

		ValidArgsFunction: cobra.NoFileCompletions,
	}
	read, db := addReadFlags(cmd), &lateStore{flag: addStoreFlag(cmd)}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		folders, err := read.settings()
		if err != nil {
			return err
		}
		scripts, err := read.options()
		if err != nil {
			return err
		}
		options := mcp.Options{Version: version(), Store: db.get, Reading: scripts.ForCaller}
		return errors.Join(mcp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), options, folders), db.close())
	}
	return cmd
}

// A lateStore is opened when it is first needed, since a client shows a failed call, but seldom why a server has ended.
type lateStore struct {
	flag   *storeFlag
	mutex  sync.Mutex
	opened store.Store
}

func (l *lateStore) get(ctx context.Context) (store.Store, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.opened == nil {
		db, err := l.flag.open(ctx)
		if err != nil {
			return nil, err
		}
		l.opened = db
	}
	return l.opened, nil
}

func (l *lateStore) close() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.opened == nil {
		return nil
	}
	return l.opened.Close()
}
