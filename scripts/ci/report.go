package main

import "strings"

const fence = "```"

// failureReport sets a complaint as code. Its lines are indented, so that none can end the fence or be a command to GitLab.
func failureReport(complaint string) string {
	const longest = 4000
	complaint = strings.ToValidUTF8(complaint[:min(len(complaint), longest)], "")
	lines := strings.FieldsFunc(complaint, func(r rune) bool { return r == '\n' || r == '\r' })
	return "## The lineage could not be judged\n\n" + fence + "\n    " + strings.Join(lines, "\n    ") + "\n" + fence + "\n"
}

// cut shortens a report to some bytes, with a notice. It ends after a whole line, outside any picture or folded list.
func cut(report string, limit int, rest string) string {
	if len(report) <= limit {
		return report
	}
	notice := "\n**This report is cut short.** " + rest + "\n"
	end, read, inFence, inDetails := 0, 0, false, false
	for line := range strings.Lines(report) {
		if read += len(line); read+len(notice) > limit {
			break
		}
		inFence = inFence != strings.HasPrefix(line, fence)
		inDetails = strings.HasPrefix(line, "<details>") || inDetails && !strings.HasPrefix(line, "</details>")
		if !inFence && !inDetails {
			end = read
		}
	}
	return report[:end] + notice
}
