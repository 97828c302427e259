#include "history/history_digest.h"

#include "base/each.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

/* How often the audit tried is a matter of time. So is the order of a stream's audit, in which the
 * engines answer side by side. */
static bool counts(const struct operation *op, bool is_stepped)
{
    return op->phase != PHASE_PROBE && !(is_stepped && op->phase == PHASE_AUDIT) &&
           !(phase_follows_healing(op->phase) && op->outcome != OUTCOME_OK);
}

/* A sum, since the order in which reads ended is a matter of time. */
static uint64_t sum_reads(const struct record *record)
{
    uint64_t sum = 0;
    POINTERS_EACH (struct read, read, record->reads) {
        struct trace summary = {read->op->id, record_position(record, read->version),
                                read->digest.count, read->digest.sum};
        sum += read->op->phase == PHASE_PROBE ? 0 : trace_hash(&summary);
    }
    return sum;
}

/* The ids of a stateful job's rows depend on the order in which they were read. */
static uint64_t hash_run(const struct stream_record *stream, const struct run *run)
{
    if (!stream_record_row(stream, run->first))
        return trace_hash(&(struct trace){run->first, run->count, run->copies});
    uint64_t sum = 0;
    for (int64_t id = run->first; id < run->first + run->count; id++) {
        const char *line = stream_record_row(stream, id)->line;
        sum += XXH3_64bits(line, strlen(line));
    }
    return sum;
}

/* The reads of a stream's load, and the rows of each version as the auditor scanned them. */
static uint64_t sum_queries(const struct stream_record *stream)
{
    uint64_t sum = 0;
    POINTERS_EACH (struct query, query, stream->queries) {
        const struct operation *op = query->op;
        if (op->phase != PHASE_LOAD && op->role != ROLE_AUDITOR)
            continue;
        struct trace summary = {op->phase == PHASE_LOAD ? op->id : 0,
                                record_position(stream->record, op->version), query->stray_hash};
        ARRAY_EACH (struct run, run, query->runs)
            summary.payload_hash += hash_run(stream, run);
        sum += trace_hash(&summary);
    }
    return sum;
}

char *history_digest(const struct record *record, const struct stream_record *stream,
                     const GPtrArray *further)
{
    bool is_stepped = stream && record_is_lockstep(record);
    g_autoptr(GString) text = g_string_new(NULL);
    ARRAY_EACH (struct operation, op, record->operations) {
        struct digest rows = {0};
        if (!counts(op, is_stepped))
            continue;
        ARRAY_EACH (struct trace, row, &op->rows)
            digest_add(&rows, row, 1);
        g_string_append_printf(text, "%" PRId64 " %s %s %s %" PRIx64 "\n", op->id, op->actor,
                               op_name(op->kind), outcome_names[op->outcome], rows.sum);
    }
    ARRAY_EACH (struct commit, commit, record->commits)
        g_string_append_printf(text, "%" PRId64 "\n", commit->op);
    uint64_t seen = is_stepped ? sum_queries(stream) : sum_reads(record);
    POINTERS_EACH (struct stream_record, sink, further)
        seen += is_stepped ? sum_queries(sink) : 0;
    return g_strdup_printf("%016" PRIx64, XXH3_64bits_withSeed(text->str, text->len, seen));
}
