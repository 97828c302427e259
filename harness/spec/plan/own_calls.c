#include "spec/plan/own_calls.h"

#include "base/names.h"
#include "model/statement/statement.h"
#include "spec/stack/own_operations.h"
#include "spec/stack/stack_file.h"

static const cJSON *find_called(const cJSON *op, const cJSON *stack)
{
    const char *name = json_text(op, "call");
    return name ? json_get(json_get(stack, "own_operations"), name) : NULL;
}

static bool refuse_name(const cJSON *op, const cJSON *stack, struct error *error)
{
    g_autoptr(GPtrArray) names = names_new();
    json_add_keys(json_get(stack, "own_operations"), names);
    if (names->len == 0)
        return error_input(error, "call: the stack has no \"own_operations\"");
    return names_refuse(names_of(names), "own operation", json_text(op, "call"), error);
}

static bool check_operands(const cJSON *op, const cJSON *called, struct error *error)
{
    for (const struct shape *member = statement_members; member->name; member++) {
        bool is_needed = g_str_equal(member->name, "call") ||
                         (g_str_equal(member->name, "values") && own_operation_takes_rows(called));
        if (is_needed != (json_get(op, member->name) != NULL))
            return error_input(error, "a call of \"%s\" %s \"%s\"", called->string,
                               is_needed ? "needs" : "takes no", member->name);
    }
    return true;
}

bool own_calls_expand(cJSON *op, const cJSON *stack, struct error *error)
{
    if ((statement_kind(op) == OP_CALL) != (json_get(op, "call") != NULL))
        return error_input(error, "\"kind\": \"call\" and \"call\": NAME go together");
    if (!json_get(op, "call"))
        return true;
    const cJSON *called = find_called(op, stack);
    if (!called)
        return refuse_name(op, stack, error);
    if (json_get(stack, "rival") && json_is(op, "actor", STACK_RIVAL))
        return error_input(error, "actor: %s is another engine, which cannot make this call",
                           STACK_RIVAL);
    if (!check_operands(op, called, error))
        return false;
    g_autoptr(cJSON) effect = own_operation_effect(called);
    JSON_EACH (operand, effect)
        json_set_copy(op, operand->string, operand);
    return true;
}

void own_calls_fold(cJSON *op, const cJSON *stack)
{
    const cJSON *called = find_called(op, stack);
    if (!called)
        return;
    g_autoptr(cJSON) effect = own_operation_effect(called);
    JSON_EACH (operand, effect)
        cJSON_DeleteItemFromObjectCaseSensitive(op, operand->string);
    json_set_text(op, "kind", op_name(OP_CALL));
}
