#include "oracles/cause/reaction.h"

#include "base/each.h"
#include "oracles/anomaly/sent.h"

/* The place in the log of its last commit, or -1. */
static int last_position(const struct record *record, const struct operation *op)
{
    int position = (int)record->commits->len - 1;
    while (position >= 0 && g_array_index(record->commits, struct commit, position).op != op->id)
        position--;
    return position;
}

/* A clean-up that takes too much does so unprovoked. Files of a branch are missed only by later
 * operations, so a write that is in the log although it failed needs no blame of its own. */
static bool deleted_live_file(const struct record *record, const struct operation *op,
                              const struct anomaly *anomaly)
{
    if (anomaly->kind != DANGLING_FILE || (anomaly->op && op_cleans_up(anomaly->op->kind)) ||
        op_cleans_up(op->kind))
        return false;
    return (anomaly->op == op || (op->outcome == OUTCOME_FAIL && last_position(record, op) >= 0)) &&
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

/* A request that is delivered late can commit after its operation has ended. */
static bool is_later_write(const struct record *record, const struct operation *other,
                           const struct operation *op)
{
    if (!other || op_only_reads(other->kind) || other->begin_us < op->end_us)
        return false;
    int position = last_position(record, other);
    return position < 0 || position > last_position(record, op);
}

/* Of the first version from `first` up to `end` that was read whole, or NULL. */
static const struct read *find_read(const struct record *record, int first, int end)
{
    const struct read *found = NULL;
    POINTERS_EACH (struct read, read, record->reads) {
        int position = record_position(record, read->version);
        if ((read->scope == READ_HEAD || read->scope == READ_VERSION) && position >= first &&
            position < end) {
            found = read;
            end = position;
        }
    }
    return found;
}

/* Whether the row still had the right number of copies after the last commit of `op`. */
static bool has_outlasted(const struct record *record, const struct operation *op,
                          const struct anomaly *anomaly)
{
    int last = last_position(record, op);
    if (last < 0 || !anomaly->row || !anomaly->read || anomaly->expected == anomaly->actual)
        return false;
    const struct read *read =
        find_read(record, last, record_position(record, anomaly->read->version));
    g_autoptr(GArray) rows = read ? record_rows_of(record, read) : NULL;
    int64_t copies = 0;
    ARRAY_EACH (struct sighting, seen, rows)
        copies += seen->row.write_id == anomaly->row->write_id ? seen->copies : 0;
    return read && copies == anomaly->expected;
}

/* Its commits before that place in the log. */
static int count_commits(const struct record *record, const struct operation *op, int end)
{
    int count = 0;
    ARRAY_EACH (struct commit, commit, record->commits)
        count += (int)commit_at < end && commit->op == op->id && !commit->empty;
    return count;
}

/* The harm begins with the `nth` commit of `op`, and is all done when its last one lands. */
static bool is_out_of_time(const struct record *record, const struct operation *op,
                           const struct anomaly *anomaly, int nth)
{
    int seen = anomaly->read ? record_position(record, anomaly->read->version) : -1;
    bool is_early =
        seen >= 0 && seen < last_position(record, op) && count_commits(record, op, seen + 1) < nth;
    return is_early || is_later_write(record, anomaly->op, op) ||
           has_outlasted(record, op, anomaly);
}

static bool is_beyond_report(const struct record *record, const struct operation *op,
                             const struct anomaly *anomaly)
{
    return is_out_of_time(record, op, anomaly, 1);
}

/* Each lost reply explains one more commit, and no more. */
static bool is_beyond_repeat(const struct record *record, const struct operation *op,
                             const struct anomaly *anomaly)
{
    int64_t lost = sent_count_unanswered_commits(record, op);
    return is_out_of_time(record, op, anomaly, 2) ||
           (lost > 0 && count_commits(record, op, INT_MAX) > lost + 1);
}

/* A wrong row must have been there to be harmed. */
static bool was_there(const struct record *record, const struct operation *op,
                      const struct anomaly *anomaly)
{
    const struct operation *author =
        anomaly->row ? record_writer(record, anomaly->row->write_id, NULL) : anomaly->op;
    return !author || op_only_reads(author->kind) || author->begin_us < op->end_us;
}

/* An append that lands twice brings only its own rows. */
static bool was_there_to_repeat(const struct record *record, const struct operation *op,
                                const struct anomaly *anomaly)
{
    return !(anomaly->row && op_appends(op->kind)) && was_there(record, op, anomaly);
}

static bool blames_it(const struct record *record, const struct operation *op,
                      const struct anomaly *anomaly)
{
    return anomaly->op == op;
}

#define KIND(kind) (1u << (kind))

/* The worst comes first. */
static const struct reaction reactions[] = {
    {"deleted-live-file", deleted_live_file,
     KIND(DANGLING_FILE) | KIND(NOT_RECOVERED) | KIND(FAILED_WRITE_APPLIED), NULL, was_there},
    {"moved-head-back", moved_head_back,
     KIND(LOST_WRITE) | KIND(FORKED_HISTORY) | KIND(RESURRECTED_ROW) |
         KIND(MAINTENANCE_CHANGED_DATA),
     NULL, was_there},
    {"committed-again", committed_again,
     KIND(DUPLICATE_COMMIT) | KIND(DUPLICATE_ROW) | KIND(RESURRECTED_ROW), is_beyond_repeat,
     was_there_to_repeat},
    {"reported-failure", reported_failure, KIND(FAILED_WRITE_APPLIED), is_beyond_report, blames_it},
};

const struct reaction *reaction_in(const char *cause)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reactions); i++) {
        g_autofree char *ending = g_strconcat("/", reactions[i].name, NULL);
        if (g_str_has_suffix(cause, ending))
            return &reactions[i];
    }
    return NULL;
}

bool reaction_entails(const struct reaction *reaction, enum anomaly_kind kind)
{
    return reaction && (reaction->entails & KIND(kind));
}

bool reaction_is_anonymous(const struct anomaly *anomaly)
{
    return anomaly->kind == FORKED_HISTORY && !anomaly->op;
}

const struct reaction *reaction_of(const struct record *record, const GPtrArray *listed,
                                   const struct operation *op)
{
    for (size_t i = 0; op && i < G_N_ELEMENTS(reactions); i++) {
        POINTERS_EACH (struct anomaly, anomaly, listed) {
            if (reactions[i].is_shown_by(record, op, anomaly))
                return &reactions[i];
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

/* A broken table fails whoever comes later. A reaction changes what a version holds, and not how a
 * peculiar value in it is read. */
bool reaction_reaches(const struct record *record, const struct operation *op,
                      const struct reaction *reaction, const struct anomaly *anomaly)
{
    if (anomaly->kind == DANGLING_FILE || anomaly->kind == NOT_RECOVERED)
        return true;
    if (reaction->rules_out && reaction->rules_out(record, op, anomaly))
        return false;
    if (reaction_wrote_row(record, op, anomaly))
        return true;
    return !(anomaly->kind == ENGINES_DISAGREE && anomaly->trait) &&
           reaction->reaches_other(record, op, anomaly);
}
