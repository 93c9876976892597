package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const projectRoot = "../.."

var (
	fencedBlock  = regexp.MustCompile("(?ms)^ *```.*?^ *```$")
	inlineCode   = regexp.MustCompile("`[^`]*`")
	markdownLink = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	headingLine  = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
	gapConstant  = regexp.MustCompile(`\bGap[A-Z]\w* += "(\w+)"`)
)

func projectFiles(t *testing.T, pattern string) []string {
	files, err := filepath.Glob(filepath.Join(projectRoot, pattern))
	if err != nil || len(files) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return files
}

func manualPages(t *testing.T) []string {
	return append(projectFiles(t, "*.md"), projectFiles(t, "docs/*.md")...)
}

func readPage(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(page string) (anchors []string) {
	for _, heading := range headingLine.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}

func TestDocsLinksLeadSomewhere(t *testing.T) {
	for _, page := range manualPages(t) {
		prose := inlineCode.ReplaceAllString(fencedBlock.ReplaceAllString(readPage(t, page), ""), "")
		for _, link := range markdownLink.FindAllStringSubmatch(prose, -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			target := page
			file, anchor, _ := strings.Cut(link[1], "#")
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which is not there", page, link[1])
			} else if anchor != "" && !slices.Contains(anchorsOf(readPage(t, target)), anchor) {
				t.Errorf("%s links to %s, which is no heading", page, link[1])
			}
		}
	}
}

func TestDocsAreAllInTheReadme(t *testing.T) {
	readme := readPage(t, filepath.Join(projectRoot, "README.md"))
	for _, page := range projectFiles(t, "docs/*.md") {
		if name := "docs/" + filepath.Base(page); !strings.Contains(readme, "]("+name) {
			t.Errorf("README.md does not link to %s", name)
		}
	}
}

func TestDocsHaveEveryCommandAndFlag(t *testing.T) {
	list := readPage(t, filepath.Join(projectRoot, "docs/commands.md"))
	var manual strings.Builder
	for _, page := range projectFiles(t, "docs/*.md") {
		manual.WriteString(readPage(t, page))
	}
	flags := regexp.MustCompile(`--[a-z0-9-]+`).FindAllString(manual.String(), -1)

	var check func(*cobra.Command)
	check = func(command *cobra.Command) {
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden && !slices.Contains(flags, "--"+flag.Name) {
				t.Errorf("no page in docs/ has --%s, of %s", flag.Name, command.CommandPath())
			}
		})
		for _, child := range command.Commands() {
			if !child.Hidden && !regexp.MustCompile("`"+child.Name()+"[ `]").MatchString(list) {
				t.Errorf("docs/commands.md does not list %s", child.Name())
			}
			check(child)
		}
	}
	check(newRootCommand())
}

func TestDocsHaveEveryGapCode(t *testing.T) {
	page := readPage(t, filepath.Join(projectRoot, "docs/gaps.md"))
	var model strings.Builder
	for _, file := range projectFiles(t, "graph/*.go") {
		model.WriteString(readPage(t, file))
	}
	codes := gapConstant.FindAllStringSubmatch(model.String(), -1)
	if len(codes) == 0 {
		t.Fatal("package graph declares no gap codes")
	}
	for _, code := range codes {
		if !strings.Contains(page, "| `"+code[1]+"` |") {
			t.Errorf("docs/gaps.md has no row for %s", code[1])
		}
	}
}
