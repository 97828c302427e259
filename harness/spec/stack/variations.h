/* The table properties and call options that a stack lists as worth trying. */
#pragma once

#include "base/shape.h"

extern const struct shape variations_shape; /* of one */

bool variations_check(const cJSON *stack, struct error *error);

/* Whether that member of a statement's options is listed, with a value of its type. */
bool variations_list_option(const cJSON *stack, const cJSON *option);

/* Whether a table with these properties gives up that claim. */
bool variations_waive(const cJSON *stack, const cJSON *properties, const char *claim);

/* The age at which such a table may forget versions by itself, or INT64_MAX. It is 0 if a
 * property that sets this age has a value that no variation lists. */
int64_t variations_keeps_ms(const cJSON *stack, const cJSON *properties);

/* Whether maintenance with these options, which may be NULL, makes several commits. */
bool variations_commit_in_steps(const cJSON *stack, const cJSON *options);
