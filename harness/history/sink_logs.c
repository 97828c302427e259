#include "history/sink_logs.h"

#include "base/names.h"
#include "history/stream_record.h"

enum { POSITIONS_OF_A_LOG = 1000000000, SINK_LIMIT = 64 };

int64_t sink_logs_position(int sink, int64_t position)
{
    return (int64_t)sink * POSITIONS_OF_A_LOG + position;
}

static void narrow_log(struct record *record, const char *table)
{
    g_autofree char *script = g_strdup_printf(
        "CREATE TEMP TABLE %s AS SELECT * FROM main.%s WHERE position / %d = %d;"
        "UPDATE temp.%s SET position = position %% %d;"
        "CREATE INDEX temp.%s_by_position ON %s (position)",
        table, table, POSITIONS_OF_A_LOG, record->sink, table, POSITIONS_OF_A_LOG, table, table);
    if (sql_has_table(record->sql, table))
        sql_script(record->sql, script);
}

bool sink_logs_narrow(struct record *record)
{
    int sinks = cJSON_GetArraySize(json_get(json_get(record->plan, "tables"), "sinks"));
    bool has_logs =
        sinks > 1 && stream_record_stream(record) && sql_has_table(record->sql, "operation_sinks");
    record->sink_logs = has_logs ? MIN(sinks, SINK_LIMIT) : 1;
    if (!has_logs)
        return true;
    for (const char *const *table =
             NAMES("commits", "unreachable_commits", "commit_parts", "commit_files", "commit_notes",
                   "commit_checkpoints", "damaged_files", "row_id_listings", "row_ids",
                   "deletion_vectors");
         *table; table++)
        narrow_log(record, *table);
    g_autofree char *script = g_strdup_printf(
        "CREATE TEMP VIEW foreign_operations AS"
        "  SELECT operation FROM operation_sinks WHERE sink <> %d;"
        "CREATE TEMP VIEW operations AS"
        "  SELECT * FROM main.operations WHERE id NOT IN foreign_operations;"
        "CREATE TEMP VIEW sightings AS SELECT * FROM main.sightings WHERE %d = 0 UNION ALL"
        "  SELECT operation, at_us, version FROM sink_sightings WHERE sink = %d",
        record->sink, record->sink, record->sink);
    sql_script(record->sql, script);
    return true;
}
