/* The columns that a resolved statement names. A table may have other ones by the time that it is
 * sent, since a change of its schema can fail or be overtaken. */
#pragma once

#include "base/json.h"

/* Adds the paths of the columns that a resolved statement names, but for those of its `values`, to
 * a list from names_new(). */
void naming_add_paths(const cJSON *statement, GPtrArray *paths);

/* Whether `columns`, an object with a member for each, has all of those. */
bool naming_fits(const cJSON *statement, const cJSON *columns);

/* Gives each row of its `values` exactly those columns. */
void naming_fit_values(cJSON *statement, const cJSON *columns);
