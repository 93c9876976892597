package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/secret"
)

// A Problem is the body of every error.
type Problem struct { //nolint:errname // the name is that of its schema in the API
	Status      int      `json:"status"`
	Code        string   `json:"code" enum:"bad_request,unauthorized,forbidden,not_found,conflict,too_large,invalid,busy,unavailable,timeout,internal"`
	Message     string   `json:"message"`
	Suggestions []string `json:"suggestions,omitempty" doc:"Known names close to an unknown one"`
}

func (p *Problem) Error() string { return p.Message }

// GetStatus makes huma send the problem as it is.
func (p *Problem) GetStatus() int { return p.Status }

// statusClientGone is only ever logged and counted: nobody is left to read it.
const statusClientGone = 499

func problem(status int, format string, args ...any) *Problem {
	code := "bad_request"
	switch status {
	case http.StatusUnauthorized:
		code = "unauthorized"
	case http.StatusForbidden:
		code = "forbidden"
	case http.StatusNotFound:
		code = "not_found"
	case http.StatusRequestTimeout:
		code = "timeout"
	case http.StatusConflict:
		code = "conflict"
	case http.StatusRequestEntityTooLarge:
		code = "too_large"
	case http.StatusUnprocessableEntity:
		code = "invalid"
	case http.StatusInternalServerError:
		code = "internal"
	case http.StatusServiceUnavailable:
		code = "unavailable"
	}
	return &Problem{Status: status, Code: code, Message: secret.Mask(fmt.Sprintf(format, args...))}
}

func (p *Problem) coded(code string) *Problem {
	p.Code = code
	return p
}

func invalid(err error) *Problem { return problem(http.StatusUnprocessableEntity, "%v", err) }

// explain turns a handler's error into the problem that the client sees.
func explain(ctx context.Context, err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	if missing, ok := errors.AsType[*store.NotFoundError](err); ok {
		p := problem(http.StatusNotFound, "%v", err)
		p.Suggestions = missing.Suggestions
		return p
	}
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return problem(http.StatusServiceUnavailable, "the request ran past its time limit; ask for less").coded("timeout")
	case ctx.Err() != nil:
		return problem(statusClientGone, "the client went away")
	case errors.Is(err, store.ErrNotFound):
		return problem(http.StatusNotFound, "%v", err)
	case errors.Is(err, query.ErrBadDate), errors.Is(err, store.ErrBeforeHistory):
		return invalid(err)
	case errors.Is(err, ingest.ErrSourceTaken):
		return problem(http.StatusConflict, "%v", err)
	case errors.Is(err, ingest.ErrTooLarge):
		return problem(http.StatusRequestEntityTooLarge, "%v", err)
	case errors.Is(err, ingest.ErrBadInput):
		return problem(http.StatusBadRequest, "%v", err)
	case errors.Is(err, store.ErrUnavailable):
		return problem(http.StatusServiceUnavailable, "%v", err)
	}
	return problem(http.StatusInternalServerError, "%v", err)
}

// badBody explains an error in reading a request's body.
func badBody(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return problem(http.StatusRequestEntityTooLarge, "the body is over the limit of %.4g MiB, packed or unpacked", float64(tooLarge.Limit)/(1<<20))
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return problem(http.StatusRequestTimeout, "the body did not arrive in time")
	}
	return problem(http.StatusBadRequest, "cannot read the body: %v", err)
}

// humaProblem words huma's own errors. It leaves out the offending values, which may be SQL with a password in it.
func humaProblem(status int, message string, causes ...error) huma.StatusError {
	const mostDetails = 5
	var details []string
	for _, cause := range causes[:min(len(causes), mostDetails)] {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			details = append(details, detail.Location+": "+detail.Message)
		} else if cause != nil {
			return badBody(cause)
		}
	}
	if len(details) > 0 {
		message = strings.Join(details, "; ")
	}
	return problem(status, "%s", message)
}

// refuse ends a request with a problem, outside huma.
func refuse(c *gin.Context, p *Problem) {
	_ = c.Error(p) // for the log
	switch p.Status {
	case http.StatusUnauthorized:
		c.Header("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		c.Header("Retry-After", "1")
	}
	c.AbortWithStatusJSON(p.Status, p)
}
