#include "search/guide/patterns.h"

#include "base/each.h"
#include "model/planned_fault.h"
#include "oracles/anomaly/sent.h"

#include <string.h>

enum { ERROR_LETTERS = 100 };

/* Reads go out side by side, in no fixed order or number, so only one that a fault hit counts. */
static const char writes[] = WITH_SENT
    "SELECT printf('%s %s %d', step, method, status), fault, status >= 400 FROM sent"
    " LEFT JOIN (SELECT request, min(fault) AS fault FROM fault_hits GROUP BY request)"
    " ON request = id WHERE fault IS NOT NULL OR method NOT IN ('GET', 'HEAD') ORDER BY id";

/* Takes `text`. */
static void add(GArray *patterns, struct pattern where, char *text)
{
    where.text = text;
    g_array_append_val(patterns, where);
}

/* The fault's own name is in no pattern, so faults that the client treats alike show the same. One
 * that it gets over by sending the request again shows nothing. */
static struct pattern add_requests(GArray *patterns, const struct record *record,
                                   const struct operation *op)
{
    struct pattern where = {.op = op};
    bool is_troubled = op->outcome != OUTCOME_OK;
    guint before_fault = 0;
    g_autofree char *effect = g_strdup("");
    g_autofree char *last = g_strdup("begin");
    sqlite3_stmt *rows = sent_query(record, op, NULL, writes);
    while (sql_next(record->sql, rows)) {
        int64_t fault = sql_int(rows, 1);
        bool is_hit = fault >= 0 && fault < record->faults->len;
        is_troubled |= where.fault && sql_int(rows, 2) == 1;
        if (is_hit && !where.fault) {
            where.fault = &g_array_index(record->faults, struct recorded_fault, fault);
            before_fault = patterns->len;
            g_free(effect);
            effect = planned_fault_effect(record->plan, where.fault->planned);
        } else {
            add(patterns, where, g_strjoin(" > ", effect, last, sql_text(rows, 0), NULL));
        }
        g_free(last);
        last = g_strdup(sql_text(rows, 0));
    }
    add(patterns, where, g_strjoin(" > ", effect, last, outcome_names[op->outcome], NULL));
    if (where.fault && !is_troubled)
        g_array_set_size(patterns, before_fault);
    return where;
}

/* An error's words end where its names and numbers begin. A fault's error tells only of the fault.
 */
static void add_error(GArray *patterns, const struct record *record, struct pattern where)
{
    const char *error = record_error(record, where.op);
    int length = (int)MIN(strcspn(error, "0123456789'\"`/[(\n"), ERROR_LETTERS);
    g_autofree char *words = g_utf8_make_valid(error, length);
    if (length > 0 && !where.fault)
        add(patterns, where, g_strjoin(" ", op_name(where.op->kind), words, NULL));
}

static void add_overtakers(GArray *patterns, const struct record *record, struct pattern where)
{
    const struct operation *op = where.op;
    ARRAY_EACH (struct operation, other, where.fault ? NULL : record->operations) {
        if (record_overtakes(other, op))
            add(patterns, where,
                g_strjoin(" ", op_name(op->kind), outcome_names[op->outcome], "behind",
                          op_name(other->kind), NULL));
    }
}

static void clear_pattern(void *pattern)
{
    g_free(((struct pattern *)pattern)->text);
}

GArray *patterns_list(const struct record *record)
{
    GArray *patterns = g_array_new(FALSE, FALSE, sizeof(struct pattern));
    g_array_set_clear_func(patterns, clear_pattern);
    ARRAY_EACH (struct operation, op, record->operations) {
        if (op->phase != PHASE_LOAD)
            continue;
        struct pattern where = add_requests(patterns, record, op);
        add_error(patterns, record, where);
        add_overtakers(patterns, record, where);
    }
    return patterns;
}
