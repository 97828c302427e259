/* The "table" of a statement case (docs/statements.md). Resolved, it has the `columns`,
 * `partitioning`, `sort_by` and `properties` that drivers get, and `types`: every name that a
 * column has at some time in the case, to its type. */
#pragma once

#include "base/shape.h"

enum { TABLE_PARTITION_LIMIT = 3 };

extern const struct shape table_members[];

/* Takes a declaration that fits that shape. */
cJSON *table_resolve(const cJSON *declared, struct error *error);

/* Enters a column's name, which can stand for only one type. */
bool table_add_name(cJSON *table, const char *name, const cJSON *type, struct error *error);

/* From a list of texts such as "bucket(4, id)", or "day desc". The caller frees the objects. */
cJSON *table_parse_partitioning(const cJSON *types, const cJSON *texts, struct error *error);
/* The same for any number of them. */
cJSON *table_parse_fields(const cJSON *types, const cJSON *texts, struct error *error);
cJSON *table_parse_order(const cJSON *types, const cJSON *texts, struct error *error);

bool table_takes_width(const char *transform);

/* Whether lakequake itself gives the table that column. */
bool table_owns(const char *name);
