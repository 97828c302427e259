#include "run/runner.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/progress.h"

#include <inttypes.h>
#include <string.h>

enum { TICK_US = 10000 };

static void on_tick(evutil_socket_t fd, short events, void *context)
{
    /* Waking the loop is all that is needed: each turn looks at every deadline. */
}

bool runner_open(struct runner *runner, struct error *error)
{
    struct cluster *cluster = &runner->cluster;
    runner->references = cJSON_CreateObject();
    cluster->base = event_base_new();
    if (!cluster->base)
        return error_errno(error, "cannot create an event loop");
    runner->tick = event_new(cluster->base, -1, EV_PERSIST, on_tick, NULL);
    event_add(runner->tick, &(struct timeval){.tv_usec = TICK_US});
    return cluster_open(cluster, error);
}

void runner_close(struct runner *runner)
{
    runner_end_case(runner);
    cluster_close(&runner->cluster);
    g_clear_pointer(&runner->references, cJSON_Delete);
    g_clear_pointer(&runner->tick, event_free);
    g_clear_pointer(&runner->cluster.base, event_base_free);
}

void runner_begin_case(struct runner *runner, const struct machine *machine)
{
    runner->jobs = runner->cluster.plan->stream ? jobs_new(&runner->cluster) : NULL;
    runner->faults = faults_new(&runner->cluster, runner->jobs, machine);
    runner->load = (struct load){0};
    memset(runner->writes, 0, sizeof runner->writes);
    runner->reads_ok = 0;
    runner->is_abandoned = false;
    runner->next_id = 1;
    ARRAY_EACH (struct plan_op, op, runner->cluster.plan->ops)
        runner->next_id = op->id + 1;
}

void runner_end_case(struct runner *runner)
{
    g_clear_pointer(&runner->faults, faults_free);
    g_clear_pointer(&runner->jobs, jobs_free);
}

void runner_enter(struct runner *runner, enum phase phase)
{
    runner->phase = phase;
    runner->phase_us = clock_now_us();
    history_event(runner->cluster.history, NULL, phase_names[phase]);
}

void runner_abandon_load(struct runner *runner, const char *reason)
{
    progress_note("%s, so the load ends here", reason);
    history_fact(runner->cluster.history, "load", "abandoned");
    runner->is_abandoned = true;
}

static void show_status(const struct runner *runner)
{
    g_autofree char *faults = faults_describe_active(runner->faults);
    g_autofree char *text = g_strdup_printf(
        "%s: writes %" PRId64 " ok, %" PRId64 " failed, %" PRId64 " unknown; reads %" PRId64
        " ok%s",
        phase_names[runner->phase], runner->writes[OUTCOME_OK], runner->writes[OUTCOME_FAIL],
        runner->writes[OUTCOME_UNKNOWN], runner->reads_ok, faults);
    progress_status(text);
}

bool runner_turn(struct runner *runner, struct error *error)
{
    const struct load *load = &runner->load;
    struct frontier frontier = {0};
    if (!history_flush(runner->cluster.history, error))
        return false;
    if (!runner->cluster.platform->wait(runner->cluster.base))
        return error_harness(error, "the event loop failed");
    if (!cluster_step(&runner->cluster, error) ||
        (runner->jobs && !jobs_step(runner->jobs, error)) ||
        !traffic_collect(runner->faults->traffic, error) ||
        (load->context && !load->collect(load->context, &frontier, error)))
        return false;
    frontier.abandoned = runner->is_abandoned;
    if (!faults_step(runner->faults, runner->phase == PHASE_LOAD ? frontier : (struct frontier){0},
                     error) ||
        (load->context && !load->dispatch(load->context, error)))
        return false;
    if (progress_status_due())
        show_status(runner);
    return true;
}

bool runner_rest(struct runner *runner, int64_t duration_ms, struct error *error)
{
    for (int64_t until_us = clock_after_ms(duration_ms); clock_now_us() < until_us;) {
        if (!runner_turn(runner, error))
            return false;
    }
    return true;
}

bool runner_await_nodes(struct runner *runner, struct error *error)
{
    while (!cluster_is_ready(&runner->cluster)) {
        if (!runner_turn(runner, error))
            return false;
    }
    return true;
}

bool runner_start_nodes(struct runner *runner, struct error *error)
{
    POINTERS_EACH (struct node, node, runner->cluster.nodes)
        node->wanted |= cluster_involves(&runner->cluster, node);
    return runner_await_nodes(runner, error);
}

GPtrArray *runner_list_findings(struct runner *runner, struct error *error)
{
    g_autoptr(record_t) record = history_record(runner->cluster.history, error);
    if (record)
        json_set_text(record->facts, "ending", "complete");
    return record ? runner->judge(record, error) : NULL;
}

struct reply *runner_await_reply(struct runner *runner, struct node *node, struct error *error)
{
    struct reply *reply = NULL;
    while (!(reply = node_take_reply(node)) && runner_turn(runner, error))
        continue;
    return reply;
}

struct reply *runner_call(struct runner *runner, struct node *node, cJSON *call, int64_t timeout_ms,
                          struct error *error)
{
    g_autoptr(cJSON) owned = call;
    while (!node_is_free(node)) {
        if (!runner_turn(runner, error))
            return NULL;
    }
    node_call(node, g_steal_pointer(&owned), NULL, timeout_ms);
    return runner_await_reply(runner, node, error);
}

struct reply *runner_ask(struct runner *runner, struct node *node, cJSON *call,
                         const GPtrArray *lines, struct error *error)
{
    g_autofree char *name = g_strdup(json_text(call, "call"));
    node_call(node, call, lines, runner->cluster.plan->scenario.limits.call_ms);
    g_autoptr(reply_t) reply = runner_await_reply(runner, node, error);
    g_autofree char *complaint = reply ? reply_error(reply) : NULL;
    if (!complaint)
        return g_steal_pointer(&reply);
    error_input(error, "\"%s\" failed: %s", name, complaint);
    return NULL;
}

bool runner_demand(struct runner *runner, struct node *node, cJSON *call, const char *action,
                   struct error *error)
{
    g_autoptr(reply_t) reply =
        runner_call(runner, node, call, runner->cluster.plan->scenario.limits.call_ms, error);
    g_autofree char *complaint = reply ? reply_error(reply) : NULL;
    return reply && (!complaint || node_blame(node, action, complaint, error));
}
