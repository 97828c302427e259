/* Liveness: once all faults have healed, a fresh client can read, and make each kind of write that
 * had worked, within the bound. */
#include "base/each.h"
#include "oracles/checks/checks.h"

#include <inttypes.h>

/* Any read stands for all reads, and any write for the append that recovery begins with. */
static bool is_alike(const struct operation *op, const struct operation *attempt)
{
    if (op_only_reads(attempt->kind))
        return op_only_reads(op->kind);
    return attempt->phase == PHASE_RECOVERY
               ? op_changes_rows(op->kind)
               : op_for_driver(op->kind) == op_for_driver(attempt->kind);
}

/* Without a fault, or where it never worked, a failure says nothing about recovery. */
static bool had_something_to_recover(const struct record *record, const struct operation *attempt)
{
    bool was_hit = false;
    bool had_worked = false;
    ARRAY_EACH (struct recorded_fault, fault, record->faults)
        was_hit |= fault->hits > 0;
    ARRAY_EACH (struct operation, op, record->operations)
        had_worked |=
            !phase_follows_healing(op->phase) && op->outcome == OUTCOME_OK && is_alike(op, attempt);
    return was_hit && had_worked;
}

static void report(struct inquiry *inquiry, const struct operation *last)
{
    const struct record *record = inquiry->record;
    int64_t bound_ms =
        json_int(json_get(json_get(record->plan, "scenario"), "limits"), "recovery_ms");
    const char *message = record_error(record, last);
    bool is_any_write = last->phase == PHASE_RECOVERY && !op_only_reads(last->kind);
    anomalies_add(inquiry->anomalies, (struct anomaly){NOT_RECOVERED, last},
                  "no %s succeeded within %" PRId64 " ms of healing; the last error was: %s",
                  is_any_write ? "write" : op_name(last->kind), bound_ms,
                  *message ? message : "none");
}

/* A probe's read comes again after each probe, and must work each time. */
static bool is_tried_again(const struct record *record, const struct operation *op)
{
    guint end = op->phase == PHASE_RECOVERY ? record->operations->len
                                            : MIN((guint)op->index + 2, record->operations->len);
    for (guint index = op->index + 1; index < end; index++) {
        const struct operation *later = &g_array_index(record->operations, struct operation, index);
        if (later->phase == op->phase && later->kind == op->kind)
            return true;
    }
    return false;
}

/* The attempts at one kind end with the first success. Those of a case that was stopped among its
 * probes may not have had their time. */
void liveness_check(struct inquiry *inquiry)
{
    const struct record *record = inquiry->record;
    if (!json_text(record->facts, "recovery"))
        return;
    ARRAY_EACH (struct operation, op, record->operations) {
        const struct operation *next = op_at + 1 < record->operations->len ? op + 1 : NULL;
        if (!phase_tests_liveness(op->phase) || is_tried_again(record, op) ||
            (!next && op->phase == PHASE_PROBE && !json_is(record->facts, "ending", "complete")))
            continue;
        if (op->outcome == OUTCOME_OK)
            inquiry->evidence[PROPERTY_LIVENESS]++;
        else if (had_something_to_recover(record, op))
            report(inquiry, op);
        else
            inquiry->unverified[PROPERTY_LIVENESS]++;
    }
}
