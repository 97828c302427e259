#include "runner/audit.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/progress.h"
#include "driver/messages.h"

enum {
    /* Inspecting reads the whole log, so it gets more time than one operation. */
    INSPECT_CALLS = 10,
    RECOVERY_CALL_FLOOR_MS = 1000,
    AUDIT_ATTEMPTS = 2
};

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
        ok = runner_perform_extra(runner, auditor, kind, NULL, error);
    } while (ok && auditor->outcome != OUTCOME_OK && clock_now_us() < deadline_us);
    auditor->call_ms = call_ms;
    return ok;
}

bool audit_recovery(struct runner *runner, struct error *error)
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
        return node_blame(inspector, "read the log", complaint ? complaint : "it is empty", error);
    for (guint position = 0; position < reply->lines->len; position++) {
        g_autoptr(cJSON) entry = messages_parse_log_entry(reply->lines->pdata[position], error);
        history_commit(runner->site.history, position, entry);
        bool is_creation = position == 0 && !json_text(entry, "parent");
        if (json_bool(entry, "retained") && !json_first(json_get(entry, "damaged")) && !is_creation)
            g_ptr_array_add(retained, g_strdup(json_text(entry, "version")));
    }
    return true;
}

bool audit_table(struct runner *runner, struct error *error)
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
            if (!runner_perform_extra(runner, auditor, OP_TIME_TRAVEL, version, error))
                return false;
        } while (auditor->outcome != OUTCOME_OK && ++attempts < AUDIT_ATTEMPTS);
    }
    return true;
}

/* The verdict does not depend on the copy, so a failure here is only noted. */
void audit_save_table(struct runner *runner, const char *folder)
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
