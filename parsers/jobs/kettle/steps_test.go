package kettle_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/repo"
)

func expectFlow(t *testing.T, text, want string) {
	t.Helper()
	expect(t, analyze(map[string]string{"a.ktr": text}, repo.Options{}), want)
}

// Each step stands between SELECT x, y FROM a and the table t.
func TestOneStep(t *testing.T) {
	const xy = "a.x > t.x; a.y > t.y; "
	for step, want := range map[string]string{
		"Dummy": xy,
		"SelectValues fields{field{name=X rename=p} field{name=x rename=q}}":                                                                     "a.x > t.p; a.x > t.q",
		"SelectValues fields{field{name=x rename=y} field{name=y rename=x}}":                                                                     "a.x > t.y; a.y > t.x",
		"SelectValues fields{field{name=y rename=p} select_unspecified=Y meta{name=p rename=q}}":                                                 "a.x > t.x; a.y > t.q",
		"SelectValues fields{remove{name=x}}":                                                                                                    "a.y > t.y",
		"SelectValues fields{field{name=x} field{name=z}}":                                                                                       "a.x > t.x; ! unknown_column z t",
		"FilterRows compare{condition{conditions{condition{leftvalue=x rightvalue=y}}}}":                                                         xy + "a.x > t filter; a.y > t filter",
		"JavaFilter condition='x.length() > 3'":                                                                                                  xy + "a.x > t filter",
		"SortRows fields{field{name=y}}":                                                                                                         xy + "a.y > t sort",
		"Unique fields{field{name=y}}":                                                                                                           xy + "a.y > t group_by",
		"SetValueConstant fields{field{name=y value=1}}":                                                                                         "a.x > t.x",
		"SetValueField fields{field{name=y replaceby=x}}":                                                                                        "a.x > t.x; a.x > t.y",
		"StringOperations fields{field{in_stream_name=x} field{in_stream_name=y out_stream_name=z}}":                                             "a.x > t.x transformation; a.y > t.y; a.y > t.z transformation",
		"ValueMapper field_to_use=x target_field=z":                                                                                              xy + "a.x > t.z transformation",
		"IfNull selectFields=Y fields{field{name=x}}":                                                                                            "a.x > t.x transformation; a.y > t.y",
		"FieldSplitter splitfield=x fields{field{name=p} field{name=q}}":                                                                         "a.y > t.y; a.x > t.p transformation; a.x > t.q transformation",
		"RegexEval matcher=x allowcapturegroups=Y fields{field{name=p}}":                                                                         xy + "a.x > t.p transformation",
		"ConcatFields fields{field{name=x} field{name=y}} ConcatFields{targetFieldName=z removeSelectedFields=Y}":                                "a.x > t.z transformation; a.y > t.z transformation",
		"Calculator calculation{field_name=k calc_type=CONSTANT field_a=y remove=Y} calculation{field_name=z calc_type=ADD field_a=x field_b=k}": xy + "a.x > t.z transformation",
		"Formula formula{field_name=z formula_string='[x] & \"[y]\"'}":                                                                           xy + "a.x > t.z transformation",
		"Janino formula{field_name=z replace_field=y formula_string='x.y + \"y\"'}":                                                              "a.x > t.x; a.x > t.y transformation",
		"GroupBy group{field{name=x}} fields{field{aggregate=z subject=y type=SUM}}":                                                             "a.x > t.x; a.x > t group_by; a.y > t.z aggregation",
		"GroupBy all_rows=Y group{field{name=x}} fields{field{aggregate=z subject=y type=SUM}}":                                                  xy + "a.x > t.z window; a.y > t.z aggregation",
		"Normaliser typefield=k fields{field{name=x norm=v} field{name=y norm=v}}":                                                               "a.x > t.v; a.y > t.v",
		"Denormaliser key_field=x fields{field{field_name=y key_value=1 target_name=z}}":                                                         "a.x > t.z conditional; a.y > t.z transformation",
		"JsonInput IsInFields=Y valueField=x fields{field{name=z path=$.z}}":                                                                     xy + "a.x > t.z transformation",
		"DBLookup connection=my lookup{table=b key{name=x field=id} value{name=v rename=z}}":                                                     xy + "a.x > t join; b.id > t join; b.v > t.z",
		"DBJoin connection=my sql='select y from b where id = ?' parameter{field{name=x}}":                                                       xy + "a.x > t join; b.id > t filter; b.y > t.y_1",
		"DimensionLookup connection=my table=d update=N fields{key{name=x lookup=k} field{name=z lookup=v} return{name=id}}":                     xy + "a.x > t join; d.k > t join; d.id > t.id; d.v > t.z",
		"UserDefinedJavaClass definitions{definition{class_source='get(Fields.In, \"y\")'}} fields{field{field_name=z}}":                         xy + "a.y > t.z transformation",
		"Mystery source=x result=z":                                                                                                              "a.y > t.y; ! unsupported Mystery t",
	} {
		t.Run(strings.Fields(step)[0], func(t *testing.T) {
			expectFlow(t, transformation("in>it>out", input("in", "select x, y from a"), "it "+step, output), want)
		})
	}
}

func TestJavaScript(t *testing.T) {
	for code, want := range map[string]string{
		"var z = x + 1; var other = y":                                 "a.x > t.z transformation",
		"var p = trim(x)\nvar q = p.y // y\nvar z = q + 'y' /* y */":   "a.x > t.z transformation",
		"var z; if (x > 1) { z = y } else z = 0":                       "a.x > t.z conditional; a.y > t.z transformation",
		"function f(x) { return x + y }\nvar z = f(1)":                 "a.y > t.z transformation",
		"function f(x) { var y = x; return y }\nvar z = f(x)":          "a.x > t.z transformation",
		"var z = ''; for (var i = 0; i < 3; i++) z += y":               "a.y > t.z transformation",
		"y = 1; var z = x + y; x = 0":                                  "a.x > t.z transformation",
		"var l = []; l.push(y); var z = l.join(/x/g)":                  "a.y > t.z transformation",
		"var z = x; if (y == null) trans_Status = SKIP_TRANSFORMATION": "a.x > t.z transformation; a.y > t filter",
	} {
		for _, query := range []string{"select x, y from a", "select * from a"} {
			t.Run(code, func(t *testing.T) {
				expectFlow(t, transformation("in>js>out", input("in", query),
					"js ScriptValueMod jsScripts{jsScript{jsScript_script=`"+code+"`}} fields{field{name=z}}",
					output+" specify_fields=Y fields{field{column_name=z stream_name=z}}"), want)
			})
		}
	}
}

// Each step ends a flow from SELECT x, y FROM a.
func TestOutputs(t *testing.T) {
	for step, want := range map[string]string{
		"TableOutput connection=hive schema=ods table=T specify_fields=Y fields{field{column_name=c stream_name=y}}":        "a.y > ods.t.c",
		"TableOutput connection=my table=t specify_fields=N fields{field{column_name=c stream_name=y}}":                     "a.x > t.x; a.y > t.y",
		"InsertUpdate connection=my lookup{table=t key{name=x field=id} value{name=c rename=y}}":                            "a.x > t join; a.y > t.c",
		"Delete connection=my lookup{table=t key{name=x field=id}}":                                                         "a.x > t join; t.id > t join",
		"PGBulkLoader connection=my table=t mapping{stream_name=c field_name=x}":                                            "a.x > t.c",
		"DimensionLookup connection=my table=t update=Y fields{key{name=x lookup=k} field{name=y lookup=c}}":                "a.x > t.k; a.x > t join; a.y > t.c",
		"ExecSQL connection=my sql=`insert into t (c, d) values ('?', ? + 1)` arguments{argument{name=y} argument{name=x}}": "a.y > t.c; a.x > t.d transformation",
		"ExecSQL connection=my set_params=Y sql=`delete from t where '?' = ?` arguments{argument{name=y}}":                  "a.y > t filter",
		"ExecSQL connection=my sql=`update t_? set c = '?_?'` arguments{argument{name=x} argument{name=y}}":                 "a.y > t_${x}.c transformation; ! unknown_variable x t_${x}",
		"SafeCombinationLookup connectionWrite=my table=t fields{key{name=x lookup=k}}":                                     "a.x > t.k; a.x > t join",
		"TextFileOutput file{name=/out/day extention=csv} fields{field{name=y}}":                                            "a.y > file:/out/day.csv.y", //nolint:misspell // as Kettle spells it
		"KafkaProducerOutput topic=events messageField=y":                                                                   "a.y > kafka:events.message",
		"SearchEngineOutput index=i": "! unsupported SearchEngineOutput",
	} {
		t.Run(strings.Fields(step)[0], func(t *testing.T) {
			expectFlow(t, transformation("in>out", input("in", "select x, y from a"), "out "+step), want)
		})
	}
}

func TestFlows(t *testing.T) {
	a, b := input("a", "select x, y from a"), input("b", "select x, v from b")
	onlyV := output + " specify_fields=Y fields{field{column_name=v stream_name=v}}"
	for name, c := range map[string][2]string{
		"two flows in a file stay apart": {
			transformation("a>out b>u", a, b, output, "u TableOutput connection=my table=u"), "a.x > t.x; a.y > t.y; b.x > u.x; b.v > u.v",
		},
		"a disabled hop carries nothing": {transformation("a>out b/out", a, b, output), "a.x > t.x; a.y > t.y"},
		"nothing runs after a disabled hop": {
			transformation("a/l>out", a, "l DBLookup connection=my lookup{table=b value{name=v}}", output), "",
		},
		"hops into one step unite by position": {transformation("a>out b>out", a, b, output), "a.x > t.x; a.y > t.y; b.x > t.x; b.v > t.y"},
		"a watermark filters": {
			transformation("b>a>out", b, input("a", "select x, ? as run from a where y > ?")+" lookup=b", output),
			"a.x > t.x; a.y > t filter; b.x > t.run transformation; b.v > t filter",
		},
		"stream lookup": {
			transformation("a>l>out b>l", a, b, "l StreamLookup from=b lookup{key{name=y field=x} value{name=v rename=w}}", output),
			"a.x > t.x; a.y > t.y; a.y > t join; b.x > t join; b.v > t.w",
		},
		"merge join": {
			transformation("b>j>out a>j", a, b, "j MergeJoin step1=a step2=b keys_1{key=y} keys_2{key=x}", output),
			"a.x > t.x; a.y > t.y; b.x > t.x_1; b.v > t.v; a.y > t join; b.x > t join",
		},
		"a field of one unknown table is its column": {transformation("a>out", input("a", "select * from a"), onlyV), "a.v > t.v"},
		"a field of two is a gap": {
			transformation("a>j>out b>j", input("a", "select * from a"), input("b", "select * from b"), "j JoinRows", onlyV),
			"a > t; b > t; ! ambiguous_column v t",
		},
		"an unknown step keeps the table edge": {
			transformation("a>m>out", input("a", "select * from a"), "m Mystery", onlyV), "a > t; ! unsupported Mystery t",
		},
		"files that a step lists": {
			transformation("l>in>out", "l GetFileNames file{name=/in/shop filemask=.*}", "in TextFileInput accept_filenames=Y accept_field=filename fields{field{name=v}}", output),
			"file:/in/shop.v > t.v",
		},
	} {
		t.Run(name, func(t *testing.T) { expectFlow(t, c[0], c[1]) })
	}
}

func TestFormulas(t *testing.T) {
	text := transformation("in>keep>js>name>out", input("in", "select a.x + 1 as x, y from a where y > 2"), output,
		"keep FilterRows compare{condition{leftvalue=y function=< value{text=3}}}",
		"js ScriptValueMod jsScripts{jsScript{jsScript_script='var p = y * 4; var z = p'}} fields{field{name=z}}",
		"name SelectValues fields{meta{name=x rename=w}}")
	formulas := func(text string) map[string]uint64 {
		return analyze(map[string]string{"a.ktr": text}, repo.Options{})[0].Formulas["mysql:s.t"]
	}
	before := formulas(text)
	for edit, want := range map[[2]string]string{
		{"+ 1", "+ 9"}: "w", {"&gt; 2", "&gt; 9"}: "rows", {">3<", ">9<"}: "rows", {"* 4", "* 9"}: "z",
		{"a.x + 1 as x, y from a", "B.X+1 x, y FROM a b"}: "", {"keep", "other name"}: "",
	} {
		var changed string
		for column, formula := range formulas(strings.ReplaceAll(text, edit[0], edit[1])) {
			if formula != before[column] {
				changed += cmp.Or(column, "rows")
			}
		}
		if changed != want {
			t.Errorf("%q changed %q, want %q", edit, changed, want)
		}
	}
}

func TestMapping(t *testing.T) {
	expect(t, analyze(map[string]string{
		"a.ktr": transformation("in>m>out", input("in", "select x, y from a"), output,
			"m Mapping filename='${Internal.Entry.Current.Directory}/lib/name.ktr' mappings{input{mapping{rename_on_output=Y connector{parent=x child=code}}} "+
				"output{mapping{connector{parent=name child=z}}} parameters{variablemapping{variable=TABLE input=b}}}"),
		"lib/name.ktr": transformation("i>l>o", "i MappingInput", "o MappingOutput",
			"l DBLookup connection=my lookup{table='${TABLE}' key{name=code field=id} value{name=name}}"),
	}, repo.Options{}), "a.x > t.x; a.y > t.y; a.x > t join; b.id > t join; b.name > t.z")
}

// However a chain renames and reorders its fields, and in whatever order the file lists its steps, each column of the
// target has the source that the same moves give a plain list.
func TestRandomRenames(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 50 {
		names, origins := []string{"p", "q", "r", "s"}, []string{"p", "q", "r", "s"}
		steps, hops := []string{input("in", "select p, q, r, s from a"), output}, "in"
		for i := range 1 + random.IntN(6) {
			var settings string
			var nextNames, nextOrigins []string
			for _, letter := range random.Perm(6)[:1+random.IntN(5)] {
				from, name := random.IntN(len(names)), string(rune('p'+letter))
				settings += fmt.Sprintf(" field{name=%s rename=%s}", strings.ToUpper(names[from]), name)
				nextNames, nextOrigins = append(nextNames, name), append(nextOrigins, origins[from])
			}
			names, origins = nextNames, nextOrigins
			steps, hops = append(steps, fmt.Sprintf("s%d SelectValues fields{%s}", i, settings)), fmt.Sprintf("%s>s%d", hops, i)
		}
		random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
		var want string
		for i, name := range names {
			want += fmt.Sprintf("a.%s > t.%s;", origins[i], name)
		}
		expectFlow(t, transformation(hops+">out", steps...), want)
	}
}

func TestALookupCountsOnlyWhereItMatters(t *testing.T) {
	const city = "city DBLookup connection=my lookup{table=city key{name=x field=id} value{name=land}"
	const land = "land DBLookup connection=my lookup{table=land key{name=land field=id} value{name=flag}}"
	writes := func(field string) string {
		return output + " specify_fields=Y fields{field{column_name=c stream_name=" + field + "}}"
	}
	in := input("in", "select x, y from a")
	expectFlow(t, transformation("in>city>land>out", in, city+"}", land, writes("y")), "a.y > t.c")
	expectFlow(t, transformation("in>city>land>out", in, city+" eat_row_on_failure=Y}", land, writes("y")), "a.y > t.c; a.x > t join; city.id > t join")
	expectFlow(t, transformation("in>city>land>out", in, city+"}", land, writes("flag")),
		"land.flag > t.c; land.id > t join; city.land > t join; city.id > t join; a.x > t join")
}

func TestOutputsAreNeverPassedOver(t *testing.T) {
	results := analyze(map[string]string{"a.ktr": transformation("rows>id>out", "rows RowGenerator", "id Sequence valuename=id", output)}, repo.Options{})
	if steps := results[0].Job.Steps; len(steps) != 1 || steps[0].Target != "mysql:s.t" {
		t.Errorf("generated rows gave %+v", steps)
	}
	expect(t, analyze(map[string]string{"a.ktr": transformation("in>out", "in CsvInput", output)}, repo.Options{}), "! unsupported t")
}

func TestInjectionHidesOnlyItsTargets(t *testing.T) {
	expect(t, analyze(map[string]string{
		"a.ktr": transformation("", "inject MetaInject filename=template.ktr mappings{mapping{target_step_name=set}}"),
		"template.ktr": transformation("set>out fixed>other", input("set", "select x from placeholder"), output,
			input("fixed", "select y from b"), "other TableOutput connection=my table=u"),
	}, repo.Options{}), "b.y > u.y; ! unsupported MetaInject t")
}

func TestListsOfAllowedValuesFeedNoField(t *testing.T) {
	expect(t, analyze(map[string]string{"a.ktr": transformation("in>check>out list>check", input("in", "select x from a"), input("list", "select y from b"),
		"check Validator validator_field{name=x is_sourcing_values=Y sourcing_step=list sourcing_field=y}", output)}, repo.Options{}),
		"a.x > t.x; a.x > t filter; b.y > t filter")
}

func TestFieldsRemovedFromAnUnknownShapeFeedNothing(t *testing.T) {
	expect(t, analyze(map[string]string{
		"t.sql": "create table s.t (id int, phone int, old int, new int) engine=InnoDB",
		"a.ktr": transformation("in>trim>out", input("in", "select * from a"), "trim SelectValues fields{remove{name=phone} meta{name=old rename=new}}", output),
	}, repo.Options{}), "a.id > t.id; a.old > t.new")
}
