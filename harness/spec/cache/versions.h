/* The versions of a whole stack's packages, and pins that change them. */
#pragma once

#include "base/json.h"

/* The "packages" of each program that has any, borrowed. The inspector is never pinned. */
GPtrArray *versions_pinnable_packages(const cJSON *stack);

/* The version of each package that can be pinned, as an object. */
cJSON *versions_list(const cJSON *stack);

/* Refuses a package that is not among those. */
bool versions_know(const cJSON *stack, const char *package, struct error *error);

/* Sets `package` to `version` wherever it is used, if anywhere. Two pins may be supported only
 * together, so call versions_check() after the last. */
bool versions_pin(cJSON *stack, const char *package, const char *version, struct error *error);

/* Refuses versions for which a program has no line, and says which would work. */
bool versions_check(const cJSON *stack, struct error *error);
