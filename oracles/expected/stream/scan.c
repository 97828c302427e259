#include "oracles/expected/stream/scan.h"

#include "base/each.h"
#include "oracles/expected/stream/runs.h"

static void clear_scan(void *pointer)
{
    struct scan *scan = pointer;
    g_free(scan->fits);
    g_free(scan->reach);
}

GArray *scans_new(void)
{
    GArray *scans = g_array_new(FALSE, FALSE, sizeof(struct scan));
    g_array_set_clear_func(scans, clear_scan);
    return scans;
}

const struct sent_batch *scan_newest_batch(const struct stream_record *stream_history,
                                           const struct query *query)
{
    const struct sent_batch *newest = NULL;
    ARRAY_EACH (struct run, run, query->runs) {
        const struct sent_batch *batch = stream_record_batch(stream_history, run->first);
        if (!newest || batch->op->begin_us > newest->op->begin_us)
            newest = batch;
    }
    return newest;
}

void scans_add(GArray *scans, const struct stream_record *stream_history, const struct query *query,
               int position, bool is_final)
{
    struct scan scan = {query,
                        position,
                        is_final,
                        .fits = g_new0(struct prefix_fit, stream_history->partitions->len),
                        .reach = g_new0(int64_t, stream_history->partition_count),
                        .newest = scan_newest_batch(stream_history, query)};
    ARRAY_EACH (struct run, run, query->runs) {
        const struct sent_batch *batch = stream_record_batch(stream_history, run->first);
        if (batch->op->phase != PHASE_SETUP)
            scan.reach[batch->partition] = batch->op->id;
    }
    g_array_append_val(scans, scan);
}

int scan_partition_behind(const struct stream_record *stream_history, const struct scan *scan,
                          const struct scan *other)
{
    for (int partition = 0; partition < (int)stream_history->partitions->len; partition++) {
        if (scan->fits[partition].longest >= 0 &&
            scan->fits[partition].longest < other->fits[partition].shortest)
            return partition;
    }
    return -1;
}

bool scan_leads_to(const struct stream_record *stream_history, const struct scan *scan,
                   const struct scan *later)
{
    return stream_history->upserts ? scan_partition_behind(stream_history, later, scan) < 0
                                   : runs_first_missing(scan->query->runs, later->query->runs) < 0;
}

/* Deletes can leave an upsert table with no row of the newest batches, and a stateful job's rows
 * are of none. */
bool scan_has_reached(const struct stream_record *stream_history, const struct scan *scan,
                      const struct sent_batch *batch)
{
    if (stream_history->rows || scan->reach[batch->partition] >= batch->op->id)
        return true;
    return stream_history->upserts &&
           (stream_history->partitions->len == 0 || scan->fits[batch->partition].longest < 0 ||
            scan->fits[batch->partition].longest > batch->offset);
}
