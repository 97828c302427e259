#include "oracles/anomaly/sent.h"

#include "oracles/anomaly/signature.h"

#include <string.h>

sqlite3_stmt *sent_query(const struct record *record, const struct operation *op, const char *step,
                         const char *statement)
{
    g_autofree char *senders = signature_senders(record, op);
    return sql_query(record->sql, statement, "ttii", senders, step, op->begin_us, op->end_us);
}

int64_t sent_count_accepted(const struct record *record, const struct operation *op,
                            const char *step)
{
    sqlite3_stmt *row =
        sent_query(record, op, step, WITH_SENT "SELECT count(*) FROM sent WHERE " SENT_IS_ACCEPTED);
    return sql_next(record->sql, row) ? sql_int(row, 0) : 0;
}

bool sent_delete_of(const struct record *record, const struct operation *op, const char *path)
{
    const char *name = strrchr(path, '/');
    bool was_sent = false;
    sqlite3_stmt *row = sent_query(record, op, "delete", WITH_SENT "SELECT target FROM sent");
    while (sql_next(record->sql, row))
        was_sent |= name && g_str_has_suffix(sql_text(row, 0), name);
    return was_sent;
}

int64_t sent_count_unanswered_commits(const struct record *record, const struct operation *op)
{
    sqlite3_stmt *row = sent_query(
        record, op, "commit",
        WITH_SENT "SELECT count(*) FROM sent WHERE ending <> 'delivered' OR status >= 500");
    return sql_next(record->sql, row) ? sql_int(row, 0) : 0;
}
