package kettle

import (
	"cmp"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
)

// A stepType says what one type of step does to its rows.
type stepType struct {
	trace    func(v *visit)
	source   bool // it runs even if no rows flow in
	connects bool // it names a database connection
}

// stepTypes is made on first use; the functions in it refer back to it through the steps that call other flows.
func stepTypes() map[string]stepType {
	stepTypesOnce.Do(func() { stepTypesByName = listStepTypes() })
	return stepTypesByName
}

var (
	stepTypesOnce   sync.Once
	stepTypesByName map[string]stepType
)

// kindOf takes a plug-in that is named after a database step, such as CachingDBLookup, for that step. Such plug-ins
// extend it, and save the same settings.
func kindOf(name string) string {
	name = cmp.Or(hopTypes[name], name)
	if _, known := stepTypes()[name]; !known {
		for _, kind := range []string{"CombinationLookup", "DimensionLookup", "DBLookup", "InsertUpdate", "TableInput", "TableOutput"} {
			if strings.HasSuffix(name, kind) {
				return kind
			}
		}
	}
	return name
}

func listStepTypes() map[string]stepType {
	types := map[string]stepType{}
	enter := func(like stepType, group map[string]func(v *visit)) {
		for names, trace := range group {
			for name := range strings.FieldsSeq(names) {
				types[name] = stepType{trace, like.source, like.connects}
			}
		}
	}
	enter(stepType{source: true, connects: true}, map[string]func(v *visit){
		"TableInput": tableInput,
		"ExecSQL":    execSQL,
		"DBProc":     callProcedure,
	})
	enter(stepType{connects: true}, map[string]func(v *visit){
		"MsSqlServerBulkLoader RedshiftBulkLoader SnowflakeBulkLoader CrateDBBulkLoader": tableOutput,
		"TableOutput VerticaBulkLoader":             tableOutput,
		"InsertUpdate Update SynchronizeAfterMerge": update,
		"Delete": update,
		"PGBulkLoader MySQLBulkLoader OraBulkLoader": bulkLoad,
		"GPBulkLoader GPLoad MonetDBBulkLoader":      bulkLoad,
		"DBLookup":                                   databaseLookup,
		"DBJoin":                                     databaseJoin,
		"DimensionLookup CombinationLookup":          dimensionLookup,
	})
	enter(stepType{source: true}, map[string]func(v *visit){
		"TextFileInput OldTextFileInput HadoopFileInputPlugin CsvInput FixedInput ExcelInput": fileInput,
		"JsonInput getXMLData YamlInput LoadFileInput PropertyInput S3CSVINPUT":               fileInput,
		"BeamInput SparkFileInput CubeInput XBaseInput ParallelGzipCsvInput":                  fileInput,
		"MetaInject":                     inject,
		"XMLInputStream":                 xmlStream,
		"GetFileNames GetSubFolders":     fileNames,
		"RowsFromResult FilesFromResult": resultRows,
		"MappingInput RecordsFromStream": mappingInput,
		"Mapping SimpleMapping":          mapping,
		"KafkaConsumerInput":             kafkaInput,
		"MongoDbInput":                   mongoInput,
		"RowGenerator DataGrid SystemInfo GetVariable RandomValue Fake": generate,
	})
	enter(stepType{}, map[string]func(v *visit){
		"TextFileOutput TextFileOutputLegacy HadoopFileOutputPlugin S3FileOutputPlugin": fileOutput,
		"ExcelOutput TypeExitExcelWriterStep XMLOutput JsonOutput":                      fileOutput,
		"ParquetFileOutput BeamOutput SparkFileOutput CubeOutput EnhancedJsonOutput":    fileOutput,
		"ParquetFileInput":                         parquetInput,
		"MongoDbOutput":                            mongoOutput,
		"KafkaProducerOutput":                      kafkaOutput,
		"TransExecutor JobExecutor SingleThreader": executor,

		"Dummy WriteToLog Abort Delay BlockingStep BlockUntilStepsFinish Append PrioritizeStreams Mail SetVariable": func(*visit) {},
		"RowsToResult FilesToResult MappingOutput BeamWindow DetectEmptyStream ProcessFiles ReservoirSampling":      func(*visit) {},

		"SelectValues":               selectValues,
		"FilterRows":                 shapeBy(graph.Filter, conditionFields),
		"JavaFilter":                 shapeBy(graph.Filter, func(v *visit) []string { return v.fieldsIn(v.get("condition")) }),
		"SwitchCase":                 shapeBy(graph.Filter, namesAt("fieldname")),
		"Validator":                  validate,
		"SortRows SortedMerge":       shapeBy(graph.Sort, namesAt("fields/field/name")),
		"Unique UniqueRowsByHashSet": both(shapeBy(graph.GroupBy, namesAt("fields/field/name")), constants("count_field")),

		"Sequence":                  constants("valuename"),
		"SampleRows":                constants("linenumfield"),
		"CloneRow":                  constants("cloneflagfield", "clonenumfield"),
		"DetectLastRow":             constants("resultfieldname"),
		"Constant SetValueConstant": literals,

		"StringOperations StringCut ReplaceString": formula{each: "fields/field", to: "out_stream_name in_stream_name", from: "in_stream_name replace_field_by_string"}.trace,
		"NullIf":               formula{each: "fields/field", to: "name", from: "name"}.trace,
		"SetValueField":        formula{each: "fields/field", to: "name", from: "replaceby", kind: graph.Identity}.trace,
		"ValueMapper":          formula{to: "target_field field_to_use", from: "field_to_use"}.trace,
		"NumberRange":          formula{to: "outputField", from: "inputField"}.trace,
		"CheckSum":             formula{to: "resultfieldName", from: "fields/field/name"}.trace,
		"AddXML":               formula{to: "valueName", from: "fields/field/name"}.trace,
		"XSLT":                 formula{to: "resultfieldname", from: "fieldname"}.trace,
		"FileExists":           formula{to: "resultfieldname", from: "filenamefield"}.trace,
		"FieldsChangeSequence": formula{to: "resultfieldName", from: "fields/field/name", kind: graph.Window}.trace,
		"SplitFieldToRows3":    both(formula{to: "newfield", from: "splitfield"}.trace, constants("rownum_field")),
		"IfNull":               ifNull,
		"Coalesce":             coalesce,
		"Flattener Flatterner": flatten,
		"StepMetastructure":    describe,
		"ConcatFields":         concatFields,
		"FieldSplitter":        splitField,
		"RegexEval":            regexEval,
		"Calculator":           calculator,
		"Formula Janino":       formulas,
		"ScriptValueMod":       javaScript,
		"UserDefinedJavaClass": javaClass,

		"StreamLookup":          streamLookup,
		"FuzzyMatch":            fuzzyMatch,
		"StreamSchema":          mergeByName,
		"MergeJoin":             mergeJoin,
		"MultiwayMergeJoin":     multiwayJoin,
		"JoinRows":              joinRows,
		"MergeRows":             mergeRows,
		"GroupBy MemoryGroupBy": groupBy,
		"AnalyticQuery":         analyticQuery,
		"Normaliser":            normalise,
		"Denormaliser":          denormalise,
	})
	return types
}

func both(first, second func(v *visit)) func(v *visit) {
	return func(v *visit) {
		first(v)
		second(v)
	}
}
