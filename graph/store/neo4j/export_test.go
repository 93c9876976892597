package neo4j

// MigratedAtOnce lets a test make many batches of few jobs.
var MigratedAtOnce = &migratedAtOnce
