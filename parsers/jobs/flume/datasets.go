package flume

import (
	"cmp"
	"path"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/schedule"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// The options of Flume's components that are not followed because they need not be.
var harmless = transfer.HarmlessOptions(`selector* interceptors* headers.* hdfs.* kafka.* sink.* serializer* deserializer* producer.*
	consumer.* hive.metastore hive.partition hive.txnsPerBatchAsk autoCreatePartitions useLocalTimeStamp round* positionFile skipToEnd
	byteOffsetHeader fileHeader* basenameHeader* fileSuffix deletePolicy trackingPolicy trackerDir includePattern ignorePattern consumeOrder
	pollDelay recursiveDirectorySearch decodeErrorPolicy backoff* restart* shell migrateZookeeperOffsets zookeeperConnect groupId
	requiredAcks pollTimeout defaultPartitionId partitionIdHeader useFlumeEventFormat readSmallestOffset header.* timestampHeader
	keyHeader columnFamily zookeeperQuorum znodeParent coalesceIncrements enableWal indexType clusterName ttl transactionCapacity keep-alive`)

var (
	dateEscapes = lazy.Regexp(`%[A-Za-z](?:[-_]?%[A-Za-z])*`)
	header      = lazy.Regexp(`%\{([^}]*)\}`)
)

// datasets gives what a component reads or writes. If its settings do not say, that is a gap.
func (c config) datasets(part *component) (found []resolve.Dataset) {
	command := strings.Fields(part.First("command"))
	switch kind := part.kind; {
	case strings.Contains(kind, "kafka"):
		found = c.topics(part)
	case (kind == "hdfs" || strings.HasSuffix(kind, ".hdfseventsink")) && part.First("hdfs.path") != "":
		found = []resolve.Dataset{{Path: part.First("hdfs.path")}}
	case part.First("hive.table") != "":
		found = []resolve.Dataset{transfer.Table(connection.Info{Database: part.First("hive.database")}, part.First("hive.table"))}
	case strings.Contains(kind, "hbase") && part.First("table") != "":
		found = []resolve.Dataset{transfer.Table(connection.Product("hbase"), part.First("table"))}
	case strings.Contains(kind, "elasticsearch"):
		at := connection.Info{System: "elasticsearch", Host: transfer.FirstHost(part.First("hostNames"))}
		found = []resolve.Dataset{transfer.Table(at, cmp.Or(part.First("indexName"), "flume"))}
	case strings.Contains(kind, "taildir"):
		for _, group := range strings.Fields(part.First("filegroups")) {
			found = append(found, resolve.Dataset{Path: "file:" + path.Dir(part.First("filegroups."+group))})
		}
	case part.First("spoolDir", "sink.directory") != "":
		found = []resolve.Dataset{{Path: "file:" + part.First("spoolDir", "sink.directory")}}
	case len(command) > 1 && (path.Base(command[0]) == "tail" || command[0] == "cat"):
		for _, word := range command[1:] {
			if word == "|" {
				break
			}
			if word[0] != '-' && strings.ContainsAny(word, "/.") {
				found = append(found, resolve.Dataset{Path: "file:" + word})
			}
		}
	}
	if part.placed = len(found) > 0; !part.placed {
		c.gap(part, "is of the type "+cmp.Or(part.First("type"), "none")+", and names no dataset in a known way")
	}
	return found
}

func (c config) topics(part *component) (found []resolve.Dataset) {
	at := connection.Info{System: "kafka", Host: transfer.FirstHost(part.First("kafka.bootstrap.servers", "brokerList"))}
	names := strings.FieldsFunc(part.First("kafka.topics", "kafka.topic", "topic"), func(r rune) bool { return r == ',' || r == ' ' })
	switch pattern := part.First("kafka.topics.regex"); {
	case pattern != "":
		names = []string{pattern}
		c.gap(part, "reads all that matches "+pattern+", which only its server can list")
	case len(names) > 0:
	case strings.Contains(part.name, ".channels."):
		names = []string{"flume-channel"}
	case strings.Contains(part.name, ".sinks."):
		names = []string{"default-flume-topic"}
	}
	for _, name := range names {
		found = append(found, transfer.Table(at, name))
	}
	return found
}

// targets gives where a sink puts a flow. A Kafka sink takes the topic in an event's header over its own.
func (c config) targets(sink *component, f flow) []resolve.Dataset {
	targets := c.datasets(sink)
	name := cmp.Or(sink.First("topicHeader"), "topic")
	overrides := strings.Contains(sink.kind, "kafka") && !strings.EqualFold(sink.First("allowTopicOverride"), "false")
	for i := range targets {
		to := &targets[i]
		topic, has := f.headers[name]
		if overrides && f.altered {
			c.gap(sink, "writes to the topic in the header "+name+" if there is one, and code that is not read may set it")
		} else if overrides && has {
			to.Name = topic
		}
		to.Name, to.Path = f.fill(to.Name), f.fill(to.Path)
	}
	return targets
}

// fill writes Flume's escapes for the time as the date, and those for unknown headers as variables.
func (f flow) fill(name string) string {
	return dateEscapes().ReplaceAllLiteralString(eval.Fill(header().ReplaceAllString(name, "$${$1}"), f.headers), schedule.Date)
}
