package server

import (
	"context"
	"net/http"
	"sync"

	"github.com/gin-gonic/gin"

	"github.com/riverhead-lineage/riverhead/backend/mcp"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// mcp serves the Model Context Protocol on the terms of any other reading request.
func (s *Server) mcp() gin.HandlerFunc {
	calls := newLanes(s.Limits).light // apart from that of requests, since one may hold several calls
	handler := sync.OnceValue(func() http.Handler {
		return mcp.Handler(mcp.Options{
			Version: s.Version, Reading: s.reading, Store: func(context.Context) (store.Store, error) { return s.Store, nil },
			Admit: func(ctx context.Context, heavy bool) (context.Context, func(), error) {
				lane := calls
				if heavy {
					lane = s.lanes.heavy
				}
				if err := lane.enter(ctx); err != nil {
					return nil, nil, err
				}
				ctx, cancel := context.WithTimeout(ctx, s.Limits.Time)
				return ctx, func() { cancel(); lane.leave() }, nil
			},
		})
	})
	return func(c *gin.Context) {
		if p := s.Tokens.check(c.Request, mayRead); p != nil {
			refuse(c, p)
			return
		}
		defer limitTime(c, s.Limits.Time+s.lanes.light.patience)()
		ctx := c.Request.Context()
		err := limitBody(c.Request, int64(s.Limits.BodyMiB)<<20)
		if err == nil {
			err = s.lanes.light.enter(ctx)
		}
		if err != nil {
			refuse(c, explain(ctx, err))
			return
		}
		defer s.lanes.light.leave()
		handler().ServeHTTP(c.Writer, c.Request)
	}
}
