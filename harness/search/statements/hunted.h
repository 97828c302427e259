/* The statement cases of a hunt. */
#pragma once

#include "search/swarm.h"

/* Whether the case with that number is one. Most are, where the driver has statements. `--set
 * table=` asks for no others, and setting what only the fixed table has asks for none. */
bool hunted_is_statement_case(const struct swarm *swarm, int64_t number);

/* The case to learn an append's requests from, for the caller to free. */
cJSON *hunted_clean_append(const struct search *search);

/* As swarm_scenario. NULL if the user's `table` is wrong. */
cJSON *hunted_scenario(const struct swarm *swarm, uint64_t seed, struct error *error);
