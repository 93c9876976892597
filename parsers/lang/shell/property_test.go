package shell_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/repo/repotest"
)

func TestArchives(t *testing.T) { repotest.Run(t) }

func FuzzScript(f *testing.F) {
	for _, seed := range []string{
		`f() { local t=${1:4}; for x in $* {1..3}; do [ -z "$x" ] && continue; s="$s ${t%%_*}"; done; }; f a "${l[@]:1:2}"; hive -e "$s"`,
		`declare -A m=([a]=1); while read -r a b; do case $a in x*) ((i+=2));; *) break 2;; esac; done <<< "$(echo a | sed 's/a/&b/g' | cut -f1)"`,
		`while getopts a:b o; do shift $((OPTIND-1)); done; printf '%s\n' "${!m[@]}" > f; eval "x=$(cat f | tr a b)"; ssh h "mysql d <f"`,
	} {
		f.Add(seed)
	}
	repotest.Fuzz(f, "job.sh")
}

// A program is a script, and what it does in a world where each unknown has a value.
type program struct {
	text string
	run  func(vars map[string]string, sent map[string]bool) (goesOn bool)
}

func randomProgram(r *rand.Rand, depth int) program {
	name, unknown, word := []string{"a", "b"}[r.IntN(2)], []string{"X", "Y"}[r.IntN(2)], []string{"p", "q"}[r.IntN(2)]
	switch kind := r.IntN(4 + 5*min(depth, 1)); kind {
	case 0, 1:
		text := fmt.Sprintf("v%02d", r.IntN(100))
		return program{name + "=" + text, func(vars map[string]string, _ map[string]bool) bool { vars[name] = text; return true }}
	case 2:
		return program{`hive -e "$a.$b"`, func(vars map[string]string, sent map[string]bool) bool {
			sent[vars["a"]+"."+vars["b"]] = true
			return true
		}}
	case 3:
		return program{fmt.Sprintf("[ $%s = %s ] && return", unknown, word), func(vars map[string]string, _ map[string]bool) bool { return vars[unknown] != word }}
	default:
		first, second := randomProgram(r, depth-1), randomProgram(r, depth-1)
		if kind < 7 {
			return program{first.text + "\n" + second.text, func(vars map[string]string, sent map[string]bool) bool {
				return first.run(vars, sent) && second.run(vars, sent)
			}}
		}
		form := []string{"if [[ $%s == %s ]]; then\n%s\nelse\n%s\nfi", "case $%s in %s)\n%s;;\n*) %s;;\nesac"}[kind-7]
		return program{fmt.Sprintf(form, unknown, word, first.text, second.text), func(vars map[string]string, sent map[string]bool) bool {
			if vars[unknown] == word {
				return first.run(vars, sent)
			}
			return second.run(vars, sent)
		}}
	}
}

func TestSendsExactlyWhatSomeRunWould(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		first, second, want := randomProgram(r, 4), randomProgram(r, 3), map[string]bool{}
		for world := range 9 {
			vars := map[string]string{"a": "vaa", "b": "vbb", "X": "pqr"[world/3:][:1], "Y": "pqr"[world%3:][:1]}
			first.run(vars, want)
			second.run(vars, want)
			want[vars["a"]+"."+vars["b"]] = true
		}
		script := "a=vaa; b=vbb\nf() {\n" + first.text + "\n}\ng() {\n" + second.text + "\n}\nf; g; hive -e \"$a.$b\""
		if got := slices.Sorted(slices.Values(sent(script))); !slices.Equal(got, slices.Sorted(maps.Keys(want))) {
			t.Fatalf("%s\n got: %s\nwant: %v", script, strings.Join(got, " "), want)
		}
	}
}
