/* The questions on which engines may rightly differ, and the answers that a stack allows. */
#pragma once

#include "base/shape.h"

/* A question's first answer is its default. */
enum answer {
    NULL_IS_UNKNOWN = 1 << 0,
    NULL_IS_A_VALUE = 1 << 1,
    NAN_IS_GREATEST = 1 << 2,
    NAN_IS_UNORDERED = 1 << 3,
    EMPTY_PARTITION_IS_KEPT = 1 << 4,
    EMPTY_PARTITION_IS_NULL = 1 << 5,
    ROLLBACK_KEEPS_SCHEMA = 1 << 6,
    ROLLBACK_RESTORES_SCHEMA = 1 << 7,
};

extern const struct shape answers_members[]; /* of a stack's "answers" */

/* The set of enum answer that this object of a stack allows. It may be NULL. */
unsigned answers_legal(const cJSON *answers);
