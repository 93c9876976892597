package server

import (
	"context"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func eventBody(description string) *huma.RequestBody {
	return &huma.RequestBody{Required: true, Description: description, Content: map[string]*huma.MediaType{jsonType: {Schema: &huma.Schema{}}}}
}

// A Receipt says that events were taken.
type Receipt struct {
	Status string `json:"status" enum:"success"`
	Jobs   int    `json:"jobs" doc:"How many were stored. A failed query gives none"`
}

// receiving makes the handler for an engine's events.
func (s *Server) receiving(read func(body []byte) ([]*resolve.Job, error)) func(context.Context, *struct{}) (*Receipt, error) {
	return func(ctx context.Context, _ *struct{}) (*Receipt, error) {
		events, err := io.ReadAll(exchange(ctx).Request.Body)
		if err != nil {
			return nil, err
		}
		// The events of one run add up, so they must reach the store in the order that they were read.
		s.receiver.Lock()
		defer s.receiver.Unlock()
		jobs, err := read(events)
		if err != nil {
			return nil, problem(http.StatusBadRequest, "%v", err)
		}
		if len(jobs) > 0 {
			// An engine that does not wait for the answer still wants its event kept.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.Limits.Time)
			defer cancel()
			_, err = ingest.Run(ctx, s.Store, ingest.Jobs(jobs...), s.Reading)
		}
		return &Receipt{Status: "success", Jobs: len(jobs)}, err
	}
}
