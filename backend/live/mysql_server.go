package live

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"gopkg.in/ini.v1"
)

var mysqlProduct = product{scheme: "mysql", parameters: []string{"socket", "tls", "ssl-ca"}, connect: connectMySQL}

type mySQL struct {
	pool     *sql.DB
	conn     *sql.Conn // the only one, so that a connection that is cut is not made again
	host     string
	database string // empty for all
	timeout  time.Duration
}

func connectMySQL(ctx context.Context, a *Address) (server, error) {
	m := &mySQL{database: a.database(), timeout: a.timeout}
	m.host = net.JoinHostPort(cmp.Or(strings.ToLower(a.url.Hostname()), "localhost"), cmp.Or(a.url.Port(), "3306"))
	config, err := mysqlConfig(a, m.host)
	if err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	m.pool = sql.OpenDB(connector)
	if m.conn, err = m.pool.Conn(ctx); err != nil {
		return nil, errors.Join(err, m.pool.Close())
	}
	return m, nil
}

func mysqlConfig(a *Address, host string) (*mysql.Config, error) {
	user, password, err := optionFileLogin()
	if err != nil {
		return nil, err
	}
	config, query := mysql.NewConfig(), a.url.Query()
	config.User, config.Passwd = cmp.Or(a.url.User.Username(), user, os.Getenv("USER")), cmp.Or(a.password, password, os.Getenv("MYSQL_PWD"))
	config.Net, config.Addr, config.DBName = "tcp", host, a.database()
	config.MultiStatements, config.Logger, config.TLSConfig = true, &mysql.NopLogger{}, cmp.Or(query.Get("tls"), "preferred")
	if socket := query.Get("socket"); socket != "" {
		config.Net, config.Addr = "unix", socket
	}
	if file := query.Get("ssl-ca"); file != "" {
		certificates, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		config.TLS = &tls.Config{RootCAs: x509.NewCertPool(), ServerName: a.url.Hostname()}
		if !config.TLS.RootCAs.AppendCertsFromPEM(certificates) {
			return nil, fmt.Errorf("%s holds no certificate", file)
		}
	}
	return config, nil
}

// optionFileLogin gives the login that the mysql client would take from ~/.my.cnf.
func optionFileLogin() (user, password string, err error) {
	home, _ := os.UserHomeDir()
	if home == "" {
		return "", "", nil
	}
	path := filepath.Join(home, ".my.cnf")
	file, err := ini.LoadSources(ini.LoadOptions{
		Loose: true, AllowBooleanKeys: true, SkipUnrecognizableLines: true, SpaceBeforeInlineComment: true, IgnoreContinuation: true, KeyValueDelimiters: "=",
	}, path)
	if err != nil {
		return "", "", fmt.Errorf("%s cannot be read", path) // the error would repeat a line of it
	}
	for _, section := range file.Sections() {
		if slices.Contains([]string{"client", "client-mariadb", "mysql"}, section.Name()) {
			user, password = cmp.Or(section.Key("user").Value(), user), cmp.Or(section.Key("password").Value(), password)
		}
	}
	return user, password, nil
}

func (m *mySQL) begin(ctx context.Context) error {
	_, err := m.query(ctx, fmt.Sprintf("ROLLBACK; SET NAMES utf8mb4; SET SESSION sql_mode = '', sql_quote_show_create = 1, lock_wait_timeout = %d; "+
		"SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ; START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY", seconds(m.timeout)+1))
	return err
}

// A result is what one statement gave.
type result struct {
	columns []string
	rows    []row
}

// results runs statements until one fails, and gives the results of those before it.
func (m *mySQL) results(ctx context.Context, statements string) (results []result, err error) {
	ctx, cancel := context.WithTimeout(ctx, m.timeout)
	defer cancel()
	defer func() {
		if errors.Is(err, mysql.ErrInvalidConn) {
			err = cmp.Or(ctx.Err(), errors.New("the connection was cut"))
		}
	}()
	rows, err := m.conn.QueryContext(ctx, statements)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for more := true; more; more = rows.NextResultSet() {
		var r result
		if r.columns, err = rows.Columns(); err != nil {
			return results, err
		}
		values, places := make([]sql.NullString, len(r.columns)), make([]any, len(r.columns))
		for i := range values {
			places[i] = &values[i]
		}
		for rows.Next() {
			if err := rows.Scan(places...); err != nil {
				return results, err
			}
			texts := make(row, len(values))
			for i, value := range values {
				texts[i] = value.String
			}
			r.rows = append(r.rows, texts)
		}
		if err := rows.Err(); err != nil {
			return results, err
		}
		results = append(results, r)
	}
	return results, rows.Err()
}

func (m *mySQL) query(ctx context.Context, statements string) ([]row, error) {
	results, err := m.results(ctx, statements)
	if err != nil {
		return nil, err
	}
	return results[0].rows, nil
}

func (m *mySQL) columnsOf(ctx context.Context, table string) ([]string, error) {
	rows, err := m.query(ctx, "SHOW COLUMNS FROM "+table)
	return firstValues(rows), err
}

func (m *mySQL) quote(name string) string { return backticked(name) }

func (m *mySQL) close() {
	_, _ = m.conn.Close(), m.pool.Close() // all has been read
}
