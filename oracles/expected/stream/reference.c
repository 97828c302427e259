#include "oracles/expected/stream/reference.h"

#include "base/each.h"
#include "model/schema/schema.h"
#include "model/schema/spelling.h"
#include "model/schema/transform.h"
#include "oracles/expected/stream/rounding.h"

#include <string.h>

static GHashTable *new_bag(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static int64_t copies_in(GHashTable *bag, const char *row)
{
    return (intptr_t)g_hash_table_lookup(bag, row);
}

/* A row that did not fit its columns is the driver's JSON. */
char *reference_compared(const struct reference *reference, const char *line)
{
    const cJSON *unchecked = json_get(reference->sink, "unchecked");
    g_autofree char *picked =
        unchecked && strchr(line, '\t')
            ? spelling_pick(json_get(reference->sink, "columns"), unchecked, false, line)
            : NULL;
    return rounding_settle(reference->rounding, picked ? picked : line);
}

static cJSON *list_compared_columns(const cJSON *sink)
{
    cJSON *columns = cJSON_CreateArray();
    JSON_EACH (column, json_get(sink, "columns")) {
        if (!json_lists(json_get(sink, "unchecked"), json_text(column, "name")))
            cJSON_AddItemReferenceToArray(columns, column);
    }
    return columns;
}

char *reference_key(const struct reference *reference, const char *compared)
{
    g_autoptr(cJSON) columns = list_compared_columns(reference->sink);
    return spelling_pick(columns, json_get(reference->sink, "key"), true, compared);
}

static void add(const struct reference *reference, GHashTable *bag, const char *line)
{
    char *row = reference_compared(reference, line);
    g_hash_table_insert(bag, row, (void *)(intptr_t)(copies_in(bag, row) + 1));
}

static void apply_log(struct transform *transform, const struct reference *reference,
                      struct sql *sql, const GArray *log)
{
    int sources = cJSON_GetArraySize(json_get(reference->tables, "sources"));
    ARRAY_EACH (struct run, run, log) {
        sqlite3_stmt *rows =
            sql_query(sql,
                      "SELECT source, row, removes FROM source_records"
                      " WHERE write_id >= ? AND write_id < ? AND source BETWEEN 0 AND ?",
                      "iii", run->first, run->first + run->count, (int64_t)sources - 1);
        while (sql_next(sql, rows))
            transform_apply(transform, (int)sql_int(rows, 0), sql_text(rows, 1),
                            sql_int(rows, 2) == 1);
    }
}

/* A sink with a key keeps the last row of each. */
static void compute_expected(struct reference *reference, const struct stream_record *stream)
{
    struct error error;
    g_autoptr(transform_t) transform = transform_open(reference->tables, &error);
    POINTERS_EACH (GArray, log, transform ? stream->partitions : NULL)
        apply_log(transform, reference, stream->record->sql, log);
    g_autoptr(GPtrArray) lines = transform ? transform_run(transform, stream->sink, &error) : NULL;
    if (!lines) {
        reference->trouble = g_strdup(error.message);
        return;
    }
    g_autoptr(GHashTable) keys = new_bag();
    reference->expected = new_bag();
    for (guint i = lines->len; i-- > 0;) {
        char *key = spelling_pick(json_get(reference->sink, "columns"),
                                  json_get(reference->sink, "key"), true, lines->pdata[i]);
        if (!key || g_hash_table_add(keys, key))
            add(reference, reference->expected, lines->pdata[i]);
    }
}

static void load_runs(struct reference *reference, const struct stream_record *stream)
{
    struct sql *sql = stream->record->sql;
    sqlite3_stmt *runs = sql_query(sql, "SELECT run, error FROM reference_runs ORDER BY run", "");
    while (sql_next(sql, runs)) {
        if (sql_text(runs, 1) && !reference->trouble)
            reference->trouble =
                g_strdup_printf("a run with no fault failed: %.600s", sql_text(runs, 1));
        if (sql_text(runs, 1))
            continue;
        GHashTable *bag = new_bag();
        sqlite3_stmt *rows = sql_query(
            sql, "SELECT coalesce(row, '') FROM reference_rows WHERE run = ? AND sink = ?", "ii",
            sql_int(runs, 0), (int64_t)stream->sink);
        while (sql_next(sql, rows))
            add(reference, bag, sql_text(rows, 0));
        g_ptr_array_add(reference->runs, bag);
    }
}

struct reference *reference_find(const struct stream_record *stream)
{
    struct error error;
    struct reference *reference = g_new0(struct reference, 1);
    reference->runs = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    g_autoptr(cJSON) declared = cJSON_Duplicate(json_get(stream->record->plan, "tables"), true);
    if (!shape_check(declared, SHAPE_OF(.type = SHAPE_OBJECT, .members = schema_members),
                     SHAPE_COMPLETE, &error) ||
        !(reference->tables = schema_resolve(declared, &error))) {
        reference->trouble = g_strdup(error.message);
    }
    reference->sink = cJSON_GetArrayItem(json_get(reference->tables, "sinks"), stream->sink);
    g_autoptr(cJSON) columns = list_compared_columns(reference->sink);
    reference->rounding = rounding_open(columns);
    if (!reference->tables)
        return reference;
    if (json_get(reference->sink, "expect") && stream->partitions->len > 0)
        compute_expected(reference, stream);
    load_runs(reference, stream);
    return reference;
}

void reference_free(struct reference *reference)
{
    cJSON_Delete(reference->tables);
    g_clear_pointer(&reference->expected, g_hash_table_unref);
    g_ptr_array_unref(reference->runs);
    rounding_close(reference->rounding);
    g_free(reference->trouble);
    g_free(reference);
}

GHashTable *reference_bag_of(const struct reference *reference, const struct stream_record *stream,
                             const struct query *scan)
{
    GHashTable *bag = new_bag();
    ARRAY_EACH (struct run, run, scan->runs) {
        for (int64_t id = run->first; id < run->first + run->count; id++) {
            const struct sink_row *row = stream_record_row(stream, id);
            add(reference, bag, row ? row->line : "");
        }
    }
    return bag;
}

static void count(int64_t *total, const char **first, const char *row, int64_t copies)
{
    if (copies <= 0)
        return;
    *total += copies;
    if (!*first || strcmp(row, *first) < 0)
        *first = row;
}

struct bag_difference bag_compare(GHashTable *wanted, GHashTable *found)
{
    struct bag_difference difference = {0};
    GHashTableIter each;
    void *row = NULL;
    for (g_hash_table_iter_init(&each, wanted); g_hash_table_iter_next(&each, &row, NULL);) {
        int64_t surplus = copies_in(found, row) - copies_in(wanted, row);
        count(&difference.missing, &difference.first_missing, row, -surplus);
        count(&difference.repeated, &difference.first_repeated, row, surplus);
    }
    for (g_hash_table_iter_init(&each, found); g_hash_table_iter_next(&each, &row, NULL);) {
        if (!g_hash_table_contains(wanted, row))
            count(&difference.unknown, &difference.first_unknown, row, copies_in(found, row));
    }
    return difference;
}

GHashTable *reference_find_dissent(const struct reference *reference, GHashTable *bag)
{
    POINTERS_EACH (GHashTable, run, reference->runs) {
        if (bags_differ(bag_compare(bag, run)))
            return run;
    }
    return NULL;
}
