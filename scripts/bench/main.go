// Command bench measures riverhead on generated warehouses, checks every answer, and prints a Markdown table.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph/store/neo4j/neo4jtest"
)

const allParts = "ingest,commands,api,cache,whole,readers"

var (
	binary = flag.String("binary", "bin/riverhead", "the program to measure")
	sizes  = flag.String("sizes", "1000,10000,100000,1000000", "the numbers of jobs")
	stores = flag.String("stores", "sqlite,neo4j,cypher", "what to measure; cypher is plain Cypher on Neo4j, for comparison")
	parts  = flag.String("parts", allParts, "which rows to measure; whole is the questions that read every job")
	keep   = flag.String("keep", "", "keep each warehouse and SQLite store in this `folder`; without the part ingest, ask the store that is there")

	units      = flag.String("units", "20,2000", "how many models, programs or tables each input of the part readers has")
	smallCache = flag.String("cache", "64MB", "the `size` of the cache in the part cache")
	mostNeo4j  = flag.Int("neo4j-up-to", 100_000, "leave out Neo4j above this many `jobs`")
	repeatFor  = flag.Duration("for", 500*time.Millisecond, "how long to repeat each question")
	seed       = flag.Uint64("seed", 1, "the generator's seed")
	only       = flag.String("generate", "", "measure nothing, but write the first size's warehouse to this `folder`")
)

// The rows that Riverhead and plain Cypher share.
const (
	rowFirstIngest = "First ingest"
	rowCrowd       = "32 clients asking for 300 tables"
	viaAPI         = "API: "
	viaCommand     = "Command line: "
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func wants(part string) bool { return slices.Contains(strings.Split(*parts, ","), part) }

func run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	for part := range strings.SplitSeq(*parts, ",") {
		if !slices.Contains(strings.Split(allParts, ","), part) {
			return errors.New("-parts takes " + allParts)
		}
	}
	if *binary, err = filepath.Abs(*binary); err != nil {
		return err
	}
	results, readers := new(table), new(table)
	defer func() { // what was measured before a failure is still worth having
		results.print(os.Stdout)
		readers.print(os.Stdout)
		fmt.Printf("%s/%s, %d cores. What is repeated shows the median and, in brackets, the first run.\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	}()
	for size := range strings.SplitSeq(*sizes, ",") {
		jobs, err := strconv.Atoi(size)
		switch {
		case err != nil || jobs < 100:
			return fmt.Errorf("-sizes: %q is not a number of 100 or more", size)
		case *only != "":
			return newSubject(*only, jobs).write()
		case *parts != "readers":
			if err := measureSize(ctx, jobs, results); err != nil {
				return err
			}
		}
	}
	if wants("readers") {
		return measureReaders(ctx, readers)
	}
	return nil
}

func measureSize(ctx context.Context, jobs int, results *table) (err error) {
	dir := filepath.Join(*keep, strconv.Itoa(jobs))
	if *keep == "" {
		if dir, err = os.MkdirTemp("", "riverhead-bench"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	s := newSubject(filepath.Join(dir, "warehouse"), jobs)
	if err := s.write(); err != nil {
		return err
	}
	for store := range strings.SplitSeq(*stores, ",") {
		if store != "sqlite" && jobs > *mostNeo4j {
			continue
		}
		if err := measureStore(ctx, s, store, results.column(fmt.Sprint(store, " ", jobs))); err != nil {
			return fmt.Errorf("%s, %d jobs: %w", store, jobs, err)
		}
	}
	return nil
}

func measureStore(ctx context.Context, s *subject, store string, record recorder) (err error) {
	p := program{dir: filepath.Dir(s.folder)}
	if store == "sqlite" {
		p.env = []string{"RIVERHEAD_STORE=bench.db"}
		file := filepath.Join(p.dir, "bench.db")
		if wants("ingest") {
			err = errors.Join(os.RemoveAll(file), os.RemoveAll(file+"-wal"), os.RemoveAll(file+"-shm"))
		}
		_, missing := os.Stat(file)
		return errors.Join(err, trial{p, s, record}.measureAll(ctx, missing != nil))
	}
	if store != "neo4j" && store != "cypher" {
		return errors.New("-stores takes sqlite, neo4j and cypher")
	}
	neo4j, err := neo4jtest.NewServer("NEO4J_HEAP=4g", "NEO4J_PAGECACHE=2g")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, neo4j.Close()) }()
	if store == "cypher" {
		return measureCypher(ctx, neo4j.URL, s, record)
	}
	p.env = []string{"RIVERHEAD_STORE=" + neo4j.URL, "NEO4J_USERNAME=" + neo4jtest.User, "NEO4J_PASSWORD=" + neo4jtest.Password}
	return trial{p, s, record}.measureAll(ctx, true)
}
