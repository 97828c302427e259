#include "search/behaviour.h"

#include "history/record.h"

/* Reads go out side by side, in no fixed order or number, so only writes are in the pattern. */
static const char query[] =
    "WITH hit AS (SELECT r.* FROM fault_hits JOIN requests r ON r.id = request"
    "    WHERE r.begin_us BETWEEN ?1 AND ?2 ORDER BY r.id LIMIT 1),"
    "  later AS (SELECT r.*, r.method = hit.method AND r.target = hit.target AS is_again"
    "    FROM requests r, hit WHERE r.client = hit.client AND r.id > hit.id AND r.begin_us <= ?2)"
    " SELECT (SELECT count(*) FROM later), (SELECT count(*) FROM later WHERE is_again),"
    "  (SELECT group_concat(sent) FROM (SELECT printf('%s %s %d x%d', step, method, status,"
    "      count(*)) AS sent FROM later WHERE method NOT IN ('GET', 'HEAD')"
    "    GROUP BY step, method, status ORDER BY 1)),"
    "  (SELECT count(*) FROM later WHERE method NOT IN ('GET', 'HEAD') AND status >= 400)"
    " FROM hit";

bool behaviour_learn(struct behaviour *behaviour, const char *folder, int64_t op)
{
    struct error ignored; /* the case's result tells */
    g_autoptr(record_t) record = record_open_case(folder, &ignored);
    const struct operation *subject = record ? record_operation(record, op) : NULL;
    if (!subject || !json_is(record->facts, "ending", "complete"))
        return false;
    sqlite3_stmt *row = sql_query(record->sql, query, "ii", subject->begin_us, subject->end_us);
    if (!sql_next(record->sql, row))
        return false;
    bool retries = sql_int(row, 1) > 0;
    g_autofree char *pattern = g_strjoin(" ", outcome_names[subject->outcome],
                                         retries ? "again" : "once", sql_text(row, 2), NULL);
    *behaviour = (struct behaviour){g_intern_string(pattern), subject->outcome == OUTCOME_OK,
                                    retries, sql_int(row, 0) > 0, sql_int(row, 3) > 0};
    return true;
}
