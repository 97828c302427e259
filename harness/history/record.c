#include "history/record.h"

#include "base/each.h"
#include "spec/stack/claims.h"
#include "spec/stack/variations.h"

#include <stdlib.h>

static int compare_with_operation(const void *id, const void *op)
{
    int64_t wanted = *(const int64_t *)id;
    int64_t found = ((const struct operation *)op)->id;
    return (wanted > found) - (wanted < found);
}

const struct operation *record_operation(const struct record *record, int64_t id)
{
    const struct operation *all = (const struct operation *)record->operations->data;
    if (id >= 0 && id < record->operations->len && all[id].id == id) /* the plan's own ids */
        return &all[id];
    return all ? bsearch(&id, all, record->operations->len, sizeof *all, compare_with_operation)
               : NULL;
}

const char *record_error(const struct record *record, const struct operation *op)
{
    sqlite3_stmt *query = sql_query(
        record->sql, "SELECT coalesce(error, '') FROM operations WHERE id = ?", "i", op->id);
    return sql_next(record->sql, query) ? record_keep(record, query, 0) : "";
}

/* An error is stored as its type, a colon and its message. */
const char *record_refusal(const struct record *record, const struct operation *op)
{
    static const char start[] = "Unsupported: ";
    const char *text = record_error(record, op);
    return g_str_has_prefix(text, start) ? text + sizeof start - 1 : NULL;
}

const char *record_target(const struct record *record, const struct operation *op)
{
    return g_hash_table_lookup(record->targets, op);
}

static int compare_with_row(const void *write_id, const void *row)
{
    int64_t wanted = *(const int64_t *)write_id;
    int64_t found = ((const struct trace *)row)->write_id;
    return (wanted > found) - (wanted < found);
}

const struct trace *record_row(const struct record *record, int64_t write_id)
{
    const struct trace *all = (const struct trace *)record->rows->data;
    return all ? bsearch(&write_id, all, record->rows->len, sizeof *all, compare_with_row) : NULL;
}

const struct operation *record_writer(const struct record *record, int64_t write_id,
                                      const struct trace **row)
{
    const struct trace *found = record_row(record, write_id);
    if (!found)
        return NULL;
    if (row)
        *row = found;
    sqlite3_stmt *query = sql_query(
        record->sql, "SELECT operation FROM operation_rows WHERE write_id = ?", "i", write_id);
    return sql_next(record->sql, query) ? record_operation(record, sql_int(query, 0)) : NULL;
}

int record_position(const struct record *record, const char *version)
{
    return version ? GPOINTER_TO_INT(g_hash_table_lookup(record->positions, version)) - 1 : -1;
}

bool record_claims(const struct record *record, enum claim claim)
{
    const char *name = claim_names[claim];
    const cJSON *stack = json_get(record->plan, "stack");
    const char *type = json_text(record->plan, "table_type");
    if (type && json_get(json_get(json_get(json_get(stack, "table_types"), type), "waives"), name))
        return false;
    const cJSON *table = json_get(json_get(record->plan, "scenario"), "table");
    return !variations_waive(stack, json_get(table, "properties"), name) &&
           claims_hold(stack, json_text(json_first(json_get(record->plan, "jobs")), "sink"), name);
}

int record_part_position(const struct record *record, const char *version)
{
    return version ? GPOINTER_TO_INT(g_hash_table_lookup(record->parts, version)) - 1 : -1;
}

/* The query gives a row, its copies and the id of a read or null. */
static GArray *collect_sightings(const struct record *record, sqlite3_stmt *query)
{
    GArray *sightings = g_array_new(FALSE, FALSE, sizeof(struct sighting));
    while (sql_next(record->sql, query)) {
        int64_t read = sql_int(query, 5); /* the loader has seen that there is such a read */
        struct sighting sighting = {trace_from(query), sql_int(query, 4),
                                    read == ROW_NULL ? NULL : record->reads->pdata[read - 1]};
        g_array_append_val(sightings, sighting);
    }
    return sightings;
}

GArray *record_rows_of(const struct record *record, const struct read *read)
{
    return collect_sightings(
        record, sql_query(record->sql,
                          "SELECT key, write_id, prev, payload, sum(copies), ?2"
                          " FROM reads JOIN read_changes ON read = id WHERE actor = ?1 AND id <= ?2"
                          " GROUP BY write_id, key, prev, payload HAVING sum(copies) > 0"
                          " ORDER BY write_id",
                          "ti", read->op->actor, read->id));
}

GArray *record_rows_ever_seen(const struct record *record)
{
    return collect_sightings(record,
                             sql_query(record->sql,
                                       "SELECT key, write_id, prev, payload, 1, min(read)"
                                       " FROM reads JOIN read_changes ON read = id WHERE copies > 0"
                                       " GROUP BY write_id, key, prev, payload ORDER BY write_id",
                                       ""));
}

GArray *record_feed_of(const struct record *record, const struct operation *op)
{
    return collect_sightings(record,
                             sql_query(record->sql,
                                       "SELECT key, write_id, prev, payload, sum(copies), NULL"
                                       " FROM feed_rows WHERE operation = ?"
                                       " GROUP BY write_id, key, prev, payload"
                                       " HAVING sum(copies) <> 0 ORDER BY write_id",
                                       "i", op->id));
}

GArray *record_changes_of(const struct record *record, const struct read *read)
{
    return collect_sightings(
        record,
        sql_query(
            record->sql,
            "SELECT key, write_id, prev, payload, copies, read FROM read_changes WHERE read = ?",
            "i", read->id));
}

const char *operation_engine(const struct operation *op)
{
    return op->role == ROLE_READER ? role_parse_client(op->actor).member : NULL;
}

const char *record_keep(const struct record *record, sqlite3_stmt *query, int column)
{
    const char *text = sql_text(query, column);
    void *kept = NULL;
    if (text && !g_hash_table_lookup_extended(record->positions, text, &kept, NULL))
        g_hash_table_insert(record->positions, kept = g_string_chunk_insert(record->strings, text),
                            NULL);
    return kept;
}

int64_t record_time(sqlite3_stmt *query, int column)
{
    int64_t value = sql_int(query, column);
    return value == ROW_NULL ? NEVER_US : value;
}

bool record_damaged(struct error *error, const char *table)
{
    return error_input(error, "the history is damaged: its table \"%s\" has a bad row", table);
}

const struct operation *record_lasting_failure(const struct record *record, enum op_kind kind)
{
    const struct operation *last = NULL;
    ARRAY_EACH (struct operation, op, record->operations)
        last = op->kind == kind && phase_tests_liveness(op->phase) ? op : last;
    return last && last->outcome != OUTCOME_OK ? last : NULL;
}

bool record_is_lockstep(const struct record *record)
{
    return json_is(json_get(record->plan, "scenario"), "schedule", "lockstep");
}

bool record_is_exact(const struct record *record)
{
    return record_is_lockstep(record) && !json_text(record->facts, "inexact");
}
