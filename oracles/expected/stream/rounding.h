/* A sum of floats depends on the order of its terms, and a job promises none. So rows that differ
 * only by such rounding count as one row: the first of them that was seen. */
#pragma once

#include "base/json.h"

/* `columns` are those of the rows, in order. */
struct rounding *rounding_open(const cJSON *columns);
void rounding_close(struct rounding *rounding);

/* The row that stands for this one. The caller frees it. */
char *rounding_settle(struct rounding *rounding, const char *row);
