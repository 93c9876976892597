package kettle

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// markOf says how a field is computed. At a write, the marks add up to the formula by which two versions are compared.
func markOf(formula uint64) []feeder { return []feeder{{mark: formula}} }

func markOfText(text string) []feeder {
	return markOf(xxhash.Sum64String(strings.Join(strings.Fields(text), "")))
}

// unmarked are the settings that say what a step is called, where it is drawn and where its rows go.
var unmarked = strings.Fields(`name description gui distribute custom_distribution copies partitioning cluster_schema
	remotesteps attributes send_true_to send_false_to default_target_step directory prefix sort_size free_memory`)

func markOfSettings(e *element) []feeder {
	var text strings.Builder
	for setting := e.firstChild(); setting != nil; setting = setting.next {
		if !slices.Contains(unmarked, strings.ToLower(setting.tag)) {
			setting.leaves(func(leaf *element) {
				if value := leaf.get(""); value != "" && leaf.tag != "target_step" {
					text.WriteString(leaf.tag + "=" + value + ";")
				}
			})
		}
	}
	return markOfText(text.String())
}

// formulaOf does not depend on the order of the sources.
func formulaOf(sources []feeder) (formula uint64) {
	var seen []uint64
	for _, source := range sources {
		if hash := xxhash.Sum64String(source.Table+" "+source.Column) + source.mark; !slices.Contains(seen, hash) {
			seen, formula = append(seen, hash), formula+hash
		}
	}
	return formula
}
