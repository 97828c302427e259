/* ${name} substitution. A value is inserted as it is and never expanded again; $${ gives ${. */
#pragma once

#include "base/json.h"

/* A copy of `value` with every string expanded from the object `variables`. An unknown name is
 * an input error that gives its place and the nearest valid name. */
cJSON *template_expand(const cJSON *value, const cJSON *variables, struct error *error);

/* The expanded text of a file, for the caller to free. */
char *template_expand_file(const char *path, const cJSON *variables, struct error *error);
