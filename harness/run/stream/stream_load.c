#include "run/stream/stream_load.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/progress.h"
#include "run/stream/exactness.h"
#include "run/stream/stepper.h"

static int64_t first_unanswered(const struct stream_load *load)
{
    if (load->stepper)
        return stepper_frontier(load->stepper).first_unended;
    return MIN(feed_first_unanswered(load->feed), upkeep_first_unended(load->upkeep));
}

struct frontier stream_load_frontier(const struct stream_load *load)
{
    struct frontier frontier = {
        .first_unbegun = MIN(feed_first_unbegun(load->feed), upkeep_first_unbegun(load->upkeep)),
        .first_unended = MIN(first_unanswered(load), watch_first_awaited(load->watch)),
    };
    if (jobs_are_running(load->runner->jobs))
        frontier.proven = MAX(load->watch->newest, frontier.first_unended - 1);
    return frontier;
}

static bool is_flowing(const struct stream_load *load)
{
    enum phase phase = load->runner->phase;
    return phase == PHASE_LOAD || (phase == PHASE_RECOVERY && !load->is_stopping);
}

/* Only a job that something was done to has a bound on its recovery to use up. */
static bool is_broken(const struct stream_load *load)
{
    return jobs_keep_failing(load->runner->jobs) && !faults_have_hit(load->runner->faults) &&
           upkeep_busy_us(load->upkeep) == 0;
}

bool stream_load_has_stalled(const struct stream_load *load, int64_t since_us)
{
    int64_t bound_ms = load->cluster->plan->scenario.limits.recovery_ms;
    since_us = MAX(since_us, upkeep_busy_us(load->upkeep));
    since_us = MAX(since_us, load->stepper ? stepper_progress_us(load->stepper) : 0);
    return jobs_one_has_failed(load->runner->jobs) || is_broken(load) ||
           MAX(load->watch->progress_us, since_us) < clock_after_ms(-bound_ms);
}

static void abandon_if_stalled(struct stream_load *load)
{
    struct runner *runner = load->runner;
    int64_t since_us = MAX(runner->phase_us, faults_last_activity_us(runner->faults));
    if (runner->phase != PHASE_LOAD || runner->is_abandoned ||
        !stream_load_has_stalled(load, since_us))
        return;
    runner_abandon_load(runner, "nothing reaches the table any more");
    upkeep_drop_waiting(load->upkeep);
    if (load->stepper)
        stepper_give_up(load->stepper);
}

bool stream_load_collect(void *context, struct frontier *frontier, struct error *error)
{
    struct stream_load *load = context;
    feed_collect(load->feed);
    watch_note_committed(load->watch, jobs_committed(load->runner->jobs));
    watch_step(load->watch, is_flowing(load));
    warehouse_step(load->warehouse, is_flowing(load));
    POINTERS_EACH (struct query_client, query_client, load->query_clients)
        query_client_collect(query_client);
    if (!upkeep_collect(load->upkeep, error) ||
        (load->stepper && !stepper_collect(load->stepper, error)))
        return false;
    abandon_if_stalled(load);
    *frontier = load->stepper ? stepper_frontier(load->stepper) : stream_load_frontier(load);
    /* An engine feels a fault until it has taken in something that came after it. */
    int64_t healed = faults_last_healed(load->runner->faults);
    if (is_flowing(load) && healed > 0 && load->watch->newest <= healed)
        cluster_disturb(load->cluster, NULL);
    return true;
}

/* A job's first commit is slow. Had the load gone ahead, it would be over before the second.
 * A mirror's load does go ahead, so that it meets the initial snapshot. */
static int64_t horizon_of(const struct stream_load *load)
{
    int64_t horizon = faults_horizon(load->runner->faults);
    bool awaits_first = !load->cluster->plan->mirrors && load->watch->newest == 0 &&
                        watch_first_awaited(load->watch) != INT64_MAX;
    return awaits_first && load->runner->phase == PHASE_LOAD
               ? MIN(horizon, partitions_count(load->cluster->plan))
               : horizon;
}

/* Reads follow the writes, and hold up nothing: a query may hang for as long as a fault lasts. */
bool stream_load_dispatch(void *context, struct error *error)
{
    struct stream_load *load = context;
    bool is_loading = load->runner->phase == PHASE_LOAD;
    if (load->stepper && is_flowing(load))
        return (is_loading && load->runner->is_abandoned) || stepper_dispatch(load->stepper, error);
    POINTERS_EACH (struct query_client, query_client, load->query_clients) {
        if (load->runner->phase != PHASE_SETUP)
            query_client_dispatch(query_client,
                                  is_loading ? feed_first_unbegun(load->feed) : INT64_MAX);
    }
    if (!is_flowing(load) || !cluster_is_settled(load->cluster) ||
        (is_loading && load->runner->is_abandoned))
        return true;
    int64_t horizon = horizon_of(load);
    return upkeep_dispatch(load->upkeep, MIN(horizon, feed_first_unbegun(load->feed)), error) &&
           feed_dispatch(load->feed, MIN(horizon, upkeep_first_unbegun(load->upkeep)), error);
}

bool stream_load_await_answers(struct stream_load *load, struct error *error)
{
    POINTERS_EACH (struct query_client, query_client, load->query_clients) {
        if (!query_client_await(query_client, error))
            return false;
    }
    return true;
}

static void add_query_clients(struct stream_load *load)
{
    const struct plan *plan = load->cluster->plan;
    g_ptr_array_add(load->query_clients,
                    query_client_new(load->runner, load->watch->node, load->ledger));
    g_autoptr(GPtrArray) readers = actors_names(plan->actors, ROLE_READER);
    POINTERS_EACH (char, name, readers) {
        struct query_client *query_client =
            query_client_new(load->runner, cluster_node(load->cluster, name), load->ledger);
        g_ptr_array_add(load->query_clients, query_client);
        int turn = 0;
        ARRAY_EACH (struct plan_op, op, plan->ops) {
            if (g_str_equal(op->actor, name))
                query_client_add(
                    query_client,
                    (struct question){op->id,
                                      {.sink = turn++ % cluster_count_sinks(load->cluster)}});
        }
    }
}

void *stream_load_open(struct runner *runner)
{
    struct stream_load *load = g_new(struct stream_load, 1);
    *load = (struct stream_load){runner, &runner->cluster, ledger_new(runner->cluster.plan)};
    load->watch = watch_new(load->cluster, load->ledger);
    load->feed = feed_new(runner, load->ledger, load->watch);
    load->upkeep = upkeep_new(runner, load->watch);
    load->warehouse = warehouse_new(runner);
    load->query_clients = g_ptr_array_new_with_free_func((GDestroyNotify)query_client_free);
    add_query_clients(load);
    load->stepper = load->cluster->plan->is_lockstep ? stepper_new(load) : NULL;
    return load;
}

void stream_load_close(void *context)
{
    struct stream_load *load = context;
    stepper_free(load->stepper);
    g_ptr_array_unref(load->query_clients);
    warehouse_free(load->warehouse);
    upkeep_free(load->upkeep);
    feed_free(load->feed);
    watch_free(load->watch);
    ledger_free(load->ledger);
    g_free(load);
}

void stream_load_begin(void *context)
{
    struct stream_load *load = context;
    progress_note("loading: %u operations", load->cluster->plan->ops->len);
    load->watch->node->may_time_out = true;
    const char *obstacle = load->stepper ? exactness_obstacle(load->runner->faults) : NULL;
    if (obstacle)
        history_fact(load->cluster->history, "inexact", obstacle);
}

/* It ends when the last batch is sent, so the drain includes the tail of the load. */
bool stream_load_has_ended(const void *context)
{
    const struct stream_load *load = context;
    return load->runner->is_abandoned || first_unanswered(load) == INT64_MAX;
}

void stream_load_end(void *context)
{
    struct stream_load *load = context;
    POINTERS_EACH (struct query_client, query_client, load->query_clients) {
        if (load->runner->is_abandoned)
            query_client_drop_waiting(query_client);
    }
}
