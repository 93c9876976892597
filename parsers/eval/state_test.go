package eval

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
)

func TestStatesBehaveAsMapsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	owners := []*Object{nil, {serial: 1}, {serial: 1}, {serial: 2}}
	for range 2 * leafEntries { // whose keys have one hash
		owners = append(owners, new(Object))
	}
	states, models := []*State{NewState()}, []map[Key]Value{{}}
	for step := range 20_000 {
		i, k := random.IntN(len(states)), random.IntN(len(states))
		key := Key{owners[random.IntN(len(owners))], fmt.Sprint(random.IntN(40))}
		switch n := random.IntN(200); {
		case n == 0 && len(states) < 6:
			states, models = append(states, states[i].Clone()), append(models, maps.Clone(models[i]))
		case n == 0:
			states[k], models[k] = states[i].Clone(), maps.Clone(models[i])
		case n == 1:
			patched := maps.Clone(models[i])
			differences(states[i].root, states[k].root, 0, func(key Key, a, b Value) {
				if patched[key] != a || a == b {
					t.Fatalf("%v is reported as %v and %v, and is %v", key, a, b, patched[key])
				}
				if patched[key] = b; b == nil {
					delete(patched, key)
				}
			})
			if !maps.Equal(patched, models[k]) || !maps.Equal(maps.Collect(states[k].All()), models[k]) {
				t.Fatalf("step %d: the states differ from their models", step)
			}
		case n < 60:
			states[i].Put(key, nil)
			delete(models[i], key)
		default:
			states[i].Put(key, step)
			models[i][key] = step
		}
		if states[k].Get(key) != models[k][key] || states[k].Len() != len(models[k]) {
			t.Fatalf("step %d: %v is %v, want %v", step, key, states[k].Get(key), models[k][key])
		}
	}
}
