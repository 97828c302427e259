/* Values and rows of a statement case, as JSON. `types` maps each column's name to its parsed type.
 */
#pragma once

#include "model/schema/exact.h"

/* NULL for a nested type, or for none. */
const struct exact_type *value_scalar(const cJSON *type);

/* The type at a path such as "address.city", through structs only; or NULL. */
const cJSON *value_type_at(const cJSON *types, const char *path);

/* A row's value at such a path, or NULL. */
const cJSON *value_at(const cJSON *row, const char *path);

/* The type at a path that must be there. `path` is any JSON. */
const cJSON *value_require_type(const cJSON *types, const cJSON *path, struct error *error);

/* The types of a merge's two rows, as the structs "source" and "target". The caller frees them. */
cJSON *value_pair_types(const cJSON *types);

/* The value in its one form, for the caller to free: each scalar is its exact spelling, a struct
 * has all its fields, and a map's keys are sorted. NULL, with an input error, if it does not fit.
 */
cJSON *value_exact(const cJSON *type, const cJSON *value, struct error *error);

/* The same for each member of an object of columns. */
cJSON *value_exact_row(const cJSON *types, const cJSON *row, struct error *error);

/* An object as one line with its keys in order, so that equal rows are equal text. The caller frees
 * it. */
char *value_line(const cJSON *row);
