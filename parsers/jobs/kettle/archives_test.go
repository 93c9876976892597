package kettle_test

import (
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/repo/repotest"
)

func TestArchives(t *testing.T) { repotest.Run(t) }

func FuzzHop(f *testing.F) { repotest.Fuzz(f, "job.hpl") }
