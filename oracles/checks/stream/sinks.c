/* A history of format 1 has the log of only one declared sink. Each other one is held to the source
 * by its rows alone. */
#include "oracles/checks/stream/checks.h"

#include "base/each.h"
#include "oracles/checks/stream/source.h"

static void check_sink(struct inquiry *inquiry)
{
    const struct stream_record *stream_history = inquiry->stream_history;
    g_autoptr(GArray) scans = inquiry->scans = scans_new();
    const GPtrArray *listed = inquiry->anomalies->listed;
    guint earlier = listed->len;
    source_check(inquiry);
    POINTERS_EACH (struct query, query, stream_history->queries) {
        scans_add(scans, stream_history, query, -1,
                  query->op->phase == PHASE_AUDIT && stream_has_drained(inquiry));
        strays_report(inquiry, query);
    }
    prefixes_check(inquiry);
    for (guint i = earlier; i < listed->len; i++)
        ((struct anomaly *)listed->pdata[i])->sink = stream_history;
}

void sinks_check(struct inquiry *inquiry)
{
    const struct stream_record *audited = inquiry->stream_history;
    GArray *audited_scans = inquiry->scans;
    POINTERS_EACH (struct stream_record, stream_history, audited->others) {
        inquiry->stream_history = stream_history;
        check_sink(inquiry);
    }
    inquiry->stream_history = audited;
    inquiry->scans = audited_scans;
}

void coverage_of_sinks(const struct inquiry *inquiry, struct inconclusive *inconclusive)
{
    POINTERS_EACH (struct stream_record, stream_history, inquiry->stream_history->others) {
        bool was_read = false;
        POINTERS_EACH (struct query, query, stream_history->queries)
            was_read |= query->op->phase == PHASE_AUDIT;
        if (!was_read)
            inconclusive_add(inconclusive, "the audit could not read the table %s",
                             stream_history->name);
    }
}
