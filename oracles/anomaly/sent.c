#include "oracles/anomaly/sent.h"

#include "oracles/anomaly/signature.h"

/* A reply over TCP has the status 0. */
int64_t sent_count_accepted(const struct record *record, const struct operation *op,
                            const char *step)
{
    g_autofree char *senders = signature_senders(record, op);
    sqlite3_stmt *row = sql_query(
        record->sql,
        "SELECT count(*) FROM requests WHERE step = ? AND (status = 0 OR status / 100 = 2)"
        " AND client IN (SELECT value FROM json_each(?)) AND begin_us BETWEEN ? AND ?",
        "ttii", step, senders, op->begin_us, op->end_us);
    return sql_next(record->sql, row) ? sql_int(row, 0) : 0;
}
