#include "runner/runner.h"

#include "base/each.h"
#include "base/progress.h"
#include "plan/rows.h"

#include <inttypes.h>

enum { TICK_US = 10000 };

static void on_tick(evutil_socket_t fd, short events, void *context)
{
    /* Waking the loop is all that is needed: each turn looks at every deadline. */
}

bool runner_open(struct runner *runner, const struct machine *machine, struct error *error)
{
    struct site *site = &runner->site;
    const struct plan *plan = site->plan;
    site->base = event_base_new();
    runner->actors = g_ptr_array_new_with_free_func((GDestroyNotify)actor_free);
    runner->known_versions = g_ptr_array_new_with_free_func(g_free);
    if (!site->base)
        return error_errno(error, "cannot create an event loop");
    runner->tick = event_new(site->base, -1, EV_PERSIST, on_tick, NULL);
    event_add(runner->tick, &(struct timeval){.tv_usec = TICK_US});
    if (!site_open(site, error))
        return false;
    POINTERS_EACH (char, name, plan->actors)
        g_ptr_array_add(runner->actors, actor_new(site_node(site, name), runner->known_versions));
    runner->auditor = actor_new(site_node(site, "auditor"), runner->known_versions);
    runner->faults = faults_new(site, machine);
    runner->schedule = schedule_new(plan);
    runner->next_id = 1;
    ARRAY_EACH (struct plan_op, op, plan->ops)
        runner->next_id = op->id + 1;
    return true;
}

void runner_close(struct runner *runner)
{
    schedule_free(runner->schedule);
    faults_free(runner->faults);
    actor_free(runner->auditor);
    g_ptr_array_unref(runner->actors);
    g_ptr_array_unref(runner->known_versions);
    site_close(&runner->site);
    g_clear_pointer(&runner->tick, event_free);
    g_clear_pointer(&runner->site.base, event_base_free);
}

void runner_enter(struct runner *runner, enum phase phase)
{
    runner->phase = phase;
    history_event(runner->site.history, NULL, phase_names[phase]);
}

static void tally(struct runner *runner, const struct actor *actor)
{
    if (!op_only_reads(actor->op.kind))
        runner->writes[actor->outcome]++;
    else if (actor->outcome == OUTCOME_OK)
        runner->reads_ok++;
}

static bool step_actor(struct runner *runner, struct actor *actor, guint index, struct error *error)
{
    bool ended = false;
    if (!actor_step(actor, &ended, error))
        return false;
    if (ended)
        tally(runner, actor);
    if (ended && actor->phase == PHASE_LOAD)
        schedule_end(runner->schedule, index);
    return true;
}

static bool offer_work(struct runner *runner, struct actor *actor, guint index, struct error *error)
{
    if (!actor_is_free(actor) || !site_is_settled(&runner->site))
        return true;
    const struct plan_op *op =
        schedule_begin(runner->schedule, index, faults_horizon(runner->faults),
                       traffic_awaits(runner->faults->traffic, actor->node->name));
    return !op || actor_begin(actor, op, PHASE_LOAD, error);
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
    bool loading = runner->phase == PHASE_LOAD;
    if (!history_flush(runner->site.history, error))
        return false;
    if (event_base_loop(runner->site.base, EVLOOP_ONCE) != 0)
        return error_harness(error, "the event loop failed");
    if (!site_step(&runner->site, error) || !step_actor(runner, runner->auditor, 0, error))
        return false;
    for (guint i = 0; i < runner->actors->len; i++) {
        if (!step_actor(runner, runner->actors->pdata[i], i, error))
            return false;
    }
    struct frontier not_started = {0};
    if (!faults_step(runner->faults, loading ? schedule_frontier(runner->schedule) : not_started,
                     error))
        return false;
    for (guint i = 0; loading && i < runner->actors->len; i++) {
        if (!offer_work(runner, runner->actors->pdata[i], i, error))
            return false;
    }
    if (progress_status_due())
        show_status(runner);
    return true;
}

bool runner_await_nodes(struct runner *runner, struct error *error)
{
    while (!site_is_ready(&runner->site)) {
        if (!runner_turn(runner, error))
            return false;
    }
    return true;
}

bool runner_perform(struct runner *runner, struct actor *actor, const struct plan_op *op,
                    struct error *error)
{
    while (!actor_is_free(actor)) {
        if (!runner_turn(runner, error))
            return false;
    }
    if (!actor_begin(actor, op, runner->phase, error))
        return false;
    while (actor->stage != STAGE_IDLE) {
        if (!runner_turn(runner, error))
            return false;
    }
    return true;
}

bool runner_perform_extra(struct runner *runner, struct actor *actor, enum op_kind kind,
                          const char *version, struct error *error)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    json_set_int(json, "rows", 1);
    json_set_text(json, "version", version);
    struct plan_op op = {runner->next_id++, actor->node->name, kind, json};
    return runner_perform(runner, actor, &op, error);
}

struct reply *runner_call(struct runner *runner, struct node *node, cJSON *call, int64_t timeout_ms,
                          struct error *error)
{
    json_set(call, "table", rows_table(runner->site.plan));
    node_call(node, call, NULL, timeout_ms);
    struct reply *reply = NULL;
    while (!(reply = node_take_reply(node)) && runner_turn(runner, error))
        continue;
    return reply;
}
