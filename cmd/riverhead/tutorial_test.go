package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// freshFolder starts a session in a page: the blocks below it share a folder that holds only a copy of examples/.
// In a session, a block marked file=NAME is saved, and the commands of a console block are run.
const freshFolder = "<!-- examples: fresh folder -->"

var (
	savedBlock = regexp.MustCompile("^```\\w+ file=(\\S+)$")
	// Durations, and the times of ingests, differ from run to run.
	clockReading = regexp.MustCompile(`\d+\.\d+ s\b|\d{4}-\d\d-\d\d \d\d:\d\d\b`)
)

// A shownCommand is a command of a console block. Its output is the page's lines from start up to end.
type shownCommand struct {
	text       string
	start, end int
}

type shownSession struct {
	script   strings.Builder
	commands []shownCommand
}

// TestTutorial runs the tutorial, and the examples of every other page, and compares what they print with what the page
// shows. With UPDATE=1 it rewrites the pages; read the diff.
func TestTutorial(t *testing.T) {
	for _, page := range manualPages(t) {
		lines := strings.Split(readPage(t, page), "\n")
		sessions := sessionsOf(lines)
		if len(sessions) == 0 {
			if filepath.Base(page) == "tutorial.md" {
				t.Error("the tutorial has no commands to run")
			}
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			checkSessions(t, page, lines, sessions)
		})
	}
}

func checkSessions(t *testing.T, page string, lines []string, sessions []*shownSession) {
	update := os.Getenv("UPDATE") != ""
	mended := slices.Clone(lines)
	// Backwards, so that a replacement moves no line that is still to be replaced.
	for _, session := range slices.Backward(sessions) {
		outputs := session.run(t)
		for i, command := range slices.Backward(session.commands) {
			shown := lines[command.start:command.end]
			switch {
			case showsOutput(shown, outputs[i]):
			case update:
				mended = slices.Replace(mended, command.start, command.end, outputs[i]...)
			default:
				t.Errorf("%s:%d: %s\nprints:\n%s\nbut the page shows:\n%s", page, command.start, command.text,
					strings.Join(outputs[i], "\n"), strings.Join(shown, "\n"))
			}
		}
	}
	if !slices.Equal(mended, lines) {
		if err := os.WriteFile(page, []byte(strings.Join(mended, "\n")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func sessionsOf(lines []string) []*shownSession {
	var sessions []*shownSession
	for at := 0; at < len(lines); at++ {
		line := lines[at]
		if line == freshFolder {
			sessions = append(sessions, &shownSession{})
		}
		if len(sessions) == 0 || !strings.HasPrefix(line, "```") {
			continue
		}
		session, start := sessions[len(sessions)-1], at+1
		at = start + max(slices.Index(lines[start:], "```"), 0)
		if saved := savedBlock.FindStringSubmatch(line); saved != nil {
			fmt.Fprintf(&session.script, "mkdir -p %q; cat >%q <<'END_OF_BLOCK'\n%s\nEND_OF_BLOCK\n",
				filepath.Dir(saved[1]), saved[1], strings.Join(lines[start:at], "\n"))
		} else if line == "```console" {
			session.addCommands(lines[:at], start)
		}
	}
	return sessions
}

// addCommands reads a console block, which runs from lines[at] to the end.
func (s *shownSession) addCommands(lines []string, at int) {
	for at < len(lines) {
		text := strings.TrimPrefix(lines[at], "$ ")
		for at++; strings.HasSuffix(text, `\`) && at < len(lines); at++ {
			text += "\n" + lines[at]
		}
		start := at
		for at < len(lines) && !strings.HasPrefix(lines[at], "$ ") {
			at++
		}
		s.commands = append(s.commands, shownCommand{text, start, at})
		// A NUL ends each output. The status is put back for a following `echo $?`.
		fmt.Fprintf(&s.script, "%s\nstatus=$?; printf '\\0'; (exit $status)\n", text)
	}
}

// run gives the lines that each command printed, with the session's folder called /home/you.
func (s *shownSession) run(t *testing.T) [][]string {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(filepath.Join(folder, "examples"), os.DirFS(examples)); err != nil {
		t.Fatal(err)
	}
	shell := exec.CommandContext(t.Context(), "bash", "-c", s.script.String()+"true")
	shell.Dir = folder
	shell.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + folder, "TZ=UTC", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=you", "GIT_COMMITTER_NAME=you", "EMAIL=you@example.com",
	}
	printed, err := shell.CombinedOutput()
	pieces := strings.Split(strings.ReplaceAll(string(printed), folder, "/home/you"), "\x00")
	if err != nil || len(pieces) != len(s.commands)+1 {
		t.Fatalf("the shell stopped early: %v\n%s", err, printed)
	}
	outputs := make([][]string, len(s.commands))
	for i := range outputs {
		for line := range strings.Lines(pieces[i]) {
			outputs[i] = append(outputs[i], strings.TrimRight(line, " \r\n"))
		}
	}
	return outputs
}

// showsOutput says whether a page's lines are those that were printed. A line of "..." stands for one or more.
func showsOutput(shown, printed []string) bool {
	if len(shown) == 0 || len(printed) == 0 {
		return len(shown) == len(printed)
	}
	if strings.TrimSpace(shown[0]) == "..." {
		return showsOutput(shown[1:], printed[1:]) || showsOutput(shown, printed[1:])
	}
	return clockReading.ReplaceAllString(shown[0], "") == clockReading.ReplaceAllString(printed[0], "") &&
		showsOutput(shown[1:], printed[1:])
}
