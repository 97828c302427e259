#include "history/retention.h"

#include "base/each.h"
#include "history/ages.h"
#include "spec/plan/scenario.h"

/* The newest position that can have existed at that time, by the commits that name their author. */
static int newest_at(const struct record *record, int64_t time_us)
{
    ARRAY_EACH (struct commit, commit, record->commits) {
        const struct operation *author = record_operation(record, commit->op);
        if (author && author->begin_us > time_us)
            return (int)commit_at - 1;
    }
    return (int)record->commits->len - 1;
}

/* How many of the newest versions the table keeps when nobody expires any. */
static int64_t kept_by_itself(const struct record *record)
{
    const cJSON *stack = json_get(record->plan, "stack");
    const char *type = json_text(record->plan, "table_type");
    int64_t of_format = json_int_or(json_get(stack, "table_format"), "keeps_versions", INT32_MAX);
    return type ? json_int_or(json_get(json_get(stack, "table_types"), type), "keeps_versions",
                              of_format)
                : of_format;
}

/* When the last operation of such a kind that may have applied was over; -1 if there is none. */
static int64_t last_end_us(const struct record *record, bool (*fits)(enum op_kind kind))
{
    int64_t last_us = -1;
    ARRAY_EACH (struct operation, op, record->operations) {
        if (fits(op->kind) && op->outcome != OUTCOME_FAIL && op->phase != PHASE_PROBE)
            last_us = MAX(last_us, op->outcome == OUTCOME_OK ? op->end_us : NEVER_US);
    }
    return last_us;
}

static bool expires(enum op_kind kind)
{
    return op_types[kind].expires;
}

/* A vacuum may take the files of versions past an age, and some formats forget what a rewind left
 * behind. Only the inspector knows which versions those are. */
static bool may_expire(enum op_kind kind)
{
    return (op_types[kind].removes_files && !expires(kind)) || op_rewinds(kind);
}

static int64_t first_safe_from(const struct record *record, int64_t end_us, int64_t keep)
{
    return end_us < 0 ? 0 : newest_at(record, end_us) + 1 - keep;
}

static bool *required_of_statements(const struct record *record)
{
    bool *required = ages_required(record);
    for (int64_t position = record->commits->len - kept_by_itself(record); position-- > 0;)
        required[position] = false;
    return required;
}

bool *retention_required(const struct record *record)
{
    if (record->statements)
        return required_of_statements(record);
    const cJSON *stream = json_get(json_get(record->plan, "scenario"), "stream");
    const cJSON *upkeep = json_get(stream, "upkeep");
    int64_t keep = stream ? json_int_or(stream, "kept_versions", SCENARIO_KEPT_VERSIONS) : 1;
    int64_t expired_us = json_lists(upkeep, "expire") ? NEVER_US : last_end_us(record, expires);
    int64_t first = MAX(first_safe_from(record, expired_us, keep),
                        record->commits->len - kept_by_itself(record));
    int64_t first_undoubted = first_safe_from(record, last_end_us(record, may_expire), 1);
    bool *required = g_new0(bool, record->commits->len);
    ARRAY_EACH (struct commit, commit, record->commits) {
        int64_t position = commit_at;
        required[position] = position >= first && (commit->retained || position >= first_undoubted);
    }
    ARRAY_EACH (struct operation, op, record->operations) {
        int position = record_position(record, op->version);
        if (op->kind == OP_TAG && op->outcome == OUTCOME_OK && position >= 0)
            required[position] = true;
    }
    ARRAY_EACH (struct commit, commit, record->commits)
        required[commit_at] &= !commit->restores && (commit_at > 0 || commit->parent);
    return required;
}
