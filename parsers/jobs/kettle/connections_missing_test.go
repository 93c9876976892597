package kettle_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/repo"
)

func TestAVariableNamesTheDatabaseOfAMissingConnection(t *testing.T) {
	file := `<transformation><order><hop><from>in</from><to>out</to><enabled>Y</enabled></hop></order>
<step><name>in</name><type>TableInput</type><connection>crm</connection><sql>select a from o</sql></step>
<step><name>out</name><type>TableOutput</type><connection>crm</connection><table>p</table></step></transformation>`
	got := lineage(analyze(map[string]string{"k.ktr": file}, repo.Options{Vars: map[string]string{"crm": "shop"}}))
	if !slices.ContainsFunc(got, func(line string) bool { return strings.Contains(line, "jdbc:shop.o") }) {
		t.Errorf("got %q", got)
	}
}
