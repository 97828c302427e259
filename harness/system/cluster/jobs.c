#include "system/cluster/jobs.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/names.h"
#include "base/progress.h"
#include "base/secrets.h"
#include "base/slowness.h"
#include "history/stream_history.h"
#include "system/cluster/job_specs.h"

enum { POLL_MS = 250, ORDER_ATTEMPTS = 3, FAILOVERS_OF_A_LOOP = 10 };
enum { STEPPED_START_POLL_MS = 20 }; /* a whole case in lockstep waits for its job to run */

struct job {
    cJSON *spec;
    cJSON *table;  /* of a layer; NULL for the case's own */
    GQueue orders; /* names of calls */
    int failures;  /* of the first of them */
    bool is_up, has_started;
    char *savepoint;
    cJSON *status;    /* NULL while it is not known */
    cJSON *committed; /* the offsets that it has told last, or NULL */
    int64_t poll_us;
    char *attempt;      /* the last that was seen to run */
    int64_t attempt_us; /* when that was */
};

struct jobs {
    struct cluster *cluster;
    struct node *node; /* the operator */
    GArray *all;
    int64_t slots;     /* that they need at most */
    struct job *asked; /* whose call is under way */
    bool asked_by_order;
    char *exception, *complaint;
    char *refusal; /* why a job cannot run; it ends the case once the others have stopped */
    struct mishaps mishaps;
    int unprovoked; /* failovers in lockstep with no fault active, since a job last settled */
};

static void clear_job(void *pointer)
{
    struct job *job = pointer;
    cJSON_Delete(job->spec);
    cJSON_Delete(job->table);
    cJSON_Delete(job->status);
    cJSON_Delete(job->committed);
    g_queue_clear(&job->orders);
    g_free(job->savepoint);
    g_free(job->attempt);
}

struct jobs *jobs_new(struct cluster *cluster)
{
    struct jobs *jobs = g_new0(struct jobs, 1);
    jobs->cluster = cluster;
    jobs->node = cluster_client(cluster, ROLE_OPERATOR);
    jobs->node->may_time_out = true;
    jobs->all = g_array_new(FALSE, FALSE, sizeof(struct job));
    g_array_set_clear_func(jobs->all, clear_job);
    g_autoptr(cJSON) specs = job_specs_make(cluster);
    jobs->slots = job_specs_most_slots(cluster, specs);
    JSON_EACH (entry, specs) {
        struct job job = {cJSON_DetachItemFromObjectCaseSensitive(entry, "job"),
                          cJSON_DetachItemFromObjectCaseSensitive(entry, "table")};
        g_array_append_val(jobs->all, job);
    }
    return jobs;
}

void jobs_free(struct jobs *jobs)
{
    if (!jobs)
        return;
    g_array_unref(jobs->all);
    g_free(jobs->exception);
    g_free(jobs->complaint);
    g_free(jobs->refusal);
    mishaps_clear(&jobs->mishaps);
    g_free(jobs);
}

static struct job *nth_job(const struct jobs *jobs, int index)
{
    return &g_array_index(jobs->all, struct job, index);
}

static int index_of(const struct jobs *jobs, const struct job *job)
{
    return (int)(job - nth_job(jobs, 0));
}

static void order(struct jobs *jobs, const char *const *calls)
{
    ARRAY_EACH (struct job, job, jobs->all) {
        for (const char *const *call = calls; *call; call++)
            g_queue_push_tail(&job->orders, (char *)*call);
    }
}

void jobs_start(struct jobs *jobs)
{
    order(jobs, NAMES("start"));
}

void jobs_stop(struct jobs *jobs)
{
    order(jobs, NAMES("status", "stop"));
}

void jobs_suspend(struct jobs *jobs, const char *call)
{
    order(jobs, NAMES(call));
}

void jobs_restart(struct jobs *jobs, const char *call, int64_t parallelism)
{
    order(jobs, NAMES(call, "start"));
    ARRAY_EACH (struct job, job, jobs->all) {
        if (parallelism && json_get(job->spec, "topics"))
            json_set_int(job->spec, "parallelism", parallelism);
    }
}

void jobs_fail_over(struct jobs *jobs)
{
    ARRAY_EACH (struct job, job, jobs->all) {
        if (json_bool(job->spec, "lockstep"))
            g_queue_push_tail(&job->orders, "failover");
    }
}

static void keep_text(char **place, const char *text)
{
    g_free(*place);
    *place = g_strdup(text);
}

static void note_attempt(struct jobs *jobs, struct job *job, const char *attempt)
{
    if (json_bool(job->spec, "lockstep") && job->attempt && !g_str_equal(job->attempt, attempt) &&
        !node_was_disturbed(jobs->node, job->attempt_us)) {
        history_fact(jobs->cluster->history, "inexact", "the job failed over with no fault active");
        jobs->unprovoked++;
    }
    keep_text(&job->attempt, attempt);
    job->attempt_us = clock_now_us();
}

static void note_status(struct jobs *jobs, struct job *job, const cJSON *status)
{
    const char *state = json_text(status, "state");
    if (json_text(status, "attempt"))
        note_attempt(jobs, job, json_text(status, "attempt"));
    if (status && !cJSON_Compare(status, job->status, true))
        stream_history_job_state(jobs->cluster->history, index_of(jobs, job), status);
    if (status && !json_is(job->status, "state", state))
        progress_note("%s is %s", json_text(job->spec, "name"), state);
    if (json_text(status, "exception"))
        keep_text(&jobs->exception, json_text(status, "exception"));
    cJSON_Delete(job->status);
    job->status = cJSON_Duplicate(status, true);
    bool is_awaited = json_bool(job->spec, "lockstep") && json_is(status, "state", "starting");
    job->poll_us = clock_after_ms(is_awaited ? STEPPED_START_POLL_MS : POLL_MS);
}

/* The next case may use the same engine, so the jobs that did start must not stay. */
static void withdraw(struct jobs *jobs, const struct job *refused, const struct reply *reply)
{
    g_autofree char *reason = secrets_mask(json_text(json_get(reply->header, "error"), "message"));
    jobs->refusal =
        g_strdup_printf("the job driver of %s cannot start %s: %s", jobs->cluster->plan->stack_name,
                        json_text(refused->spec, "name"), reason);
    ARRAY_EACH (struct job, job, jobs->all) {
        g_queue_clear(&job->orders);
        if (job->is_up)
            g_queue_push_tail(&job->orders, "stop");
    }
}

/* Stopping can be repeated safely. A start or a savepoint that failed leaves the job in doubt. */
static bool after_order(struct jobs *jobs, struct job *job, const struct reply *reply,
                        struct error *error)
{
    g_autofree char *failure = reply_error(reply);
    const char *complaint = failure;
    const char *call = g_queue_peek_head(&job->orders);
    const char *savepoint = json_text(reply->header, "savepoint");
    bool is_stop = g_str_equal(call, "stop");
    bool is_start = g_str_equal(call, "start");
    bool leaves_it_up = is_start || g_str_equal(call, "failover");
    /* Later, "unsupported" would hide what the case has found so far. */
    if (is_start && !job->has_started && reply_is_refusal(reply)) {
        withdraw(jobs, job, reply);
        return true;
    }
    if (!is_stop && !leaves_it_up && !complaint && !savepoint)
        complaint = "its reply names none";
    if (complaint && is_stop && ++job->failures < ORDER_ATTEMPTS)
        return true;
    if (complaint && (!is_stop || job->orders.length > 1 || jobs->refusal)) {
        g_autofree char *action = g_strdup_printf("%s %s", call, json_text(job->spec, "name"));
        return node_blame(jobs->node, action, complaint, error);
    }
    g_queue_pop_head(&job->orders);
    job->failures = 0;
    job->is_up = complaint || leaves_it_up;
    job->has_started |= is_start;
    keep_text(&job->savepoint, savepoint);
    g_clear_pointer(&job->status, cJSON_Delete);
    g_clear_pointer(&job->committed, cJSON_Delete);
    if (complaint)
        progress_note("%s could not be stopped: %s", json_text(job->spec, "name"), complaint);
    return true;
}

bool jobs_note_status(struct jobs *jobs, int index, const struct reply *reply, struct error *error)
{
    g_autofree char *complaint = reply_error(reply);
    cJSON *status = json_get(reply->header, "status");
    g_autofree char *exception = secrets_mask(json_text(status, "exception"));
    if (exception)
        json_set_text(status, "exception", exception);
    keep_text(&jobs->complaint, complaint);
    struct job *job = nth_job(jobs, index);
    note_status(jobs, job, status);
    cJSON_Delete(job->committed);
    job->committed = cJSON_Duplicate(json_get(reply->header, "committed"), true);
    if (json_bool(reply->header, "settled"))
        jobs->unprovoked = 0;
    return complaint || status ||
           node_blame(jobs->node, "tell a job's status", "its reply has none", error);
}

static bool take_reply(struct jobs *jobs, const struct reply *reply, struct error *error)
{
    struct job *job = g_steal_pointer(&jobs->asked);
    if (jobs->asked_by_order && !g_str_equal(g_queue_peek_head(&job->orders), "status"))
        return after_order(jobs, job, reply, error);
    if (jobs->asked_by_order)
        g_queue_pop_head(&job->orders);
    return jobs_note_status(jobs, index_of(jobs, job), reply, error);
}

cJSON *jobs_new_call(const struct jobs *jobs, int index, const char *name)
{
    const struct job *job = nth_job(jobs, index);
    cJSON *call = cluster_new_write(jobs->cluster, name, jobs->cluster->evolving_columns);
    json_set_copy(call, "job", job->spec);
    json_set_copy(call, "table", job->table);
    json_set_any_text(call, "savepoint", job->savepoint);
    if (index == 0 && !job->has_started)
        json_set_int(call, "slots", jobs->slots);
    return call;
}

static void ask(struct jobs *jobs, struct job *job)
{
    const char *name = g_queue_peek_head(&job->orders);
    jobs->asked = job;
    jobs->asked_by_order = name != NULL;
    int64_t call_ms = jobs->cluster->plan->scenario.limits.call_ms;
    node_call(jobs->node, jobs_new_call(jobs, index_of(jobs, job), name ? name : "status"), NULL,
              g_strcmp0(name, "start") == 0 ? slowness_stretch_ms(call_ms) : call_ms);
}

bool jobs_step(struct jobs *jobs, struct error *error)
{
    g_autoptr(reply_t) reply = jobs->asked ? node_take_reply(jobs->node) : NULL;
    if (reply && !take_reply(jobs, reply, error))
        return false;
    if (jobs->refusal && !jobs_are_busy(jobs))
        return error_set(error, ERROR_UNSUPPORTED, "%s", jobs->refusal);
    struct job *next = NULL;
    ARRAY_EACH (struct job, job, jobs->all) {
        bool is_due = job->orders.length > 0 || (job->is_up && job->poll_us <= clock_now_us());
        if (is_due && (!next || job->poll_us < next->poll_us))
            next = job;
    }
    if (next && node_is_free(jobs->node))
        ask(jobs, next);
    return true;
}

int jobs_count(const struct jobs *jobs)
{
    return (int)jobs->all->len;
}

bool jobs_are_busy(const struct jobs *jobs)
{
    ARRAY_EACH (struct job, job, jobs->all) {
        if (job->orders.length > 0)
            return true;
    }
    return false;
}

static int count_in_state(const struct jobs *jobs, const char *state)
{
    int count = 0;
    ARRAY_EACH (struct job, job, jobs->all)
        count += state ? json_is(job->status, "state", state) : !job->is_up;
    return count;
}

bool jobs_are_running(const struct jobs *jobs)
{
    return count_in_state(jobs, "running") == jobs_count(jobs);
}

bool jobs_have_stopped(const struct jobs *jobs)
{
    return count_in_state(jobs, NULL) == jobs_count(jobs);
}

bool jobs_one_has_failed(const struct jobs *jobs)
{
    return count_in_state(jobs, "failed") > 0;
}

bool jobs_keep_failing(const struct jobs *jobs)
{
    return jobs->unprovoked >= FAILOVERS_OF_A_LOOP;
}

const char *jobs_trouble(const struct jobs *jobs)
{
    if (jobs->exception)
        return jobs->exception;
    return jobs->complaint ? jobs->complaint : "the engine reported no exception";
}

const cJSON *jobs_committed(const struct jobs *jobs)
{
    return jobs_are_running(jobs) ? nth_job(jobs, 0)->committed : NULL;
}

struct mishaps *jobs_mishaps(struct jobs *jobs)
{
    return &jobs->mishaps;
}
