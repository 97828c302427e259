/* Turns a scenario's faults into a plan's: roles become nodes, and each fault gets a window. */
#pragma once

#include "spec/plan/plan.h"

/* Whether the fault holds a request while others go on, who would wait for its sender's lock. */
bool faults_would_deadlock(const struct stack *stack, const cJSON *fault);

/* Rewrites "faults" in the plan's JSON, and sets "unsupported" if the stack lacks a role that one
 * needs. Faults that are already resolved are checked and stay as they are. */
bool plan_resolve_faults(struct plan *plan, struct error *error);
