#include "model/schema/transform.h"

#include "base/names.h"
#include "model/row.h"
#include "model/schema/column_type.h"
#include "model/schema/schema.h"
#include "model/schema/spelling.h"

#include <sqlite3.h>
#include <string.h>

/* Of SQLite's instructions, in thousands, for one run of a query. It gets more with more rows. */
enum { LEAST_TICKS = 20000, PAIRS_PER_TICK = 10, MOST_TICKS = 4000000, STEPS_PER_TICK = 1000 };

/* Each source has these, in this order. */
enum { CLEAR, INSERT, REMOVE, STATEMENTS_OF_A_SOURCE };

struct transform {
    const cJSON *sinks;
    sqlite3 *db;
    GPtrArray *changes;
    GPtrArray *queries; /* by sink; NULL for one without "expect" */
    int64_t rows, ticks;
};

static int count_tick(void *context)
{
    struct transform *transform = context;
    return ++transform->ticks >
           MIN(LEAST_TICKS + transform->rows * transform->rows / PAIRS_PER_TICK, MOST_TICKS);
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

static bool add_change(struct transform *transform, const char *text)
{
    sqlite3_stmt *statement = NULL;
    bool ok = sqlite3_prepare_v2(transform->db, text, -1, &statement, NULL) == SQLITE_OK;
    g_ptr_array_add(transform->changes, statement);
    return ok;
}

/* A row that replaces another goes to the end, so the rowids keep the order of the records. */
static bool make_source(struct transform *transform, const cJSON *source, struct error *error)
{
    const char *table = json_text(source, "name");
    g_autoptr(GPtrArray) columns = names_new();
    g_autoptr(GPtrArray) values = names_new();
    g_autoptr(GPtrArray) keys = names_new();
    g_autoptr(GString) remove = g_string_new(NULL);
    g_string_printf(remove, "DELETE FROM \"%s\" WHERE 1", table);
    JSON_EACH (column, json_get(source, "columns")) {
        const char *name = json_text(column, "name");
        names_push_format(columns, "\"%s\"", name);
        names_push_format(values, "?1 ->> '%s'", name);
        if (!schema_has_changes(source) || !json_lists(json_get(source, "key"), name))
            continue;
        names_push_format(keys, "\"%s\"", name);
        g_string_append_printf(remove, " AND \"%s\" = ?1 ->> '%s'", name, name);
    }
    g_autofree char *key = names_join(keys, ", ");
    if (*key)
        names_push_format(columns, "UNIQUE (%s)", key);
    g_autofree char *column_list = names_join(columns, ", ");
    g_autofree char *value_list = names_join(values, ", ");
    g_autofree char *create = g_strdup_printf("CREATE TABLE \"%s\" (%s)", table, column_list);
    g_autofree char *clear = g_strdup_printf("DELETE FROM \"%s\"", table);
    g_autofree char *insert = g_strdup_printf("REPLACE INTO \"%s\" VALUES (%s)", table, value_list);
    return (sqlite3_exec(transform->db, create, NULL, NULL, NULL) == SQLITE_OK &&
            add_change(transform, clear) && add_change(transform, insert) &&
            add_change(transform, remove->str)) ||
           error_input(error, "source \"%s\": %s", table, sqlite3_errmsg(transform->db));
}

static bool check_columns(sqlite3_stmt *query, const cJSON *columns, struct error *error)
{
    if (sqlite3_column_count(query) == cJSON_GetArraySize(columns))
        return true;
    return error_input(error, "it gives %d columns, and the sink has %d",
                       sqlite3_column_count(query), cJSON_GetArraySize(columns));
}

static bool prepare(struct transform *transform, const cJSON *sink, struct error *error)
{
    const char *text = json_text(sink, "expect");
    const char *rest = "";
    sqlite3_stmt *query = NULL;
    if (!text) {
        g_ptr_array_add(transform->queries, NULL);
        return true;
    }
    if (!g_regex_match_simple("^(\\s|--[^\\n]*+|/\\*.*?\\*/)*+(SELECT|WITH)\\b", text,
                              G_REGEX_CASELESS | G_REGEX_DOTALL, 0))
        return error_input(error, "it must be one SELECT");
    if (sqlite3_prepare_v2(transform->db, text, -1, &query, &rest) != SQLITE_OK)
        return error_input(error, "SQLite refuses it: %s", sqlite3_errmsg(transform->db));
    g_ptr_array_add(transform->queries, query);
    if (rest[strspn(rest, " \t\r\n")] || !sqlite3_stmt_readonly(query))
        return error_input(error, "it must be one SELECT");
    return check_columns(query, json_get(sink, "columns"), error);
}

struct transform *transform_open(const cJSON *tables, struct error *error)
{
    g_autoptr(transform_t) transform = g_new0(struct transform, 1);
    transform->sinks = json_get(tables, "sinks");
    transform->queries = g_ptr_array_new_with_free_func(finalize);
    transform->changes = g_ptr_array_new_with_free_func(finalize);
    sqlite3_open(":memory:", &transform->db);
    sqlite3_db_config(transform->db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_progress_handler(transform->db, STEPS_PER_TICK, count_tick, transform);
    JSON_EACH (source, json_get(tables, "sources")) {
        if (!make_source(transform, source, error))
            return NULL;
    }
    JSON_EACH (sink, transform->sinks) {
        if (!prepare(transform, sink, error)) {
            error_prefix(error, "sink \"%s\": expect", json_text(sink, "name"));
            return NULL;
        }
    }
    return g_steal_pointer(&transform);
}

void transform_close(struct transform *transform)
{
    if (!transform)
        return;
    g_ptr_array_unref(transform->queries);
    g_ptr_array_unref(transform->changes);
    sqlite3_close(transform->db);
    g_free(transform);
}

static void change(struct transform *transform, guint index, const char *row)
{
    sqlite3_stmt *statement = transform->changes->pdata[index];
    transform->ticks = 0;
    if (row)
        sqlite3_bind_text(statement, 1, row, -1, SQLITE_TRANSIENT);
    sqlite3_step(statement);
    sqlite3_reset(statement);
}

void transform_clear(struct transform *transform)
{
    transform->rows = 0;
    for (guint i = CLEAR; i < transform->changes->len; i += STATEMENTS_OF_A_SOURCE)
        change(transform, i, NULL);
}

void transform_apply(struct transform *transform, int source, const char *row, bool removes)
{
    transform->rows++;
    change(transform, (guint)source * STATEMENTS_OF_A_SOURCE + (removes ? REMOVE : INSERT), row);
}

/* A nested value is JSON text in SQLite. */
static cJSON *value_of(sqlite3_stmt *query, int index, const cJSON *column)
{
    if (sqlite3_column_type(query, index) == SQLITE_NULL)
        return cJSON_CreateNull();
    const char *text = (const char *)sqlite3_column_text(query, index);
    cJSON *nested = column_type_is_nested(column_type_of(column)) ? cJSON_Parse(text) : NULL;
    return nested ? nested : cJSON_CreateString(text);
}

static bool collect(sqlite3_stmt *query, const cJSON *columns, GPtrArray *lines,
                    struct error *error)
{
    int result = SQLITE_OK;
    while ((result = sqlite3_step(query)) == SQLITE_ROW) {
        g_autoptr(cJSON) row = cJSON_CreateObject();
        int index = 0;
        JSON_EACH (column, columns)
            json_set(row, json_text(column, "name"), value_of(query, index++, column));
        char *line = spelling_of_row(columns, row, SPELLING_SENT, error);
        if (!line)
            return false;
        g_ptr_array_add(lines, line);
        if (lines->len == ROW_IDS_PER_OPERATION)
            return error_input(error, "it gives more than the limit of %u rows", lines->len - 1);
    }
    if (result == SQLITE_INTERRUPT)
        return error_input(error, "it does not come to an end");
    return result == SQLITE_DONE ||
           error_input(error, "%s", sqlite3_errmsg(sqlite3_db_handle(query)));
}

GPtrArray *transform_run(struct transform *transform, int sink, struct error *error)
{
    const cJSON *table = cJSON_GetArrayItem(transform->sinks, sink);
    g_autoptr(GPtrArray) lines = names_new();
    transform->ticks = 0;
    bool ok = collect(transform->queries->pdata[sink], json_get(table, "columns"), lines, error);
    sqlite3_reset(transform->queries->pdata[sink]);
    if (ok)
        return g_steal_pointer(&lines);
    error_prefix(error, "sink \"%s\": expect", json_text(table, "name"));
    return NULL;
}
