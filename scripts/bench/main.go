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
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph/store/neo4j/neo4jtest"
	"github.com/riverhead-lineage/riverhead/scripts/bench/warehouse"
)

var (
	binary = flag.String("binary", "bin/riverhead", "the program to measure")
	sizes  = flag.String("sizes", "1000,10000,100000", "the numbers of jobs")
	stores = flag.String("stores", "sqlite,neo4j,cypher", "what to measure; cypher is plain Cypher on Neo4j, for comparison")
	seed   = flag.Uint64("seed", 1, "the generator's seed")
	only   = flag.String("generate", "", "measure nothing, but write the first size's warehouse to this `folder`")
)

// The rows that Riverhead and plain Cypher share.
const (
	rowFirstIngest = "First ingest"
	rowCrowd       = viaAPI + "32 clients asking for 300 tables"
	viaAPI         = "API: "
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	results := &table{cells: map[[2]string]string{}}
	for size := range strings.SplitSeq(*sizes, ",") {
		jobs, err := strconv.Atoi(size)
		if err != nil || jobs < 100 {
			return fmt.Errorf("-sizes: %q is not a number of 100 or more", size)
		}
		if *only != "" {
			_, err := newSubject(*only, jobs)
			return err
		}
		if err := measureSize(ctx, jobs, results); err != nil {
			return err
		}
	}
	results.print(os.Stdout)
	fmt.Printf("\n%s/%s, %d cores. What is repeated shows the median and, in brackets, the first run.\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	return nil
}

// A subject is a warehouse on disk, with the questions to ask about it.
type subject struct {
	*warehouse.Warehouse
	folder    string
	walks     []walk
	questions []question
}

func newSubject(folder string, jobs int) (*subject, error) {
	w := warehouse.New(jobs, *seed)
	size, err := w.Write(folder)
	if err != nil {
		return nil, err
	}
	s := &subject{Warehouse: w, folder: folder, walks: walksOf(w)}
	fmt.Printf("%d jobs: %d table edges, %.1f MB of SQL.\n", jobs, w.Edges(), float64(size)/1e6)
	for _, walk := range s.walks {
		s.questions = append(s.questions, walk.question())
		fmt.Printf("- %s: from %s it reaches %d, over %d edges\n", walk.title, walk.Query.Table, len(walk.Distances), len(walk.Edges))
	}
	fmt.Println()
	s.questions = append(s.questions, searches(w)...)
	return s, nil
}

func measureSize(ctx context.Context, jobs int, results *table) error {
	dir, err := os.MkdirTemp("", "riverhead-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s, err := newSubject(filepath.Join(dir, warehouse.Source), jobs)
	if err != nil {
		return err
	}
	for store := range strings.SplitSeq(*stores, ",") {
		if err := measureStore(ctx, s, store, results.column(fmt.Sprint(store, " ", jobs))); err != nil {
			return fmt.Errorf("%s, %d jobs: %w", store, jobs, err)
		}
	}
	return nil
}

func measureStore(ctx context.Context, s *subject, store string, record recorder) (err error) {
	p := program{dir: filepath.Dir(s.folder)}
	if p.binary, err = filepath.Abs(*binary); err != nil {
		return err
	}
	if store == "sqlite" {
		p.env = []string{"RIVERHEAD_STORE=bench.db"}
		return trial{p, s, record}.measureAll(ctx)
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
	return trial{p, s, record}.measureAll(ctx)
}
