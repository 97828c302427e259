#include "search/hunt.h"

#include "base/random.h"
#include "search/cell_scenario.h"
#include "search/swarm.h"

#include <inttypes.h>

static bool run_cases(struct search *search, const struct swarm *swarm, struct error *error)
{
    for (int64_t number = 2; search_may_go_on(search); number++) {
        if (search_skips(search, number))
            continue;
        struct random random = random_open(search->seed, "hunt", number);
        uint64_t seed = random_next(&random) & UINT32_MAX;
        g_autofree char *name = g_strdup_printf("hunt %" PRId64, number);
        if (search_begin(search, number, name, swarm_scenario(swarm, seed), seed, error) < 0)
            return false;
    }
    return true;
}

static bool hunt(struct search *search, bool is_blind, struct error *error)
{
    struct request_profile profile = {OP_APPEND};
    if (search_begin(search, 1, "a clean append",
                     cell_scenario_make(search, &(struct cell){&profile}), search->seed, error) < 0)
        return false;
    campaign_drain(&search->campaign);
    is_blind |= !search_sees_requests(search); /* in lockstep, no operation would meet another */
    bool ok = search_learn(search, 0, &profile)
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
