package datax

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// The options of DataX's and DataWorks's plugins that are not followed because they need not be.
var harmless = transfer.HarmlessOptions(`connection datasource envType guid tableComment mandatoryEncoding dryRun checkSlave hint
	readerHint weakRead reuseConn savePoint splitMode splitFactor splitPkSql samplePercentage splitKey splitPoint appName driver* drivers
	writeMode obWriteMode onConflictColumn emptyAsNull nullMode nullFormat truncate overWrite ignoreInsert insertIgnore lifeCycle
	shareDataSource partitionName partitionType readByPartition useOdpMode odpHost obConfigUrl rsUrl memstoreThreshold insertBulkMode
	fileName fileType fileSystemType suffix skipHeader skipEmpty* csvReaderConfig csvWriterConfig textReaderConfig excel* outputSheetName
	quoteChar hadoopConfig hiveVersion parquet* dataxParquetMode supportHiveDateTime successOnNo* markDo* syncMode enableInnerSplit
	protocol connectPattern proxy* cname encrypt writeSingleObject generateEmptyFile odpsServer tunnelServer accountType
	packageAuthorizedProject consistencyCommit overLengthRule enableOverLengthOutput supportDynamicPartition hbaseConfig kuduConfig mode
	range startRowkey endRowkey isBinaryRowkey walFlag autoFlush thinClient queryServerAddress serialization consistancyLevel
	allowFiltering asyncWrite connectionsPerHost labelPrefix flushQueueLength clusterName loadProps streamLoadProps primaryKey
	replicaCount skipFail beginDateTime endDateTime beginTimestampMillis shard shardId timeStampUnit cleanup discovery multiThread
	ignoreWriteError ignoreParseError dynamic settings splitter type indexType esVersion actionType primaryKeyInfo sliceRecordCount
	print upsertInfo schemaCreateMode enableDynamicSchema newVersion ack acks kafkaConfig groupId useSpecialSecret
	ignoreTagsUnmatched client directPath database`)

// A plugin is the reader or the writer of a job.
type plugin struct {
	*transfer.Options
	name        string
	parameter   *hocon.Node
	connections []*transfer.Options // one that has no such list is its own
}

type content struct {
	reader, writer plugin
	transformers   []*hocon.Node
}

func contentOf(root *hocon.Node) (c content) {
	if contents := root.Get("job.content", "configuration").Items(); len(contents) > 0 { // DataX uses only the first
		first := contents[0]
		return content{pluginOf(first.Get("reader")), pluginOf(first.Get("writer")), first.Get("transformer").Items()}
	}
	for _, step := range root.Get("steps").Items() {
		switch step.First("category") {
		case "reader":
			c.reader = pluginOf(step)
		case "writer":
			c.writer = pluginOf(step)
		default:
			if len(step.Get("parameter").Fields()) > 0 {
				c.transformers = append(c.transformers, step)
			}
		}
	}
	return c
}

func pluginOf(node *hocon.Node) plugin {
	name := strings.ToLower(node.First("stepType", "plugin", "name"))
	p := plugin{name: strings.TrimSuffix(strings.TrimSuffix(name, "reader"), "writer"), parameter: node.Get("parameter")}
	if p.parameter == nil && name != "" {
		p.parameter = &hocon.Node{Line: node.Line}
	}
	p.Options = transfer.OptionsOf(p.parameter)
	for _, entry := range p.parameter.Get("connection").Items() {
		p.connections = append(p.connections, p.With(entry))
	}
	if len(p.connections) == 0 {
		p.connections = []*transfer.Options{p.Options}
	}
	return p
}

func (p plugin) unfollowed(f jobFile) (gaps []graph.Gap) {
	p.Skip("column")
	for _, options := range p.connections {
		gaps = append(gaps, options.Unfollowed(harmless, f.origin.File, "the plugin "+p.name, f.text)...)
	}
	if node := p.Get("loadProps", "streamLoadProps").Get(transfer.LoadProperties...); node != nil && !repeatsColumns(node, p) {
		gaps = append(gaps, transfer.NotFollowed(f.origin.File, node, "the load into "+p.name, f.text))
	}
	return gaps
}

// repeatsColumns reports whether a load's list of columns is only the plugin's own again.
func repeatsColumns(property *hocon.Node, p plugin) bool {
	return slices.EqualFunc(strings.Split(property.Text, ","), columnNames(p.Get("column")), func(a, b string) bool {
		return resolve.ColumnName(a) == resolve.ColumnName(b)
	})
}
