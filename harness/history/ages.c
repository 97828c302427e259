#include "history/ages.h"

#include "base/each.h"
#include "history/statement_record.h"
#include "spec/stack/variations.h"

static const cJSON *statement_of(const struct record *record, const struct operation *op)
{
    return record_statement(record, op)->resolved;
}

/* How much time had been passed by that moment of the case. */
static int64_t passed_ms(const struct record *record, int64_t at_us)
{
    int64_t ms = 0;
    ARRAY_EACH (struct operation, op, record->operations) {
        if (op->kind == OP_PASS_TIME && op->outcome == OUTCOME_OK && op->end_us <= at_us)
            ms += json_int(statement_of(record, op), "ms");
    }
    return ms;
}

static int64_t last_moment_us(const struct record *record)
{
    int64_t last_us = 0;
    ARRAY_EACH (struct operation, op, record->operations)
        last_us = MAX(last_us, op->end_us == NEVER_US ? op->begin_us : op->end_us);
    return last_us;
}

/* What the stack's clocks read then, at the most, counted from the case's start. */
static int64_t latest_clock_ms(const struct record *record, int64_t at_us)
{
    int64_t ms = MIN(at_us, last_moment_us(record)) / 1000 + 1 + passed_ms(record, at_us);
    ARRAY_EACH (struct recorded_fault, fault, record->faults)
        ms += json_int(fault->planned, "by_ms");
    return ms;
}

static int64_t keeps_ms(const struct record *record)
{
    return variations_keeps_ms(json_get(record->plan, "stack"),
                               json_get(record->statements->table, "properties"));
}

bool ages_table_forgets(const struct record *record)
{
    return keeps_ms(record) <= latest_clock_ms(record, NEVER_US);
}

static bool may_have_run(const struct record *record, const struct operation *op)
{
    return op->outcome != OUTCOME_FAIL && record_statement(record, op)->was_sent;
}

/* When it was over; one of unknown outcome may go on to the end. */
static int64_t over_us(const struct operation *op)
{
    return op->outcome == OUTCOME_OK ? op->end_us : NEVER_US;
}

/* The earliest moment of each commit, by the authors that the log names up to it. */
static int64_t *list_births_us(const struct record *record)
{
    int64_t *births_us = g_new0(int64_t, record->commits->len + 1);
    ARRAY_EACH (struct commit, commit, record->commits) {
        const struct operation *author = record_operation(record, commit->op);
        births_us[commit_at] =
            MAX(commit_at ? births_us[commit_at - 1] : 0, author ? author->begin_us : 0);
    }
    births_us[record->commits->len] = NEVER_US;
    return births_us;
}

static bool has_reached(const struct record *record, int64_t born_us, int64_t at_us, int64_t age_ms)
{
    return born_us <= at_us &&
           latest_clock_ms(record, at_us) - (born_us / 1000 + passed_ms(record, born_us)) >= age_ms;
}

/* Only appends are sure to make one snapshot each, and a rollback leaves some that count for none.
 */
static bool is_among_newest(const struct record *record, const struct operation *expiry,
                            const int64_t *births_us, guint position)
{
    int64_t newer = 0;
    ARRAY_EACH (struct operation, op, record->operations) {
        if (op->kind == OP_ROLLBACK && may_have_run(record, op))
            return false;
    }
    for (guint later = position + 1;
         later < record->commits->len && births_us[later] <= over_us(expiry); later++) {
        const struct commit *commit = &g_array_index(record->commits, struct commit, later);
        const struct operation *author = record_operation(record, commit->op);
        if (!commit->shows && author != expiry && (!author || author->kind != OP_APPEND))
            return false;
        newer += !commit->shows && author != expiry;
    }
    return newer < json_int(statement_of(record, expiry), "keep");
}

/* A version that is the head is never taken, so its successor must have been there. */
static bool may_take(const struct record *record, const struct operation *op,
                     const int64_t *births_us, guint position)
{
    const int64_t *born_us = &births_us[position];
    int64_t age_ms = json_int(statement_of(record, op), "older_than_ms");
    if (!may_have_run(record, op) || born_us[1] > over_us(op) || born_us[1] == NEVER_US)
        return false;
    if (op->kind == OP_EXPIRE)
        return has_reached(record, born_us[0], over_us(op), age_ms) &&
               !is_among_newest(record, op, births_us, position);
    return op->kind == OP_VACUUM && has_reached(record, born_us[1], over_us(op), age_ms);
}

bool *ages_required(const struct record *record)
{
    g_autofree int64_t *births_us = list_births_us(record);
    bool *required = g_new0(bool, record->commits->len);
    for (int position = (int)record->commits->len - 1; position >= 0; position--) {
        const struct commit *commit = &g_array_index(record->commits, struct commit, position);
        const int64_t *born_us = &births_us[position];
        if (commit->is_absent)
            break;
        required[position] =
            commit->reachable && !commit->shows &&
            (born_us[1] == NEVER_US || !has_reached(record, *born_us, NEVER_US, keeps_ms(record)));
        ARRAY_EACH (struct operation, op, record->operations)
            required[position] &= !may_take(record, op, births_us, (guint)position);
    }
    return required;
}

/* A ref's age counts from its snapshot, which may be as old as the case. */
bool ages_ref_may_be_gone(const struct record *record, const char *name)
{
    int64_t age_ms = keeps_ms(record);
    ARRAY_EACH (struct operation, op, record->operations) {
        if (json_is(statement_of(record, op), "ref", name))
            age_ms = MIN(age_ms, json_int_or(statement_of(record, op), "max_age_ms", INT64_MAX));
    }
    ARRAY_EACH (struct operation, op, record->operations) {
        if (op->kind == OP_EXPIRE && may_have_run(record, op) &&
            has_reached(record, 0, over_us(op), age_ms))
            return true;
    }
    return false;
}
