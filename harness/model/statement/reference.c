#include "model/statement/reference.h"

#include "model/schema/column_type.h"
#include "model/statement/predicate.h"
#include "model/statement/statement.h"
#include "model/statement/value.h"

#include <sqlite3.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

struct reference {
    sqlite3 *db;
    const cJSON *types;
    cJSON *pair_types; /* of a merge's "source" and "target" */
    unsigned legal;
    struct error failure;
};

static void compare(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const char *name = (const char *)sqlite3_value_text(arguments[0]);
    const char *left = (const char *)sqlite3_value_text(arguments[1]);
    const char *right = (const char *)sqlite3_value_text(arguments[2]);
    const struct column_type *type = name ? column_type_find(name) : NULL;
    if (!type || !type->exact || !type->exact->compare)
        sqlite3_result_error(context, "that type has no order", -1);
    else if (left && right)
        sqlite3_result_int(context, type->exact->compare(left, right));
}

static int collate(void *exact, int left_bytes, const void *left, int right_bytes,
                   const void *right)
{
    g_autofree char *a = g_strndup(left, (gsize)left_bytes);
    g_autofree char *b = g_strndup(right, (gsize)right_bytes);
    return ((const struct exact_type *)exact)->compare(a, b);
}

static bool note(struct reference *reference, int status)
{
    bool ok = status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE;
    if (!ok && reference->failure.kind == ERROR_NONE)
        error_harness(&reference->failure, "SQLite could not evaluate a statement: %s",
                      sqlite3_errmsg(reference->db));
    return ok;
}

struct reference *reference_open(const cJSON *types, unsigned legal)
{
    struct reference *reference = g_new0(struct reference, 1);
    reference->types = types;
    reference->pair_types = value_pair_types(types);
    reference->legal = legal;
    if (!note(reference, sqlite3_open(":memory:", &reference->db)))
        return reference;
    note(reference, sqlite3_create_function(reference->db, "compare", 3, SQLITE_UTF8, NULL, compare,
                                            NULL, NULL));
    for (const struct column_type *type = column_types; type->name; type++) {
        g_autofree char *name = g_strconcat("of_", type->name, NULL);
        if (type->exact && type->exact->compare)
            note(reference, sqlite3_create_collation(reference->db, name, SQLITE_UTF8,
                                                     (void *)type->exact, collate));
    }
    return reference;
}

void reference_close(struct reference *reference)
{
    if (!reference)
        return;
    sqlite3_close(reference->db);
    cJSON_Delete(reference->pair_types);
    g_free(reference);
}

bool reference_check(const struct reference *reference, struct error *error)
{
    if (reference->failure.kind != ERROR_NONE)
        *error = reference->failure;
    return reference->failure.kind == ERROR_NONE;
}

/* The parameters are JSON values, up to a NULL. */
static sqlite3_stmt *ask(struct reference *reference, const char *sql,
                         const cJSON *const *parameters)
{
    sqlite3_stmt *query = NULL;
    note(reference, sqlite3_prepare_v2(reference->db, sql, -1, &query, NULL));
    for (int i = 0; query && parameters[i]; i++)
        note(reference,
             sqlite3_bind_text(query, i + 1, cJSON_PrintUnformatted(parameters[i]), -1, g_free));
    return query;
}

#define PARAMETERS(...) ((const cJSON *const[]){__VA_ARGS__, NULL})

static bool next(struct reference *reference, sqlite3_stmt *query)
{
    int status = query ? sqlite3_step(query) : SQLITE_DONE;
    return note(reference, status) && status == SQLITE_ROW;
}

static GArray *select_by(struct reference *reference, const cJSON *types, const cJSON *predicate,
                         const cJSON *rows)
{
    g_autoptr(GString) sql = g_string_new("SELECT ");
    predicate_render(sql, &(struct predicate_dialect){types, reference->legal, SURELY_MATCHING},
                     predicate);
    g_string_append(sql, " + ");
    predicate_render(sql, &(struct predicate_dialect){types, reference->legal, POSSIBLY_MATCHING},
                     predicate);
    g_string_append(sql, " FROM json_each(?1) ORDER BY key");
    GArray *matches = g_array_new(FALSE, TRUE, sizeof(enum match));
    g_autoptr(sqlite3_stmt) query = ask(reference, sql->str, PARAMETERS(rows));
    while (next(reference, query))
        g_array_append_vals(matches, &(enum match){sqlite3_column_int(query, 0)}, 1);
    return g_array_set_size(matches, (guint)cJSON_GetArraySize(rows));
}

GArray *reference_select(struct reference *reference, const cJSON *predicate, const cJSON *rows)
{
    return select_by(reference, reference->types, predicate, rows);
}

bool reference_holds(struct reference *reference, const cJSON *condition, const cJSON *source,
                     const cJSON *target)
{
    if (!condition)
        return true;
    g_autoptr(cJSON) rows = cJSON_CreateArray();
    cJSON *pair = json_push_object(rows);
    json_set_copy(pair, "source", source);
    json_set_copy(pair, "target", target);
    g_autoptr(GArray) matches = select_by(reference, reference->pair_types, condition, rows);
    return g_array_index(matches, enum match, 0) == MATCH_YES;
}

GArray *reference_join(struct reference *reference, const cJSON *on, const cJSON *targets,
                       const cJSON *sources)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(struct row_pair));
    g_autoptr(sqlite3_stmt) query =
        ask(reference,
            "SELECT t.key, s.key FROM json_each(?1) t JOIN json_each(?2) s ON NOT EXISTS"
            " (SELECT 1 FROM json_each(?3) c WHERE (json_extract(t.value, '$.' || c.atom)"
            "    = json_extract(s.value, '$.' || c.atom)) IS NOT TRUE) ORDER BY t.key, s.key",
            PARAMETERS(targets, sources, on));
    while (next(reference, query))
        g_array_append_vals(
            pairs, &(struct row_pair){sqlite3_column_int(query, 0), sqlite3_column_int(query, 1)},
            1);
    return pairs;
}

static cJSON *result_of(sqlite3_stmt *query)
{
    const char *text = (const char *)sqlite3_column_text(query, 0);
    return text ? cJSON_CreateString(text) : cJSON_CreateNull();
}

/* A sum that overflows comes back as a float, which fits no whole type. */
cJSON *reference_add(struct reference *reference, const char *column, const cJSON *value,
                     const cJSON *amount)
{
    struct error overflow;
    if (!value)
        return cJSON_CreateNull();
    g_autoptr(sqlite3_stmt) query =
        ask(reference, "SELECT json_extract(?1, '$') + json_extract(?2, '$')",
            PARAMETERS(value, amount));
    g_autoptr(cJSON) sum = next(reference, query) ? result_of(query) : NULL;
    return value_exact(json_get(reference->types, column), sum, &overflow);
}

static cJSON *aggregate_one(struct reference *reference, const cJSON *aggregate, const cJSON *rows)
{
    const char *function = cJSON_GetStringValue(json_first(aggregate));
    const cJSON *column = cJSON_GetArrayItem(aggregate, 1);
    char *sql = sqlite3_mprintf("SELECT \"%w\"(%s COLLATE \"of_%w\") FROM json_each(?1)", function,
                                column ? "json_extract(value, '$.' || json_extract(?2, '$'))" : "1",
                                json_text(aggregate_type(reference->types, aggregate), "type"));
    g_autoptr(sqlite3_stmt) query = ask(reference, sql, PARAMETERS(rows, column));
    sqlite3_free(sql);
    return next(reference, query) ? result_of(query) : cJSON_CreateNull();
}

cJSON *reference_aggregate(struct reference *reference, const cJSON *aggregates, const cJSON *rows)
{
    cJSON *row = cJSON_CreateObject();
    JSON_EACH (aggregate, aggregates) {
        g_autofree char *name = g_strdup_printf("%d", cJSON_GetArraySize(row));
        json_set(row, name, aggregate_one(reference, aggregate, rows));
    }
    return row;
}
