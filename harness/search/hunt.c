#include "search/hunt.h"

#include "base/random.h"
#include "search/cell_scenario.h"
#include "search/statements/hunted.h"

#include <inttypes.h>

static bool run_cases(struct search *search, const struct swarm *swarm, struct error *error)
{
    for (int64_t number = search->campaign.listing->cases->len + 1; search_may_go_on(search);
         number++) {
        if (search_skips(search, number))
            continue;
        struct random random = random_open(search->seed, "hunt", number);
        uint64_t seed = random_next(&random) & UINT32_MAX;
        g_autofree char *name = g_strdup_printf("hunt %" PRId64, number);
        cJSON *scenario = hunted_is_statement_case(swarm, number)
                              ? hunted_scenario(swarm, seed, error)
                              : swarm_scenario(swarm, seed);
        if (!scenario || search_begin(search, number, name, scenario, seed, error) < 0)
            return false;
    }
    return true;
}

/* Takes `scenario`. Returns its index, or -1. */
static int run_clean(struct search *search, cJSON *scenario, struct error *error)
{
    int index = search_begin(search, search->campaign.listing->cases->len + 1, "a clean append",
                             scenario, search->seed, error);
    campaign_drain(&search->campaign);
    return index;
}

/* A driver may have statements, and no fixed table. */
static bool hunt(struct search *search, bool is_blind, struct error *error)
{
    struct request_profile profile = {OP_APPEND};
    bool is_keyed = !json_get(search->patch, "table");
    int index = run_clean(search,
                          is_keyed ? cell_scenario_make(search, &(struct cell){&profile})
                                   : hunted_clean_append(search),
                          error);
    if (index == 0 && is_keyed && !search_is_stream(search) && !search->stack->unavailable &&
        result_is(campaign_result(&search->campaign, 0), VERDICT_UNSUPPORTED))
        index = run_clean(search, hunted_clean_append(search), error);
    if (index < 0)
        return false;
    is_blind |= !search_sees_requests(search); /* in lockstep, no operation would meet another */
    bool ok = search_learn(search, index, &profile)
                  ? run_cases(search, &(struct swarm){search, &profile, is_blind}, error)
                  : search_without_profiles(search, error);
    request_profile_clear(&profile);
    return ok;
}

bool hunt_course(struct search *search, struct error *error)
{
    return hunt(search, false, error);
}

bool hunt_course_blind(struct search *search, struct error *error)
{
    return hunt(search, true, error);
}
