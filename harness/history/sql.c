#include "history/sql.h"

#include "model/row.h"

#include <stdarg.h>
#include <string.h>

enum { BUSY_TIMEOUT_MS = 10000 };

struct sql {
    sqlite3 *db;
    char *path;
    GHashTable *prepared; /* by the address of the statement's text */
    char *failure;
};

static bool note(struct sql *sql, int result)
{
    bool ok = result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE;
    if (!ok && !sql->failure)
        sql->failure = g_strdup(sqlite3_errmsg(sql->db));
    return ok;
}

static void finalize(void *query)
{
    sqlite3_finalize(query);
}

struct sql *sql_open(const char *path, int flags, struct error *error)
{
    struct sql *sql = g_new0(struct sql, 1);
    sql->path = g_strdup(path);
    sql->prepared = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL); /* never read as a URI */
    note(sql, sqlite3_open_v2(absolute, &sql->db, flags | SQLITE_OPEN_NOMUTEX, NULL));
    sqlite3_busy_timeout(sql->db, BUSY_TIMEOUT_MS);
    if (sql_check(sql, error))
        return sql;
    sql_close(sql);
    return NULL;
}

void sql_close(struct sql *sql)
{
    if (!sql)
        return;
    g_hash_table_unref(sql->prepared);
    sqlite3_close(sql->db);
    g_free(sql->path);
    g_free(sql->failure);
    g_free(sql);
}

bool sql_check(const struct sql *sql, struct error *error)
{
    return !sql->failure || error_harness(error, "%s: %s", sql->path, sql->failure);
}

void sql_script(struct sql *sql, const char *statements)
{
    if (!sql->failure)
        note(sql, sqlite3_exec(sql->db, statements, NULL, NULL, NULL));
}

static int bind_int(sqlite3_stmt *query, int index, int64_t value)
{
    return value == ROW_NULL ? sqlite3_bind_null(query, index)
                             : sqlite3_bind_int64(query, index, value);
}

static sqlite3_stmt *prepare(struct sql *sql, const char *statement, const char *types,
                             va_list values)
{
    sqlite3_stmt *query = g_hash_table_lookup(sql->prepared, statement);
    if (sql->failure ||
        (!query && !note(sql, sqlite3_prepare_v2(sql->db, statement, -1, &query, NULL))))
        return NULL;
    if (!g_hash_table_contains(sql->prepared, statement))
        g_hash_table_insert(sql->prepared, (char *)statement, query);
    sqlite3_reset(query);
    for (int i = 0; types[i]; i++) {
        if (types[i] == 'i')
            note(sql, bind_int(query, i + 1, va_arg(values, int64_t)));
        else
            note(sql, sqlite3_bind_text(query, i + 1, va_arg(values, const char *), -1,
                                        SQLITE_TRANSIENT));
    }
    return query;
}

sqlite3_stmt *sql_query(struct sql *sql, const char *statement, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    sqlite3_stmt *query = prepare(sql, statement, types, values);
    va_end(values);
    return query;
}

void sql_run(struct sql *sql, const char *statement, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    sql_next(sql, prepare(sql, statement, types, values));
    va_end(values);
}

bool sql_next(struct sql *sql, sqlite3_stmt *query)
{
    if (!query || sql->failure)
        return false;
    int result = sqlite3_step(query);
    return note(sql, result) && result == SQLITE_ROW;
}

int64_t sql_int(sqlite3_stmt *query, int column)
{
    sqlite3_value *value = sqlite3_column_value(query, column);
    return sqlite3_value_type(value) == SQLITE_NULL ? ROW_NULL : sqlite3_value_int64(value);
}

const char *sql_text(sqlite3_stmt *query, int column)
{
    return (const char *)sqlite3_column_text(query, column);
}

/* SQLite 3.40 says "NULL value in TABLE.COLUMN" of every row of a WITHOUT ROWID table whose key
 * columns do not come first. So the column itself is asked. IS NULL would not do: on a NOT NULL
 * column it is optimized away. */
static bool is_false_null(struct sql *sql, const char *complaint)
{
    static const char start[] = "NULL value in ";
    if (!g_str_has_prefix(complaint, start))
        return false;
    g_auto(GStrv) names = g_strsplit(complaint + strlen(start), ".", 0);
    if (g_strv_length(names) != 2)
        return false;
    char *statement = sqlite3_mprintf("SELECT 1 FROM \"%w\" AS t WHERE quote(t.\"%w\") = 'NULL'",
                                      names[0], names[1]);
    sqlite3_stmt *query = NULL;
    bool is_false = note(sql, sqlite3_prepare_v2(sql->db, statement, -1, &query, NULL)) &&
                    !sql_next(sql, query);
    sqlite3_finalize(query);
    sqlite3_free(statement);
    return is_false;
}

bool sql_is_intact(struct sql *sql)
{
    g_autoptr(GHashTable) refuted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    /* With no limit, since false complaints would use it up. */
    sqlite3_stmt *row = sql_query(sql, "PRAGMA integrity_check(2147483647)", "");
    while (sql_next(sql, row)) {
        const char *complaint = sql_text(row, 0);
        if (g_strcmp0(complaint, "ok") == 0 ||
            (complaint && g_hash_table_contains(refuted, complaint)))
            continue;
        if (!complaint || !is_false_null(sql, complaint))
            return false;
        g_hash_table_add(refuted, g_strdup(complaint));
    }
    return !sql->failure;
}

bool sql_has_table(struct sql *sql, const char *name)
{
    return sql_next(sql, sql_query(sql, "SELECT 1 FROM sqlite_schema WHERE name = ?", "t", name));
}
