package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// addFormatFlag adds --format, whose default is the first of the formats.
func addFormatFlag(cmd *cobra.Command, formats ...string) *string {
	value := &choiceValue{value: formats[0], choices: formats}
	cmd.Flags().Var(value, "format", "`FORMAT` of the output: "+strings.Join(formats, ", "))
	completeWith(cmd, "format", formats...)
	return &value.value
}

const rowsOfEachList = 30

// addAllFlag gives how many rows of each list a text shows; 0 for all.
func addAllFlag(cmd *cobra.Command) func() int {
	all := cmd.Flags().Bool("all", false, "in text, show the whole of each list")
	return func() int {
		if *all {
			return 0
		}
		return rowsOfEachList
	}
}

func addStrictFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("strict", false, "exit with status 1 if there is any gap")
}

// failIf ends a command with status 1 if its check failed.
func failIf(failed bool) error {
	if failed {
		return errCheckFailed
	}
	return nil
}

func completeWith(cmd *cobra.Command, flag string, choices ...string) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// A choiceValue is a flag's value that must be one of a few.
type choiceValue struct {
	value   string
	choices []string
}

func (v *choiceValue) String() string { return v.value }
func (v *choiceValue) Type() string   { return "string" }

func (v *choiceValue) Set(value string) error {
	if !slices.Contains(v.choices, strings.ToLower(value)) {
		return fmt.Errorf("choose from %s", strings.Join(v.choices, ", "))
	}
	v.value = strings.ToLower(value)
	return nil
}

// A pairsValue is a flag that gathers NAME=VALUE pairs.
type pairsValue struct {
	pairs     map[string]string
	keepFirst bool // set once the command line has been read, which outranks the settings that follow
}

func (v *pairsValue) String() string { return "" }
func (v *pairsValue) Type() string   { return "pairs" }

func (v *pairsValue) Set(pair string) error {
	name, value, ok := strings.Cut(pair, "=")
	if name = strings.TrimSpace(name); !ok || name == "" {
		return errors.New("expected NAME=VALUE")
	}
	if v.pairs == nil {
		v.pairs = map[string]string{}
	}
	if _, set := v.pairs[name]; !set || !v.keepFirst {
		v.pairs[name] = value
	}
	return nil
}

// splitPairs splits "a=1,b=2,3" into "a=1" and "b=2,3".
func splitPairs(list string) (pairs []string) {
	for part := range strings.SplitSeq(list, ",") {
		if len(pairs) > 0 && !strings.Contains(part, "=") {
			pairs[len(pairs)-1] += "," + part
		} else {
			pairs = append(pairs, part)
		}
	}
	return pairs
}
