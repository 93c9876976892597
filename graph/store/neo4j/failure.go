package neo4j

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	driver "github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/riverhead-lineage/riverhead/graph/store"
)

const (
	connectTimeout = 5 * time.Second
	answerTimeout  = 15 * time.Second // for the smallest query, which a cold server must first learn to plan
	retryTimeout   = 30 * time.Second // long enough for a cluster to elect a leader
)

var errSilent = errors.New("it does not answer")

// within gives errSilent if the call takes too long.
func within(ctx context.Context, limit time.Duration, call func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	start := time.Now()
	err := call(limited)
	if err != nil && ctx.Err() == nil && time.Since(start) >= limit {
		return errSilent
	}
	return err
}

// retry repeats a transaction that lost a race or its leader. A server that is down is reported at once, after the
// second try that a connection from before its restart calls for.
func retry(ctx context.Context, attempt func() error) error {
	deadline := time.Now().Add(retryTimeout)
	for tries, pause := 1, 10*time.Millisecond; ; tries, pause = tries+1, min(2*pause, time.Second) {
		err := attempt()
		again := driver.IsRetryable(err) && !tooLarge(err) || strings.HasSuffix(codeOf(err), "EquivalentSchemaRuleAlreadyExists")
		if unreachable(err) {
			again = tries < 3
		}
		if !again || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}

func codeOf(err error) string {
	if failure, is := errors.AsType[*driver.Neo4jError](err); is {
		return failure.Code
	}
	return ""
}

func tooLarge(err error) bool { return strings.Contains(codeOf(err), "OutOfMemory") }

func unreachable(err error) bool {
	_, lost := errors.AsType[*driver.ConnectivityError](err)
	code := codeOf(err)
	return lost || errors.Is(err, errSilent) || strings.HasSuffix(code, "DatabaseUnavailable") || strings.HasSuffix(code, "Terminated")
}

// explain gives one line that names the server and never holds the password.
func (b *backend) explain(err error) error {
	switch code := codeOf(err); {
	case unreachable(err):
		err = fmt.Errorf("%w: %s", store.ErrUnavailable, cause(err))
	case strings.HasSuffix(code, "Unauthorized"), strings.HasSuffix(code, "AuthenticationRateLimit"):
		err = fmt.Errorf("the password of user %s was refused; set NEO4J_USERNAME and NEO4J_PASSWORD", b.user)
	case tooLarge(err):
		err = fmt.Errorf("%w; raise Neo4j's server.memory.heap.max_size", store.ErrTooLarge)
	case code != "":
		err = errors.New(cause(err))
	}
	return fmt.Errorf("store %s: %w", b.address, err)
}

// cause takes the driver's wrapping off a failure.
func cause(err error) string {
	if lost, is := errors.AsType[*driver.ConnectivityError](err); is {
		err = lost.Inner
	}
	message := err.Error()
	if failure, is := errors.AsType[*driver.Neo4jError](err); is {
		message = failure.Msg
	} else if failure, is := errors.AsType[*net.OpError](err); is {
		message = failure.Err.Error()
	}
	message, _, _ = strings.Cut(message, "\n")
	return strings.TrimSpace(message)
}
