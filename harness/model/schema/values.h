/* Generates the rows of a declared source. */
#pragma once

#include "base/json.h"
#include "base/random.h"

/* Three minutes before 2024-03-01, so that a short case sees an hour, a day and a month end. */
#define VALUES_FIRST_EVENT_MS INT64_C(1709251020000)

struct values_order {
    uint64_t seed;
    int64_t write_id;
    int64_t key; /* rows with the same one agree in the columns of the source's key */
    int attempt; /* another gives other values */
};

/* One line of JSON, as the user's job gets it. `source` is from schema.h. The caller frees it. */
char *values_make_row(const cJSON *source, const struct values_order *order);

struct values_setting {
    uint64_t seed;
    int64_t write_id;
    int64_t now_ms; /* its times are shortly before this */
    /* The value of a column or a field, or NULL to have one drawn. */
    cJSON *(*choose)(void *context, const cJSON *type, const char *path);
    void *context;
};

/* A row of a stateful job's source. Its numbers are raw JSON. */
cJSON *values_draw_row(const cJSON *source, const struct values_setting *setting);

/* Whether a value of that type is null this time. */
bool values_draw_null(const cJSON *type, struct random *random);

/* Value `number` of a type that is not nested, or of its `choices` if there are any. Columns of one
 * type get the same value for one number, and mostly different ones for two. */
cJSON *values_numbered(const cJSON *type, const cJSON *choices, uint64_t seed, int64_t number);

/* The type at a path such as "customer.city", through lists and maps too; or NULL. */
const cJSON *values_find_path(const cJSON *source, const char *path);
