package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// action runs the last step of action.yml in a checkout, and gives its log and the job's summary.
func (p *project) action(a *api, checkout string, want int, inputs map[string]string) (log, summary string) {
	p.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	p.load("../../action.yml", &action)
	step, temp := action.Runs.Steps[len(action.Runs.Steps)-1], p.TempDir()
	p.must(os.Symlink(programs, filepath.Join(temp, "riverhead")))
	p.write(temp, "event", fmt.Sprintf(`{"pull_request": {"number": 7, "base": {"sha": %q}, "head": {"sha": %q}}}`, p.target, p.head))
	variables := []string{
		"GITHUB_ACTIONS=true", "GITHUB_API_URL=" + a.url, "GITHUB_REPOSITORY=acme/etl", "RUNNER_TEMP=" + temp,
		"GITHUB_EVENT_PATH=" + temp + "/event", "GITHUB_STEP_SUMMARY=" + temp + "/summary", "GITHUB_OUTPUT=" + temp + "/output",
	}
	for name, expression := range step.Env {
		input := regexp.MustCompile(`inputs\.(\w+)`).FindStringSubmatch(expression)[1]
		value, given := inputs[input]
		if !given {
			value = strings.ReplaceAll(action.Inputs[input].Default, "${{ github.token }}", token)
		}
		variables = append(variables, name+"="+value)
	}
	log, status := p.run(checkout, variables, "bash", "-eo", "pipefail", "-c", step.Run)
	p.wantStatus(status, want, log)
	p.wantIn("the outputs", p.read(temp, "output"), "status=", "report="+temp)
	return log, p.read(temp, "summary")
}

func TestTheActionKeepsOneCommentUpToDate(t *testing.T) {
	a, p := newAPI(t, true), newProject(t, breaking...)
	_, summary := p.action(a, p.checkOut("merge"), refused, nil)
	p.wantComment(a, "1 break", "`ods.orders.amount` is gone", "!`dw.later` (")
	p.wantIn("the summary", summary, "1 break")
	p.action(a, p.checkOut("merge"), passed, map[string]string{"gate": "false"})

	p = newProject(t, safe...)
	p.action(a, p.checkOut("merge"), passed, nil)
	p.wantComment(a, "Nothing breaks: 1 table changed")
	p.action(a, p.checkOut("merge"), failed, map[string]string{"args": "--dialect=nope\n", "gate": "false"})
	p.wantComment(a, "could not be judged", `unknown dialect "nope"`)

	p.action(a, p.checkOut("merge"), passed, map[string]string{"name": "prod -->"})
	p.wantIn("the second comment", a.posted()[1], "<!-- riverhead diff prod+--%3E -->\n## Nothing breaks")
}

func TestTheActionFindsTheBaseOfAnyCheckout(t *testing.T) {
	a, p := newAPI(t, true), newProject(t, safe...)
	p.action(a, p.checkOut("change"), passed, nil)
	p.wantComment(a, "1 table changed", "!dw.later")
	p.action(a, p.checkOut("merge"), passed, map[string]string{"base": "origin/change"})
	p.wantComment(a, "dw.later")
	p.action(a, p.checkOut("main"), failed, nil)
	p.wantComment(a, "does not hold the pull request's commit")

	cutOff := p.checkOut("merge")
	p.git(cutOff, "remote", "set-url", "origin", p.TempDir())
	p.action(a, cutOff, failed, nil)
	p.wantComment(a, "check out the whole history")
}

func TestAForkGetsTheSummaryAndTheGate(t *testing.T) {
	a, p := newAPI(t, true), newProject(t, breaking...)
	a.readOnly = true
	log, summary := p.action(a, p.checkOut("merge"), refused, nil)
	p.wantIn("the log", log, "::warning::The report is not posted as a comment: access was denied (403)", "!"+token)
	p.wantIn("the summary", summary, "`ods.orders.amount` is gone")
}

func TestUsersTextStaysText(t *testing.T) {
	const name = "$(touch ran) @all <b>\n::error::x\n##[error]x.sql"
	a, p := newAPI(t, true), newProject(t, name, "create table dw.`@everyone <img>` as select nope from ods.orders;")
	checkout := p.checkOut("merge")
	log, _ := p.action(a, checkout, refused, map[string]string{"args": "--var=a=$(touch ran); touch ran"})
	outsideCode := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(a.posted()[0], "")
	p.wantIn("the comment outside code", outsideCode, "1 break", "!@", "!<img", "!<b>", "!::error")
	p.wantIn("the checkout", p.git(checkout, "status", "--short"), "!ran")
	first, rest, _ := strings.Cut(log, "\n")
	if pause, paused := strings.CutPrefix(first, "::stop-commands::"); !paused || !strings.HasSuffix(rest, "\n::"+pause+"::\n") {
		t.Errorf("the log lets the report give commands:\n%s", log)
	}
	p.wantIn("a failure", failureReport("a\n```\r/close"), "!\n/close", "!a\n```")
}

func TestALongReportIsCut(t *testing.T) {
	var sql strings.Builder
	for i := range 50 {
		fmt.Fprintf(&sql, "insert into dw.t%d select %s%[1]d from ods.orders;\n", i, strings.Repeat("很长", 400))
	}
	a, p := newAPI(t, true), newProject(t, "many.sql", sql.String())
	_, summary := p.action(a, p.checkOut("merge"), refused, nil)
	p.wantComment(a, "50 breaks", "**This report is cut short.** [The job's summary]")
	p.wantIn("the summary", summary, "many.sql:50", "!cut short")

	const report = "## Title\n```mermaid\na\n```\nb\n<details>\n\nc\n</details>\n"
	notice := len(cut(report+strings.Repeat("x", 100), 60, "")) - len("## Title\n```mermaid\na\n```\nb\n")
	for room, want := range map[int]string{22: "## Title\n", 45: "## Title\n```mermaid\na\n```\nb\n"} {
		got, _, _ := strings.Cut(cut(report+strings.Repeat("x", 100), room+notice, ""), "\n**This")
		if got != want {
			t.Errorf("with room for %d bytes: got %q, want %q", room, got, want)
		}
	}
}

// gitLabJob runs the script of gitlab.yml in a checkout. Its clone of Riverhead has a build.sh that copies the programs.
func (p *project) gitLabJob(a *api, checkout string, want int, variables ...string) (log string) {
	p.Helper()
	var file struct{ Riverhead struct{ Script []string } }
	p.load("gitlab.yml", &file)
	clone := &project{T: p.T, origin: p.TempDir()}
	clone.git(clone.origin, "init", "-q")
	p.must(os.MkdirAll(filepath.Join(clone.origin, "scripts", "ci"), 0o755))
	clone.commit("scripts/ci/build.sh", `mkdir -p "$1" && ln -s `+programs+`/* "$1"`)
	log, status := p.run(checkout, append(variables,
		"GITLAB_CI=true", "CI_API_V4_URL="+a.url, "CI_MERGE_REQUEST_PROJECT_ID=3", "CI_MERGE_REQUEST_IID=7",
		"CI_MERGE_REQUEST_DIFF_BASE_SHA="+p.start, "LINEAGE_REPOSITORY=file://"+clone.origin, "TMPDIR="+p.TempDir(),
	), "sh", "-ec", strings.Join(file.Riverhead.Script, "\n"))
	p.wantStatus(status, want, log)
	return log
}

func TestTheGitLabJob(t *testing.T) {
	a, p := newAPI(t, false), newProject(t, breaking...)
	fork := p.checkOut("change")
	p.wantIn("the log", p.gitLabJob(a, fork, refused), "1 break", "LINEAGE_TOKEN must be an access token")
	p.wantIn("the artifact", p.read(fork, gitLabReport), "1 break")
	p.gitLabJob(a, p.checkOut("change"), refused, "LINEAGE_TOKEN="+token)
	p.wantComment(a, "1 break: 1 table changed")

	p = newProject(t, safe...)
	p.gitLabJob(a, p.checkOut("merge"), passed, "LINEAGE_TOKEN="+token, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA="+p.head)
	p.wantComment(a, "Nothing breaks: 1 table changed")
}

func TestTheHookJudgesWhatIsStaged(t *testing.T) {
	p := newProject(t, safe...)
	var hooks []struct{ Entry string }
	p.load("../../.pre-commit-hooks.yaml", &hooks)
	hook := func(dir string, want int, parts ...string) {
		t.Helper()
		log, status := p.run(dir, nil, "sh", "-c", programs+"/"+hooks[0].Entry)
		p.wantStatus(status, want, log)
		p.wantIn("the output", log, parts...)
	}
	dir := p.checkOut("main")
	p.write(dir, breaking...)
	p.write(dir, "untracked.sql", "select nope from ods.orders")
	hook(dir, passed, "!break")
	p.git(dir, "add", "tables.sql")
	p.write(dir, "sales.sql", "create table dw.sales as select id amount from ods.orders;")
	hook(dir, refused, "sales.sql:1: ods.orders.amount is gone", "1 break")
	p.git(dir, "add", "sales.sql")
	hook(dir, passed, "Nothing breaks")

	p.git(dir, "checkout", "-q", "--orphan", "first")
	hook(dir, passed, "+ dw.sales")
}
