/* Honest outcomes: a write that was reported as definitely failed is not in the table. An
 * application that believes such a report and tries again applies the write twice. */
#include "base/each.h"
#include "history/statement_record.h"
#include "oracles/checks/checks.h"

/* A commit is put down to a failed write only if no other fits, so any of them would be wrong. */
static void check_guesses(struct inquiry *inquiry)
{
    ARRAY_EACH (struct version, version, inquiry->versions) {
        if (version->guessed && version->op->outcome == OUTCOME_FAIL)
            anomalies_add(inquiry->anomalies, (struct anomaly){FAILED_WRITE_APPLIED, version->op},
                          "version %s fits only writes that were reported as failed, such as %s",
                          version->commit->version, LABEL(version->op));
    }
}

/* Of maintenance that commits in steps, only the last step may have failed. */
static bool may_stop_half_way(const struct record *record, const struct operation *op)
{
    return record->statements && op_maintains(op->kind) &&
           record_statement(record, op)->commits_in_steps;
}

void outcomes_check(struct inquiry *inquiry)
{
    check_guesses(inquiry);
    ARRAY_EACH (struct operation, op, inquiry->record->operations) {
        if (op_only_reads(op->kind) || op->outcome == OUTCOME_UNKNOWN ||
            may_stop_half_way(inquiry->record, op) || op->phase == PHASE_PROBE)
            continue;
        int position = inquiry_commit_of(inquiry, op);
        bool may_be_in_gap = inquiry->has_gap && position < 0;
        (may_be_in_gap ? inquiry->unverified : inquiry->evidence)[PROPERTY_HONEST_OUTCOMES]++;
        if (op->outcome == OUTCOME_FAIL && position >= 0)
            anomalies_add(inquiry->anomalies, (struct anomaly){FAILED_WRITE_APPLIED, op},
                          "%s was reported as failed, yet it is committed as version %s", LABEL(op),
                          inquiry_version(inquiry, position)->commit->version);
    }
}
