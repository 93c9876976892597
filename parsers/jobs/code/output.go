package code

import (
	"fmt"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// An output is one job, with what it has been told so far.
type output struct {
	job      parsers.Builder
	lastSent string
	hasNames map[string]bool // the clients that have been sent what changes the meaning of a name
	told     map[string]bool
	bound    map[boundName]*frame
	views    map[*frame]bool // the frames that are temporary views in it
}

func makesNames(text string) bool {
	return strings.Contains(text, "#") || hasKeyword(text, "use", "create", "alter", "cache", "search_path")
}

type boundName struct{ client, name string }

func newOutput(job parsers.Builder) *output {
	return &output{job: job, told: map[string]bool{}, hasNames: map[string]bool{}, bound: map[boundName]*frame{}, views: map[*frame]bool{}}
}

// isNew is false for what the arms of an unknown test would say twice.
func (o *output) isNew(key string) bool {
	isNew := !o.told[key]
	o.told[key] = true
	return isNew
}

// A client is one connection of the program.
type client struct {
	resolve.Connection
	dialect string
	catalog string
}

func (c client) key() string { return fmt.Sprint(c) }

// sent gives SQL its place: the file that it was written in, and the line of each of its own.
func (r *reader) sent(to client, text eval.String, at eval.Origin) resolve.Sent {
	script := resolve.Script{Connection: to.Connection, Dialect: to.dialect, Catalog: to.catalog, Text: text.Text, Vars: r.given.Vars}
	if first, found := text.OriginAt(len(text.Text) - len(strings.TrimLeft(text.Text, " \t\r\n"))); found {
		at = first
	}
	script.Origin = resolve.Origin{File: at.File, Line: at.Line}
	script.Locate(text.Lines())
	return resolve.Sent{Script: script, Client: to.key()}
}

// send adds SQL to the job, after the names that it needs.
func (r *reader) send(to client, text eval.String, at eval.Origin, bindings ...resolve.Binding) {
	r.sendAs(false, to, text, at, bindings)
}

func (r *reader) sendAs(ofFrames bool, to client, text eval.String, at eval.Origin, bindings []resolve.Binding) {
	r.follow(text)
	r.followed[at] = true
	if r.sends++; r.isMuted(at) {
		return
	}
	// A statement that is sent again after another may mean other tables, once the client has names of its own.
	connection := to.key()
	key := connection + text.Text
	if r.out.isNew(key) {
		r.NoteFinding()
	} else if len(bindings) == 0 && (r.out.lastSent == key || !r.out.hasNames[connection]) {
		return
	}
	r.Spend(4 + len(text.Text)/256)
	r.out.lastSent = key
	r.out.hasNames[connection] = r.out.hasNames[connection] || makesNames(text.Text)
	r.emitted++
	sent := r.sent(to, text, at)
	sent.Bindings, sent.OfFrames = bindings, ofFrames
	r.claimFiles(text)
	r.out.job.Add(sent)
}

// claimFiles tells that the files which some SQL was read from are part of this job.
func (r *reader) claimFiles(text eval.String) {
	last := ""
	for _, mark := range text.Marks {
		if mark.File != last && mark.File != r.file.Path && !claims(parsers.File{Path: mark.File}) {
			r.out.job.Open(rooted(mark.File), r.file.Path)
		}
		last = mark.File
	}
}
