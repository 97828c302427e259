/* The operations of a case that call the user's code (spec/stack/own_operations.h).
 *
 * A scenario only names one: {"kind": "call", "call": NAME}. A plan has the kind and the operands
 * of its effect too, so that all else can treat it as that statement. */
#pragma once

#include "base/json.h"

/* From a scenario's form to a plan's. Any other operation stays as it is. */
bool own_calls_expand(cJSON *op, const cJSON *stack, struct error *error);

/* The reverse. So a shrink cannot change an effect, which would not change the code. */
void own_calls_fold(cJSON *op, const cJSON *stack);
