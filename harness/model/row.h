/* A row as it crosses the driver protocol: key, write id, the write id that it replaced, and a
 * payload, separated by tabs. Each type has one spelling, so equal rows are equal text. */
#pragma once

#include "base/json.h"

#include <stdbool.h>
#include <stdint.h>

#define ROW_NULL INT64_MIN /* spelled \N */

enum { ROW_IDS_PER_OPERATION = 1000000 }; /* row i of operation n has the id n * this + i */

struct row {
    int64_t key;
    int64_t write_id;
    int64_t prev;
    const char *payload; /* the other columns; borrowed */
};

/* Those of the fixed table, each with its "name" and "type". The caller frees the list. */
cJSON *row_columns(void);
int row_column_count(void);

/* False unless `line` starts with three integers or nulls. The payload points into `line`. */
bool row_parse(const char *line, struct row *row);

/* The line, which the caller frees. */
char *row_format(const struct row *row);
