package main

import (
	"github.com/spf13/cobra"

	"github.com/riverhead-lineage/riverhead/graph"
)

// commands lists the commands in the order that help shows them.
func commands() []*cobra.Command {
	return []*cobra.Command{
		newServeCommand(),
		newIngestCommand(),
		newParseCommand(),
		newImpactCommand(),
		newWalkCommand(graph.Upstream),
		newWalkCommand(graph.Downstream),
		newPathCommand(),
		newHistoryCommand(),
		newTaggedCommand(),
		newTableCommand(),
		newCallsCommand(),
		newOrderCommand(),
		newUnusedCommand(),
		newSearchCommand(),
		newExportCommand(),
		newGapsCommand(),
		newFilesCommand(),
		newDiffCommand(),
		newMCPCommand(),
		newUDFsCommand(),
		newAccessCommand(),
		newSourcesCommand(),
		newRemoveCommand(),
		newBackupCommand(),
		newRestoreCommand(),
	}
}
