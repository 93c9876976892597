package code_test

import (
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/repo/repotest"
)

func TestArchives(t *testing.T) { repotest.Run(t) }

func FuzzPython(f *testing.F) { repotest.Fuzz(f, "job.py") }

func FuzzJava(f *testing.F) { repotest.Fuzz(f, "Job.java") }

func FuzzScala(f *testing.F) { repotest.Fuzz(f, "Job.scala") }

func FuzzNotebook(f *testing.F) { repotest.Fuzz(f, "job.ipynb") }
