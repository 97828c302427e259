/* The facts that features are made of (guide/novelty.h). `facts` is a list from names_new(), and a
 * `layout` has the resolved `partitioning` and `sort_by`. */
#pragma once

#include "base/json.h"

/* `value` may be NULL. */
void facts_add(GPtrArray *facts, const char *word, const char *value);

/* As none, one or several. */
void facts_add_count(GPtrArray *facts, const char *word, guint count);

/* Each member of an object of properties or options. */
void facts_add_settings(GPtrArray *facts, const cJSON *settings);

void facts_add_layout(GPtrArray *facts, const cJSON *layout);

/* The type at that path, and its role in the layout. */
void facts_add_column(GPtrArray *facts, const cJSON *types, const cJSON *layout, const char *path);

/* "null", "empty" or "value". */
const char *facts_name_value(const cJSON *value);
