/* The types of declared columns. A parsed one is an object, as drivers get it: its `type`, with
 * `fields` for a struct, an `element` for a list or a map, and `precision` and `scale` for a
 * decimal. Each of the fields is such an object with a `name`. */
#pragma once

#include "base/json.h"

/* `text` is, for instance, "list<struct<sku: string, price: decimal(9,2)>>". */
cJSON *types_parse(const char *text, struct error *error);

/* The same for a statement case, which has more types. */
cJSON *types_parse_exact(const char *text, struct error *error);

/* Of a table, a column or a field. */
bool types_check_name(const char *name, struct error *error);
