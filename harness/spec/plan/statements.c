#include "spec/plan/statements.h"

#include "base/names.h"
#include "model/statement/statement.h"
#include "model/statement/table.h"

#include <inttypes.h>

static bool check_size(const cJSON *ops, struct error *error)
{
    int rows = 0;
    JSON_EACH (op, ops)
        rows += cJSON_GetArraySize(json_get(op, "values"));
    return (cJSON_GetArraySize(ops) <= STATEMENTS_LIMIT && rows <= STATEMENTS_ROW_LIMIT) ||
           error_input(
               error,
               "operations: a scenario with \"table\" can have at most %d, with %d rows in all",
               STATEMENTS_LIMIT, STATEMENTS_ROW_LIMIT);
}

static bool check_op(cJSON *table, const cJSON *op, struct error *error)
{
    for (const char *const *key = NAMES("keys", "rows", "first", "last", "amount", "lane"); *key;
         key++) {
        if (json_get(op, *key))
            return error_input(error,
                               "a statement takes no \"%s\". Give its rows as \"values\", and "
                               "select with \"where\"",
                               *key);
    }
    if (json_int(op, "id") == 0)
        return error_input(error, "id: statements are numbered from 1");
    g_autoptr(cJSON) statement = statement_resolve(table, op, error);
    return statement != NULL;
}

/* A table that is created under one name while it has the other would be two. */
static bool check_names(const cJSON *ops, struct error *error)
{
    return !json_find(ops, "kind", op_name(OP_RENAME)) ||
           !json_find(ops, "kind", op_name(OP_CREATE)) ||
           error_input(
               error,
               "operations: \"rename\" cannot be combined with \"create\". Remove one of them");
}

static bool check_ops(cJSON *table, const cJSON *ops, struct error *error)
{
    JSON_EACH (op, ops) {
        if (!check_op(table, op, error))
            return error_prefix(error, "operation %" PRId64, json_int(op, "id"));
    }
    return check_names(ops, error);
}

cJSON *statements_read_table(const cJSON *plan, struct error *error)
{
    const cJSON *ops = json_get(plan, "operations");
    g_autoptr(cJSON) table = table_resolve(json_get(json_get(plan, "scenario"), "table"), error);
    if (!table)
        error_prefix(error, "table");
    return table && check_size(ops, error) && check_ops(table, ops, error) ? g_steal_pointer(&table)
                                                                           : NULL;
}

bool statements_refuse_operands(const struct plan_op *op, struct error *error)
{
    if (op_types[op->kind].is_statement_only)
        return error_input(error, "kind: only a scenario with \"table\" can have \"%s\"",
                           op_name(op->kind));
    for (const struct shape *member = statement_members; member->name; member++) {
        if (json_get(op->json, member->name))
            return error_input(error, "%s: only a scenario with \"table\" can have it",
                               member->name);
    }
    return true;
}
