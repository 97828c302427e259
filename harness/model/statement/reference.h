/* SQLite, as the engine that says what a statement means. Rows are a JSON list of objects with
 * exact values (value.h), so SQLite never sees a number that it could round. */
#pragma once

#include "base/json.h"

struct reference;

/* Borrows the `types` of value.h. `legal` is a set of enum answer. */
struct reference *reference_open(const cJSON *types, unsigned legal);
void reference_close(struct reference *reference); /* accepts NULL */

/* False, with the first failure, if any call so far has failed. Its result meant nothing. */
bool reference_check(const struct reference *reference, struct error *error);

enum match {
    MATCH_NO,
    MATCH_DOUBTFUL, /* the legal answers differ */
    MATCH_YES,
};

/* An enum match for each row, for the caller to free. `predicate` may be NULL. */
GArray *reference_select(struct reference *reference, const cJSON *predicate, const cJSON *rows);

/* Whether a clause's condition holds for a pair of rows. It and either row may be NULL. */
bool reference_holds(struct reference *reference, const cJSON *condition, const cJSON *source,
                     const cJSON *target);

struct row_pair {
    guint target, source;
};

/* The struct row_pair that agree in the columns `on`, for the caller to free. */
GArray *reference_join(struct reference *reference, const cJSON *on, const cJSON *targets,
                       const cJSON *sources);

/* The sum, for the caller to free; NULL if it does not fit that column, which engines treat as they
 * like. */
cJSON *reference_add(struct reference *reference, const char *column, const cJSON *value,
                     const cJSON *amount);

/* The row that a list of aggregates gives, for the caller to free. */
cJSON *reference_aggregate(struct reference *reference, const cJSON *aggregates, const cJSON *rows);
