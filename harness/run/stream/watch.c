#include "run/stream/watch.h"

#include "base/clock.h"
#include "base/each.h"
#include "history/stream_history.h"
#include "model/row.h"
#include "run/reads.h"

#include <string.h>

enum { POLL_MS = 200 };

struct awaited {
    int64_t op, sent_us;
    struct node *writer;
};

struct view {
    char *version;  /* that was read last */
    int64_t *shown; /* for each partition, the newest batch in that read */
};

static void clear_view(void *pointer)
{
    struct view *view = pointer;
    g_free(view->version);
    g_free(view->shown);
}

static struct view *nth_view(const struct watch *watch, guint index)
{
    return &g_array_index(watch->views, struct view, index);
}

struct watch *watch_new(struct cluster *cluster, const struct ledger *ledger)
{
    struct watch *watch = g_new0(struct watch, 1);
    watch->node = cluster_client(cluster, ROLE_AUDITOR);
    watch->ledger = ledger;
    watch->partitions = partitions_count(cluster->plan);
    watch->awaited = g_new0(GQueue, watch->partitions);
    watch->views = g_array_new(FALSE, FALSE, sizeof(struct view));
    g_array_set_clear_func(watch->views, clear_view);
    for (int i = 0; i < cluster_count_sinks(cluster); i++)
        g_array_append_val(watch->views,
                           ((struct view){.shown = g_new0(int64_t, watch->partitions)}));
    watch->offsets = cluster->plan->is_stateful ? offsets_new(watch->partitions) : NULL;
    watch->committed = g_new0(int64_t, watch->partitions);
    watch->settled_us = g_new0(int64_t, watch->partitions);
    return watch;
}

void watch_free(struct watch *watch)
{
    for (int partition = 0; partition < watch->partitions; partition++)
        g_queue_clear_full(&watch->awaited[partition], g_free);
    g_free(watch->awaited);
    g_array_unref(watch->views);
    g_free(watch->settled_us);
    offsets_free(watch->offsets);
    g_free(watch->committed);
    g_free(watch->stray);
    g_free(watch->complaint);
    g_free(watch);
}

void watch_expect(struct watch *watch, const struct batch_plan *batch, struct node *writer)
{
    struct awaited awaited = {batch->op, clock_now_us(), writer};
    if (watch_first_awaited(watch) == INT64_MAX)
        watch->progress_us = clock_now_us();
    g_queue_push_tail(&watch->awaited[batch->partition], g_memdup2(&awaited, sizeof awaited));
}

/* A partition has one batch under way at a time, so it is the last. */
void watch_forget(struct watch *watch, const struct batch_plan *batch)
{
    const struct awaited *last = g_queue_peek_tail(&watch->awaited[batch->partition]);
    if (last && last->op == batch->op)
        g_free(g_queue_pop_tail(&watch->awaited[batch->partition]));
}

static int64_t first_in(const struct watch *watch, int partition)
{
    const struct awaited *first = g_queue_peek_head(&watch->awaited[partition]);
    return first ? first->op : INT64_MAX;
}

int64_t watch_settled_us(const struct watch *watch)
{
    int64_t earliest_us = INT64_MAX;
    for (int partition = 0; partition < watch->partitions; partition++)
        earliest_us = MIN(earliest_us, watch->settled_us[partition]);
    return earliest_us;
}

int64_t watch_first_awaited(const struct watch *watch)
{
    int64_t first = INT64_MAX;
    for (int partition = 0; partition < watch->partitions; partition++)
        first = MIN(first, first_in(watch, partition));
    return first;
}

static void show(struct watch *watch, int partition, int64_t op)
{
    int64_t *shown = &nth_view(watch, watch->turn)->shown[partition];
    *shown = MAX(*shown, op);
}

static void take_row(void *context, const char *line, size_t length)
{
    struct watch *watch = context;
    struct row row;
    const struct batch_plan *batch =
        row_parse(line, &row) ? ledger_batch(watch->ledger, row.write_id) : NULL;
    if (batch && !batch->is_preload)
        show(watch, batch->partition, batch->op);
}

static void take_declared_row(void *context, const char *line, size_t length)
{
    struct watch *watch = context;
    const struct tracer *tracer = ledger_tracer(watch->ledger);
    const cJSON *table = cJSON_GetArrayItem(watch->node->cluster->sinks, (int)watch->turn);
    g_autofree char *seen = NULL;
    const struct traced_row *row = tracer_find_row(tracer, (int)watch->turn, line, &seen);
    const struct traced_batch *batch =
        row ? tracer_batch(tracer, row->id / ROW_IDS_PER_OPERATION) : NULL;
    if (batch)
        show(watch, batch->partition, batch->op);
    else if (!watch->stray)
        watch->stray =
            g_strdup_printf("%s has rows that its \"expect\" does not give, such as %.500s",
                            json_text(table, "declared"), line);
}

static int64_t shown_by_all(const struct watch *watch, int partition)
{
    int64_t shown = INT64_MAX;
    ARRAY_EACH (struct view, view, watch->views)
        shown = MIN(shown, view->shown[partition]);
    return shown;
}

static void note_sightings(struct watch *watch)
{
    for (int partition = 0; partition < watch->partitions; partition++) {
        for (int64_t op; (op = first_in(watch, partition)) <= shown_by_all(watch, partition);) {
            ARRAY_EACH (struct view, view, watch->views)
                stream_history_sighting(watch->node->cluster->history, op, (int)view_at,
                                        view->version);
            g_autofree struct awaited *shown = g_queue_pop_head(&watch->awaited[partition]);
            watch->settled_us[partition] = shown->sent_us;
            shown->writer->landed_us = MAX(shown->writer->landed_us, shown->sent_us);
            watch->newest = MAX(watch->newest, op);
            watch->progress_us = clock_now_us();
        }
    }
}

static void reset_view(struct watch *watch, const char *version)
{
    struct view *view = nth_view(watch, watch->turn);
    g_free(view->version);
    view->version = g_strdup(version);
    memset(view->shown, 0, (size_t)watch->partitions * sizeof *view->shown);
}

static void read_new_rows(struct watch *watch, const char *version)
{
    const struct cluster *cluster = watch->node->cluster;
    struct read_request request = {.sink = (int)watch->turn};
    if (!cluster->sinks)
        request = (struct read_request){.shape = QUERY_FILTER,
                                        .first = watch_first_awaited(watch) * ROW_IDS_PER_OPERATION,
                                        .last = INT64_MAX};
    reset_view(watch, version);
    reads_send(watch->node, &request, cluster->plan->scenario.limits.call_ms,
               (struct driver_sink){cluster->sinks ? take_declared_row : take_row, watch});
    watch->stage = WATCH_READING;
}

static void end_read(struct watch *watch, const char *version)
{
    struct view *view = nth_view(watch, watch->turn);
    if (watch->complaint) {
        reset_view(watch, NULL);
        return;
    }
    if (version) {
        g_free(view->version);
        view->version = g_strdup(version);
    }
    note_sightings(watch);
}

void watch_note_committed(struct watch *watch, const cJSON *committed)
{
    for (int partition = 0;
         watch->offsets && watch->stage == WATCH_IDLE && committed && partition < watch->partitions;
         partition++)
        watch->committed[partition] = offsets_reach(watch->offsets, partition, committed);
}

static bool has_news(const struct watch *watch)
{
    for (int partition = 0; partition < watch->partitions; partition++) {
        if (watch->committed[partition] >= first_in(watch, partition))
            return true;
    }
    return false;
}

/* The poll began after the job had told of its commit, so that version has it. */
static void take_committed(struct watch *watch, const char *version)
{
    reset_view(watch, version);
    for (int partition = 0; partition < watch->partitions; partition++)
        show(watch, partition, watch->committed[partition]);
    note_sightings(watch);
    watch->rests_until_us = 0;
}

static void take_reply(struct watch *watch, const struct reply *reply, bool may_call)
{
    const char *version = json_text(reply->header, "version");
    bool was_reading = watch->stage == WATCH_READING;
    g_free(watch->complaint);
    watch->complaint = reply_error(reply);
    watch->stage = WATCH_IDLE;
    watch->rests_until_us = clock_after_ms(POLL_MS);
    if (was_reading)
        end_read(watch, version);
    else if (watch->offsets && !watch->complaint && version)
        take_committed(watch, version);
    else if (!watch->complaint && may_call && version &&
             g_strcmp0(version, nth_view(watch, watch->turn)->version) != 0)
        read_new_rows(watch, version);
}

void watch_step(struct watch *watch, bool may_call)
{
    g_autoptr(reply_t) reply = watch->stage == WATCH_IDLE ? NULL : node_take_reply(watch->node);
    may_call = may_call && watch_first_awaited(watch) != INT64_MAX;
    if (reply)
        take_reply(watch, reply, may_call && node_is_free(watch->node));
    const struct cluster *cluster = watch->node->cluster;
    bool is_due =
        cluster->plan->is_lockstep ? watch->looks > 0 : clock_now_us() >= watch->rests_until_us;
    may_call = may_call && (!watch->offsets || has_news(watch));
    watch->looks = may_call ? watch->looks : 0;
    if (may_call && is_due && node_is_free(watch->node)) {
        watch->looks -= watch->looks > 0;
        watch->turn = (watch->turn + 1) % watch->views->len;
        node_call(watch->node, cluster_new_sink_call(cluster, "begin", (int)watch->turn), NULL,
                  cluster->plan->scenario.limits.call_ms);
        watch->stage = WATCH_POLLING;
    }
}

void watch_look(struct watch *watch)
{
    watch->looks = watch->views->len;
}

bool watch_is_looking(const struct watch *watch)
{
    return watch->looks > 0 || watch->stage != WATCH_IDLE;
}
