#include "history/statement_history.h"

#include "base/each.h"
#include "history/sql.h"

void statement_history_invoke(struct history *history, int64_t op, const cJSON *spelled)
{
    g_autofree char *text = cJSON_PrintUnformatted(spelled);
    sql_run(history_writing(history), "INSERT INTO statements VALUES (?, ?, NULL, NULL)", "it", op,
            text);
}

void statement_history_send(struct history *history, int64_t op, const cJSON *values)
{
    g_autofree char *text = cJSON_PrintUnformatted(values);
    sql_run(history_writing(history),
            "UPDATE statements SET sent = ?, sent_us = ? WHERE operation = ?", "tii",
            text ? text : "[]", history_now_us(history), op);
}

void statement_history_answer(struct history *history, const cJSON *names, const GPtrArray *lines)
{
    g_autofree char *listed = cJSON_PrintUnformatted(names);
    g_autoptr(GString) rows = g_string_new(NULL);
    POINTERS_EACH (char, line, lines)
        g_string_append_printf(rows, "%s%s", line_at ? "\n" : "", line);
    sql_run(history_writing(history),
            "INSERT INTO answers VALUES ((SELECT max(id) FROM reads), ?, ?)", "tt", listed,
            rows->str);
}

void statement_history_mark(struct history *history, int64_t begin_us, const char *version)
{
    sql_run(history_writing(history), "INSERT INTO log_marks VALUES (?, ?, ?)", "iit", begin_us,
            history_now_us(history), version);
}
