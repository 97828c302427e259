/* SQLite spells the lines. Ids and keys are JSON numbers, which stay far below 2^53. */
#include "history/stream_record.h"
#include "reports/export/export.h"

#define ROW "json_object('key', key, 'write_id', write_id, 'prev', prev, 'payload', payload"
#define RUN "json_object('first', first, 'count', count"

static const char plan_query[] = "SELECT json_object('type', 'plan', 'format', 1, 'plan', "
                                 "json(value)) FROM facts WHERE name = 'plan'";

static const char operation_query[] =
    "SELECT json_object('type', 'operation', 'id', id, 'actor', actor, 'kind', kind, 'phase', "
    "phase,"
    "  'begin_us', begin_us, 'end_us', end_us, 'outcome', coalesce(outcome, 'unknown'),"
    "  'handle', handle, 'version', version, 'error', error,"
    "  'keys', json(coalesce(keys, '[]')), 'wrote', json(coalesce(wrote, '[]'))) FROM operations"
    " LEFT JOIN (SELECT operation AS id, json_group_array(key) AS keys FROM operation_keys GROUP "
    "BY 1) USING (id)"
    " LEFT JOIN (SELECT operation AS id, json_group_array(" ROW
    ")) AS wrote FROM operation_rows GROUP BY 1) USING (id)"
    " ORDER BY id";

/* A read is stored as a change from its actor's last, and comes out whole. */
static const char read_query[] =
    "SELECT json_object('type', 'read', 'operation', operation, 'scope', scope, 'version', version,"
    "  'rows', (SELECT json_group_array(" ROW ", 'copies', copies)) FROM"
    "    (SELECT key, write_id, prev, payload, sum(copies) AS copies FROM reads e"
    "     JOIN read_changes ON read = e.id WHERE e.actor = r.actor AND e.id <= r.id"
    "     GROUP BY write_id, key, prev, payload HAVING sum(copies) > 0)))"
    " FROM reads r ORDER BY id";

static const char statement_query[] =
    "SELECT json_object('type', 'statement', 'operation', operation, 'statement', json(statement),"
    "  'sent', json(sent)) FROM statements ORDER BY operation";

/* The rows are stored as the driver's lines. */
static const char statement_read_query[] =
    "SELECT json_object('type', 'answer', 'operation', operation, 'scope', scope, 'version', "
    "version,"
    "  'names', json(names), 'rows', json('[' || replace(rows, char(10), ',') || ']'))"
    " FROM reads JOIN answers ON read = id ORDER BY id";

static const char feed_query[] =
    "SELECT json_object('type', 'changes', 'operation', operation, 'after', after,"
    "  'rows', (SELECT json_group_array(" ROW ", 'copies', copies)) FROM feed_rows"
    "    WHERE operation = f.operation)) FROM feed_reads f ORDER BY operation";

static const char source_query[] =
    "SELECT json_object('type', 'lane', 'lane', lane, 'sink', sink,"
    "  'runs', json_group_array(" RUN ")))"
    " FROM (SELECT * FROM source_runs ORDER BY rowid) GROUP BY sink, lane";

static const char record_query[] = "SELECT json_object('type', 'record', 'write_id', write_id, "
                                   "'key', key, 'deletes', deletes, 'sink', sink) FROM records";

static const char answer_query[] =
    "SELECT json_object('type', 'query', 'operation', operation, 'shape', shape, 'first', first,"
    "  'last', last, 'answer', answer, 'wrong_rows', strays, 'sink', sink,"
    "  'runs', (SELECT json_group_array(" RUN ", 'copies', copies)) FROM query_runs"
    "    WHERE operation = q.operation)) FROM queries q ORDER BY operation";

static const char commit_query[] =
    "SELECT json_object('type', 'commit', 'version', version, 'parent', parent,"
    "  'operation', operation, 'retained', json(iif(retained, 'true', 'false')))"
    " FROM commits ORDER BY position";

static const char fault_query[] =
    "SELECT json_object('type', 'fault', 'index', id, 'begin_us', begin_us, 'end_us', end_us,"
    "  'hits', hits, 'skipped', skipped) FROM faults ORDER BY id";

static const char target_query[] = "SELECT json_object('type', 'rollback', 'operation', operation, "
                                   "'to', version) FROM operation_targets";

static const char columns_query[] =
    "SELECT json_object('type', 'columns', 'operation', s.operation, 'write_id', write_id,"
    "  'written', extras, 'shown', shown, 'filled', filled, 'stray', stray) FROM column_sightings s"
    " LEFT JOIN column_writes w ON w.operation = write_id / 1000000";

static const char layer_query[] =
    "SELECT json_object('type', 'layer', 'layer', layer, 'engine', engine, 'error', error,"
    "  'rows', rows) FROM layer_reads";

static void print_lines(struct sql *sql, const char *query, FILE *out)
{
    for (sqlite3_stmt *rows = sql_query(sql, query, ""); sql_next(sql, rows);)
        fprintf(out, "%s\n", sql_text(rows, 0));
}

bool export_jsonl(const struct record *record, FILE *out, struct error *error)
{
    bool is_stream = stream_record_stream(record) != NULL;
    const char *const queries[] = {
        plan_query,
        operation_query,
        record->statements ? statement_query : NULL,
        record->statements ? statement_read_query : read_query,
        record->has_feed ? feed_query : NULL,
        is_stream ? source_query : NULL,
        is_stream ? record_query : NULL,
        is_stream ? answer_query : NULL,
        json_get(stream_record_stream(record), "layers") ? layer_query : NULL,
        record->has_upkeep ? target_query : NULL,
        record->has_upkeep ? columns_query : NULL,
        commit_query,
        fault_query,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
        if (queries[i])
            print_lines(record->sql, queries[i], out);
    }
    return sql_check(record->sql, error);
}
