#include "oracles/explain/culprit.h"

#include "base/each.h"
#include "oracles/anomaly/sent.h"
#include "oracles/anomaly/signature.h"

#include <inttypes.h>

/* When the first and the last of the commits that the server accepted were sent. */
struct accepted {
    int64_t first_us, last_us; /* ROW_NULL if there was none */
};

static struct accepted accepted_commits(const struct record *record, const struct operation *op)
{
    sqlite3_stmt *query = sent_query(
        record, op, "commit",
        WITH_SENT "SELECT min(begin_us), max(begin_us) FROM sent WHERE " SENT_IS_ACCEPTED);
    if (!sql_next(record->sql, query))
        return (struct accepted){ROW_NULL, ROW_NULL};
    return (struct accepted){sql_int(query, 0), sql_int(query, 1)};
}

/* A log that was recorded as the case ran still has the victim's commit, at `position`. A later one
 * then shows the files of the commit that `op` had made before. */
static bool has_come_back(const struct record *record, const struct operation *op, int position)
{
    ARRAY_EACH (struct commit, commit, record->commits) {
        int shown = record_position(record, commit->shows);
        if ((int)commit_at > position && shown >= 0 && shown < position &&
            g_array_index(record->commits, struct commit, shown).op == op->id)
            return true;
    }
    return false;
}

/* The next commit alone proves nothing: the server may have lost the victim's by then. */
static const struct operation *find_culprit(const struct inquiry *inquiry,
                                            const struct operation *victim)
{
    const struct record *record = inquiry->record;
    int position = inquiry_commit_of(inquiry, victim);
    int64_t at_us = accepted_commits(record, victim).last_us;
    ARRAY_EACH (struct operation, op, record->operations) {
        const char *step = NULL;
        if (at_us == ROW_NULL || op == victim || op->begin_us > at_us || op->end_us < at_us ||
            (position >= 0 && !has_come_back(record, op, position)) ||
            !signature_first_hit(record, op, &step))
            continue;
        struct accepted own = accepted_commits(record, op);
        if (own.first_us != ROW_NULL && own.first_us < at_us && at_us < own.last_us)
            return op;
    }
    return NULL;
}

/* The write that `culprit` undid, or NULL. */
static const struct operation *find_undone(const struct inquiry *inquiry,
                                           const struct operation *culprit)
{
    ARRAY_EACH (struct operation, op, culprit ? inquiry->record->operations : NULL) {
        if (find_culprit(inquiry, op) == culprit)
            return op;
    }
    return NULL;
}

/* A statement case has blamed the culprit already, for whatever the return did to the rows. */
static bool may_name_culprit(const struct inquiry *inquiry, const struct anomaly *anomaly)
{
    return inquiry->record->statements &&
           (anomaly->kind == LOST_WRITE || anomaly->kind == RESURRECTED_ROW ||
            anomaly->kind == MAINTENANCE_CHANGED_DATA);
}

/* The write that was lost, or the one that made the version which a read saw and the log lacks. */
static const struct operation *find_victim(const struct inquiry *inquiry,
                                           const struct anomaly *anomaly)
{
    const struct operation *undone =
        may_name_culprit(inquiry, anomaly) ? find_undone(inquiry, anomaly->op) : NULL;
    if (undone || anomaly->kind == LOST_WRITE)
        return undone ? undone : anomaly->op;
    if (anomaly->kind != FORKED_HISTORY || !anomaly->read || !anomaly->read->version)
        return NULL;
    ARRAY_EACH (struct operation, op, inquiry->record->operations) {
        if (!op_only_reads(op->kind) && g_strcmp0(op->version, anomaly->read->version) == 0)
            return op;
    }
    return NULL;
}

void culprit_blame(const struct inquiry *inquiry, struct anomaly *anomaly)
{
    const struct operation *victim = inquiry->stream_history ? NULL : find_victim(inquiry, anomaly);
    const struct operation *culprit = victim ? find_culprit(inquiry, victim) : NULL;
    if (!culprit)
        return;
    g_autofree char *before = anomaly->explanation;
    anomaly->explanation =
        g_strdup_printf("%s; %s committed both before and after %s %" PRId64, before,
                        LABEL(culprit), op_name(victim->kind), victim->id);
    anomaly->op = culprit;
    anomaly->other = victim;
    anomaly->is_undone = true;
}
