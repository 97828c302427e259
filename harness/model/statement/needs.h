/* The capabilities (docs/statement-drivers.md) that a driver needs for a resolved table or
 * statement. Each function adds them to a list from names_new(). */
#pragma once

#include "base/json.h"

#define NEEDS_CALLS "calls"
#define NEEDS_STATEMENTS "statements"

void needs_of_type(const cJSON *type, GPtrArray *needs);
void needs_of_table(const cJSON *table, GPtrArray *needs);
void needs_of_statement(const cJSON *table, const cJSON *statement, GPtrArray *needs);
