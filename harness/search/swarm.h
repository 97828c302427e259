/* Random scenarios. Each leaves out a random part of the operations and of the faults, which meets
 * rare combinations far sooner than drawing from all of them every time. */
#pragma once

#include "search/guide/choice.h"
#include "search/request_profile.h"
#include "search/search.h"

struct swarm {
    const struct search *search;
    const struct request_profile *profile; /* of an append, or of the subject */
    bool is_blind;             /* no request faults and no lockstep: faults on a timer */
    bool has_subject;          /* each case has the profile's operation, and aims at it */
    struct steering *steering; /* of the case that is being drawn; NULL in an unguided hunt */
};

/* It depends only on the request profile, the search's stack, the steering and `seed`. */
cJSON *swarm_scenario(const struct swarm *swarm, uint64_t seed, struct error *error);
