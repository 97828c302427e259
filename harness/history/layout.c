#include "history/layout.h"

#include <stddef.h>

const char *const read_scope_names[] = {"head", "version", "keys", NULL};
const char *const phase_names[] = {"setup", "load", "recovery", "audit", "probe", NULL};

const char *const query_shape_names[] = {"scan", "filter", "count", "extremes", NULL};

const char history_schema[] =
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);\n"
    "CREATE TABLE versions (package TEXT PRIMARY KEY, version TEXT NOT NULL);\n"
    "CREATE TABLE events (at_us INT NOT NULL, node TEXT, what TEXT NOT NULL);\n"
    "CREATE TABLE operations (id INTEGER PRIMARY KEY, actor TEXT NOT NULL, kind TEXT NOT NULL,\n"
    "  phase TEXT NOT NULL, begin_us INT NOT NULL, end_us INT, outcome TEXT, handle TEXT,\n"
    "  version TEXT, error TEXT, unexplained INT NOT NULL DEFAULT 0);\n"
    "CREATE TABLE operation_keys (operation INT NOT NULL, key INT NOT NULL);\n"
    "CREATE TABLE operation_rows (write_id INTEGER PRIMARY KEY, operation INT NOT NULL,\n"
    "  key INT NOT NULL, prev INT, payload TEXT NOT NULL);\n"
    "CREATE TABLE reads (id INTEGER PRIMARY KEY, operation INT NOT NULL, actor TEXT NOT NULL,\n"
    "  scope TEXT NOT NULL, version TEXT, end_us INT NOT NULL);\n"
    "CREATE TABLE read_changes (read INT NOT NULL, key INT, write_id INT, prev INT,\n"
    "  payload TEXT NOT NULL, copies INT NOT NULL);\n"
    "CREATE INDEX read_changes_by_read ON read_changes (read);\n"
    "CREATE TABLE commits (position INTEGER PRIMARY KEY, version TEXT NOT NULL, parent TEXT,\n"
    "  operation INT, retained INT NOT NULL, empty INT NOT NULL);\n"
    "CREATE TABLE unreachable_commits (position INTEGER PRIMARY KEY);\n"
    "CREATE TABLE commit_parts (position INT NOT NULL, version TEXT NOT NULL);\n"
    "CREATE TABLE commit_files (position INT NOT NULL, change TEXT NOT NULL, path TEXT NOT NULL);\n"
    "CREATE TABLE damaged_files (position INT NOT NULL, path TEXT NOT NULL, expected_bytes INT,\n"
    "  actual_bytes INT);\n"
    "CREATE TABLE requests (id INTEGER PRIMARY KEY, client TEXT NOT NULL, service TEXT NOT NULL,\n"
    "  step TEXT NOT NULL, method TEXT NOT NULL, target TEXT NOT NULL, begin_us INT NOT NULL,\n"
    "  end_us INT NOT NULL, status INT, ending TEXT NOT NULL);\n"
    "CREATE TABLE faults (id INTEGER PRIMARY KEY, begin_us INT, end_us INT,\n"
    "  hits INT NOT NULL DEFAULT 0, skipped TEXT);\n"
    "CREATE TABLE fault_hits (fault INT NOT NULL, at_us INT NOT NULL, node TEXT NOT NULL,\n"
    "  step TEXT, request INT);\n";

const char history_stream_schema[] =
    "CREATE TABLE batches (operation INT NOT NULL, lane INT NOT NULL, count INT NOT NULL,\n"
    "  sink INT NOT NULL, PRIMARY KEY (operation, sink)) WITHOUT ROWID;\n"
    "CREATE TABLE records (write_id INT NOT NULL, key INT NOT NULL, deletes INT NOT NULL,\n"
    "  sink INT NOT NULL, PRIMARY KEY (sink, write_id)) WITHOUT ROWID;\n"
    "CREATE TABLE declared_rows (sink INT NOT NULL, write_id INT NOT NULL, record INT NOT NULL,\n"
    "  row TEXT NOT NULL, PRIMARY KEY (sink, write_id)) WITHOUT ROWID;\n"
    "CREATE TABLE source_runs (lane INT NOT NULL, first INT NOT NULL, count INT NOT NULL,\n"
    "  sink INT NOT NULL);\n"
    "CREATE TABLE sightings (operation INTEGER PRIMARY KEY, at_us INT NOT NULL,\n"
    "  version TEXT NOT NULL);\n"
    "CREATE TABLE queries (operation INTEGER PRIMARY KEY, shape TEXT NOT NULL, first INT,\n"
    "  last INT, answer TEXT NOT NULL, strays INT NOT NULL, stray_hash INT, sink INT NOT NULL);\n"
    "CREATE TABLE query_runs (operation INT NOT NULL, first INT NOT NULL, count INT NOT NULL,\n"
    "  copies INT NOT NULL, PRIMARY KEY (operation, first)) WITHOUT ROWID;\n"
    "CREATE TABLE query_strays (operation INT NOT NULL, write_id INT, field TEXT,\n"
    "  seen TEXT NOT NULL, written TEXT);\n"
    "CREATE TABLE job_states (at_us INT NOT NULL, job INT NOT NULL, state TEXT NOT NULL,\n"
    "  attempt TEXT, aborted INT NOT NULL, exception TEXT);\n";

const char history_upkeep_schema[] =
    "CREATE TABLE operation_targets (operation INTEGER PRIMARY KEY, version TEXT NOT NULL);\n"
    "CREATE TABLE commit_notes (position INTEGER PRIMARY KEY, at_us INT, files INT, versions INT,\n"
    "  rewrites INT NOT NULL, restores TEXT);\n"
    "CREATE TABLE column_writes (operation INTEGER PRIMARY KEY, extras INT NOT NULL);\n"
    "CREATE TABLE column_sightings (operation INT NOT NULL, write_id INT NOT NULL,\n"
    "  shown INT NOT NULL, filled INT NOT NULL, stray TEXT);\n";

const char history_feed_schema[] =
    "CREATE TABLE IF NOT EXISTS feed_reads (operation INTEGER PRIMARY KEY, after TEXT);\n"
    "CREATE TABLE IF NOT EXISTS feed_rows (operation INT NOT NULL, key INT, write_id INT,\n"
    "  prev INT, payload TEXT NOT NULL, copies INT NOT NULL);\n"
    "CREATE INDEX IF NOT EXISTS feed_rows_by_operation ON feed_rows (operation);\n";

const char history_lineage_schema[] =
    "CREATE TABLE IF NOT EXISTS row_id_listings (position INTEGER PRIMARY KEY);\n"
    "CREATE TABLE IF NOT EXISTS row_ids (position INT NOT NULL, change INT NOT NULL,\n"
    "  row_id INT NOT NULL, key INT, write_id INT, path TEXT NOT NULL);\n"
    "CREATE TABLE IF NOT EXISTS deletion_vectors (position INT NOT NULL, path TEXT NOT NULL);\n";

const char history_layers_schema[] =
    "CREATE TABLE layer_sightings (layer INT NOT NULL, at_us INT NOT NULL, write_id INT NOT "
    "NULL);\n"
    "CREATE TABLE layer_reads (layer INT NOT NULL, engine TEXT, error TEXT, rows TEXT NOT NULL);\n";

const char history_declared_schema[] =
    "CREATE TABLE operation_sinks (operation INTEGER PRIMARY KEY, sink INT NOT NULL);\n"
    "CREATE TABLE sink_sightings (operation INT NOT NULL, at_us INT NOT NULL,\n"
    "  version TEXT NOT NULL, sink INT NOT NULL);\n"
    "CREATE TABLE source_records (write_id INTEGER PRIMARY KEY, source INT NOT NULL,\n"
    "  removes INT NOT NULL, row TEXT NOT NULL);\n"
    "CREATE TABLE sink_rows (sink INT NOT NULL, id INT NOT NULL, row TEXT NOT NULL,\n"
    "  copy INT NOT NULL, PRIMARY KEY (sink, id)) WITHOUT ROWID;\n"
    "CREATE TABLE reference_runs (run INTEGER PRIMARY KEY, error TEXT);\n"
    "CREATE TABLE reference_rows (run INT NOT NULL, sink INT NOT NULL, row TEXT NOT NULL);\n";

const char history_statements_schema[] =
    "CREATE TABLE statements (operation INTEGER PRIMARY KEY, statement TEXT NOT NULL, sent TEXT,\n"
    "  sent_us INT);\n"
    "CREATE TABLE answers (read INTEGER PRIMARY KEY, names TEXT, rows TEXT NOT NULL);\n"
    "CREATE TABLE commit_states (position INTEGER PRIMARY KEY, shows TEXT, absent INT NOT NULL,\n"
    "  definition TEXT);\n"
    "CREATE TABLE log_marks (begin_us INT NOT NULL, end_us INT NOT NULL, version TEXT NOT NULL);\n";
