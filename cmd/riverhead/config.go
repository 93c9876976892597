package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
)

const (
	configFlag = "config"
	configName = settings.FileName
)

// A config is a settings file.
type config struct {
	path     string
	settings map[setting]*yaml.Node
	ofInput  bool // it came with the files being read, so beside how to read them it may only name their source
}

// A setting is a flag, for one command or for all that have it.
type setting struct{ command, flag string }

// loadConfigs gives the file that --config names. Without one, it gives that of this folder and then that of the input.
func loadConfigs(cmd *cobra.Command, args []string) (configs []*config, err error) {
	if named := namedConfig(cmd); named != "" {
		configs = append(configs, &config{path: named})
	} else {
		own, err := os.Stat(configName)
		if err == nil {
			configs = append(configs, &config{path: configName})
		}
		if path := configOfInput(cmd, args); path != "" {
			if info, _ := os.Stat(path); !os.SameFile(own, info) {
				configs = append(configs, &config{path: path, ofInput: true})
			}
		}
	}
	for _, c := range configs {
		if err := c.load(cmd.Root()); err != nil {
			return nil, err
		}
	}
	return configs, nil
}

// configOfInput finds the settings file nearest above the paths that a command reads; of several, the last path's.
func configOfInput(cmd *cobra.Command, args []string) (found string) {
	if cmd.Flags().Lookup("dialect") == nil {
		return ""
	}
	for _, arg := range slices.Backward(args) {
		found = cmp.Or(found, configAbove(arg))
	}
	return found
}

func namedConfig(cmd *cobra.Command) string {
	named, _ := cmd.Flags().GetString(configFlag)
	return cmp.Or(named, os.Getenv("RIVERHEAD_CONFIG"))
}

func configAbove(path string) string {
	exists := func(path string) bool { _, err := os.Stat(path); return err == nil }
	dir, err := filepath.Abs(path)
	if err != nil || !exists(path) {
		return ""
	}
	for ; !exists(filepath.Join(dir, configName)); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) || exists(filepath.Join(dir, ".git")) {
			return ""
		}
	}
	return filepath.Join(dir, configName)
}

func (c *config) load(root *cobra.Command) error {
	text, err := os.ReadFile(c.path)
	if err != nil {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return settings.NotYAML(c.path, text, err)
	}
	if c.settings = map[setting]*yaml.Node{}; len(document.Content) == 0 {
		return nil
	}
	return c.read(document.Content[0], "", root.Commands())
}

// read takes the settings of one section. It refuses a name that none of the commands has, as it would be a slip.
func (c *config) read(section *yaml.Node, name string, commands []*cobra.Command) error {
	if section.Tag == "!!null" {
		return nil
	}
	if section.Kind != yaml.MappingNode {
		return fmt.Errorf("%s:%d: expected lines of name: value", c.path, section.Line)
	}
	var flags []string
	for _, command := range commands {
		command.Flags().VisitAll(func(flag *pflag.Flag) { flags = append(flags, flag.Name) })
	}
	for pair := range slices.Chunk(section.Content, 2) {
		key, value := strings.ReplaceAll(pair[0].Value, "_", "-"), settings.Unaliased(pair[1])
		if singular := strings.TrimSuffix(key, "s"); !slices.Contains(flags, key) && slices.Contains(flags, singular) {
			key = singular
		}
		command := slices.IndexFunc(commands, func(command *cobra.Command) bool { return command.Name() == pair[0].Value })
		switch {
		case settings.IsNoFlag(key):
		case name == "" && command >= 0 && (value.Kind == yaml.MappingNode || !slices.Contains(flags, key)):
			if err := c.read(value, pair[0].Value, commands[command:command+1]); err != nil {
				return err
			}
		case !slices.Contains(flags, key):
			return fmt.Errorf("%s:%d: there is no setting %q%s", c.path, pair[0].Line, pair[0].Value, settings.DidYouMean(key, slices.Concat(settings.Annotating, flags), 2))
		case c.settings[setting{name, key}] != nil:
			return fmt.Errorf("%s:%d: %s is set twice", c.path, pair[0].Line, key)
		case value.Tag != "!!null":
			c.settings[setting{name, key}] = value
		}
	}
	return nil
}

// values spells a setting as the flag would be given, once for each item. Paths start at the file's folder.
func (c *config) values(flag *pflag.Flag, node *yaml.Node) []string {
	values := settings.Spell(node)
	for i, value := range values {
		if isPath(flag) {
			values[i] = settings.PathFrom(c.path, value)
		}
	}
	return values
}
