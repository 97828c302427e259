#include "search/swarm_steps.h"

#include "base/each.h"
#include "model/planned_fault.h"
#include "model/request_faults.h"
#include "search/swarm_faults.h"
#include "search/upsets.h"

enum { RESTART_PERCENT = 30, MISHAP_PERCENT = 30, REQUEST_PERCENT = 30, EMPTY_PERCENT = 10 };
enum { MODE_PERCENT = 30 };

struct round {
    int64_t first, trigger;
    bool has_rival; /* the maintainer's operation follows the trigger */
};

/* The planner knows where the triggers fall, with all that the user has set. */
static struct plan *plan_draft(const struct draw *draw, const cJSON *scenario, uint64_t seed,
                               struct error *error)
{
    const struct search *search = draw->swarm->search;
    g_autoptr(cJSON) patched = cJSON_Duplicate(scenario, true);
    json_merge(patched, search->patch);
    return plan_make(
        &(struct plan_request){"hunt", patched, search->stack_name, search->stack->json, seed},
        error);
}

static GArray *list_rounds(const struct plan *draft)
{
    GArray *rounds = g_array_new(FALSE, FALSE, sizeof(struct round));
    int64_t first = 0;
    ARRAY_EACH (struct plan_op, op, draft->ops) {
        first = !first && op->kind == OP_PRODUCE ? op->id : first;
        if (op->kind != OP_TRIGGER)
            continue;
        struct round round = {first ? first : op->id, op->id,
                              op_at + 1 < draft->ops->len && op_maintains(op[1].kind)};
        g_array_append_val(rounds, round);
        first = 0;
    }
    return rounds;
}

/* NULL if the driver cannot do the one that was drawn. */
static const struct upset *draw_upset(struct draw *draw, const struct upset *list)
{
    int total = 0;
    for (const struct upset *upset = list; upset->words; upset++)
        total += upset->weight;
    const struct upset *drawn = list;
    for (int left = draw_between(draw, 1, total); left > drawn->weight; drawn++)
        left -= drawn->weight;
    return upset_is_possible(drawn, draw->swarm->profile->capabilities) ? drawn : NULL;
}

static void draw_modes(struct draw *draw, cJSON *scenario)
{
    for (const struct upset *mode = upset_modes; mode->words; mode++) {
        if (upset_is_possible(mode, draw->swarm->profile->capabilities) &&
            random_chance(&draw->random, MODE_PERCENT))
            upset_set_mode(mode, scenario);
    }
}

static cJSON *draw_request_fault(struct draw *draw, const struct round *round)
{
    bool has_rival = round->has_rival && draw_between(draw, 0, 2) > 0;
    cJSON *fault = has_rival && draw_between(draw, 0, 1)
                       ? fault_draws_aim(draw, "hold", "commit", NULL)
                       : swarm_draw_request_fault(draw);
    if (!fault)
        return NULL;
    has_rival &= !request_fault_has(json_text(fault, "name"), TRAIT_SPANS);
    json_set_int(fault, "from", round->trigger);
    json_set_int(fault, "to", round->trigger + has_rival);
    if (has_rival)
        json_set_text(fault, "rival", role_name(ROLE_MAINTAINER));
    return fault;
}

/* False if the round's checkpoint may have nothing to commit. */
static bool add_restart(struct draw *draw, const struct round *round, cJSON *faults)
{
    const struct upset *restart =
        random_chance(&draw->random, RESTART_PERCENT) ? draw_upset(draw, upset_restarts) : NULL;
    if (!restart)
        return true;
    int64_t at = draw_between(draw, round->first, round->trigger);
    cJSON *fault = upset_fault(restart, at, at);
    if (draw->scenario.workload.alterations && planned_fault_starts_job_anew(fault)) {
        cJSON_Delete(fault);
        return true;
    }
    cJSON_AddItemToArray(faults, fault);
    return !upset_commits(restart);
}

static void drop_batches(cJSON *operations, const struct round *round)
{
    for (cJSON *op = json_first(operations), *next; op; op = next) {
        next = op->next;
        if (json_int(op, "id") >= round->first && json_int(op, "id") < round->trigger)
            cJSON_Delete(cJSON_DetachItemViaPointer(operations, op));
    }
}

static void draw_rounds(struct draw *draw, const GArray *rounds, cJSON *scenario)
{
    cJSON *faults = json_array_at(scenario, "faults");
    guint free_from = 0; /* the first round that no mishap covers */
    ARRAY_EACH (struct round, round, rounds) {
        bool commits = add_restart(draw, round, faults) && round_at >= free_from;
        const struct upset *mishap =
            round_at >= free_from && random_chance(&draw->random, MISHAP_PERCENT)
                ? draw_upset(draw, upset_mishaps)
                : NULL;
        if (mishap) {
            free_from = MIN(round_at + mishap->checkpoints, rounds->len);
            int64_t to = g_array_index(rounds, struct round, free_from - 1).trigger;
            int64_t from = mishap->meets_batches ? round->first : round->trigger;
            cJSON_AddItemToArray(faults, upset_fault(mishap, from, to));
        }
        if (commits && !mishap && random_chance(&draw->random, REQUEST_PERCENT))
            cJSON_AddItemToArray(faults, draw_request_fault(draw, round));
        else if (round_at > 0 && !(mishap && mishap->meets_batches) &&
                 random_chance(&draw->random, EMPTY_PERCENT))
            drop_batches(json_get(scenario, "operations"), round);
    }
}

cJSON *swarm_steps_scenario(struct draw *draw, uint64_t seed, struct error *error)
{
    g_autoptr(cJSON) scenario = scenario_to_json(&draw->scenario);
    draw_modes(draw, scenario);
    g_autoptr(plan_t) draft = plan_draft(draw, scenario, seed, error);
    if (!draft)
        return NULL;
    g_autoptr(GArray) rounds = list_rounds(draft);
    json_set_copy(scenario, "operations", json_get(draft->json, "operations"));
    draw_rounds(draw, rounds, scenario);
    return g_steal_pointer(&scenario);
}
