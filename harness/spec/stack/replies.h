/* The shape and the checks of a stack's "replies" (model/server_reply.h). */
#pragma once

#include "base/shape.h"

extern const struct shape replies_shape; /* of one */

bool replies_check(const cJSON *stack, struct error *error);
