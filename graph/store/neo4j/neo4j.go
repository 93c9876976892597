// Package neo4j keeps a graph in Neo4j 4.4 or later, as nodes and relationships that people can query with Cypher.
// Each Job node also carries its encoded record, from which Riverhead answers.
package neo4j

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	driver "github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/config"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/notifications"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

const formatVersion = 3

var schema = []string{
	`CREATE CONSTRAINT riverhead_store IF NOT EXISTS FOR (s:Riverhead) REQUIRE s.name IS UNIQUE`,
	`CREATE CONSTRAINT riverhead_job IF NOT EXISTS FOR (j:Job) REQUIRE j.id IS UNIQUE`,
	`CREATE CONSTRAINT riverhead_table IF NOT EXISTS FOR (t:Table) REQUIRE t.name IS UNIQUE`,
	`CREATE CONSTRAINT riverhead_function IF NOT EXISTS FOR (f:Function) REQUIRE f.name IS UNIQUE`,
	`CREATE CONSTRAINT riverhead_page IF NOT EXISTS FOR (p:RiverheadPage) REQUIRE p.name IS UNIQUE`,
	`CREATE INDEX riverhead_table_short_name IF NOT EXISTS FOR (t:Table) ON (t.shortName)`,
	`CREATE INDEX riverhead_dead_end IF NOT EXISTS FOR (d:DeadEnd) ON (d.shortName)`,
	`CREATE INDEX riverhead_term IF NOT EXISTS FOR (t:RiverheadTerm) ON (t.term)`,
	`CREATE INDEX riverhead_job_file IF NOT EXISTS FOR (j:Job) ON (j.file)`,
	`CREATE INDEX riverhead_job_calls IF NOT EXISTS FOR (j:Job) ON (j.callCount)`,
	`CREATE INDEX riverhead_job_gaps IF NOT EXISTS FOR (j:Job) ON (j.gapCount)`,
	`CREATE INDEX riverhead_location IF NOT EXISTS FOR ()-[d:DECLARES]-() ON (d.location)`,
}

var findOwnLabels = `MATCH (:` + strings.Join([]string{"Job", "Step", "DeadEnd", "Table", "Column", "Function", "Source"},
	`) RETURN 1 AS found LIMIT 1 UNION MATCH (:`) + `) RETURN 1 AS found LIMIT 1`

type backend struct {
	address string // without credentials
	user    string
	db      driver.DriverWithContext
	session driver.SessionConfig
}

// Open opens the store at a neo4j:// or bolt:// URL, and creates it if the database has none. The URL's path may name
// the database. Credentials in the URL outrank those given.
func Open(ctx context.Context, url, user, password string) (store.Store, error) {
	return open(ctx, url, user, password, true)
}

// OpenExisting is Open, but gives graph.ErrNoStore rather than create anything.
func OpenExisting(ctx context.Context, url, user, password string) (store.Store, error) {
	return open(ctx, url, user, password, false)
}

func open(ctx context.Context, url, user, password string, create bool) (store.Store, error) {
	b, err := reach(ctx, url, user, password, notifications.DisabledLevel)
	if _, unsupported := errors.AsType[*driver.UsageError](err); unsupported { // before 5.7, notifications cannot be turned off
		b, err = reach(ctx, url, user, password, notifications.DefaultLevel)
	}
	if err != nil {
		return nil, err
	}
	if err := b.ensureStore(ctx, create); err != nil {
		return nil, errors.Join(b.explain(err), b.Close())
	}
	if err := b.finishReplacing(ctx); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return store.NewStore(b), nil
}

func reach(ctx context.Context, url, user, password string, notices notifications.NotificationMinimumSeverityLevel) (*backend, error) {
	b, err := connect(url, user, password, notices)
	if err != nil {
		return nil, err
	}
	err = within(ctx, connectTimeout, func(ctx context.Context) error {
		server, err := b.db.GetServerInfo(ctx)
		if err != nil {
			return err
		}
		return checkVersion(server)
	})
	if err != nil {
		return nil, errors.Join(b.explain(err), b.Close())
	}
	return b, nil
}

// checkVersion goes by Bolt's version, which follows Neo4j's.
func checkVersion(server driver.ServerInfo) error {
	if bolt := server.ProtocolVersion(); bolt.Major < 4 || bolt.Major == 4 && bolt.Minor < 4 {
		return fmt.Errorf("it runs %s, and Riverhead needs Neo4j 4.4 or later", server.Agent())
	}
	return nil
}

func connect(address, user, password string, notices notifications.NotificationMinimumSeverityLevel) (*backend, error) {
	// Nothing of an address that is not understood is repeated, since any part of it may be a password.
	target, err := url.Parse(address)
	if err != nil || target.Host == "" || strings.Contains(target.Path+target.RawQuery+target.Fragment, "@") {
		return nil, errors.New("a Neo4j address looks like neo4j://host:7687; give the password in NEO4J_PASSWORD")
	}
	if target.User != nil {
		user = target.User.Username()
		if given, set := target.User.Password(); set {
			password = given
		}
	}
	if user == "" {
		user = "neo4j"
	}
	b := &backend{address: target.Scheme + "://" + target.Host + target.Path, user: user}
	b.session = driver.SessionConfig{
		DatabaseName:    strings.Trim(target.Path, "/"),
		BookmarkManager: driver.NewBookmarkManager(driver.BookmarkManagerConfig{}), // in a cluster, reads follow our writes
	}
	auth := driver.NoAuth()
	if password != "" {
		auth = driver.BasicAuth(user, password, "")
	}
	target.User, target.Path, target.RawPath = nil, "", ""
	b.db, err = driver.NewDriverWithContext(target.String(), auth, func(c *config.Config) {
		c.UserAgent = "riverhead"
		c.SocketConnectTimeout = connectTimeout
		c.ConnectionLivenessCheckTimeout = time.Second
		c.FetchSize = driver.FetchAll
		c.ReadBufferSize = 64 << 10
		c.NotificationsMinSeverity = notices
		c.TelemetryDisabled = true
	})
	if err != nil {
		return nil, b.explain(err)
	}
	return b, nil
}

func (b *backend) ensureStore(ctx context.Context, create bool) error {
	switch state, err := b.state(ctx); {
	case err == nil && (state.format > 0 && state.format < formatVersion || state.migrating):
		return b.migrate(ctx)
	case err != nil || state.format != 0:
		return err
	}
	// Our own nodes come after the marker, so this looks for it again last: another process may be creating the store.
	var foreign bool
	err := b.transact(ctx, driver.AccessModeRead, func(tx *snapshot) error {
		return tx.each(ctx, findOwnLabels, nil,
			func([]any) error { foreign = true; return nil })
	})
	if err != nil {
		return err
	}
	switch state, err := b.state(ctx); {
	case err != nil || state.format != 0:
		return err
	case foreign:
		return fmt.Errorf("%w: it has Job, Step, DeadEnd, Table, Column, Function or Source nodes of its own", store.ErrForeign)
	case !create:
		return store.ErrNoStore
	}
	if err := b.createSchema(ctx); err != nil {
		return err
	}
	return b.locked(ctx, nil)
}

func (b *backend) finishReplacing(ctx context.Context) error {
	var begun bool
	err := b.once(ctx, func(ctx context.Context, run runner) error {
		plans, err := (&snapshot{runner: run}).Pages(ctx, []string{store.PlanPage})
		begun = len(plans) > 0
		return err
	})
	if err != nil || !begun {
		return b.explainOwn(ctx, err)
	}
	store.Notify(ctx, "Finishing a restore of the store %s.", b.address)
	return store.FinishReplacing(ctx, b)
}

func (b *backend) createSchema(ctx context.Context) error {
	for _, statements := range [][]string{schema, {`CALL db.awaitIndexes()`}} {
		err := b.transact(ctx, driver.AccessModeWrite, func(tx *snapshot) error {
			for _, statement := range statements {
				if err := tx.exec(ctx, statement, nil); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *backend) Close() error { return b.db.Close(context.Background()) }
