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
	Whole    bool      `json:"whole,omitempty"`  // all of its place has been ingested, and not only some files in it
	Logged   bool      `json:"logged,omitempty"` // it may hold jobs from engines' records
	// Options are the flags that its files are read with until they are changed or cleared: by the file or folder that
	// they were given for, then by name. They hold no secret.
	Options map[string]map[string][]string `json:"options,omitempty"`
	// ReadWith is the program that recorded its Files. Without one, they vouch for nothing.
	ReadWith string `json:"readWith,omitempty"`
	// Indexed is ingest's own note of the index of its Files. It is 0 if there is none.
	Indexed uint64 `json:"-"`
	// Unfinished marks an ingest or removal that has begun to change its jobs, and is still at work or was cut short.
	Unfinished string   `json:"unfinished,omitempty"`
	Pending    []string `json:"pending,omitempty"` // the files and folders that it was reading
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
