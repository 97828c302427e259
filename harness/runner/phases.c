#include "runner/phases.h"

#include "base/each.h"
#include "base/progress.h"
#include "runner/audit.h"

#include <signal.h>

static bool require_role(const struct node *node, const char *role, struct error *error)
{
    return json_is(node->hello, "role", role) ||
           error_harness(error, "driver %s has the role \"%s\", where \"%s\" is needed", node->name,
                         json_text(node->hello, "role"), role);
}

static bool require(const struct node *node, const char *capability, struct error *error)
{
    return json_lists(json_get(node->hello, "capabilities"), capability) ||
           error_set(error, ERROR_UNSUPPORTED, "the driver of %s cannot do \"%s\"",
                     node->site->plan->stack_name, capability);
}

static bool check_capabilities(const struct node *node, struct error *error)
{
    const struct plan *plan = node->site->plan;
    if (!require_role(node, "table", error))
        return false;
    ARRAY_EACH (struct plan_op, op, plan->ops) {
        if (!require(node, op_kind_names[op_reads_first(op->kind) ? OP_MERGE : op->kind], error))
            return false;
    }
    return require(node, "append", error) && require(node, "read", error) &&
           (!plan_is_partitioned(plan) || require(node, "partitions", error)) &&
           (!plan_application(plan, "read_files") || require(node, "read-files", error));
}

static bool create_table(struct runner *runner, struct actor *first, struct error *error)
{
    g_autoptr(reply_t) reply =
        runner_call(runner, first->node, driver_new_call("create"), first->call_ms, error);
    if (!reply)
        return false;
    g_autofree char *complaint = reply_error(reply);
    if (complaint)
        return node_blame(first->node, "create the table", complaint, error);
    const GArray *ops = runner->site.plan->ops;
    const struct plan_op *preload = ops->len ? &g_array_index(ops, struct plan_op, 0) : NULL;
    if (preload && preload->id == 0 && !runner_perform(runner, first, preload, error))
        return false;
    return !first->error || node_blame(first->node, "fill the table", first->error, error);
}

/* A driver that cannot even read before the first fault is broken, whatever happens later. */
static bool set_up(struct runner *runner, struct error *error)
{
    struct actor *first = runner->actors->pdata[0];
    runner_enter(runner, PHASE_SETUP);
    POINTERS_EACH (struct node, node, runner->site.nodes)
        node->wanted = node != runner->auditor->node;
    if (!runner_await_nodes(runner, error))
        return false;
    history_versions(runner->site.history, json_get(first->node->hello, "versions"));
    return require_role(site_node(&runner->site, "inspector"), "inspector", error) &&
           check_capabilities(first->node, error) && create_table(runner, first, error) &&
           runner_perform_extra(runner, first, OP_READ, NULL, error) &&
           (!first->error || node_blame(first->node, "read the new table", first->error, error));
}

static bool load(struct runner *runner, struct error *error)
{
    progress_note("loading: %u operations by %u actors", runner->site.plan->ops->len,
                  runner->actors->len);
    runner_enter(runner, PHASE_LOAD);
    while (schedule_frontier(runner->schedule).first_unended != INT64_MAX ||
           !faults_are_over(runner->faults)) {
        if (!runner_turn(runner, error))
            return false;
    }
    POINTERS_EACH (struct actor, actor, runner->actors) {
        actor->node->wanted = false;
        node_stop(actor->node, SIGKILL);
    }
    return true;
}

bool phases_run(struct runner *runner, struct error *error)
{
    return set_up(runner, error) && load(runner, error) && audit_recovery(runner, error) &&
           audit_table(runner, error);
}
