package ingest

import (
	"flag"
	"testing"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	indexedFrom = 1 // so that each test of a re-ingest tries the index too
	m.Run()
}
