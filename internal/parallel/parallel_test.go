package parallel_test

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/riverhead-lineage/riverhead/internal/parallel"
)

func TestEachVisitsEveryIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 1000} {
		visits := make([]atomic.Int32, n)
		parallel.Each(n, func(i int) { visits[i].Add(1) })
		for i := range visits {
			if got := visits[i].Load(); got != 1 {
				t.Fatalf("index %d of %d was visited %d times", i, n, got)
			}
		}
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.HasPrefix(cause, "broken") {
			t.Errorf("got %s", cause)
		}
	}()
	parallel.Each(100, func(int) { panic("broken") })
}

func TestInOrderStopsAtTheFirstFailure(t *testing.T) {
	enough := errors.New("enough")
	for want, fail := range map[string]func() error{"enough": func() error { return enough }, "broken": func() error { panic("broken") }} {
		taken := 0
		err := parallel.InOrder(t.Context(), 10_000, func(i int) int { return i }, func(i int) error {
			if i != taken {
				t.Errorf("got %d in place %d", i, taken)
			}
			if taken++; taken == 500 {
				return fail()
			}
			return nil
		})
		if taken != 500 || !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("took %d, and got %v", taken, err)
		}
	}
}
