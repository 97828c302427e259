/* Names what a request means, by the ordered rules of a table format. */
#pragma once

#include "spec/stack/stack.h"

struct steps;

/* Borrows the array of struct step_rule, whose patterns must have been checked. */
struct steps *steps_compile(const GArray *rules);
void steps_free(struct steps *steps);

/* The step of the first rule that fits, or "other". A pattern sees the target as it was sent:
 * the path and the query, not decoded. `last` is the last step but "other" of the request's
 * connection, or NULL, and is kept up to date. */
const char *steps_name(const struct steps *steps, const char *service, const char *method,
                       const char *target, const char **last);
