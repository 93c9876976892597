package ingest

import (
	"errors"
	"path"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/parallel"
	"github.com/riverhead-lineage/riverhead/internal/secret"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// An outcome is the record that a file will have once its jobs are traced.
type outcome struct {
	graph.File
	memo
	record *record
	zone   *zone
	jobs   []*resolve.Job
	lacks  bool // a job needs others that the round does not have
}

// settingsFormat is the Format of a settings file.
const settingsFormat = "settings"

func newOutcome(r *record) *outcome {
	o := &outcome{File: graph.File{Source: r.Source, Path: r.Path, Fate: graph.NotRead}, record: r, zone: r.tree.zoneOf(r.Path)}
	o.marks, o.readWith = r.marks&(listed|ingested), o.zone.digest
	if c := r.content; c != nil {
		o.Digest = c.digest
		o.set(named, c.named)
	}
	return o
}

func (o *outcome) skip(reason Reason) { o.skipped, o.Reason = reason, reason.explained() }

// plan turns the contents of some files into jobs.
func (t *tree) plan(outcomes []*outcome) {
	var texts []parsers.File
	var read []*outcome
	for _, o := range outcomes {
		if o.sort() {
			c := o.record.content
			texts, read = append(texts, parsers.File{Path: plainName(o.Path), Text: c.text}), append(read, o)
			t.noteGarbling(o.Path, c.text, c.badLine)
		}
	}
	planned := repo.Plan(texts, t.planOptions(func(name string) bool { return t.recordCalled(name).content.named }))
	if planned.RowsUnused && t.isWhole() && len(outcomes) >= t.files && t.scanned["."] {
		t.summary.note("no job of %s uses a column of the parameter table; check its header", t.Name)
	}
	for i, file := range planned.Files {
		read[i].take(file)
	}
	t.takeBundles(planned.Bundles)
	t.warnOfEncoding(planned)
	parallel.Each(len(outcomes), func(i int) { outcomes[i].accountForText() })
	for _, o := range outcomes {
		for _, job := range o.jobs {
			job.Source, job.Options = t.Name, &o.zone.opts.Options
			if r := t.recordCalled(job.File); r != nil {
				job.File = r.Path
			}
		}
	}
}

// sort settles what becomes of a file that is no job's text, and reports whether it may be one.
func (o *outcome) sort() bool {
	c, plain := o.record.content, plainName(o.Path)
	twin := o.record.tree.at(plain)
	switch {
	case c == nil:
	case c.err != nil:
		o.Reason, o.jobs = secret.Mask(withoutPath(c.err).Error()), []*resolve.Job{unreadableJob(o.Path, c.err)}
		o.marks |= unreadable
	case c.skipped != "":
		o.skip(c.skipped)
	case c.format != nil:
		o.Fate, o.Format = graph.Read, c.format.Name
		o.marks |= logs
	case isSettings(o.Path), path.Base(o.Path) == codeOwnersName:
		o.Fate, o.Format = graph.Read, settingsFormat
	case plain != o.Path && twin != nil && twin.has(listed), !c.named && isBackup(plain):
		o.skip(Backup)
	default:
		return true
	}
	return false
}

func (o *outcome) take(file *repo.Outcome) {
	t := o.record.tree
	o.Format, o.Calls, o.jobs, o.asks, o.ties = file.Format, file.Calls, file.Jobs, t.keys(file.Asks), t.keys(file.Ties)
	for _, key := range file.Offers {
		o.offers = append(o.offers, resolve.Offer{Key: t.key(key), Digest: 1, Stored: true})
	}
	o.set(active, file.Active)
	o.set(browses, file.Browses)
	switch {
	case file.Format == "":
		o.skip(Other)
	case file.Called && file.Active: // whether an idle file is called is known only of the whole source
		o.Fate = graph.ReadThrough
	default:
		o.Fate = graph.Read
	}
}

// accountForText keeps the words of a text that no reader took or made anything of, unless the user has answered for it.
func (o *outcome) accountForText() {
	c := o.record.content
	if o.skipped == Other && o.zone.roles[o.Path] != "" {
		o.Fate, o.Format, o.Reason, o.skipped = graph.Read, o.zone.roles[o.Path], "", ""
	}
	if o.Fate == graph.Read && !o.has(active) && repo.IsProgram(o.Path) {
		o.Reason = "no job was found in it"
	}
	if o.Reason == "" || c == nil || c.text == "" || c.err != nil || repo.IsProse(plainName(o.Path)) {
		return
	}
	doubt := o.Doubt()
	switch answer := o.zone.answerTo(&doubt); {
	case answer == nil && o.record.dirty:
		o.Mentions = graph.MentionsOf(c.text)
	case answer == nil:
	case answer.Program != "":
		doubt.Line, doubt.Source = 1, ""
		o.jobs = []*resolve.Job{{Job: graph.Job{Name: o.Path, Kind: declaredKind, File: o.Path, Gaps: []graph.Gap{doubt}}}}
		o.Fate, o.Format, o.Reason, o.skipped = graph.Read, declaredKind, "", ""
	default:
		o.Reason, o.answered = o.Reason+"; accepted: "+answer.Reason, []graph.Key{keyOfAnswer(answer)}
	}
}

// unreadableJob carries a file's gap under a name of its own, so that what the file gave before is kept.
func unreadableJob(name string, err error) *resolve.Job {
	gap := graph.Gap{File: name, Severity: graph.Error, Code: graph.GapUnreadable, Message: secret.Mask(withoutPath(err).Error())}
	if errors.Is(err, ErrTooLarge) {
		gap.Code = graph.GapLimit
	}
	job := &resolve.Job{Job: graph.Job{Name: name + " (unreadable)", Kind: "unreadable", File: name}}
	gap.Job = job.Name
	job.Gaps = []graph.Gap{gap}
	return job
}

func (r *record) isIdle() bool {
	return r.isOwn() && !r.has(active|logs|unreadable) && len(r.Jobs) == 0 && r.Format != settingsFormat
}

// unsettled gives the records whose fate may have changed, and loads their callers.
func (t *tree) unsettled() (records []*record) {
	if !t.lacksRecords() {
		return t.all
	}
	for _, name := range sets.Sorted(t.concerned) {
		for _, r := range []*record{t.at(name), t.at(name + ".gz")} {
			if r != nil && r.isIdle() {
				t.loadWith(byCall(plainName(r.Path)))
				records = append(records, r)
			}
		}
	}
	return records
}

// settleFates tells the idle files that jobs call from those that none does.
func (t *tree) settleFates() {
	called, unsettled := nameSet{}, t.unsettled()
	for _, r := range t.all {
		if r.Fate == graph.Read && !r.gone {
			for _, name := range r.Calls {
				called[name] = true
			}
		}
	}
	for _, r := range unsettled {
		name := r.Path
		if !r.isIdle() || called[plainName(name)] == (r.Fate == graph.ReadThrough) {
			continue
		}
		// To look into a program that no reader takes is not to understand it.
		if r.Format != "" || !repo.IsProgram(name) {
			r.Mentions, r.mentions = r.mentions, r.Mentions
		}
		switch r.unsaved = true; {
		case r.Fate != graph.ReadThrough:
			r.Fate = graph.ReadThrough
		case r.Format == "":
			r.Fate = graph.NotRead
		default:
			r.Fate = graph.Read
		}
	}
}
