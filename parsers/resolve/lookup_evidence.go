package resolve

import (
	"reflect"
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

// IsOfWarehouse reports whether a job may run in the warehouse, and names nothing outside it and no catalog. While that
// holds of all jobs, Decide weighs the tables of none whose engine is the warehouse's.
func (e *Evidence) IsOfWarehouse() bool {
	return (e.Fits == 0 || e.Fits&engine.OfSystem("") != 0) &&
		!slices.ContainsFunc(e.Tables, func(t TableSeen) bool { return t.System != "" || t.Database != "" })
}

// DecidesAlike reports whether every decision stays as it is when a job's evidence changes, given what was decided for
// that job, and that all other evidence IsOfWarehouse.
func DecidesAlike(before, after Evidence, decided Decision) bool {
	if own, chosen := engine.Named(decided.Dialect); !before.IsOfWarehouse() || !after.IsOfWarehouse() || chosen && own.System != "" {
		return false
	}
	before.Tables, after.Tables = nil, nil
	return reflect.DeepEqual(before, after)
}
