#include "run/worker/prover.h"

#include "base/each.h"
#include "run/worker/folder.h"

struct prover prover_new(enum proving proving)
{
    return (struct prover){proving, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void prover_clear(struct prover *prover)
{
    g_clear_pointer(&prover->proved, g_hash_table_unref);
}

/* Notes what the result has proved, and returns whether anything that it has not is new. */
static bool learn(struct prover *prover, const struct result *result)
{
    bool has_news = false;
    ARRAY_EACH (struct reported_anomaly, anomaly, result->conclusion.anomalies) {
        g_autofree char *key =
            g_strjoin(" ", anomaly->cause.name, anomaly_name(anomaly->kind), NULL);
        if (anomaly->cause.is_proved)
            g_hash_table_add(prover->proved, g_steal_pointer(&key));
        else
            has_news |= !anomaly->cause.is_evident || !g_hash_table_contains(prover->proved, key);
    }
    return has_news;
}

static void keep_turns(struct plan *plan, const char *folder)
{
    struct error ignored;
    g_autoptr(record_t) record = record_open_case(folder, &ignored);
    g_autoptr(cJSON) turns = record ? cJSON_Parse(json_text(record->facts, "turns")) : NULL;
    json_set_copy(json_get(plan->json, "scenario"), "turns", turns);
}

struct plan *prover_plan_trial(struct prover *prover, const char *folder,
                               const struct result *result)
{
    struct error ignored; /* the cause then stays unproved, and the verdict stands */
    bool has_news = learn(prover, result);
    if (!result->wants_trial || prover->proving == PROVING_NONE ||
        (prover->proving == PROVING_NEW && !has_news))
        return NULL;
    g_autoptr(plan_t) plan = folder_read_plan(folder, &ignored);
    if (!plan)
        return NULL;
    ARRAY_EACH (struct plan_fault, fault, plan->faults) {
        if (!(result->armed_in_trial >> fault->id & 1))
            json_set_bool((cJSON *)fault->json, "disarmed", true);
    }
    keep_turns(plan, folder);
    return plan_copy(plan, &ignored);
}
