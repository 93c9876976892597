package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/backend/live"
)

// applySettings fills in the flags that the command line left out: from the environment, else from the command's
// section of the settings file, else from its top level. Lists of NAME=VALUE add up instead, in the same precedence.
func applySettings(cmd *cobra.Command, args []string) error {
	if err := checkRepeats(cmd, os.Args[1:]); err != nil {
		return err
	}
	configs, err := loadConfigs(cmd, args)
	if err != nil {
		return err
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if _, isReading := flag.Value.(*readingValue); err == nil && !isReading && flag.Name != "help" && flag.Name != "version" {
			err = fillFlag(cmd, flag, configs)
		}
	})
	return err
}

func fillFlag(cmd *cobra.Command, flag *pflag.Flag, configs []*config) error {
	pairs, addsUp := flag.Value.(*pairsValue)
	if addsUp {
		pairs.keepFirst = true
	}
	set := func(origin string, values ...string) error {
		if flag.Changed && !addsUp {
			return nil
		}
		if len(values) > 1 && !isRepeatable(flag) {
			return fmt.Errorf("%s takes one value", origin)
		}
		for _, value := range values {
			if err := flag.Value.Set(value); err != nil {
				return fmt.Errorf("%s: %w", origin, err)
			}
		}
		flag.Changed = true
		return nil
	}
	if variable, values := environmentOf(flag); values != nil {
		if err := set(variable, values...); err != nil {
			return err
		}
	}
	for _, file := range configs {
		for _, section := range []string{cmd.Name(), ""} {
			if node := file.settings[setting{section, flag.Name}]; node != nil && (!file.ofInput || flag.Name == "source") {
				if err := set(fmt.Sprintf("%s:%d: %s", file.path, node.Line, flag.Name), file.values(flag, node)...); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// environmentOf gives a flag's variable, and the values in it.
func environmentOf(flag *pflag.Flag) (variable string, values []string) {
	variable = "RIVERHEAD_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
	switch value := os.Getenv(variable); {
	case value == "":
		return variable, nil
	case settings.AddsUp(flag.Name):
		return variable, splitPairs(value)
	case isRepeatable(flag) && isPath(flag) && !live.IsURL(value):
		return variable, filepath.SplitList(value)
	default:
		return variable, []string{value}
	}
}

func isRepeatable(flag *pflag.Flag) bool {
	switch value := flag.Value.(type) {
	case *readingValue:
		return value.repeatable
	case *pairsValue, pflag.SliceValue:
		return true
	}
	return false
}

// checkRepeats refuses a flag that takes one value and is given twice, as the last would silently win.
func checkRepeats(cmd *cobra.Command, args []string) error {
	flags, given := pflag.NewFlagSet(cmd.Name(), pflag.ContinueOnError), map[*pflag.Flag]bool{}
	flags.AddFlagSet(cmd.Flags())
	var repeated error
	_ = flags.ParseAll(args, func(flag *pflag.Flag, _ string) error { // cobra has reported what does not parse
		if given[flag] && flag.NoOptDefVal == "" && !isRepeatable(flag) {
			repeated = usageError(cmd, fmt.Errorf("--%s takes one value, and is given twice", flag.Name))
		}
		given[flag] = true
		return nil
	})
	return repeated
}

// isPath is true of a flag whose help calls its value a FILE.
func isPath(flag *pflag.Flag) bool {
	name, _ := pflag.UnquoteUsage(flag)
	return strings.Contains(name, "FILE")
}
