package server

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/secret"
)

type metrics struct {
	requests *prometheus.CounterVec
	duration *prometheus.HistogramVec
	running  prometheus.Gauge
	storeUp  prometheus.Gauge
	stored   *prometheus.GaugeVec
	handler  http.Handler
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	return &metrics{
		requests: add.NewCounterVec(prometheus.CounterOpts{
			Name: "riverhead_http_requests_total", Help: "Requests answered. Status 499 means that the client went away.",
		}, []string{"route", "status"}),
		duration: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "riverhead_http_request_duration_seconds", Help: "Time to answer a request.",
			Buckets: prometheus.ExponentialBuckets(0.001, 3, 11),
		}, []string{"route"}),
		running: add.NewGauge(prometheus.GaugeOpts{Name: "riverhead_http_requests_in_flight", Help: "Requests running or waiting."}),
		storeUp: add.NewGauge(prometheus.GaugeOpts{Name: "riverhead_store_up", Help: "1 if the store answers."}),
		stored: add.NewGaugeVec(prometheus.GaugeOpts{
			Name: "riverhead_stored", Help: "Jobs, tables, table edges and gaps in the store.",
		}, []string{"kind"}),
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
	}
}

// observe counts and logs each request. It never logs a query string, a header or a body.
func (s *Server) observe(c *gin.Context) {
	start := time.Now()
	s.metrics.running.Inc()
	defer func() {
		s.metrics.running.Dec()
		route, status, took := cmp.Or(c.FullPath(), "other"), c.Writer.Status(), time.Since(start)
		s.metrics.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
		s.metrics.duration.WithLabelValues(route).Observe(took.Seconds())

		level, attributes := slog.LevelDebug, []any{
			"method", c.Request.Method, "route", route, "status", status,
			"ms", float64(took.Microseconds()) / 1000, "bytes", max(c.Writer.Size(), 0), "client", c.RemoteIP(),
		}
		if status >= http.StatusBadRequest || len(c.Errors) > 0 {
			level = slog.LevelInfo
		}
		if status >= http.StatusInternalServerError {
			level = slog.LevelError
		}
		// A client's own mistake may quote what it sent, so only the server's faults are spelled out.
		if err := c.Errors.Last(); err != nil && (status >= http.StatusInternalServerError || status < http.StatusBadRequest) {
			attributes = append(attributes, "error", err.Error())
		}
		s.Log.Log(c.Request.Context(), level, "request", attributes...)
	}()
	c.Next()
}

// survive turns a panic into an answer.
func (s *Server) survive(c *gin.Context) {
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		if c.Writer.Written() {
			// Only a broken connection tells the client that what it got is not whole.
			panic(http.ErrAbortHandler)
		}
		s.Log.Error("panic", "cause", secret.Mask(fmt.Sprint(cause)), "stack", string(debug.Stack()))
		refuse(c, problem(http.StatusInternalServerError, "an internal error; the server's log has the details"))
	}()
	c.Next()
}

const probeTime = 3 * time.Second

// health needs no token, so it keeps the store's address to the log.
func (s *Server) health(c *gin.Context) {
	ctx, cancel := context.WithTimeout(c.Request.Context(), probeTime)
	defer cancel()
	if err := s.Store.Ping(ctx); err != nil {
		refuse(c, problem(http.StatusServiceUnavailable, "%v", store.ErrUnavailable))
		_ = c.Error(problem(http.StatusServiceUnavailable, "%v", err))
		return
	}
	c.JSON(http.StatusOK, gin.H{"status": "ok"})
}

func (s *Server) serveMetrics(c *gin.Context) {
	if p := s.Tokens.check(c.Request, mayRead); p != nil {
		refuse(c, p)
		return
	}
	ctx, cancel := context.WithTimeout(c.Request.Context(), probeTime)
	defer cancel()
	up := 0.0
	if s.Store.Ping(ctx) == nil {
		up = 1
	}
	s.metrics.storeUp.Set(up)
	if stats, err := s.Store.Stats(ctx); err == nil { // a large store may still be counting
		for kind, count := range map[string]int{"jobs": stats.Jobs, "tables": stats.Tables, "edges": stats.Edges, "gaps": stats.Gaps} {
			s.metrics.stored.WithLabelValues(kind).Set(float64(count))
		}
	}
	s.metrics.handler.ServeHTTP(c.Writer, c.Request)
}
