#include "search/hunt.h"

#include "base/each.h"
#include "base/random.h"
#include "model/statement/needs.h"
#include "search/cell_scenario.h"
#include "search/guide/guide.h"
#include "search/statements/hunted.h"
#include "search/statements/stages.h"
#include "search/subjects.h"

#include <inttypes.h>

/* The swarms take turns. `guide` may be NULL. */
static bool run_cases(struct search *search, const GArray *swarms, struct guide *guide,
                      struct error *error)
{
    for (int64_t number = search->campaign.listing->cases->len + 1;
         swarms->len > 0 && search_may_go_on(search); number++) {
        if (search_skips(search, number))
            continue;
        struct swarm swarm = g_array_index(swarms, struct swarm, number % swarms->len);
        struct random random = random_open(search->seed, "hunt", number);
        uint64_t seed = random_next(&random) & UINT32_MAX;
        swarm.steering = guide ? guide_steer(guide, seed) : NULL;
        if (search_is_over(search)) /* while the guide waited */
            break;
        g_autofree char *name = g_strdup_printf("hunt %" PRId64, number);
        cJSON *scenario = hunted_is_statement_case(&swarm, number / swarms->len)
                              ? hunted_scenario(&swarm, seed, error)
                              : swarm_scenario(&swarm, seed, error);
        int index = scenario ? search_begin(search, number, name, scenario, seed, error) : -1;
        if (index < 0)
            return false;
        if (guide)
            guide_follow(guide, index);
    }
    return true;
}

/* Takes `scenario`. Returns its index, or -1. */
static int run_clean(struct search *search, const char *operation, cJSON *scenario,
                     struct error *error)
{
    g_autofree char *name = g_strconcat("a clean ", operation, NULL);
    int index = search_begin(search, search->campaign.listing->cases->len + 1, name, scenario,
                             search->seed, error);
    campaign_drain(&search->campaign);
    return index;
}

/* A driver may have statements, and no fixed table. Returns the index of the case, or -1. */
static int run_clean_append(struct search *search, const struct request_profile *append,
                            struct error *error)
{
    const char *name = op_name(OP_APPEND);
    bool is_keyed = !json_get(search->patch, "table");
    int index = run_clean(search, name,
                          is_keyed ? cell_scenario_make(search, &(struct cell){append})
                                   : hunted_clean_append(search),
                          error);
    if (index == 0 && is_keyed && !search_is_stream(search) && !search->stack->unavailable &&
        result_is(campaign_result(&search->campaign, 0), VERDICT_UNSUPPORTED))
        return run_clean(search, name, hunted_clean_append(search), error);
    return index;
}

/* Those of --operations, or else the user's own. Each is a statement if it can be. */
static GArray *list_subjects(const struct search *search, const struct request_profile *append,
                             struct error *error)
{
    bool has_statements =
        !search_is_stream(search) && json_lists(append->capabilities, NEEDS_STATEMENTS) &&
        (search->operations || json_first(json_get(search->stack->json, "own_operations")));
    GArray *subjects =
        has_statements ? stages_list(search, append, false, error) : request_profiles_new();
    ARRAY_EACH (struct request_profile, subject, subjects)
        subject->is_never_subject |= !search->operations && !subject->call;
    POINTERS_EACH (char, name, subjects ? search->operations : NULL) {
        int kind = op_find(name);
        if (kind >= 0 && op_types[kind].sweep.rank > 0 && !subjects_have(subjects, name))
            g_array_append_vals(subjects, &(struct request_profile){kind}, 1);
    }
    return subjects;
}

static bool learn_subjects(struct search *search, GArray *subjects, struct error *error)
{
    ARRAY_EACH (struct request_profile, subject, subjects) {
        if (subject->is_never_subject)
            continue;
        int index = run_clean(search, request_profile_name(subject),
                              cell_scenario_make(search, &(struct cell){subject}), error);
        if (index < 0 || !subjects_learn(search, index, subject, error))
            return false;
    }
    return subjects_require(search, subjects, NULL, error);
}

static bool hunt_after(struct search *search, const struct request_profile *append, bool is_blind,
                       struct guide *guide, struct error *error)
{
    g_autoptr(GArray) subjects = list_subjects(search, append, error);
    if (!subjects || !learn_subjects(search, subjects, error))
        return false;
    g_autoptr(GArray) swarms = g_array_new(FALSE, FALSE, sizeof(struct swarm));
    if (!search->operations)
        g_array_append_vals(swarms, &(struct swarm){search, append, is_blind}, 1);
    ARRAY_EACH (struct request_profile, subject, subjects) {
        if (!subject->is_never_subject)
            g_array_append_vals(swarms, &(struct swarm){search, subject, is_blind, true}, 1);
    }
    return run_cases(search, swarms, guide, error);
}

static bool hunt(struct search *search, bool is_blind, struct guide *guide, struct error *error)
{
    struct request_profile append = {OP_APPEND};
    int index = run_clean_append(search, &append, error);
    if (index < 0)
        return false;
    is_blind |= !search_sees_requests(search); /* in lockstep, no operation would meet another */
    bool ok = search_learn(search, index, &append)
                  ? hunt_after(search, &append, is_blind, guide, error)
                  : search_without_profiles(search, error);
    request_profile_clear(&append);
    return ok;
}

bool hunt_course(struct search *search, struct error *error)
{
    struct guide guide;
    bool ok = guide_open(&guide, search, error) && hunt(search, false, &guide, error) &&
              guide_finish(&guide, error);
    guide_close(&guide);
    return ok;
}

bool hunt_course_unguided(struct search *search, struct error *error)
{
    return hunt(search, false, NULL, error);
}

bool hunt_course_blind(struct search *search, struct error *error)
{
    search->has_timers = true;
    return hunt(search, true, NULL, error);
}
