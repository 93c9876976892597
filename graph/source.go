package graph

import "time"

// A Source is one repository or folder that jobs were read from.
type Source struct {
	Name     string    `json:"name"`
	Place    string    `json:"place"` // what tells it from another of the same name
	Ingested time.Time `json:"ingested"`
	Digest   string    `json:"digest,omitempty"` // of the last complete ingest, to skip an unchanged one
}
