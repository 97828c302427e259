/* Predicates: small trees, spelled as JSON lists such as ["not", ["<", "v", "9"]]. `types` is as in
 * value.h. */
#pragma once

#include "base/json.h"

enum predicate_form {
    PREDICATE_JUNCTION = 1, /* of two or more predicates */
    PREDICATE_NEGATION,
    PREDICATE_EQUALITY, /* a column and a value */
    PREDICATE_ORDER,    /* the same */
    PREDICATE_PREFIX,   /* the same */
    PREDICATE_LIST,     /* a column and a list of values */
    PREDICATE_NULL,     /* a column */
    PREDICATE_NAN,      /* the same */
};

struct predicate_type {
    const char *name;
    enum predicate_form form;
};

extern const struct predicate_type predicate_types[]; /* the last has no name */

/* The row of a predicate's operator, or NULL if it has none. */
const struct predicate_type *predicate_type_of(const cJSON *predicate);

/* Whether a column of that type can be tested so. */
bool predicate_fits(enum predicate_form form, const cJSON *type);

/* Checks it, and makes its values exact. */
bool predicate_resolve(const cJSON *types, cJSON *predicate, struct error *error);

/* Adds the paths that it tests to a list from names_new(). It may be NULL. */
void predicate_add_paths(const cJSON *predicate, GPtrArray *paths);

/* Which rows a rendering selects, where the legal answers (answers.h) differ. */
enum predicate_bound { SURELY_MATCHING, POSSIBLY_MATCHING };

struct predicate_dialect {
    const cJSON *types;
    unsigned legal;
    enum predicate_bound bound;
};

/* Appends an SQLite expression, which is 0 or 1, on the JSON object in the column `value`. It calls
 * compare(type, left, right), which reference.c registers. No predicate selects every row. */
void predicate_render(GString *sql, const struct predicate_dialect *dialect,
                      const cJSON *predicate);
