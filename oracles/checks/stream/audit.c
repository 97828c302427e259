/* The audit must be whole: a log with no gap, and an answer to each of its questions. */
#include "oracles/checks/stream/checks.h"

#include "base/each.h"
#include "history/retention.h"
#include "history/sql.h"

static bool is_auditors(const struct operation *op)
{
    return op->role == ROLE_AUDITOR;
}

static bool asks_in_audit(const struct operation *op)
{
    return op->phase == PHASE_AUDIT && op_only_reads(op->kind);
}

void audit_count_unverified(struct inquiry *inquiry)
{
    for (int position = 0; position < (int)inquiry->versions->len; position++)
        inquiry->unverified[PROPERTY_EXACTLY_ONCE] +=
            !contents_at(inquiry->contents, position) + stream_has_gap_before(inquiry, position);
    ARRAY_EACH (struct operation, op, inquiry->record->operations)
        inquiry->unverified[PROPERTY_AGREEMENT] +=
            asks_in_audit(op) && op->outcome != OUTCOME_OK && record_refusal(inquiry->record, op);
}

/* An expiry may take the start of the log with it. */
static void check_gaps(const struct inquiry *inquiry, struct inconclusive *inconclusive)
{
    g_autofree bool *required = retention_required(inquiry->record);
    ARRAY_EACH (struct version, version, inquiry->versions) {
        bool may_have_expired = version_at == 0 && !required[0];
        if (stream_has_gap_before(inquiry, (int)version_at) && !may_have_expired)
            inconclusive_add(inconclusive, "the table's log has a gap before version %s",
                             version->commit->version);
    }
}

/* The operation that the same actor began `steps` after the one at `index`, or NULL. */
static const struct operation *successor(const GPtrArray *asked, guint index, guint steps)
{
    const struct operation *op = asked->pdata[index];
    const struct operation *later = index + steps < asked->len ? asked->pdata[index + steps] : NULL;
    return later && later->actor == op->actor ? later : NULL;
}

/* An engine's questions about the head get their ids in a row, and a second try gets a later one.
 */
static bool was_answered_later(const GPtrArray *asked, guint index)
{
    const struct operation *op = asked->pdata[index];
    const struct operation *next = successor(asked, index, 1);
    return next && next->outcome == OUTCOME_OK && !op->unexplained && next->kind == op->kind &&
           (next->version == op->version || !op->version) &&
           (is_auditors(op) || next->id - 1 != op->id || !successor(asked, index, 2));
}

static int compare_beginnings(const void *a, const void *b)
{
    const struct operation *left = *(const struct operation *const *)a;
    const struct operation *right = *(const struct operation *const *)b;
    int by_actor = g_strcmp0(left->actor, right->actor);
    return by_actor ? by_actor
                    : (left->begin_us > right->begin_us) - (left->begin_us < right->begin_us);
}

/* A question that fails is asked once more, at once. An engine may refuse, but not the auditor. */
static void check_failures(const struct record *record, struct inconclusive *inconclusive)
{
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    ARRAY_EACH (struct operation, op, record->operations) {
        if (asks_in_audit(op))
            g_ptr_array_add(asked, op);
    }
    g_ptr_array_sort(asked, compare_beginnings);
    POINTERS_EACH (struct operation, op, asked) {
        if (op->outcome != OUTCOME_OK && !was_answered_later(asked, op_at) &&
            (is_auditors(op) || !record_refusal(record, op)))
            inconclusive_add(inconclusive, "%s could not answer the audit: %s", op->actor,
                             record_error(record, op));
    }
}

static void check_answers(const struct record *record, struct inconclusive *inconclusive)
{
    sqlite3_stmt *row =
        sql_query(record->sql,
                  "SELECT id FROM operations LEFT JOIN queries ON operation = id"
                  " WHERE kind IN ('read', 'time-travel', 'changes')"
                  "   AND (outcome IS 'ok') <> (shape NOT NULL) ORDER BY id LIMIT 1",
                  "");
    if (sql_next(record->sql, row))
        inconclusive_add(inconclusive,
                         "the outcome of %s does not fit the answer that is stored for it",
                         LABEL(record_operation(record, sql_int(row, 0))));
}

/* A scenario with no `engines`, or whose engines wait, asks for no comparison between them. */
static bool has_engines(const struct record *record)
{
    if (json_bool(stream_record_stream(record), "engines_wait"))
        return false;
    const cJSON *chosen = json_get(stream_record_stream(record), "engines");
    JSON_EACH (reader, json_get(json_get(record->plan, "stack"), "readers")) {
        if (!chosen || json_lists(chosen, reader->string))
            return true;
    }
    return false;
}

static bool failed_in_audit(const struct record *record, const char *actor)
{
    ARRAY_EACH (struct operation, op, record->operations) {
        if (op->actor == actor && asks_in_audit(op) && op->outcome != OUTCOME_OK)
            return true;
    }
    return false;
}

static void check_head(const struct inquiry *inquiry, struct inconclusive *inconclusive)
{
    const struct record *record = inquiry->record;
    bool was_scanned = false;
    bool was_compared = !has_engines(record);
    POINTERS_EACH (struct query, query, inquiry->stream_history->queries) {
        const struct operation *op = query->op;
        int position = record_position(record, op->version);
        bool names_head = position >= 0 && position + 1 == (int)record->commits->len;
        if (!(op->version ? names_head : op->phase == PHASE_AUDIT) ||
            !stream_reads_table(inquiry, query))
            continue;
        was_scanned |=
            names_head && is_auditors(op) && query->shape == QUERY_SCAN && op->phase == PHASE_AUDIT;
        was_compared =
            was_compared ||
            (!is_auditors(op) && (op->phase == PHASE_AUDIT || !failed_in_audit(record, op->actor)));
    }
    if (!was_scanned && inquiry->stream_history->rows && record->commits->len == 1)
        return; /* nothing was ever committed, which the reference judges */
    if (!was_scanned)
        inconclusive_add(inconclusive, "the audit could not read the table's head");
    else if (!was_compared)
        inconclusive_add(inconclusive, "no engine besides the auditor read the table's head");
}

void coverage_of_audit(const struct inquiry *inquiry, struct inconclusive *inconclusive)
{
    check_gaps(inquiry, inconclusive);
    check_head(inquiry, inconclusive);
    check_failures(inquiry->record, inconclusive);
    check_answers(inquiry->record, inconclusive);
}
