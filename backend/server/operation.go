package server

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"
	json "github.com/goccy/go-json"
)

// An operation is one call of the API, with the terms on which it runs.
type operation struct {
	route     string // a method and a path under the prefix
	id        string
	summary   string
	needs     right
	cost      cost
	fromStore bool              // its answer is only as whole as the store is
	accepts   *huma.RequestBody // for a body that the handler reads itself
	gives     []string          // the content types that it may answer with, beside JSON
}

// A cost decides an operation's lane and limits.
type cost uint8

const (
	costByRequest cost = iota // light, unless the request is large or asks for much
	costExport
	costUpload
	costEvent
)

// A body is the input of an operation that takes only JSON, or the output of any.
type body[T any] struct{ Body T }

const jsonType = "application/json"

type exchangeKey struct{}

// exchange gives a handler its request and response.
func exchange(ctx context.Context) *gin.Context {
	c, _ := ctx.Value(exchangeKey{}).(*gin.Context)
	return c
}

// handle adds an operation whose result is sent as JSON, unless the handler has already answered with send.
func handle[In, Out any](s *Server, op operation, handler func(context.Context, *In) (*Out, error)) {
	method, path, _ := strings.Cut(op.route, " ")
	described := huma.Operation{
		Method: method, Path: prefix + path, OperationID: op.id, Summary: op.summary,
		MaxBodyBytes: -1, BodyReadTimeout: s.Limits.Time, // admit limits the size
		Middlewares: huma.Middlewares{s.admit(op)},
	}
	if op.needs != public {
		described.Security = []map[string][]string{{"token": {}}}
	}
	huma.Register(s.api, described, func(ctx context.Context, in *In) (*body[Out], error) {
		c := exchange(ctx)
		var out *Out
		var err error
		if op.fromStore {
			err = s.markIncomplete(c)
		}
		if err == nil {
			out, err = handler(ctx, in)
		}
		if out != nil && err == nil {
			err = send(ctx, jsonType, "", func(w io.Writer) error { return encode(w, out) })
		}
		if err != nil && c.Writer.Written() {
			_ = c.Error(explain(ctx, err))
			panic(http.ErrAbortHandler)
		} else if err != nil {
			c.Header("Content-Type", "")
			c.Header("Content-Disposition", "")
			refuse(c, explain(ctx, err))
		}
		return nil, nil //nolint:nilnil // huma has nothing left to write
	})
	op.complete(s.api.OpenAPI().Paths[described.Path])
}

// complete adds to the description what huma cannot tell from a handler's types.
func (op operation) complete(item *huma.PathItem) {
	for _, described := range operationsOf(item) {
		if described.OperationID != op.id {
			continue
		}
		if op.accepts != nil {
			described.RequestBody = op.accepts
		}
		if op.needs == mayWrite {
			described.Description = "Needs the write token."
		}
		for _, contentType := range op.gives {
			described.Responses["200"].Content[contentType] = &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString}}
		}
	}
}

func encode(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// send answers with what write writes, as a download if it has a file name.
func send(ctx context.Context, contentType, file string, write func(io.Writer) error) error {
	c := exchange(ctx)
	c.Header("Content-Type", contentType)
	if file != "" {
		c.Header("Content-Disposition", `attachment; filename="`+file+`"`)
	}
	return write(c.Writer)
}

// admit lets a request reach its handler once it has the right, is within the limits, and has had its turn.
func (s *Server) admit(op operation) func(huma.Context, func(huma.Context)) {
	return func(call huma.Context, next func(huma.Context)) {
		c := humagin.Unwrap(call)
		if p := s.Tokens.check(c.Request, op.needs); p != nil {
			refuse(c, p)
			return
		}
		size, duration := s.limitsOf(op)
		defer limitTime(c, duration)()
		ctx := c.Request.Context()
		if err := limitBody(c.Request, size); err != nil {
			refuse(c, explain(ctx, err))
			return
		}
		// Callers with no token must not be able to fill a lane.
		if op.needs != public {
			lane := s.laneOf(op, c)
			if err := lane.enter(ctx); err != nil {
				refuse(c, explain(ctx, err))
				return
			}
			defer lane.leave()
		}
		if op.accepts == nil {
			c.Request.Header.Set("Content-Type", jsonType) // whatever curl called it
		}
		next(huma.WithValue(call, exchangeKey{}, c))
	}
}

func (s *Server) limitsOf(op operation) (bodyBytes int64, duration time.Duration) {
	switch {
	case op.needs == public:
		return 4 << 10, s.Limits.Time
	case op.cost == costUpload:
		return int64(s.Limits.UploadMiB) << 20, s.Limits.Time * longRequests
	case op.cost == costExport:
		return 0, s.Limits.Time * longRequests
	}
	return int64(s.Limits.BodyMiB) << 20, s.Limits.Time
}

func (s *Server) laneOf(op operation, c *gin.Context) lane {
	size := c.Request.ContentLength
	switch {
	case op.cost == costEvent:
		return s.lanes.events
	case op.cost != costByRequest || size < 0 || size > lightBody || asksForMuch(c):
		return s.lanes.heavy
	}
	return s.lanes.light
}
