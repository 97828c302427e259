#include "run/stream/stepper.h"

#include "base/clock.h"
#include "base/each.h"
#include "run/stream/job_steps.h"

/* A sink may commit the records of an unaligned checkpoint only with the next. */
enum { PROMPT_DRAIN_TRIGGERS = 2 };

struct stepper {
    struct stream_load *load;
    struct job_steps *steps;
    GArray *triggers; /* the ids of those that wait */
    int64_t op;      /* the batch or trigger that is under way, until the jobs have settled; or 0 */
    bool is_sending; /* that batch is not yet answered */
    int64_t faults_us; /* the faults' last activity after which the jobs have settled */
    int64_t progress_us;
    int drain_triggers; /* since the last batch */
    int64_t next_drain_us;
};

struct stepper *stepper_new(struct stream_load *load)
{
    struct stepper *stepper = g_new(struct stepper, 1);
    *stepper = (struct stepper){load, job_steps_new(load->runner, load->feed, load->watch),
                                g_array_new(FALSE, FALSE, sizeof(int64_t)), .faults_us = -1};
    ARRAY_EACH (struct plan_op, op, load->cluster->plan->ops) {
        if (op->kind == OP_TRIGGER)
            g_array_append_val(stepper->triggers, op->id);
    }
    return stepper;
}

void stepper_free(struct stepper *stepper)
{
    if (!stepper)
        return;
    job_steps_free(stepper->steps);
    g_array_unref(stepper->triggers);
    g_free(stepper);
}

static int64_t first_trigger(const struct stepper *stepper)
{
    return stepper->triggers->len > 0 ? g_array_index(stepper->triggers, int64_t, 0) : INT64_MAX;
}

static bool jobs_are_in_step(const struct stepper *stepper)
{
    return stepper->op || job_steps_are_busy(stepper->steps);
}

static int count_under_way(const struct stepper *stepper)
{
    const struct stream_load *load = stepper->load;
    int count = jobs_are_in_step(stepper) +
                (upkeep_first_unended(load->upkeep) != upkeep_first_unbegun(load->upkeep));
    POINTERS_EACH (struct query_client, reader, load->query_clients)
        count += query_client_first_unended(reader) != query_client_first_unbegun(reader);
    return count;
}

struct frontier stepper_frontier(const struct stepper *stepper)
{
    const struct stream_load *load = stepper->load;
    int64_t unbegun = MIN(first_trigger(stepper), feed_first_unbegun(load->feed));
    int64_t unended = stepper->op ? stepper->op : unbegun;
    struct frontier frontier = {MIN(unbegun, upkeep_first_unbegun(load->upkeep)),
                                MIN(unended, upkeep_first_unended(load->upkeep)),
                                .proven = INT64_MAX, .is_mid_turn = count_under_way(stepper) > 0};
    POINTERS_EACH (struct query_client, reader, load->query_clients) {
        frontier.first_unbegun = MIN(frontier.first_unbegun, query_client_first_unbegun(reader));
        frontier.first_unended = MIN(frontier.first_unended, query_client_first_unended(reader));
    }
    return frontier;
}

bool stepper_collect(struct stepper *stepper, struct error *error)
{
    const struct stream_load *load = stepper->load;
    if (!job_steps_collect(stepper->steps, error))
        return false;
    if (stepper->is_sending && feed_first_unanswered(load->feed) > stepper->op) {
        stepper->is_sending = false;
        stepper->drain_triggers = 0;
        if (feed_complaint(load->feed))
            history_fact(load->cluster->history, "inexact",
                         "the source may have taken a batch that it did not acknowledge");
        if (!load->is_stopping)
            job_steps_settle(stepper->steps);
    }
    if (stepper->op && !stepper->is_sending && !job_steps_are_busy(stepper->steps)) {
        stepper->op = 0;
        if (load->runner->phase == PHASE_LOAD)
            stepper->progress_us = clock_now_us();
    }
    return true;
}

static void begin_trigger(struct stepper *stepper, int64_t op)
{
    stepper->op = op;
    job_steps_trigger(stepper->steps, op);
}

/* The first triggers should bring the markers. If they do not, more follow at the pace of a timer.
 */
static void drain(struct stepper *stepper)
{
    struct stream_load *load = stepper->load;
    if (load->runner->phase != PHASE_RECOVERY || jobs_are_in_step(stepper) ||
        watch_first_awaited(load->watch) == INT64_MAX ||
        (stepper->drain_triggers >= PROMPT_DRAIN_TRIGGERS &&
         clock_now_us() < stepper->next_drain_us))
        return;
    stepper->drain_triggers++;
    stepper->next_drain_us = clock_after_ms(load->cluster->plan->stream->checkpoint_ms);
    begin_trigger(stepper, load->runner->next_id++);
}

/* Does nothing if that operation's actor is not free. */
static bool begin(struct stepper *stepper, int64_t op, struct error *error)
{
    struct stream_load *load = stepper->load;
    POINTERS_EACH (struct query_client, reader, load->query_clients)
        query_client_dispatch(reader, op);
    if (!upkeep_dispatch(load->upkeep, op, error))
        return false;
    if (jobs_are_in_step(stepper))
        return true;
    if (op == first_trigger(stepper)) {
        g_array_remove_index(stepper->triggers, 0);
        begin_trigger(stepper, op);
        return true;
    }
    bool is_batch = op == feed_first_unbegun(load->feed);
    if (!feed_dispatch(load->feed, op, error))
        return false;
    stepper->is_sending = is_batch && feed_first_unbegun(load->feed) != op;
    stepper->op = stepper->is_sending ? op : 0;
    return true;
}

/* Each step under way waits in a fault. Unless a rival can go on, they wait in vain. */
static bool overtake(struct stepper *stepper, int64_t next, int under_way, struct error *error)
{
    struct faults *faults = stepper->load->runner->faults;
    if (next != INT64_MAX && next <= faults_horizon(faults) &&
        traffic_count_held(faults->traffic, true) >= under_way && !begin(stepper, next, error))
        return false;
    if (count_under_way(stepper) == under_way)
        traffic_give_up_holds(faults->traffic);
    return true;
}

static bool take_next_step(struct stepper *stepper, struct error *error)
{
    struct runner *runner = stepper->load->runner;
    int64_t next = stepper_frontier(stepper).first_unbegun;
    int under_way = count_under_way(stepper);
    if (under_way > 0)
        return traffic_count_held(runner->faults->traffic, false) < under_way ||
               overtake(stepper, next, under_way, error);
    if (!faults_are_steady(runner->faults) || !cluster_is_ready(&runner->cluster) ||
        jobs_are_busy(runner->jobs))
        return true;
    if (stepper->faults_us != faults_last_activity_us(runner->faults)) {
        stepper->faults_us = faults_last_activity_us(runner->faults);
        job_steps_settle(stepper->steps);
    } else if (next == INT64_MAX) {
        drain(stepper);
    } else if (next <= faults_horizon(runner->faults)) {
        return begin(stepper, next, error);
    }
    return true;
}

bool stepper_dispatch(struct stepper *stepper, struct error *error)
{
    if (!take_next_step(stepper, error))
        return false;
    job_steps_dispatch(stepper->steps);
    return true;
}

int64_t stepper_progress_us(const struct stepper *stepper)
{
    return stepper->progress_us;
}

void stepper_give_up(struct stepper *stepper)
{
    g_array_set_size(stepper->triggers, 0);
    job_steps_give_up(stepper->steps);
}
