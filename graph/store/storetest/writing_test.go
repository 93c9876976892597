package storetest

import (
	"reflect"
	"testing"
)

// The stores and backups are tested with FullJob, so a field that it lacks could be lost unnoticed.
func TestFullJobHasEveryField(t *testing.T) {
	// The first comes from the job, and the others only from comparing two dates.
	set := map[string]bool{"Gap.Source": true, "Column.Change": true, "ColumnEdge.Change": true}
	var visit func(v reflect.Value)
	visit = func(v reflect.Value) {
		switch v = reflect.Indirect(v); {
		case v.Kind() == reflect.Slice:
			for i := range v.Len() {
				visit(v.Index(i))
			}
		case v.Kind() == reflect.Struct && v.Type().PkgPath() != "time":
			for field, value := range v.Fields() {
				name := v.Type().Name() + "." + field.Name
				set[name] = set[name] || !value.IsZero()
				visit(value)
			}
		}
	}
	visit(reflect.ValueOf(FullJob()))
	for name, isSet := range set {
		if !isSet {
			t.Errorf("give %s a value in FullJob, and a place in graph/store/record_items.go", name)
		}
	}
}
