/* A table that only moves forward loses nothing that it once showed. */
#include "oracles/checks/stream/checks.h"

#include "base/each.h"
#include "oracles/expected/stream/runs.h"

#include <inttypes.h>

/* The write id of the last of the partition's first `length` records. */
static int64_t last_of_prefix(const struct stream_record *stream_history, int partition,
                              int64_t length)
{
    ARRAY_EACH (struct run, run, (const GArray *)stream_history->partitions->pdata[partition]) {
        if (length <= run->count)
            return run->first + length - 1;
        length -= run->count;
    }
    return ROW_NULL;
}

static bool check_fits(struct inquiry *inquiry, const struct scan *earlier, const struct scan *scan)
{
    int partition = scan_partition_behind(inquiry->stream_history, scan, earlier);
    if (partition < 0)
        return true;
    g_autofree char *place = stream_place(earlier->query);
    struct trace row = {.write_id = last_of_prefix(inquiry->stream_history, partition,
                                                   earlier->fits[partition].shortest)};
    anomalies_add(inquiry->anomalies,
                  (struct anomaly){LOST_WRITE, scan->query->op, earlier->query->op, .row = &row},
                  "%s had %" PRId64
                  " records of lane %d, and the later version %s has only %" PRId64,
                  place, earlier->fits[partition].shortest, partition, scan->query->op->version,
                  scan->fits[partition].longest);
    return false;
}

/* This needs neither prefixes nor the source. */
static void check_rows(struct inquiry *inquiry, const struct scan *earlier, const struct scan *scan)
{
    if (inquiry->stream_history->upserts)
        return;
    struct trace row = {.write_id = runs_first_missing(earlier->query->runs, scan->query->runs)};
    const struct sent_batch *batch = stream_record_batch(inquiry->stream_history, row.write_id);
    /* A phantom that goes away again is no loss. */
    if (!batch || (batch->offset < 0 && inquiry->stream_history->partitions->len > 0))
        return;
    g_autofree char *subject = stream_record_describe(inquiry->stream_history, row.write_id);
    g_autofree char *place = stream_place(earlier->query);
    anomalies_add(
        inquiry->anomalies,
        (struct anomaly){LOST_WRITE, batch->op, scan->query->op, .row = &row, .expected = 1},
        "%s is in %s, and gone from the later version %s", subject, place,
        scan->query->op->version);
}

static void check_versions(struct inquiry *inquiry, const GArray *scans)
{
    guint partitions = inquiry->stream_history->partitions->len;
    g_autofree const struct scan **furthest = g_new0(const struct scan *, partitions);
    ARRAY_EACH (struct scan, scan, scans) {
        bool fits_grow = true;
        for (guint partition = 0; scan->position >= 0 && partition < partitions; partition++) {
            fits_grow &= !furthest[partition] || check_fits(inquiry, furthest[partition], scan);
            if (!furthest[partition] ||
                scan->fits[partition].shortest >= furthest[partition]->fits[partition].shortest)
                furthest[partition] = scan;
        }
        if (fits_grow && scan_at > 0 && scan[-1].position >= 0)
            check_rows(inquiry, scan - 1, scan);
    }
}

void order_check(struct inquiry *inquiry)
{
    if (!stream_moves_forward(inquiry))
        return;
    check_versions(inquiry, inquiry->scans);
    /* What a read saw has been seen, whether or not the log has a version for it. */
    const struct scan *head = contents_at(inquiry->contents, (int)inquiry->versions->len - 1);
    ARRAY_EACH (struct scan, scan, inquiry->scans) {
        if (head && head->query->op && scan->position < 0 &&
            scan->query->op->phase != PHASE_AUDIT && check_fits(inquiry, scan, head))
            check_rows(inquiry, scan, head);
    }
}
