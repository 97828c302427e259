/* How scans lie to each other and to what had been seen. Each comparison takes the fit that is
 * kindest to the stack. */
#include "oracles/stream/checks.h"

#include "base/each.h"
#include "base/row.h"
#include "oracles/stream/replica.h"

#include <inttypes.h>

/* A lane in which `scan` has surely come less far than `other`, or -1. */
static int lane_behind(const struct inquiry *inquiry, const struct scan *scan,
                       const struct scan *other)
{
    for (int lane = 0; lane < (int)inquiry->flow->lanes->len; lane++) {
        if (scan->fits[lane].longest >= 0 && scan->fits[lane].longest < other->fits[lane].shortest)
            return lane;
    }
    return -1;
}

static void check_pair(struct inquiry *inquiry, const struct scan *scan, const struct scan *other)
{
    int behind = lane_behind(inquiry, scan, other);
    int ahead = lane_behind(inquiry, other, scan);
    const struct operation *op = scan->query->op;
    if (behind >= 0 && scan->position > other->position)
        anomalies_add(inquiry->anomalies, (struct anomaly){LOST_WRITE, op, other->query->op},
                      "version %s had %" PRId64
                      " records of lane %d, and the later version %s has only %" PRId64,
                      other->query->op->version, other->fits[behind].shortest, behind, op->version,
                      scan->fits[behind].longest);
    else if (behind >= 0 && ahead >= 0 && !op->version)
        anomalies_add(inquiry->anomalies, (struct anomaly){TORN_READ, op, other->query->op},
                      "%s is behind version %s in lane %d and ahead of it in lane %d, so it is no "
                      "one version",
                      LABEL(op), other->query->op->version, behind, ahead);
}

static const struct scan *scan_for(const GArray *scans, const struct query *query)
{
    ARRAY_EACH (struct scan, scan, scans) {
        if (scan->query == query)
            return scan;
    }
    return NULL;
}

/* The newest batch of the lane that had been seen by then, or NULL. */
static const struct sent_batch *sighted_before(const struct flow_record *flow, int lane,
                                               int64_t time_us)
{
    const struct sent_batch *newest = NULL;
    POINTERS_EACH (struct sent_batch, batch, flow->batches) {
        if (batch->lane == lane && batch->sighted_us < time_us)
            newest = batch;
    }
    return newest;
}

/* By its version if the engine names one, and otherwise by its rows. */
static void check_freshness(struct inquiry *inquiry, const struct query *query, const GArray *scans,
                            int lane)
{
    const struct sent_batch *batch = sighted_before(inquiry->flow, lane, query->op->begin_us);
    if (!batch)
        return;
    int64_t has = record_position(inquiry->record, query->op->version);
    int64_t needs = record_position(inquiry->record, batch->sighted_in);
    if (!query->op->version) {
        const struct scan *scan = scan_for(scans, query);
        has = scan ? scan->fits[lane].longest : -1;
        needs = replica_offset_of(inquiry->flow, batch->op->id * ROW_IDS_PER_OPERATION) + 1;
    }
    if (has < 0)
        return;
    inquiry->evidence[PROPERTY_FRESHNESS]++;
    if (has < needs)
        anomalies_add(inquiry->anomalies, (struct anomaly){STALE_READ, query->op, batch->op},
                      "%s is older than version %s, which had shown %s before it began",
                      LABEL(query->op), batch->sighted_in, LABEL(batch->op));
}

void order_check(struct inquiry *inquiry, const GArray *scans)
{
    const struct flow_record *flow = inquiry->flow;
    /* Without the claim, an upsert table may pass through older states while a job catches up. */
    if (stream_claims_prefixes(inquiry) || !flow->upserts) {
        ARRAY_EACH (struct scan, scan, scans) {
            ARRAY_EACH (struct scan, other, scans) {
                if (other->position >= 0)
                    check_pair(inquiry, scan, other);
            }
        }
    }
    POINTERS_EACH (struct query, query, flow->queries) {
        for (int lane = 0; query->op->kind == OP_READ && lane < (int)flow->lanes->len; lane++)
            check_freshness(inquiry, query, scans, lane);
    }
}
