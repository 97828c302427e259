/* Exactly once, as the log tells it: no operation commits twice, and none that was acknowledged
 * goes without a commit. What the rows tell is in timeline.c. */
#include "base/each.h"
#include "oracles/checks/checks.h"
#include "oracles/expected/knowledge.h"
#include "oracles/expected/windows.h"

static void check_repeats(struct inquiry *inquiry)
{
    for (int position = 0; position < (int)inquiry->versions->len; position++) {
        const struct version *version = inquiry_version(inquiry, position);
        const struct operation *op = version->op;
        if (!op || !op_changes_rows(op->kind) || version->guessed || version->commit->empty)
            continue;
        int first = inquiry_commit_of(inquiry, op);
        if (first != position)
            anomalies_add(inquiry->anomalies, (struct anomaly){DUPLICATE_COMMIT, op},
                          "%s was committed twice, as versions %s and %s", LABEL(op),
                          inquiry_version(inquiry, first)->commit->version,
                          version->commit->version);
    }
}

/* An update or a delete needs no commit if it could have found none of its keys, and a rollback
 * none if the table could have been as it wanted. Returns the first such position, or -1. */
static int find_idle_base(const struct inquiry *inquiry, const struct operation *op)
{
    if (op->kind != OP_UPDATE && op->kind != OP_DELETE && op->kind != OP_ROLLBACK)
        return -1;
    int target = record_position(inquiry->record, record_target(inquiry->record, op));
    int reported = record_position(inquiry->record, op->version);
    int oldest = MIN(knowledge_oldest_base(inquiry, op), inquiry_newest_at(inquiry, op->end_us));
    int newest = windows_newest_at(inquiry, op->end_us);
    if (reported >= 0)
        newest = MIN(newest, inquiry_version(inquiry, reported)->commit->last_position);
    for (int base = oldest; base <= MAX(newest, oldest); base++) {
        g_autoptr(GPtrArray) matched = model_rows_at(inquiry->model, base, operation_keys(op));
        const struct version *version = inquiry_version(inquiry, base);
        bool is_done = target >= 0
                           ? digest_equal(version->digest, inquiry_version(inquiry, target)->digest)
                           : matched->len == 0;
        if (is_done || !version->known)
            return base;
    }
    return -1;
}

/* The version that a write reports may be later than its commit, but must have that. */
static void check_reported(struct inquiry *inquiry, const struct operation *op, int committed)
{
    int reported = record_position(inquiry->record, op->version);
    const struct version *version = reported >= 0 ? inquiry_version(inquiry, reported) : NULL;
    if (version && version->commit->last_position < committed)
        anomalies_add(inquiry->anomalies, (struct anomaly){LOST_WRITE, op, version->op},
                      "%s was acknowledged as version %s, which lacks it; its commit is version %s",
                      LABEL(op), op->version, inquiry_version(inquiry, committed)->commit->version);
    else if (version && reported > committed && version->earliest_us > op->end_us)
        anomalies_add(inquiry->anomalies, (struct anomaly){FORKED_HISTORY, op, version->op},
                      "%s was acknowledged as version %s, which the log has only from a later time",
                      LABEL(op), op->version);
    else if (op->version && !version && !inquiry->has_gap &&
             record_part_position(inquiry->record, op->version) < 0)
        anomalies_add(inquiry->anomalies, (struct anomaly){FORKED_HISTORY, op},
                      "%s was acknowledged as version %s, which is not in the table's log",
                      LABEL(op), op->version);
}

static void check_uncommitted(struct inquiry *inquiry, const struct operation *op)
{
    int idle = find_idle_base(inquiry, op);
    int guessed = GPOINTER_TO_INT(g_hash_table_lookup(inquiry->excused, op));
    if (idle >= 0 || guessed > 0) {
        int reached = idle >= 0 && guessed > 0 ? MIN(idle, guessed) : MAX(idle, guessed);
        knowledge_note(inquiry, reached, (struct knowledge){op->end_us, op});
        return;
    }
    int reported = record_position(inquiry->record, op->version);
    const struct operation *usurper = reported >= 0 ? inquiry_version(inquiry, reported)->op : NULL;
    const struct trace *row = op->rows.len ? &g_array_index(&op->rows, struct trace, 0) : NULL;
    anomalies_add(inquiry->anomalies, (struct anomaly){LOST_WRITE, op, usurper, .row = row},
                  "%s was acknowledged%s%s, but the log has no commit of it", LABEL(op),
                  op->version ? " as version " : "", op->version ? op->version : "");
}

void exactly_once_check(struct inquiry *inquiry)
{
    check_repeats(inquiry);
    ARRAY_EACH (struct operation, op, inquiry->record->operations) {
        if (!inquiry_expects_commit(op))
            continue;
        int committed = inquiry_commit_of(inquiry, op);
        if (committed >= 0)
            check_reported(inquiry, op, committed);
        else if (inquiry->record->statements) /* its worlds have accounted for it */
            continue;
        else if (inquiry->has_gap)
            inquiry->unverified[PROPERTY_EXACTLY_ONCE]++;
        else
            check_uncommitted(inquiry, op);
    }
}
