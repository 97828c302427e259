/* A stack's "own_operations": calls in the user's code, each with a name and the effect that it
 * should have (docs/own-operations.md). */
#pragma once

#include "base/shape.h"

extern const struct shape own_operation_shape;

bool own_operations_check(const cJSON *stack, struct error *error);

/* Gives their code to the table driver, as config.calls. So it is hashed, stored and trusted like
 * all else that a program names. */
bool own_operations_hand_over(cJSON *stack, struct error *error);

/* These take one of a checked stack. The effect is a statement as a scenario spells it, for the
 * caller to free. One that takes rows gets its `values` from each case. */
cJSON *own_operation_effect(const cJSON *operation);
bool own_operation_takes_rows(const cJSON *operation);
