/* An error is a legal answer to a statement, so a case earns its pass by any write that got
 * through, and by an audit that could read what is retained. */
#include "base/each.h"
#include "base/names.h"
#include "history/history.h"
#include "oracles/checks/statements/checks.h"

static void check_audit(const struct record *record, struct inconclusive *inconclusive)
{
    ARRAY_EACH (struct operation, op, record->operations) {
        const struct operation *next = record_operation(record, op->id + 1);
        bool failed_twice = op->phase == PHASE_AUDIT && op->outcome != OUTCOME_OK && next &&
                            next->kind == op->kind && next->outcome != OUTCOME_OK &&
                            !g_strcmp0(op->version, next->version);
        if (failed_twice && !record_refusal(record, op) &&
            !json_get(record_statement(record, op)->resolved, "ref") &&
            !json_get(record_statement(record, next)->resolved, "ref"))
            inconclusive_add(inconclusive, "the audit could not read a retained version: %s",
                             record_error(record, op));
    }
}

static const char *call_of(const struct record *record, const struct operation *op)
{
    return json_text(record_statement(record, op)->resolved, "call");
}

static bool has_worked(const struct record *record, const char *call)
{
    ARRAY_EACH (struct operation, op, record->operations) {
        if (op->outcome == OUTCOME_OK && g_strcmp0(call_of(record, op), call) == 0)
            return true;
    }
    return false;
}

/* The user's own code may be what is wrong, and then nothing was tested. */
static void check_calls(const struct record *record, bool has_faults,
                        struct inconclusive *inconclusive)
{
    ARRAY_EACH (struct operation, op, record->operations) {
        const char *call = call_of(record, op);
        if (call && (op->unexplained || !has_faults) && !has_worked(record, call))
            inconclusive_add_miss(inconclusive, "the call %s never succeeded: %s", call,
                                  record_error(record, op));
    }
}

/* Such a statement never reached the library. A fault may have cost it its column. */
static void check_sent(const struct record *record, bool has_faults,
                       struct inconclusive *inconclusive)
{
    ARRAY_EACH (struct operation, op, record->operations) {
        if (op->phase != PHASE_LOAD || op->outcome != OUTCOME_FAIL || call_of(record, op) ||
            json_bool(record_statement(record, op)->spelled, "optional"))
            continue;
        if (record_refusal(record, op) ||
            (!has_faults &&
             names_find(NAMES(HISTORY_UNFIT, HISTORY_NO_TARGET), record_error(record, op)) >= 0))
            inconclusive_add_miss(inconclusive, "%s was not run: %s", LABEL(op),
                                  record_error(record, op));
    }
}

void coverage_of_statements(const struct inquiry *inquiry, struct inconclusive *inconclusive)
{
    const struct record *record = inquiry->record;
    const struct operation *failed = NULL;
    bool has_written = false;
    bool has_faults = false;
    bool is_known = !inquiry->has_gap;
    ARRAY_EACH (struct recorded_fault, fault, record->faults)
        has_faults |= fault->hits > 0;
    ARRAY_EACH (struct operation, op, record->operations) {
        if (op->phase == PHASE_LOAD && op_changes_rows(op->kind)) {
            has_written |= op->outcome == OUTCOME_OK;
            failed = op;
        }
    }
    ARRAY_EACH (struct version, version, inquiry->versions) {
        is_known &= version->known;
        has_written |= version->op && version->op->phase == PHASE_LOAD;
    }
    if (failed && !has_written)
        (has_faults || record_refusal(record, failed) ? inconclusive_add_miss : inconclusive_add)(
            inconclusive, "no write of the load succeeded: %s", record_error(record, failed));
    if (!is_known)
        inconclusive_add(inconclusive,
                         "part of the table's history is unverified: its log has a gap, or a "
                         "statement has no known effect, or too many possible ones");
    check_audit(record, inconclusive);
    check_calls(record, has_faults, inconclusive);
    check_sent(record, has_faults, inconclusive);
}
