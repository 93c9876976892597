package neo4j

import (
	"context"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j/notifications"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

// MigratedAtOnce lets a test make many batches of few jobs.
var MigratedAtOnce = &migratedAtOnce

// Backend lets a test stand between a store and a database that has one.
func Backend(ctx context.Context, url, user, password string) (store.Backend, error) {
	return reach(ctx, url, user, password, notifications.DefaultLevel)
}

// Split needs no server.
var Split = split
