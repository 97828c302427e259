#include "spec/stack/bounds.h"

enum { BOUND_LIMIT_MS = 3600000 };

const struct shape bounds_members[] = {
    {"lag_ms", SHAPE_INT, .min = 1, .max = BOUND_LIMIT_MS},
    {"recovery_ms", SHAPE_INT, .min = 1, .max = BOUND_LIMIT_MS},
    {0},
};
