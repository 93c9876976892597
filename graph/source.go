package graph

import (
	"fmt"
	"time"
)

// A Source is one repository or folder that jobs were read from.
type Source struct {
	Name     string    `json:"name"`
	Place    string    `json:"place"` // what tells it from another of the same name
	Ingested time.Time `json:"ingested"`
	Digest   string    `json:"digest,omitempty"` // of the last complete ingest, to skip an unchanged one
	Whole    bool      `json:"whole,omitempty"`  // all of its place has been ingested, and not only some files in it
	// Options are the flags that it is read with until they are changed or cleared, by name. They hold no secret.
	Options map[string][]string `json:"options,omitempty"`
	// ReadWith is a digest of the program and settings that its Files were read with. Without one, they vouch for nothing.
	ReadWith string `json:"readWith,omitempty"`
	// Unfinished marks an ingest or removal that has begun to change its jobs, and is still at work or was cut short.
	Unfinished string `json:"unfinished,omitempty"`
}

// Incomplete gives the gap that every answer carries while a source is Unfinished.
func (s *Source) Incomplete() (Gap, bool) {
	if s.Unfinished == "" {
		return Gap{}, false
	}
	return Gap{
		Source: s.Name, Severity: Error, Code: GapIncomplete, Subject: s.Name,
		Message: fmt.Sprintf("the last ingest of %s has not finished, so any of its jobs may be missing or old; ingest it again", s.Name),
	}, true
}
