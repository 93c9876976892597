package seatunnel

import "github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"

// The options of SeaTunnel's connectors and transforms that are not followed because they need not be.
var harmless = transfer.HarmlessOptions(`plugin_input plugin_output source_table_name result_table_name driver properties connection*
	partition_num partition_lower_bound partition_upper_bound num_partitions lower_bound upper_bound split.* chunk-key* sample-sharding*
	inverse-sampling* decimal_type_narrowing int_type_narrowing handle_blob_as_string use_select_count skip_analyze catalog startup.*
	stop.* start.* start_mode* cursor.* server-id slot.name decoding.plugin.name debezium exactly_once incremental.* snapshot.*
	table-names-config schema-names schema-changes.enabled database-pattern pd-addresses tikv.* use_regex pattern primary_keys primary_key
	support_upsert* enable_upsert* upsert-enable is_exactly_once is_primary_key_updated xa_data_source_class_name auto_commit field_ide
	generate_sink_sql use_copy_statement create_index transaction* schema_save_mode save_mode* overwrite multi_table_sink_replica sink.*
	labelPrefix needs_unsupported_type_casting doris.* starrocks.config selectdb.config clickhouse.config cluster-name load-url scan_*
	split_mode sharding_key allow_experimental* bulk_size kafka.config pulsar.config rabbitmq.config consumer* producer* commit* semantics
	partition partition_key_fields assign_partitions message.routing.mode protobuf_* subscription.name admin.service-url acl.enabled
	tmp_path custom_filename file_name_expression filename_* file_filter_pattern have_partition partition_by partition_dir_expression
	is_partition_field_write_in_file is_enable_transaction enable_header_write single_file_mode create_empty_file* parse_partition_from_path
	skip_header_row_number csv_use_header_line sheet_name excel_engine xml_* parquet_avro* hdfs_site_path hive_site_path hadoop* hive.hadoop*
	fs.s3a.* metastore_uri abort_drop_partition_metadata catalog_name catalog_type catalog_uri warehouse iceberg.* paimon.* dynamic-bucket*
	case_sensitive start_snapshot* end_snapshot* use_snapshot* stream_scan_strategy table_dfs_path conf_files_path table_type op_type
	record_key_fields partition_fields index_type index_class_name cdc_enabled key_delimiter scroll_time array_column datacenter
	consistency_level async_write null_mode wal_write hbase_extra_config ttl client_worker_count session_flush_mode ignore_not_* flat.*
	buffer-flush* virtual_host epoch enable_auto_id enable_dynamic_field row_error_handle_way column_error_handle_way engine separator
	replacement is_regex replace_first regex_pattern default_values include_kinds exclude_kinds transform_type convert_case model*
	api_path oauth_path custom_config prompt output_data_type single_vectorized_input_number dimension algorithm key mode openai.*
	schema uri key_time key_tags match.projection partition.split-* upsert-key durable exclusive auto_delete project_id
	include.schema.changes debezium.* query_type es.mapping.*`)
