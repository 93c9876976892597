package kettle

import (
	"cmp"
	"html"
	"path"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/lang/shell"
)

// Apache Hop keeps Kettle's files under other names, and its connections and variables in JSON files of a project.

func isHopFile(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".hpl" || extension == ".hwf"
}

// hopTypes has Kettle's name for each type of step that Hop renamed.
var hopTypes = map[string]string{
	"TextFileInput2": "TextFileInput", "CSVInput": "CsvInput", "ExecSql": "ExecSQL", "MySqlBulkLoader": "MySQLBulkLoader",
	"PipelineExecutor": "TransExecutor", "WorkflowExecutor": "JobExecutor", "MultiMapping": "Mapping", "BlockingTransform": "BlockingStep",
	"BlockUntilTransformsFinish": "BlockUntilStepsFinish", "TypeExitExcelWriterTransform": "TypeExitExcelWriterStep",
	"KafkaConsumer": "KafkaConsumerInput", "TransformMetaStructure": "StepMetastructure", "Injector": "RecordsFromStream",
}

var (
	hopTags  = map[string]string{"pipeline": "transformation", "workflow": "job", "actions": "entries", "action": "entry"}
	hopWords = strings.NewReplacer("transform", "step", "Transform", "Step")
)

func (e *element) useKettleTags() {
	if tag, ok := hopTags[e.tag]; ok {
		e.tag = tag
	} else if strings.Contains(e.tag, "ransform") {
		e.tag = hopWords.Replace(e.tag)
	}
	for c := e.child; c != nil; c = c.next {
		c.useKettleTags()
	}
}

// A project is the folder of a project-config.json. Without one, it has no folders and no variables.
type project struct {
	vars     variables
	metadata []string // folders, from the source's root
	closed   bool     // it has all its metadata itself
}

func projectOf(job parsers.Builder, file string) *project {
	for home := path.Dir(file); ; home = path.Dir(home) {
		if config, ok := job.At(path.Join(home, "project-config.json")); ok {
			found, _ := job.Once("hop project "+home, func(job parsers.Builder) any { return readProject(job, config) }).(*project)
			return found
		}
		if home == "." || home == "/" {
			return &project{}
		}
	}
}

func readProject(job parsers.Builder, config parsers.File) *project {
	home := path.Dir(config.Path)
	root := openJSON(job, config.Path)
	p := &project{vars: variablesIn(root.Get("config.variables")), closed: cmp.Or(root.First("parentProjectName"), "default") == "default"}
	p.vars["PROJECT_HOME"] = path.Join("/", home)
	// Which environment a run takes is not known, so a variable has a value only if all that set it agree.
	agreed := map[string]bool{}
	for _, name := range environmentFiles(job, home, p.vars) {
		for variable, value := range variablesIn(openJSON(job, name).Get("variables")) {
			if same, seen := agreed[variable]; !seen || same && p.vars[variable] == value {
				agreed[variable], p.vars[variable] = true, value
			} else {
				agreed[variable] = false
				delete(p.vars, variable)
			}
		}
	}
	for folder := range strings.SplitSeq(cmp.Or(root.First("metadataBaseFolder"), "${PROJECT_HOME}/metadata"), ",") {
		if folder = cleanPath(p.vars.expand(strings.TrimSpace(folder))); !path.IsAbs(folder) {
			folder = path.Join("/", home, folder)
		}
		p.metadata = append(p.metadata, folder[1:])
	}
	return p
}

// environmentFiles gives those that the project's hop-config.json lists, or else those beside it that are named as Hop suggests.
func environmentFiles(job parsers.Builder, home string, vars variables) (names []string) {
	for _, environment := range openJSON(job, path.Join(home, "hop-config.json")).Get("projectsConfig.lifecycleEnvironments").Items() {
		for _, name := range environment.Strings("configurationFiles") {
			names = append(names, strings.TrimPrefix(cleanPath(vars.expand(name)), "/"))
		}
	}
	if browser, ok := job.(shell.Browser); ok && names == nil {
		for _, name := range browser.Glob(shell.Root+"/"+home+"/*-config.json", "") {
			names = append(names, path.Join(home, name))
		}
	}
	return names
}

func variablesIn(list *hocon.Node) variables {
	vars := variables{}
	for _, variable := range list.Items() {
		vars.set(variable.First("name"), variable.First("value"))
	}
	return vars
}

// openJSON reads the file at a path from the source's root. It is nil if there is none, or if it is broken.
func openJSON(job parsers.Builder, name string) *hocon.Node {
	file, ok := job.At(name)
	if !ok {
		return nil
	}
	job.Open(shell.Root+"/"+name, name)
	root, err := hocon.Parse(file.Text, 1)
	if err != nil {
		job.Gap(transfer.Unreadable(name, err, "file of Hop's", file.Text))
	}
	return root
}

// metadata finds an object of a kind in the project, or else in the nearest that may be its parent.
func (r *run) metadata(kind, name string) *hocon.Node {
	if r.project == nil || name == "" {
		return nil
	}
	relative := kind + "/" + name + ".json"
	for _, folder := range r.project.metadata {
		if root := openJSON(r.job, path.Join(folder, relative)); root != nil {
			return root
		}
	}
	if browser, ok := r.job.(shell.Browser); ok && !r.project.closed {
		if file, ok := browser.Peek("metadata/"+relative, r.file); ok && path.Base(path.Dir(file.Path)) == kind {
			return openJSON(r.job, file.Path)
		}
	}
	return nil
}

// hopConnection gives a connection's JSON as the element that Kettle would have.
func (r *run) hopConnection(name string) *element {
	products := r.metadata("rdbms", name).Get("rdbms").Fields()
	if len(products) == 0 {
		return nil
	}
	settings, attributes := products[0], &element{tag: "attributes"}
	for _, attribute := range settings.Get("attributes").Fields() {
		attributes.prepend((&element{tag: "attribute"}).with("code", attribute.Key).with("attribute", attribute.Text))
	}
	definition := (&element{child: attributes}).with("type", cmp.Or(settings.First("pluginId"), settings.Key))
	for tag, key := range map[string]string{"server": "hostname", "port": "port", "database": "databaseName", "username": "username", "url": "manualUrl"} {
		definition.with(tag, settings.First(key))
	}
	return definition
}

func (e *element) prepend(child *element) { e.child, child.next = child, e.child }

func (e *element) with(tag, text string) *element {
	e.prepend(&element{tag: tag, raw: html.EscapeString(text)})
	return e
}

// schemaOf gives the fields of a step's files, if it leaves them to a definition in the project.
func (r *run) schemaOf(e *element) (names []string) {
	definition := r.metadata("file-definition", r.vars.expand(e.get("file_description_name")))
	if e.is("ignoreFields") || e.is("ignore_fields") || e.find("fields/field") == nil {
		definition = cmp.Or(definition, r.metadata("schema-definition", r.vars.expand(e.get("schemaDefinition", "schema_definition"))))
	}
	for _, field := range definition.Get("fieldDefinitions").Items() {
		names = append(names, field.First("name"))
	}
	return names
}

func (r *run) mongoDatabase(e *element) database {
	name := r.vars.expand(e.get("connection"))
	settings := r.metadata("mongodb-connection", name)
	at := database{
		System: "mongodb", Host: transfer.FirstHost(r.vars.expand(cmp.Or(e.get("hostname", "mongo_host"), settings.First("hostname")))),
		Database: r.vars.expand(cmp.Or(e.get("db_name", "mongo_db"), settings.First("dbName"))),
	}
	if at.Database == "" {
		at.Database = r.vars.expand(variableFor(name))
	}
	return at
}
