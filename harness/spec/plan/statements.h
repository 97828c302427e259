/* What a plan has besides when it is a statement case. */
#pragma once

#include "spec/plan/plan.h"

enum { STATEMENTS_LIMIT = 200, STATEMENTS_ROW_LIMIT = 1000 };

/* The resolved table (model/statement/table.h) of a plan's JSON, with every name that its
 * operations bring. It checks them all. The caller frees it. */
cJSON *statements_read_table(const cJSON *plan, struct error *error);

/* Whether an operation of another case has an operand that only statements take. */
bool statements_refuse_operands(const struct plan_op *op, struct error *error);
