package kettle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// formulaTable holds the marks that say how a field is computed. They travel among its sources, and at a write they
// add up to the formula by which two versions are compared.
const formulaTable = "\x01"

func markOf(formula uint64) []resolve.Source {
	return []resolve.Source{{Table: formulaTable, Column: strconv.FormatUint(formula, 36), Kind: graph.Identity}}
}

func markOfText(text string) []resolve.Source {
	return markOf(xxhash.Sum64String(strings.Join(strings.Fields(text), "")))
}

// unmarked are the settings that say what a step is called, where it is drawn and where its rows go.
var unmarked = strings.Fields(`name description gui distribute custom_distribution copies partitioning cluster_schema
	remotesteps attributes send_true_to send_false_to default_target_step directory prefix sort_size free_memory`)

func markOfSettings(e *element) []resolve.Source {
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
func formulaOf(sources []resolve.Source) (formula uint64) {
	var seen []uint64
	for _, source := range sources {
		if hash := xxhash.Sum64String(source.Table + " " + source.Column); !slices.Contains(seen, hash) {
			seen, formula = append(seen, hash), formula+hash
		}
	}
	return formula
}
