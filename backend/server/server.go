// Package server serves the HTTP API and the web page.
package server

import (
	"cmp"
	"encoding/json"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"path"
	"reflect"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"github.com/riverhead-lineage/riverhead/backend/access"
	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/udfs"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/parsers/records/openlineage"
)

const prefix = "/api/v1"

// Options set up a Server.
type Options struct {
	Store   store.Store
	Page    fs.FS // holds index.html
	Tokens  Tokens
	Hosts   []string // the names that it answers to, beside localhost
	Limits  Limits
	Log     *slog.Logger
	Version string

	Reading  ingest.Options // for all that clients send
	Registry udfs.Registry
	Grants   *access.Grants // if set, no request can replace them
}

// A Server answers for one store.
type Server struct {
	Options
	router    *gin.Engine
	api       huma.API
	lanes     lanes
	metrics   *metrics
	onNetwork bool // it listens on more than loopback

	receiver    sync.Mutex
	openLineage openlineage.Receiver

	incomplete cached[[]graph.Gap]
	reaches    cached[*reaches]
}

// setUpLibraries changes what gin and huma keep in package variables.
var setUpLibraries = sync.OnceFunc(func() {
	gin.SetMode(gin.ReleaseMode)
	huma.DefaultArrayNullable = false
	huma.NewError = humaProblem
})

// New makes a server. It does not touch the store.
func New(options Options) (*Server, error) {
	s := described(options)
	page, err := newPage(options.Page)
	if err != nil {
		return nil, err
	}
	s.router.GET(prefix+"/docs", s.docs)
	s.router.GET(prefix+"/openapi.json", func(c *gin.Context) { c.JSON(http.StatusOK, s.api.OpenAPI()) })
	s.router.Match([]string{http.MethodGet, http.MethodHead}, "/healthz", s.health)
	s.router.POST("/mcp", s.mcp())
	s.router.GET("/metrics", s.serveMetrics)
	s.router.NoMethod(func(c *gin.Context) {
		refuse(c, problem(http.StatusMethodNotAllowed, "this path takes %s", c.Writer.Header().Get("Allow")))
	})
	s.router.NoRoute(page.serve)
	return s, nil
}

// WriteOpenAPI writes the description of the API.
func WriteOpenAPI(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(described(Options{}).api.OpenAPI())
}

// described makes a server with only the routes that its OpenAPI description lists.
func described(options Options) *Server {
	setUpLibraries()
	options.Limits = options.Limits.withDefaults()
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	s := &Server{Options: options, router: gin.New(), lanes: newLanes(options.Limits), metrics: newMetrics()}
	s.router.HandleMethodNotAllowed, s.router.RedirectTrailingSlash = true, false
	s.router.Use(s.observe, s.survive, s.guard())

	config := huma.DefaultConfig("Riverhead", "1")
	config.Info.Description = "Table and column lineage. Spans and offsets count the bytes of UTF-8 text; " +
		"lines and columns count from 1, in characters."
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil
	config.RejectUnknownQueryParameters = true // a misspelt indirect=true must not pass for a smaller answer
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	s.api = humagin.New(s.router, config)
	s.addRoutes()
	return s
}

// schemaName tells apart the types whose names are clear only with their package's.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return map[string]string{"udfs": "UDF", "access": "Access"}[path.Base(t.PkgPath())] + huma.DefaultSchemaNamer(t, hint)
}
