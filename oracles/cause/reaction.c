#include "oracles/cause/reaction.h"

#include "base/each.h"
#include "oracles/anomaly/sent.h"

/* A clean-up that takes too much does so unprovoked. */
static bool deleted_live_file(const struct record *record, const struct operation *op,
                              const struct anomaly *anomaly)
{
    return anomaly->op == op && anomaly->kind == DANGLING_FILE && !op_cleans_up(op->kind) &&
           sent_count_accepted(record, op, "delete") > 0;
}

/* Where the log shows a return that nobody asked for, it names no author. */
static bool moved_head_back(const struct record *record, const struct operation *op,
                            const struct anomaly *anomaly)
{
    if (reaction_is_anonymous(anomaly))
        return sent_count_accepted(record, op, "commit") > 1;
    return anomaly->op == op && anomaly->is_undone;
}

static bool committed_again(const struct record *record, const struct operation *op,
                            const struct anomaly *anomaly)
{
    return anomaly->op == op && anomaly->kind == DUPLICATE_COMMIT;
}

static bool reported_failure(const struct record *record, const struct operation *op,
                             const struct anomaly *anomaly)
{
    return anomaly->op == op && anomaly->kind == FAILED_WRITE_APPLIED;
}

#define COMMITTED_AGAIN "committed-again"
#define KIND(kind) (1u << (kind))

/* The worst comes first. */
static const struct {
    const char *name;
    bool (*is_shown_by)(const struct record *record, const struct operation *op,
                        const struct anomaly *anomaly);
    unsigned entails;
} reactions[] = {
    {"deleted-live-file", deleted_live_file,
     KIND(DANGLING_FILE) | KIND(NOT_RECOVERED) | KIND(FAILED_WRITE_APPLIED)},
    {"moved-head-back", moved_head_back,
     KIND(LOST_WRITE) | KIND(FORKED_HISTORY) | KIND(RESURRECTED_ROW) |
         KIND(MAINTENANCE_CHANGED_DATA)},
    {COMMITTED_AGAIN, committed_again,
     KIND(DUPLICATE_COMMIT) | KIND(DUPLICATE_ROW) | KIND(RESURRECTED_ROW)},
    {"reported-failure", reported_failure, KIND(FAILED_WRITE_APPLIED)},
};

bool reaction_entails(const char *cause, enum anomaly_kind kind)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reactions); i++) {
        g_autofree char *ending = g_strconcat("/", reactions[i].name, NULL);
        if (g_str_has_suffix(cause, ending))
            return reactions[i].entails & KIND(kind);
    }
    return false;
}

bool reaction_is_anonymous(const struct anomaly *anomaly)
{
    return anomaly->kind == FORKED_HISTORY && !anomaly->op;
}

const char *reaction_of(const struct record *record, const GPtrArray *listed,
                        const struct operation *op)
{
    for (size_t i = 0; op && i < G_N_ELEMENTS(reactions); i++) {
        POINTERS_EACH (struct anomaly, anomaly, listed) {
            if (reactions[i].is_shown_by(record, op, anomaly))
                return reactions[i].name;
        }
    }
    return NULL;
}

bool reaction_wrote_row(const struct record *record, const struct operation *op,
                        const struct anomaly *anomaly)
{
    const struct trace *row = anomaly->row;
    return row && (record_writer(record, row->write_id, NULL) == op ||
                   record_writer(record, row->prev, NULL) == op);
}

/* A broken table fails whoever comes later. But a wrong row must have been there to be harmed, and
 * an append that lands twice brings only its own. A reaction changes what a version holds, and not
 * how a peculiar value in it is read. */
bool reaction_reaches(const struct record *record, const struct operation *op, const char *reaction,
                      const struct anomaly *anomaly)
{
    const struct operation *author =
        anomaly->row ? record_writer(record, anomaly->row->write_id, NULL) : anomaly->op;
    if (anomaly->kind == DANGLING_FILE || anomaly->kind == NOT_RECOVERED ||
        reaction_wrote_row(record, op, anomaly))
        return true;
    if (anomaly->kind == ENGINES_DISAGREE && anomaly->trait)
        return false;
    if (anomaly->row && op_appends(op->kind) && g_str_equal(reaction, COMMITTED_AGAIN))
        return false;
    return !author || op_only_reads(author->kind) || author->begin_us < op->end_us;
}
