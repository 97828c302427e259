#include "history/request_headers.h"

void request_headers_record(struct history *history, const cJSON *request)
{
    JSON_EACH (name, json_get(request, "headers")) {
        struct sql *sql = history_writing(history);
        sql_script(sql, "CREATE TABLE IF NOT EXISTS request_headers (request INT NOT NULL,"
                        " name TEXT NOT NULL);");
        sql_run(sql, "INSERT INTO request_headers VALUES (?, ?)", "it", json_int(request, "id"),
                name->valuestring);
    }
}

static void add_headers(struct sql *sql, int64_t id, cJSON *names)
{
    if (!sql_has_table(sql, "request_headers"))
        return;
    sqlite3_stmt *rows =
        sql_query(sql, "SELECT name FROM request_headers WHERE request = ?", "i", id);
    while (sql_next(sql, rows))
        json_push_once(names, sql_text(rows, 0));
}

cJSON *request_headers_recall(const struct record *record, int64_t id)
{
    static const char *const keys[] = {"service", "step", "method", "target"};
    sqlite3_stmt *row = sql_query(
        record->sql, "SELECT service, step, method, target FROM requests WHERE id = ?", "i", id);
    if (!sql_next(record->sql, row))
        return NULL;
    cJSON *request = cJSON_CreateObject();
    for (int i = 0; i < (int)G_N_ELEMENTS(keys); i++)
        json_set_text(request, keys[i], sql_text(row, i));
    add_headers(record->sql, id, json_array_at(request, "headers"));
    return request;
}
