package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// An Address is a database's URL. It prints without its password.
type Address struct {
	product  *product
	url      url.URL // with no password
	password string
	table    string
	timeout  time.Duration
}

// A product is a kind of server.
type product struct {
	scheme     string
	parameters []string // of its URLs, beside the common ones
	connect    func(ctx context.Context, a *Address) (server, error)
}

var products = map[string]*product{"postgres": &postgresProduct, "postgresql": &postgresProduct, "mysql": &mysqlProduct, "mariadb": &mysqlProduct}

var commonParameters = []string{"user", "password", "table", "timeout"}

const (
	defaultTimeout = 2 * time.Minute  // of each query
	connectTimeout = 10 * time.Second // unless the other is shorter
)

// The driver that SQLAlchemy puts after a plus makes no difference.
var urlStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(?:jdbc:)?([a-z][a-z0-9]+)(?:\+\w+)?://`) })

// IsURL tells a URL from a path.
func IsURL(text string) bool { return strings.Contains(text, "://") && urlStart().MatchString(text) }

// Parse reads a URL. Its errors repeat no part that could belong to a password.
func Parse(text string) (*Address, error) {
	start := urlStart().FindStringSubmatch(text)
	if start == nil || products[strings.ToLower(start[1])] == nil {
		return nil, errors.New("a database's URL starts with postgres:// or mysql://; no other kind is read")
	}
	a, rest := &Address{product: products[strings.ToLower(start[1])], timeout: defaultTimeout}, text[len(start[0]):]
	malformed := fmt.Errorf("the %s:// URL is malformed; in a login, write @ as %%40, / as %%2F, ? as %%3F, # as %%23, & as %%26 and %% as %%25", a.product.scheme)
	parsed, err := url.Parse(a.product.scheme + "://" + rest)
	// A password with such a mark in it would be taken for a host and a path, and be shown.
	if end := strings.IndexAny(rest, "/?"); err != nil || strings.Contains(rest, "#") || end >= 0 && strings.Contains(rest[end:], "@") {
		return nil, malformed
	}
	query, err := url.ParseQuery(parsed.RawQuery)
	if err != nil || strings.ContainsAny(parsed.Path, ";=&") {
		return nil, malformed
	}
	known := slices.Concat(commonParameters, a.product.parameters)
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("a %s:// URL takes only the parameters %s", a.product.scheme, strings.Join(known, ", "))
		}
	}
	if given := query.Get("timeout"); given != "" {
		if a.timeout, err = time.ParseDuration(given); err != nil || a.timeout < time.Millisecond {
			return nil, errors.New("the timeout in a database's URL is a duration, such as 30s or 5m")
		}
	}
	written, _ := parsed.User.Password()
	a.password, a.table = cmp.Or(query.Get("password"), written), query.Get("table")
	user := cmp.Or(query.Get("user"), parsed.User.Username())
	if parsed.User = nil; user != "" {
		parsed.User = url.User(user)
	}
	query.Del("user")
	query.Del("password")
	parsed.RawQuery = strings.ReplaceAll(query.Encode(), "%2F", "/")
	parsed.Path = "/" + strings.Trim(parsed.Path, "/")
	a.url = *parsed
	return a, nil
}

func (a *Address) String() string { return a.url.String() }

func (a *Address) database() string { return a.url.Path[1:] }
