#include "oracles/signature.h"

#include "base/each.h"

bool signature_fault_surrounds(const struct recorded_fault *fault, const struct operation *op)
{
    return fault->hits > 0 && !json_is(fault->planned, "family", "request") &&
           fault->begin_us <= op->end_us && fault->end_us >= op->begin_us;
}

/* "step/fault" for the first fault that hit the operation, or else one at work during it. */
static char *name_cause(const struct record *record, const struct operation *op)
{
    sqlite3_stmt *query =
        sql_query(record->sql,
                  "SELECT fault, coalesce(step, 'any') FROM fault_hits"
                  " WHERE node = ? AND at_us BETWEEN ? AND ?"
                  "   AND fault BETWEEN 0 AND ? ORDER BY at_us",
                  "tiii", op->actor, op->begin_us, op->end_us, (int64_t)record->faults->len - 1);
    if (sql_next(record->sql, query)) {
        const struct recorded_fault *fault =
            &g_array_index(record->faults, struct recorded_fault, sql_int(query, 0));
        return g_strdup_printf("%s/%s", sql_text(query, 1), json_text(fault->planned, "name"));
    }
    ARRAY_EACH (struct recorded_fault, fault, record->faults) {
        if (signature_fault_surrounds(fault, op))
            return g_strdup_printf("any/%s", json_text(fault->planned, "name"));
    }
    return g_strdup("any/no-fault");
}

/* A table that cannot be read because a file is gone has one problem, not two. */
static const struct anomaly *first_with_same_cause(const struct anomalies *anomalies,
                                                   const struct anomaly *anomaly)
{
    POINTERS_EACH (struct anomaly, earlier, anomalies->listed) {
        if ((earlier->op && earlier->op == anomaly->op) ||
            (anomaly->kind == NO_RECOVERY && earlier->kind == DANGLING_FILE))
            return earlier;
    }
    return anomaly;
}

char *signature_make(const struct anomalies *anomalies, const struct anomaly *anomaly)
{
    const struct anomaly *first = first_with_same_cause(anomalies, anomaly);
    if (first->finding)
        return g_strdup(first->finding);
    const struct record *record = anomalies->record;
    g_autofree char *cause = first->op ? name_cause(record, first->op) : g_strdup("any/no-fault");
    return g_strdup_printf("%s/%s/%s/%s", json_text(record->plan, "stack_name"),
                           anomaly_kind_names[first->kind],
                           first->op ? op_kind_names[first->op->kind] : "any", cause);
}
