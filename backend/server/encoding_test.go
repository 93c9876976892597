package server

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"
)

// The fast encoder compiles a program for each type, and gets some arrangements of embedded structs wrong.
func TestEveryAnswerIsEncodedAsTheStandardLibraryWould(t *testing.T) {
	schemas := described(Options{}).api.OpenAPI().Components.Schemas
	for name := range schemas.Map() {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if cause := recover(); cause != nil {
					t.Errorf("panic: %v", cause)
				}
			}()
			random := rand.New(rand.NewPCG(1, 2))
			for range 30 {
				value := reflect.New(schemas.TypeFromRef("#/components/schemas/" + name))
				fill(value.Elem(), random, 6)
				want, err := json.Marshal(value.Interface())
				var got bytes.Buffer
				if err != nil {
					continue // a number that is no kind or change
				} else if err := encode(&got, value.Interface()); err != nil || !bytes.Equal(bytes.TrimSpace(got.Bytes()), want) {
					t.Fatalf("got %s (%v)\nwant %s", &got, err, want)
				}
			}
		})
	}
}

// fill leaves about a third of the values zero.
func fill(v reflect.Value, random *rand.Rand, depth int) {
	if depth == 0 || !v.CanSet() || v.Kind() != reflect.Struct && random.IntN(3) == 0 {
		return
	}
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		if random.IntN(3) > 0 {
			v.Set(reflect.ValueOf(time.Unix(1e9, 0).UTC()))
		}
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), random, depth)
		}
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), random, depth-1)
	case v.Kind() == reflect.Slice:
		n := random.IntN(3)
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		for i := range n {
			fill(v.Index(i), random, depth-1)
		}
	case v.Kind() == reflect.String:
		v.SetString("x")
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(1)
	case v.CanUint():
		v.SetUint(1)
	}
}
