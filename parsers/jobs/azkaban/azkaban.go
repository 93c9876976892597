// Package azkaban reads the commands in Azkaban's .job and .flow files.
package azkaban

import (
	"maps"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/lang/shell"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Format reads both kinds of file.
var Format = parsers.Format{Name: "azkaban", Claims: claims, Read: read}

var typeLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*(?:type|command)\s*[=:]`) })

func claims(file parsers.File) bool {
	switch strings.ToLower(path.Ext(file.Path)) {
	case ".job":
		return typeLine().MatchString(file.Text)
	case ".flow":
		return strings.Contains(file.Text, "nodes:")
	}
	return false
}

// A setting is a value and the line that it starts on.
type setting struct {
	text string
	line int
}

type settings map[string]setting

func read(job parsers.Builder, file parsers.File, call parsers.Call) {
	file.Text = strings.NewReplacer("\u00a0", " ", "\u3000", " ").Replace(file.Text)
	if strings.EqualFold(path.Ext(file.Path), ".flow") {
		readFlow(job, file, call)
		return
	}
	own := readProperties(job, file)
	n := newNode(job, resolve.Origin{File: file.Path, Line: 1}, sharedProperties(job, file.Path), own, call)
	job.Add(resolve.Task{
		Workflow: path.Dir(file.Path), Name: strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path)),
		After: strings.Fields(strings.ReplaceAll(own["dependencies"].text, ",", " ")), Embeds: n.fill(own["flow.name"].text),
	})
	n.run(n.value("type"))
}

// sharedProperties reads the .properties files that hold for the jobs of their folder and of those below it.
func sharedProperties(job parsers.Builder, from string) settings {
	shared := settings{}
	browser, ok := job.(shell.Browser)
	if !ok {
		return shared
	}
	folder := shell.Root
	for segment := range strings.SplitSeq("./"+path.Dir(from), "/") {
		folder = path.Join(folder, segment)
		for _, name := range browser.Glob(folder+"/*.properties", from) {
			if file, ok := job.Open(folder+"/"+name, from); ok {
				maps.Copy(shared, readProperties(job, file))
			}
		}
	}
	return shared
}
