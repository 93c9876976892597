// Riverhead traces the table and column lineage of a warehouse from its SQL, job scripts and engine logs.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/backend/report"
	"github.com/riverhead-lineage/riverhead/internal/secret"
)

// errCheckFailed ends a command whose check said no. The command has already said why.
var errCheckFailed = errors.New("a check failed")

const (
	exitDone        = 0
	exitCheckFailed = 1
	exitCouldNotRun = 2
)

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	switch err := execute(ctx, newRootCommand()); {
	case err == nil:
		return exitDone
	case errors.Is(err, errCheckFailed):
		return exitCheckFailed
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "riverhead: interrupted")
	default:
		fmt.Fprintln(os.Stderr, "riverhead:", report.Clean(secret.Mask(strings.Join(strings.Fields(err.Error()), " "))))
	}
	return exitCouldNotRun
}

// execute gives up on a command that only reads and traces soon after ctx ends, since one file, or the wait for standard
// input, may take any time. An ingest can be cut anywhere.
func execute(ctx context.Context, root *cobra.Command) error {
	const timeToTidy = time.Second
	if cmd, _, _ := root.Find(os.Args[1:]); !slices.Contains([]string{"parse", "ingest", "diff", "udfs", "access"}, cmd.Name()) {
		return root.ExecuteContext(ctx)
	}
	ended := make(chan error, 2)
	context.AfterFunc(ctx, func() { time.AfterFunc(timeToTidy, func() { ended <- ctx.Err() }) })
	go func() { ended <- root.ExecuteContext(ctx) }()
	return <-ended
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "riverhead",
		Short: "Table and column lineage from a warehouse's SQL, job scripts and engine logs",
		Long: `Riverhead reads a warehouse's SQL, job scripts and engine logs, and answers
"where does this come from?" and "what does this feed?", down to columns.

Every flag can also stand in riverhead.yaml, or in a variable such as RIVERHEAD_STORE.
Exit status: 0 done, gaps or not; 1 a check said no; 2 could not run.`,
		Example: `  riverhead serve path/to/etl
  riverhead ingest path/to/etl && riverhead upstream dw.sales --column amount`,
		Version:           version(),
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: applySettings,
	}
	root.SetVersionTemplate("riverhead {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.PersistentFlags().String(configFlag, "", "settings `FILE` (default: "+configName+" in this folder, then the one at or above PATH)")
	cobra.EnableCommandSorting = false
	root.AddCommand(commands()...)
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// needs wants at least least arguments, and at most most unless that is negative. Its error shows the usage.
func needs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) >= least && (most < 0 || len(args) <= most) {
			return nil
		}
		return usageError(cmd, fmt.Errorf("usage: %s", cmd.UseLine()))
	}
}
