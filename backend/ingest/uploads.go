package ingest

import "github.com/riverhead-lineage/riverhead/graph"

// Uploads is the source of files that come from no folder.
const Uploads = "uploads"

// uploadsPlace is the Place of a source that holds uploaded files. One that holds only engines' records has none.
const uploadsPlace = "uploaded files"

// IsUploaded reports whether a source holds files that lie in no folder.
func IsUploaded(s graph.Source) bool { return s.Place == uploadsPlace }
