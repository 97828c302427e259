/* Plans for tests, made as `lakequake run` makes them. */
#pragma once

#include "spec/plan/plan.h"

/* `scenario` is JSON with ' for ". The stack is the bundled default. */
struct plan *plans_make(const char *scenario, uint64_t seed);
struct plan *plans_make_on(const char *stack_file, const char *scenario, uint64_t seed);

/* As in a suite with "adapts" and the seed 1. */
struct plan *plans_adapt_to(const char *stack_file, const char *scenario);
