package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
)

// A thread is the comments of one request. GitHub's and GitLab's differ in little but their paths.
type thread struct {
	api          string
	list, one    string // the path of all comments, and what comes before the id of one
	updateMethod string
	limit        int
	rest         string // says where all of a long report is
	advice       string // for a token that may not write
}

type account struct {
	ID   int64
	Type string
}

type comment struct {
	ID           int64
	Body         string
	User, Author account // GitHub's word, and GitLab's
}

var errDenied = errors.New("access was denied")

// post updates the comment of a name, or makes it.
func (t *thread) post(ctx context.Context, name, report string) error {
	if os.Getenv(tokenVariable) == "" {
		return errors.New(t.advice)
	}
	mark := "<!-- riverhead diff " + url.QueryEscape(name) + " -->\n"
	body := mark + cut(report, t.limit-len(mark), t.rest)
	own, err := t.find(ctx, strings.TrimSpace(mark))
	switch {
	case err != nil:
	case own == nil:
		err = t.call(ctx, http.MethodPost, t.list, body, nil)
	case strings.TrimSpace(own.Body) != strings.TrimSpace(body):
		err = t.call(ctx, t.updateMethod, t.one+strconv.FormatInt(own.ID, 10), body, nil)
	}
	if errors.Is(err, errDenied) {
		return fmt.Errorf("%w; %s", err, t.advice)
	}
	return err
}

// find gives the comment that the token's account started with a mark, or nil. Anybody can write the mark.
func (t *thread) find(ctx context.Context, mark string) (*comment, error) {
	var self account
	if err := t.call(ctx, http.MethodGet, "/user", "", &self); err != nil && !errors.Is(err, errDenied) {
		return nil, err
	}
	const perPage = 100
	for page := 1; ; page++ {
		var comments []comment
		if err := t.call(ctx, http.MethodGet, fmt.Sprintf("%s?per_page=%d&page=%d", t.list, perPage, page), "", &comments); err != nil {
			return nil, err
		}
		for _, c := range comments {
			// The token of a GitHub job may not ask whose it is.
			by := cmp.Or(c.User, c.Author)
			if strings.HasPrefix(c.Body, mark) && (self.ID != 0 && by.ID == self.ID || self.ID == 0 && by.Type == "Bot") {
				return &c, nil
			}
		}
		if len(comments) < perPage {
			return nil, nil
		}
	}
}

func (t *thread) call(ctx context.Context, method, path, body string, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	var payload []byte
	if body != "" {
		payload, _ = json.Marshal(map[string]string{"body": body}) // strings always encode
	}
	request, err := http.NewRequestWithContext(ctx, method, t.api+path, bytes.NewReader(payload))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv(tokenVariable))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound:
		return fmt.Errorf("%w (%d)", errDenied, status)
	case status >= http.StatusMultipleChoices:
		return fmt.Errorf("%s %s gave %s", method, path, response.Status)
	case answer == nil:
		return nil
	}
	return json.NewDecoder(response.Body).Decode(answer)
}
