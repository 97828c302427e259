#include "run/stream/readback.h"

#include "base/each.h"
#include "history/origins.h"
#include "history/stream_history.h"
#include "model/row.h"
#include "run/stream/feed.h"
#include "run/stream/places.h"
#include "spec/plan/rows.h"

/* Reading a partition back takes longer than one call may. */
enum { FETCH_CALLS = 10 };
enum { STRAYS_OF_A_PARTITION = 100, STRAY_CHARACTERS = 300 };

struct fetch {
    const struct ledger *ledger;
    int partition;
    GArray *runs; /* of the records' write ids */
    struct history *history;
    struct places *places;
    int strays;
};

/* LEDGER_UNKNOWN unless its id was sent to this partition. */
static enum ledger_match identify(const struct fetch *fetch, const char *line, int64_t *id)
{
    const struct tracer *tracer = ledger_tracer(fetch->ledger);
    if (tracer) {
        *id = tracer_find_record(tracer, line);
        return *id >= 0 && tracer_batch(tracer, *id / ROW_IDS_PER_OPERATION)->partition ==
                               fetch->partition
                   ? LEDGER_SAME
                   : LEDGER_UNKNOWN;
    }
    enum ledger_match match =
        ledger_compare(fetch->ledger, line + 1, rows_fixed_length(line + 1), id);
    return match != LEDGER_UNKNOWN &&
                   ledger_batch(fetch->ledger, *id)->partition == fetch->partition
               ? match
               : LEDGER_UNKNOWN;
}

static void add_id(GArray *runs, int64_t id)
{
    struct run *last = runs->len ? &g_array_index(runs, struct run, runs->len - 1) : NULL;
    if (last && last->first + last->count == id)
        last->count++;
    else
        g_array_append_val(runs, ((struct run){.first = id, .count = 1}));
}

static void take_record(void *context, const char *line, size_t length)
{
    struct fetch *fetch = context;
    int64_t id = ROW_NULL;
    enum ledger_match match = identify(fetch, line, &id);
    places_add_record(fetch->places, match == LEDGER_UNKNOWN ? ROW_NULL : id);
    if (match != LEDGER_UNKNOWN)
        add_id(fetch->runs, id);
    if (match == LEDGER_SAME || fetch->strays == STRAYS_OF_A_PARTITION)
        return;
    g_autofree char *start = g_utf8_make_valid(line, (gssize)MIN(length, STRAY_CHARACTERS));
    stream_history_source_stray(fetch->history, fetch->partition,
                                match == LEDGER_CHANGED ? id : ROW_NULL, start);
    fetch->strays++;
}

/* The ids of the rows that those records give a declared sink. */
static GArray *trace_runs(const struct tracer *tracer, const GArray *records, int sink)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(struct run));
    ARRAY_EACH (struct run, run, records) {
        const struct traced_batch *batch = tracer_batch(tracer, run->first / ROW_IDS_PER_OPERATION);
        POINTERS_EACH (struct traced_row, row, (GPtrArray *)batch->sinks->pdata[sink]) {
            if (row->record >= run->first && row->record < run->first + run->count)
                add_id(runs, row->id);
        }
    }
    return runs;
}

static void record_partition(const struct cluster *cluster, const struct fetch *fetch)
{
    const struct tracer *tracer = ledger_tracer(fetch->ledger);
    for (int sink = 0; sink < cluster_count_sinks(cluster); sink++) {
        g_autoptr(GArray) runs =
            tracer ? trace_runs(tracer, fetch->runs, sink) : g_array_ref(fetch->runs);
        ARRAY_EACH (struct run, run, runs)
            stream_history_source(cluster->history, sink, fetch->partition, run->first, run->count);
    }
}

/* Sets `complaint` if the source did not tell. */
static bool read_partition(struct runner *runner, struct node *node, struct fetch *fetch,
                           char **complaint, struct error *error)
{
    const struct cluster *cluster = &runner->cluster;
    cJSON *call = feed_partition_call(cluster, "fetch", fetch->partition);
    origins_record_partition(
        cluster->history, fetch->partition,
        (struct source_partition){json_text(call, "topic"), json_int(call, "partition")});
    node_call(node, call, NULL, cluster->plan->scenario.limits.call_ms * FETCH_CALLS);
    driver_divert(node->driver, (struct driver_sink){take_record, fetch});
    g_autoptr(reply_t) reply = runner_await_reply(runner, node, error);
    *complaint = reply ? reply_error(reply) : NULL;
    record_partition(cluster, fetch);
    if (reply)
        places_record(fetch->places, json_get(reply->header, "places"), cluster->history);
    return reply != NULL;
}

bool readback_source(struct runner *runner, const struct ledger *ledger, bool excuse,
                     struct error *error)
{
    struct node *node = cluster_client(&runner->cluster, ROLE_WRITER);
    for (int partition = 0; partition < partitions_count(runner->cluster.plan); partition++) {
        g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(struct run));
        g_autoptr(places_t) places = places_new();
        g_autofree char *complaint = node_is_free(node) ? NULL : g_strdup("it is not ready");
        if (!complaint && !read_partition(runner, node,
                                          &(struct fetch){ledger, partition, runs,
                                                          runner->cluster.history, places},
                                          &complaint, error))
            return false;
        if (complaint)
            return excuse || node_blame(node, "read the source back", complaint, error);
    }
    history_fact(runner->cluster.history, "source", "read");
    return true;
}
