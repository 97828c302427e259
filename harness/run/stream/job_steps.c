#include "run/stream/job_steps.h"

#include "base/clock.h"

enum { REST_MS = 20 };  /* between two questions to a job that has not settled */
enum { LOOK_MS = 100 }; /* between two looks at a table that has not been committed to */

struct job_steps {
    struct runner *runner;
    const struct feed *feed;
    struct watch *watch;
    struct node *node; /* the operator */

    enum { STEP_NONE, STEP_TRIGGERING, STEP_AWAITING, STEP_SETTLING, STEP_LOOKING } stage;
    int job;
    bool is_calling;
    int64_t rests_until_us;
    bool is_given_up, ignores_records;

    /* Of a trigger. Its operation is 0 for a step that only settles. */
    int64_t op, begun_us;
    enum outcome outcome;
    char *complaint;
};

struct job_steps *job_steps_new(struct runner *runner, const struct feed *feed, struct watch *watch)
{
    struct job_steps *steps = g_new(struct job_steps, 1);
    *steps =
        (struct job_steps){runner, feed, watch, cluster_client(&runner->cluster, ROLE_OPERATOR)};
    return steps;
}

void job_steps_free(struct job_steps *steps)
{
    g_free(steps->complaint);
    g_free(steps);
}

static void turn_to_job(struct job_steps *steps, int job)
{
    steps->job = job;
    steps->stage = steps->op ? STEP_TRIGGERING : STEP_SETTLING;
}

void job_steps_settle(struct job_steps *steps)
{
    turn_to_job(steps, 0);
}

void job_steps_trigger(struct job_steps *steps, int64_t op)
{
    g_autoptr(GArray) no_keys = g_array_new(FALSE, FALSE, sizeof(int64_t));
    history_invoke(steps->runner->cluster.history, op, steps->node->name, OP_TRIGGER,
                   steps->runner->phase, no_keys);
    steps->op = op;
    steps->begun_us = clock_now_us();
    steps->outcome = OUTCOME_OK;
    turn_to_job(steps, 0);
}

static void end_step(struct job_steps *steps)
{
    g_autofree char *complaint = g_steal_pointer(&steps->complaint);
    struct op_ending ending = {steps->outcome, .error = complaint};
    ending.unexplained = complaint && !node_was_disturbed(steps->node, steps->begun_us);
    if (steps->op)
        history_complete(steps->runner->cluster.history, steps->op, &ending);
    steps->op = 0;
    steps->stage = STEP_NONE;
    steps->is_given_up = false;
}

/* Of several jobs, the first whose checkpoint was not completed gives the outcome. */
static void note_checkpoint(struct job_steps *steps, const struct reply *reply)
{
    g_autofree char *complaint = reply_error(reply);
    bool is_completed = !complaint && json_bool(reply->header, "completed");
    if (!complaint)
        mishaps_note_checkpoint(jobs_mishaps(steps->runner->jobs), is_completed);
    if (!is_completed && !steps->complaint) {
        steps->outcome = complaint ? OUTCOME_UNKNOWN : OUTCOME_FAIL;
        steps->complaint = g_strdup(complaint ? complaint : "the checkpoint was aborted");
    }
    bool is_last = steps->job + 1 == steps->runner->cluster.plan->stream->jobs;
    if (!node_can(steps->node, JOB_OWN_TIMER))
        steps->stage = STEP_SETTLING;
    else if (is_last)
        steps->stage = STEP_AWAITING;
    else
        steps->job++;
}

/* A job with a timer of its own was only set going. It has committed once the table shows all. */
static void await_commit(struct job_steps *steps)
{
    if (watch_is_looking(steps->watch) || clock_now_us() < steps->rests_until_us)
        return;
    if (watch_first_awaited(steps->watch) == INT64_MAX) {
        steps->stage = STEP_SETTLING;
        steps->job = 0;
    } else {
        watch_look(steps->watch);
        steps->rests_until_us = clock_after_ms(LOOK_MS);
    }
}

/* The jobs that copy topics come first, and only those are in lockstep. */
static void note_settled(struct job_steps *steps)
{
    if (steps->job + 1 < steps->runner->cluster.plan->stream->jobs) {
        turn_to_job(steps, steps->job + 1);
        if (node_can(steps->node, JOB_OWN_TIMER))
            steps->stage = STEP_SETTLING;
    } else if (steps->op) {
        watch_look(steps->watch);
        steps->stage = STEP_LOOKING;
    } else {
        end_step(steps);
    }
}

static bool take_reply(struct job_steps *steps, const struct reply *reply, struct error *error)
{
    steps->is_calling = false;
    if (steps->stage == STEP_TRIGGERING) {
        note_checkpoint(steps, reply);
        return true;
    }
    if (!jobs_note_status(steps->runner->jobs, steps->job, reply, error))
        return false;
    if (!json_bool(reply->header, "settled")) {
        steps->rests_until_us = clock_after_ms(REST_MS);
        return true;
    }
    if (steps->op && json_bool(reply->header, "split"))
        mishaps_note_split(jobs_mishaps(steps->runner->jobs));
    note_settled(steps);
    return true;
}

bool job_steps_collect(struct job_steps *steps, struct error *error)
{
    g_autoptr(reply_t) reply = steps->is_calling ? node_take_reply(steps->node) : NULL;
    if (reply && !take_reply(steps, reply, error))
        return false;
    if (steps->is_given_up && !steps->is_calling) {
        steps->outcome = OUTCOME_UNKNOWN;
        end_step(steps);
    }
    if (steps->stage == STEP_AWAITING)
        await_commit(steps);
    if (steps->stage == STEP_LOOKING && !watch_is_looking(steps->watch))
        end_step(steps);
    return true;
}

void job_steps_dispatch(struct job_steps *steps)
{
    struct jobs *jobs = steps->runner->jobs;
    bool triggers = steps->stage == STEP_TRIGGERING;
    if ((!triggers && steps->stage != STEP_SETTLING) || !node_is_free(steps->node) ||
        clock_now_us() < steps->rests_until_us)
        return;
    cJSON *call = jobs_new_call(jobs, steps->job, triggers ? "trigger" : "settle");
    if (triggers)
        json_set_any_text(call, "mishap", mishaps_of_checkpoint(jobs_mishaps(jobs)));
    else
        json_set(call, "ends",
                 steps->ignores_records ? cJSON_CreateArray() : feed_ends(steps->feed));
    if (!triggers && mishaps_split(jobs_mishaps(jobs)))
        json_set_bool(call, "splits", true);
    const struct plan *plan = steps->runner->cluster.plan;
    node_call(steps->node, call, NULL,
              plan->scenario.limits.call_ms + plan->stream->checkpoint_timeout_ms);
    steps->is_calling = true;
}

void job_steps_give_up(struct job_steps *steps)
{
    steps->is_given_up = job_steps_are_busy(steps);
    steps->ignores_records = true;
}

bool job_steps_are_busy(const struct job_steps *steps)
{
    return steps->stage != STEP_NONE;
}
