package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

var postgresProduct = product{
	scheme: "postgres",
	parameters: []string{
		"host", "port", "dbname", "service", "passfile", "sslmode", "sslrootcert", "sslcert", "sslkey", "target_session_attrs", "options",
	},
	connect: connectPostgres,
}

const oldestPostgres = 10

type postgres struct {
	conn    *pgconn.PgConn
	host    string
	version int
	timeout time.Duration
}

func connectPostgres(ctx context.Context, a *Address) (server, error) {
	forDriver, query := a.url, a.url.Query()
	query.Del("table")
	query.Del("timeout")
	forDriver.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	config, err := pgconn.ParseConfig(forDriver.String())
	if err != nil {
		return nil, err
	}
	config.Password = cmp.Or(a.password, config.Password)
	config.RuntimeParams["application_name"], config.RuntimeParams["client_encoding"] = "riverhead", "UTF8"
	conn, err := pgconn.ConnectConfig(ctx, config)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return nil, errors.New(refusal.Message)
	} else if failure, ok := errors.AsType[*net.OpError](err); ok {
		return nil, failure // and not that of each try, with TLS and without
	} else if err != nil {
		return nil, err
	}
	p := &postgres{conn: conn, host: net.JoinHostPort(strings.ToLower(config.Host), strconv.Itoa(int(config.Port))), timeout: a.timeout}
	if strings.HasPrefix(config.Host, "/") {
		p.host = "localhost:" + strconv.Itoa(int(config.Port))
	}
	version := conn.ParameterStatus("server_version")
	if _, err := fmt.Sscanf(version, "%d", &p.version); err != nil || p.version < oldestPostgres {
		p.close()
		return nil, fmt.Errorf("the server is PostgreSQL %s, and %d or later is needed; ingest the output of pg_dump --schema-only instead", version, oldestPostgres)
	}
	return p, nil
}

func (p *postgres) begin(ctx context.Context) error {
	start := "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
	if p.conn.TxStatus() != 'I' {
		start = "ROLLBACK; " + start
	}
	// The server has a limit of its own, so that a query does not outlive a client that is gone.
	_, err := p.query(ctx, fmt.Sprintf("%s; SET LOCAL statement_timeout = '%ds'; SET LOCAL standard_conforming_strings = on", start, seconds(p.timeout)+1))
	return err
}

func (p *postgres) results(ctx context.Context, sql string) ([]*pgconn.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	return p.conn.Exec(ctx, sql).ReadAll()
}

func (p *postgres) query(ctx context.Context, sql string) (rows []row, err error) {
	results, err := p.results(ctx, sql)
	if err != nil {
		return nil, err
	}
	for _, result := range results {
		for _, values := range result.Rows {
			texts := make(row, len(values))
			for i, value := range values {
				texts[i] = string(value)
			}
			rows = append(rows, texts)
		}
	}
	return rows, nil
}

func (p *postgres) columnsOf(ctx context.Context, table string) (names []string, err error) {
	rows, err := p.query(ctx, "SELECT attname FROM pg_catalog.pg_attribute WHERE attnum > 0 AND NOT attisdropped AND attrelid = "+
		standardString(table)+"::pg_catalog.regclass ORDER BY attnum")
	for _, row := range rows {
		names = append(names, row[0])
	}
	return names, err
}

func (p *postgres) quote(name string) string { return doubleQuoted(name) }

func (p *postgres) close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = p.conn.Close(ctx) // all has been read
}
