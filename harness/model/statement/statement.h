/* Statements: operations as data (docs/statements.md). A scenario spells them for people. Resolved,
 * they have exact values and parsed types, as drivers get them (docs/statement-drivers.md). */
#pragma once

#include "base/shape.h"
#include "model/operation.h"

#define STATEMENT_AGE_LIMIT_MS INT64_C(31536000000) /* a year */

extern const struct shape statement_clause_shape, statement_transaction_members[];

/* The members that an operation of a plan may have as a statement, in the order of enum
 * statement_operand. */
/* clang-format off */
#define STATEMENT_MEMBERS \
    {"options", SHAPE_MAP, .members = SHAPE_OF(.type = SHAPE_ANY)}, \
    {"values", SHAPE_LIST, \
     .members = SHAPE_OF(.type = SHAPE_MAP, .members = SHAPE_OF(.type = SHAPE_ANY))}, \
    {"where", SHAPE_ANY}, \
    {"set", SHAPE_MAP, .members = SHAPE_OF(.type = SHAPE_ANY)}, \
    {"add", SHAPE_MAP, .members = SHAPE_OF(.type = SHAPE_ANY)}, \
    {"on", SHAPE_TEXTS, .min = 1}, \
    {"clauses", SHAPE_LIST, .min = 1, .members = &statement_clause_shape}, \
    {"ref", SHAPE_TEXT}, \
    {"transaction", SHAPE_OBJECT, .members = statement_transaction_members}, \
    {"column", SHAPE_TEXT}, \
    {"type", SHAPE_TEXT}, \
    {"name", SHAPE_TEXT}, \
    {"partition_by", SHAPE_TEXTS}, \
    {"sort_by", SHAPE_TEXTS}, \
    {"max_age_ms", SHAPE_INT, .min = 1, .max = STATEMENT_AGE_LIMIT_MS}, \
    {"older_than_ms", SHAPE_INT, .max = STATEMENT_AGE_LIMIT_MS}, \
    {"keep", SHAPE_INT, .min = 1, .max = 1000}, \
    {"ms", SHAPE_INT, .min = 1, .max = STATEMENT_AGE_LIMIT_MS}, \
    {"columns", SHAPE_TEXTS, .min = 1}, \
    {"aggregates", SHAPE_LIST, .min = 1, \
     .members = SHAPE_OF(.type = SHAPE_LIST, .min = 1, .members = SHAPE_OF(.type = SHAPE_TEXT))}, \
    {"call", SHAPE_TEXT}
/* clang-format on */

extern const struct shape statement_members[];

extern const char *const aggregate_names[];

/* Whether engines agree on that aggregate of a column of this type. */
bool aggregate_fits(const char *function, const cJSON *type);

/* The type of its result. */
const cJSON *aggregate_type(const cJSON *types, const cJSON *aggregate);

/* The enum op_kind of a resolved statement, or -1. */
int statement_kind(const cJSON *statement);

/* Resolves an operation that fits those members, for the caller to free. The names that it brings
 * are entered in `table` (table.h). */
cJSON *statement_resolve(cJSON *table, const cJSON *op, struct error *error);
