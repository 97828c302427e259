#include "runner/phases.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/files.h"
#include "base/progress.h"
#include "driver/messages.h"

#include <inttypes.h>
#include <signal.h>

enum {
    /* Inspecting reads the whole log, so it gets more time than one operation. */
    INSPECT_CALLS = 10,
    RECOVERY_CALL_FLOOR_MS = 1000,
    AUDIT_ATTEMPTS = 2
};

static bool refuse(const struct node *node, const char *action, const char *complaint,
                   struct error *error)
{
    error_harness(error, "driver %s could not %s: %s", node->name, action, complaint);
    return files_quote_log(node->log_path, error);
}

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

/* Runs an operation that is not in the plan: a read, or an append of one row. */
static bool perform_extra(struct runner *runner, struct actor *actor, enum op_kind kind,
                          const char *version, struct error *error)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    json_set_int(json, "rows", 1);
    json_set_text(json, "version", version);
    struct plan_op op = {runner->next_id++, actor->node->name, kind, json};
    return runner_perform(runner, actor, &op, error);
}

static bool create_table(struct runner *runner, struct actor *first, struct error *error)
{
    g_autoptr(reply_t) reply =
        runner_call(runner, first->node, driver_new_call("create"), first->call_ms, error);
    if (!reply)
        return false;
    g_autofree char *complaint = reply_error(reply);
    if (complaint)
        return refuse(first->node, "create the table", complaint, error);
    const GArray *ops = runner->site.plan->ops;
    const struct plan_op *preload = ops->len ? &g_array_index(ops, struct plan_op, 0) : NULL;
    if (preload && preload->id == 0 && !runner_perform(runner, first, preload, error))
        return false;
    return !first->error || refuse(first->node, "fill the table", first->error, error);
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
           perform_extra(runner, first, OP_READ, NULL, error) &&
           (!first->error || refuse(first->node, "read the new table", first->error, error));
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

/* Only a fault on a service or on a client that writes can leave something broken behind. */
static bool may_be_wedged(const struct runner *runner)
{
    ARRAY_EACH (struct fault, fault, runner->faults->all) {
        JSON_EACH (target, fault->hits > 0 ? fault->plan->targets : NULL) {
            if (!g_str_has_prefix(target->valuestring, "reader-"))
                return runner->writes[OUTCOME_OK] > 0;
        }
    }
    return false;
}

/* Repeats one kind of operation until it succeeds or the time is up, and tries at least once. */
static bool insist(struct runner *runner, enum op_kind kind, int64_t deadline_us,
                   struct error *error)
{
    struct actor *auditor = runner->auditor;
    int64_t call_ms = auditor->call_ms;
    bool ok = true;
    do {
        int64_t left_ms = MAX((deadline_us - clock_now_us()) / 1000, RECOVERY_CALL_FLOOR_MS);
        auditor->call_ms = auditor->node->may_time_out ? MIN(call_ms, left_ms) : call_ms;
        ok = perform_extra(runner, auditor, kind, NULL, error);
    } while (ok && auditor->outcome != OUTCOME_OK && clock_now_us() < deadline_us);
    auditor->call_ms = call_ms;
    return ok;
}

static bool recover(struct runner *runner, struct error *error)
{
    struct node *auditor = runner->auditor->node;
    int64_t bound_ms = plan_limit_ms(runner->site.plan, "recovery_ms");
    progress_note("all faults have healed; a fresh client writes and reads");
    runner_enter(runner, PHASE_RECOVERY);
    auditor->wanted = true;
    /* A stack that a fault has wedged makes a sound driver hang. That is for the oracle. */
    auditor->may_time_out = may_be_wedged(runner);
    if (!runner_await_nodes(runner, error) ||
        !insist(runner, OP_APPEND, clock_after_ms(bound_ms), error) ||
        !insist(runner, OP_READ, clock_after_ms(bound_ms), error))
        return false;
    auditor->may_time_out = false;
    history_fact(runner->site.history, "recovery", "tried");
    return true;
}

/* Records the log, and adds the versions that can be read to `retained`. */
static bool inspect(struct runner *runner, GPtrArray *retained, struct error *error)
{
    struct node *inspector = site_node(&runner->site, "inspector");
    /* Where a client could not read either, the stack is at fault, and is judged with no log. */
    bool is_wedged = runner->auditor->outcome != OUTCOME_OK && may_be_wedged(runner);
    inspector->may_time_out = is_wedged;
    g_autoptr(reply_t) reply =
        runner_call(runner, inspector, driver_new_call("inspect"),
                    runner->auditor->call_ms * (is_wedged ? 1 : INSPECT_CALLS), error);
    if (!reply)
        return false;
    g_autofree char *complaint = reply_error(reply);
    if (complaint && is_wedged)
        return true;
    if (complaint || reply->lines->len == 0)
        return refuse(inspector, "read the log", complaint ? complaint : "it is empty", error);
    for (guint position = 0; position < reply->lines->len; position++) {
        g_autoptr(cJSON) entry = messages_parse_log_entry(reply->lines->pdata[position], error);
        history_commit(runner->site.history, position, entry);
        bool is_creation = position == 0 && !json_text(entry, "parent");
        if (json_bool(entry, "retained") && !json_first(json_get(entry, "damaged")) && !is_creation)
            g_ptr_array_add(retained, g_strdup(json_text(entry, "version")));
    }
    return true;
}

static bool audit(struct runner *runner, struct error *error)
{
    struct actor *auditor = runner->auditor;
    bool can_read = auditor->outcome == OUTCOME_OK &&
                    json_lists(json_get(auditor->node->hello, "capabilities"), "time-travel");
    g_autoptr(GPtrArray) retained = g_ptr_array_new_with_free_func(g_free);
    runner_enter(runner, PHASE_AUDIT);
    if (!inspect(runner, retained, error))
        return false;
    if (!can_read)
        return true;
    progress_note("auditing: reading %u versions", retained->len);
    POINTERS_EACH (char, version, retained) {
        int attempts = 0;
        do {
            if (!perform_extra(runner, auditor, OP_TIME_TRAVEL, version, error))
                return false;
        } while (auditor->outcome != OUTCOME_OK && ++attempts < AUDIT_ATTEMPTS);
    }
    return true;
}

/* The verdict does not depend on the copy, so a failure here is only noted. */
void phases_save_table(struct runner *runner, const char *folder)
{
    struct node *inspector = site_node(&runner->site, "inspector");
    if (inspector->state != NODE_READY ||
        !json_lists(json_get(inspector->hello, "capabilities"), "save"))
        return;
    struct error error;
    cJSON *call = driver_new_call("save");
    json_set_text(call, "folder", folder);
    g_autoptr(reply_t) reply =
        runner_call(runner, inspector, call, runner->auditor->call_ms * INSPECT_CALLS, &error);
    g_autofree char *complaint = reply ? reply_error(reply) : g_strdup(error.message);
    if (complaint)
        progress_note("the table's files were not all kept: %s", complaint);
}

bool phases_run(struct runner *runner, struct error *error)
{
    return set_up(runner, error) && load(runner, error) && recover(runner, error) &&
           audit(runner, error);
}
