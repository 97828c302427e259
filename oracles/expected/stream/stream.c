#include "oracles/expected/stream/stream.h"

#include "history/origins.h"

#include <inttypes.h>
#include <string.h>

char *stream_place(const struct query *query)
{
    const struct operation *op = query->op;
    g_autofree char *table = query->table ? g_strconcat(" of ", query->table, NULL) : g_strdup("");
    if (op->phase == PHASE_AUDIT && op->version)
        return g_strdup_printf("version %s%s", op->version, table);
    return g_strdup_printf("%s%s%s%s", LABEL(op), op->version ? " of version " : "",
                           op->version ? op->version : "", table);
}

char *stream_name_commit(const struct inquiry *inquiry, int position)
{
    const char *version = inquiry_version(inquiry, position)->commit->version;
    const char *checkpoint = origins_checkpoint(inquiry->record->sql, position);
    return checkpoint ? g_strdup_printf("%s (%.200s)", version, checkpoint) : g_strdup(version);
}

char *stream_name_row(const struct inquiry *inquiry, int64_t id, const char *noun)
{
    return inquiry->stream_history->rows ? stream_record_describe(inquiry->stream_history, id)
                                         : g_strdup_printf("%s %" PRId64, noun, id);
}

/* The claim rests on aligned barriers. Without them, a checkpoint overtakes records in flight. */
bool stream_claims_prefixes(const struct inquiry *inquiry)
{
    const cJSON *stream = stream_record_stream(inquiry->record);
    if (inquiry->stream_history->rows || json_bool(stream, "unaligned") ||
        json_is(stream, "guarantee", "at-least-once"))
        return false;
    return record_claims(inquiry->record, CLAIM_PREFIX_CONSISTENCY);
}

/* Without prefixes, an upsert table may pass through older states while a job catches up. */
bool stream_moves_forward(const struct inquiry *inquiry)
{
    return stream_claims_prefixes(inquiry) ||
           (!inquiry->stream_history->is_keyed && !inquiry->anomalies->converges);
}

bool stream_has_drained(const struct inquiry *inquiry)
{
    return json_is(inquiry->record->facts, "drain", "complete");
}

bool stream_may_lag(const struct inquiry *inquiry, const struct query *query)
{
    const cJSON *plan = inquiry->record->plan;
    const char *type = json_text(plan, "table_type");
    if (!type || query->op->role != ROLE_READER)
        return false;
    const cJSON *readers = json_get(json_get(plan, "stack"), "readers");
    return json_lists(json_get(json_get(readers, operation_engine(query->op)), "lags_on"), type);
}

bool stream_reads_table(const struct inquiry *inquiry, const struct query *query)
{
    return query->op->kind != OP_CHANGES && !stream_may_lag(inquiry, query);
}

bool stream_has_gap_before(const struct inquiry *inquiry, int position)
{
    const char *parent = inquiry_version(inquiry, position)->commit->parent;
    return parent ? record_position(inquiry->record, parent) < 0 : position > 0;
}
