#include "oracles/cause/reaction.h"

#include "base/each.h"
#include "oracles/anomaly/sent.h"

/* A clean-up that takes too much does so unprovoked. */
static bool deleted_live_file(const struct record *record, const struct anomaly *anomaly)
{
    const struct operation *op = anomaly->op;
    return anomaly->kind == DANGLING_FILE && !op_types[op->kind].removes_files &&
           sent_count_accepted(record, op, "delete") > 0;
}

static bool moved_head_back(const struct record *record, const struct anomaly *anomaly)
{
    return anomaly->is_undone;
}

static bool committed_again(const struct record *record, const struct anomaly *anomaly)
{
    return anomaly->kind == DUPLICATE_COMMIT;
}

static bool reported_failure(const struct record *record, const struct anomaly *anomaly)
{
    return anomaly->kind == FAILED_WRITE_APPLIED;
}

/* The worst comes first. */
static const struct {
    const char *name;
    bool (*is_shown_by)(const struct record *record, const struct anomaly *anomaly);
} reactions[] = {
    {"deleted-live-file", deleted_live_file},
    {"moved-head-back", moved_head_back},
    {"committed-again", committed_again},
    {"reported-failure", reported_failure},
};

const char *reaction_of(const struct record *record, const GPtrArray *listed,
                        const struct operation *op)
{
    for (size_t i = 0; op && i < G_N_ELEMENTS(reactions); i++) {
        POINTERS_EACH (struct anomaly, anomaly, listed) {
            if (anomaly->op == op && reactions[i].is_shown_by(record, anomaly))
                return reactions[i].name;
        }
    }
    return NULL;
}
