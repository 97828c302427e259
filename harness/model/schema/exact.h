/* Values as statements have them: each has one spelling, which loses nothing. A `type` is a parsed
 * one, as types.h describes it. */
#pragma once

#include "base/json.h"

struct exact_type {
    /* The one spelling of `text`, for the caller to free; NULL if it is no value of that type. */
    char *(*spell)(const cJSON *type, const char *text);
    /* Of two such spellings. NULL where engines have no common order. NaN is the greatest. */
    int (*compare)(const char *left, const char *right);
    const char *const *samples;    /* the first few are plain, and neighbours are easily confused */
    const char *const *transforms; /* of partitions, beside the identity; may be NULL */
    const char *wider;             /* the type that a column can be widened to, or NULL */
    bool is_whole, is_float, has_prefixes;
};

enum { EXACT_PLAIN_SAMPLES = 3 };

extern const struct exact_type exact_boolean, exact_int, exact_long, exact_float, exact_double,
    exact_decimal, exact_string, exact_binary, exact_uuid, exact_date, exact_time, exact_timestamp,
    exact_timestamptz, exact_timestamp_ns;
