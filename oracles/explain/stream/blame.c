#include "oracles/explain/stream/blame.h"

#include "base/each.h"
#include "oracles/expected/stream/contents.h"
#include "oracles/expected/stream/runs.h"

const struct operation *blame_version(const struct inquiry *inquiry, int position)
{
    const GPtrArray *batches = inquiry->stream_history->batches;
    const struct operation *op = position >= 0 ? inquiry_version(inquiry, position)->op : NULL;
    if (op || batches->len == 0)
        return op;
    return ((const struct sent_batch *)batches->pdata[batches->len - 1])->op;
}

const struct operation *blame_row(const struct inquiry *inquiry, int64_t id)
{
    int since = -1;
    for (int position = (int)inquiry->versions->len - 1; position >= 0; position--) {
        const struct scan *scan = contents_at(inquiry->contents, position);
        if (scan && runs_copies(scan->query->runs, id) == 0)
            break;
        since = scan ? position : since;
    }
    return blame_version(inquiry, since);
}

const struct operation *blame_absence(const struct inquiry *inquiry)
{
    int64_t first_us = NEVER_US;
    ARRAY_EACH (struct recorded_fault, fault, inquiry->record->faults)
        first_us = fault->hits > 0 ? MIN(first_us, fault->begin_us) : first_us;
    POINTERS_EACH (struct sent_batch, batch, inquiry->stream_history->batches) {
        if (batch->sighted_us > first_us)
            return batch->op;
    }
    return NULL;
}
