#include "model/schema/transform.h"

#include "base/names.h"
#include "model/schema/column_type.h"
#include "model/schema/spelling.h"

#include <sqlite3.h>
#include <string.h>

/* Of SQLite's instructions, in thousands, for one run of a query. */
enum { STEP_LIMIT = 20000, STEPS_PER_TICK = 1000 };

struct transform {
    const cJSON *sinks;
    sqlite3 *db;
    sqlite3_stmt *clear, *insert;
    GPtrArray *queries;
    int ticks;
};

static int count_tick(void *context)
{
    struct transform *transform = context;
    return ++transform->ticks > STEP_LIMIT;
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

static bool make_source(struct transform *transform, const cJSON *source, struct error *error)
{
    const char *table = json_text(source, "name");
    g_autofree char *clear = g_strdup_printf("DELETE FROM \"%s\"", table);
    g_autoptr(GString) create = g_string_new(NULL);
    g_autoptr(GString) insert = g_string_new(NULL);
    g_string_printf(create, "CREATE TABLE \"%s\" (", table);
    g_string_printf(insert, "INSERT INTO \"%s\" VALUES (", table);
    JSON_EACH (column, json_get(source, "columns")) {
        const char *end = column->next ? ", " : ")";
        g_string_append_printf(create, "\"%s\"%s", json_text(column, "name"), end);
        g_string_append_printf(insert, "?1 ->> '%s'%s", json_text(column, "name"), end);
    }
    return (sqlite3_exec(transform->db, create->str, NULL, NULL, NULL) == SQLITE_OK &&
            sqlite3_prepare_v2(transform->db, clear, -1, &transform->clear, NULL) == SQLITE_OK &&
            sqlite3_prepare_v2(transform->db, insert->str, -1, &transform->insert, NULL) ==
                SQLITE_OK) ||
           error_input(error, "source: %s", sqlite3_errmsg(transform->db));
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
    if (!g_regex_match_simple("^\\s*(SELECT|WITH)\\b", text, G_REGEX_CASELESS, 0))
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
    sqlite3_open(":memory:", &transform->db);
    sqlite3_db_config(transform->db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_progress_handler(transform->db, STEPS_PER_TICK, count_tick, transform);
    if (!make_source(transform, json_get(tables, "source"), error))
        return NULL;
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
    sqlite3_finalize(transform->clear);
    sqlite3_finalize(transform->insert);
    sqlite3_close(transform->db);
    g_free(transform);
}

void transform_load(struct transform *transform, char *const *records, guint count)
{
    transform->ticks = 0;
    sqlite3_step(transform->clear);
    sqlite3_reset(transform->clear);
    for (guint i = 0; i < count; i++) {
        sqlite3_bind_text(transform->insert, 1, records[i], -1, SQLITE_TRANSIENT);
        sqlite3_step(transform->insert);
        sqlite3_reset(transform->insert);
    }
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
