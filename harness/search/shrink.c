#include "search/shrink.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/progress.h"
#include "run/worker/folder.h"
#include "run/worker/pool.h"
#include "search/focus.h"
#include "search/reduce.h"

#include <stdio.h>

enum { OTHER_SCHEDULES = 4 };

struct shrinker {
    const struct target *target;
    const char *folder;
    struct pool *pool;
    int64_t deadline_us;
    int tries;
    int trials;
    char *kept; /* the folder of the best case, or while none has shown it, of the last */
    struct result *result;
    bool came_back;
};

static struct plan *make_plan(const struct shrinker *shrinker, const cJSON *candidate)
{
    struct error ignored;
    const struct plan *old = shrinker->target->plan;
    g_autoptr(cJSON) scenario = cJSON_Duplicate(candidate, true);
    const cJSON *ops = json_get(scenario, "operations");
    int64_t last = json_int(cJSON_GetArrayItem(ops, cJSON_GetArraySize(ops) - 1), "id");
    JSON_EACH (fault, json_get(scenario, "faults"))
        json_set_int(fault, "from", MIN(json_int(fault, "from"), MAX(last, 1)));
    return plan_make(
        &(struct plan_request){old->name, scenario, old->stack_name, old->stack->json, old->seed},
        &ignored);
}

/* Once a case replays exactly, a smaller one must too. */
static bool run_trial(struct shrinker *shrinker, struct plan *plan, bool *is_exact)
{
    struct error ignored;
    int ticket = 0;
    g_autofree char *folder =
        g_strdup_printf("%s/" SHRINK_TRIALS "/%d", shrinker->folder, ++shrinker->trials);
    pool_begin(shrinker->pool, plan, folder, ticket);
    g_autoptr(result_t) result = pool_await(shrinker->pool, &ticket, &ignored);
    const struct target *target = shrinker->target;
    *is_exact = result && result->is_exact;
    bool shows = result && target_count_shown(target, result) == target->kinds->len &&
                 result->is_complete &&
                 (*is_exact || !shrinker->came_back || !shrinker->result->is_exact);
    if (result && (shows || !shrinker->came_back)) {
        g_free(shrinker->kept);
        result_unref(shrinker->result);
        shrinker->kept = g_steal_pointer(&folder);
        shrinker->result = g_steal_pointer(&result);
    }
    shrinker->came_back |= shows;
    return shows;
}

static bool shows_again(void *context, const cJSON *candidate)
{
    struct shrinker *shrinker = context;
    g_autoptr(plan_t) plan = make_plan(shrinker, candidate);
    bool is_exact = false;
    for (int i = 0; plan && i < shrinker->tries && !is_exact; i++) {
        if (interrupt_signal() || (shrinker->came_back && clock_now_us() > shrinker->deadline_us))
            return false;
        if (run_trial(shrinker, plan, &is_exact)) {
            progress_note("trial %d: %u operations and %u faults still show it", shrinker->trials,
                          plan->ops->len, plan->faults->len);
            return true;
        }
    }
    return false;
}

/* Takes `guess`. A table case is tried in lockstep first. */
static bool try_schedules(struct reducer *reducer, cJSON *guess)
{
    g_autoptr(cJSON) owned = guess;
    bool is_lockstep = json_is(owned, "schedule", "lockstep");
    if (is_lockstep && reduce_try(reducer, cJSON_Duplicate(owned, true)))
        return true;
    for (int seed = 1; seed <= OTHER_SCHEDULES && !json_get(owned, "stream"); seed++) {
        cJSON *candidate = cJSON_Duplicate(owned, true);
        json_set_text(candidate, "schedule", "lockstep");
        json_set_int(candidate, "schedule_seed", seed);
        if (reduce_try(reducer, candidate))
            return true;
    }
    return !is_lockstep && reduce_try(reducer, g_steal_pointer(&owned));
}

static void search_smaller(struct shrinker *shrinker)
{
    const struct target *target = shrinker->target;
    struct reducer reducer = {NULL, shows_again, shrinker};
    g_autoptr(cJSON) pinned = focus_pin_faults(target);
    /* Engines that wait would spend most of each trial on what has shown without them. */
    if (json_bool(json_get(pinned, "stream"), "engines_wait"))
        json_set(json_get(pinned, "stream"), "engines", cJSON_CreateArray());
    for (int focus = 0; focus < FOCUS_COUNT && !reducer.best; focus++)
        try_schedules(&reducer, focus_on(target, pinned, focus));
    if (!reducer.best && json_get(pinned, "stream"))
        reduce_try(&reducer, cJSON_Duplicate(pinned, true));
    if (reducer.best || reduce_try(&reducer, plan_to_scenario(target->plan)))
        reduce_fully(&reducer);
    cJSON_Delete(reducer.best);
}

static bool write_scenario(const char *folder, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, "scenario.json", NULL);
    g_autoptr(plan_t) plan = folder_read_plan(folder, error);
    g_autoptr(cJSON) scenario = plan ? plan_to_scenario(plan) : NULL;
    return scenario && json_write(path, scenario, error);
}

static bool move_up(const char *trial, const char *folder, struct error *error)
{
    g_autoptr(GDir) entries = g_dir_open(trial, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *old = g_build_filename(trial, name, NULL);
        g_autofree char *new = g_build_filename(folder, name, NULL);
        if (rename(old, new) != 0)
            return error_errno(error, "cannot move %s", old);
    }
    g_autofree char *trials = g_build_filename(folder, SHRINK_TRIALS, NULL);
    files_remove_tree(trials);
    return write_scenario(folder, error);
}

struct result *shrink(const struct target *target, const char *folder, int64_t budget_ms, int tries,
                      bool *came_back, struct error *error)
{
    struct shrinker shrinker = {target, folder, pool_open(1, 0, true, PROVING_NONE, error),
                                clock_after_ms(budget_ms), tries};
    if (!shrinker.pool)
        return NULL;
    progress_restart_clock();
    search_smaller(&shrinker);
    g_autofree char *kept = shrinker.kept;
    g_autoptr(result_t) unproved = shrinker.result;
    g_autoptr(result_t) result = kept ? pool_prove(shrinker.pool, kept, unproved, error) : NULL;
    pool_close(shrinker.pool);
    *came_back = shrinker.came_back;
    if (!kept && interrupt_check(error))
        error_harness(error, "no trial could be stored in %s", folder);
    return result && move_up(kept, folder, error) ? g_steal_pointer(&result) : NULL;
}
