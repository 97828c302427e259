#include "spec/stack/own_operations.h"

#include "base/names.h"
#include "model/statement/statement.h"
#include "model/statement/table.h"

#define TABLE .type = SHAPE_OBJECT, .members = table_members

const struct shape own_operation_shape = {
    .type = SHAPE_OBJECT,
    .members = SHAPE_MEMBERS(
        {"python", SHAPE_TEXT}, {"function", SHAPE_TEXT}, {"sql", SHAPE_TEXT},
        {"effect", SHAPE_ANY, .required = true}, {"table", TABLE},
        {"rows", SHAPE_LIST, .min = 1,
         .members = SHAPE_OF(.type = SHAPE_MAP, .members = SHAPE_OF(.type = SHAPE_ANY))}),
};

static const struct shape effect_shape = {
    .type = SHAPE_OBJECT,
    .members =
        SHAPE_MEMBERS({"kind", SHAPE_TEXT, .required = true, .list_choices = op_statement_names},
                      STATEMENT_MEMBERS),
};

/* A call gets one handle and answers nothing, and lakequake tells it of no version or name. */
static const enum op_kind impossible_effects[] = {
    OP_READ, OP_TIME_TRAVEL, OP_RECOMPUTE, OP_PASS_TIME, OP_CREATE, OP_ROLLBACK, OP_RENAME,
};

cJSON *own_operation_effect(const cJSON *operation)
{
    const cJSON *effect = json_get(operation, "effect");
    if (!cJSON_IsString(effect))
        return cJSON_Duplicate(effect, true);
    return json_literal("{'kind': '%s'}",
                        op_name(json_is(operation, "effect", "none") ? OP_CALL : OP_APPEND));
}

bool own_operation_takes_rows(const cJSON *operation)
{
    g_autoptr(cJSON) effect = own_operation_effect(operation);
    return statement_kind(effect) == OP_APPEND && !json_get(effect, "values");
}

static bool check_effect(const cJSON *operation, cJSON *table, struct error *error)
{
    const cJSON *given = json_get(operation, "effect");
    if (!cJSON_IsObject(given) &&
        names_find(NAMES("none", "append"), cJSON_GetStringValue(given)) < 0)
        return error_input(error, "expected \"none\", \"append\" or a statement, such as "
                                  "{\"kind\": \"delete\", \"where\": [\"=\", \"v\", 1]}");
    g_autoptr(cJSON) effect = own_operation_effect(operation);
    if (!shape_check(effect, &effect_shape, SHAPE_COMPLETE, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(impossible_effects); i++) {
        if (statement_kind(effect) == (int)impossible_effects[i])
            return error_input(error, "a call cannot stand for \"%s\"", json_text(effect, "kind"));
    }
    if (json_get(effect, "call") || json_get(effect, "options"))
        return error_input(error, "it takes no \"call\" and no \"options\"");
    if (own_operation_takes_rows(operation))
        json_array_at(effect, "values");
    g_autoptr(cJSON) resolved = statement_resolve(table, effect, error);
    return resolved || json_get(operation, "table") ||
           error_prefix(error, "with no \"table\" beside it");
}

static bool check_rows(const cJSON *operation, cJSON *table, struct error *error)
{
    g_autoptr(cJSON) append = json_literal("{'kind': 'append', 'values': []}");
    json_set_copy(append, "values", json_get(operation, "rows"));
    g_autoptr(cJSON) resolved = statement_resolve(table, append, error);
    return resolved || error_prefix(error, "rows");
}

static bool check_code(const cJSON *operation, struct error *error)
{
    if (!json_get(operation, "python") == !json_get(operation, "sql"))
        return error_input(error, "give either \"python\" or \"sql\"");
    return !json_get(operation, "function") || json_get(operation, "python") ||
           error_input(error, "\"function\" goes with \"python\"");
}

static bool check_operation(const cJSON *operation, struct error *error)
{
    if (!g_regex_match_simple("^[a-z][a-z0-9_-]{0,40}\\z", operation->string, 0, 0))
        return error_input(error, "a name is lower-case letters, digits, \"-\" and \"_\"");
    if (op_find(operation->string) >= 0)
        return error_input(error, "a bundled operation has that name. Try \"my-%s\"",
                           operation->string);
    g_autoptr(cJSON) declared = cJSON_CreateObject();
    json_merge(declared, json_get(operation, "table"));
    g_autoptr(cJSON) table = shape_check(declared, SHAPE_OF(TABLE), SHAPE_COMPLETE, error)
                                 ? table_resolve(declared, error)
                                 : NULL;
    if (!table)
        return error_prefix(error, "table");
    return check_code(operation, error) && check_rows(operation, table, error) &&
           (check_effect(operation, table, error) || error_prefix(error, "effect"));
}

bool own_operations_check(const cJSON *stack, struct error *error)
{
    JSON_EACH (operation, json_get(stack, "own_operations")) {
        if (!check_operation(operation, error))
            return error_prefix(error, "own_operations.%s", operation->string);
    }
    return true;
}

bool own_operations_hand_over(cJSON *stack, struct error *error)
{
    JSON_EACH (operation, json_get(stack, "own_operations")) {
        const char *path = json_text(operation, "python");
        if (path && (!g_path_is_absolute(path) || !g_file_test(path, G_FILE_TEST_IS_REGULAR)))
            return error_input(error,
                               "own_operations.%s.python: there is no file at the full path \"%s\"."
                               " One beside the stack file is \"${here}/NAME.py\"",
                               operation->string, path);
        cJSON *config = json_object_at(json_get(stack, "driver"), "config");
        cJSON *call = json_object_at(json_object_at(config, "calls"), operation->string);
        g_autofree char *function = g_strdelimit(g_strdup(operation->string), "-", '_');
        json_set_any_text(call, "function", path ? function : NULL);
        for (const char *const *key = NAMES("python", "function", "sql"); *key; key++)
            json_set_copy(call, *key, json_get(operation, *key));
    }
    return true;
}
