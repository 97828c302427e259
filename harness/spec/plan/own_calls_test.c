#include "base/each.h"
#include "dev/testing/plans.h"
#include "dev/testing/testing.h"

#define PURGE                                                                      \
    "'purge': {'python': '${here}/repro.py', 'table': {'columns': {'v': 'long'}}," \
    " 'effect': {'kind': 'delete', 'where': ['=', 'v', 9]}}"
#define CASE(op) "{'table': {'columns': {'v': 'long'}}, 'operations': [{'id': 1, 'actor': " op "}]}"

static cJSON *load(const char *operations, const char *rival, struct error *error)
{
    g_autofree char *name = NULL;
    g_autofree char *text =
        g_strdup_printf("{'extends': 'pyiceberg', 'own_operations': {%s}}", operations);
    testing_write("repro.py", "def purge(table): pass\n");
    testing_write("stack.json", text);
    return stack_load_against("stack.json", NULL, rival, &name, error);
}

static void test_the_code_goes_to_the_driver_and_is_stored(void)
{
    struct error error;
    g_autoptr(cJSON) stack = load(PURGE, NULL, &error);
    REQUIRE(stack, &error);
    const cJSON *call =
        json_first(json_get(json_get(json_get(stack, "driver"), "config"), "calls"));
    ASSERT_TEXT(json_text(call, "function"), "purge");
    const cJSON *file = json_find(json_get(stack, "own_files"), "path", json_text(call, "python"));
    ASSERT_TEXT(json_text(file, "text"), "def purge(table): pass\n");
}

static void test_a_plan_has_the_effect_and_its_scenario_only_the_name(void)
{
    struct error error;
    cJSON_Delete(load(PURGE, NULL, &error));
    g_autoptr(plan_t) plan =
        plans_make_on("stack.json", CASE("'writer-1', 'kind': 'call', 'call': 'purge'"), 1);
    const struct plan_op *op = &g_array_index(plan->ops, struct plan_op, 0);
    CU_ASSERT_EQUAL(op->kind, OP_DELETE);
    CU_ASSERT_PTR_NOT_NULL(json_get(op->json, "where"));
    g_autoptr(cJSON) scenario = plan_to_scenario(plan);
    const cJSON *folded = json_first(json_get(scenario, "operations"));
    ASSERT_TEXT(json_text(folded, "kind"), "call");
    CU_ASSERT_PTR_NULL(json_get(folded, "where"));
}

static void test_a_wrong_operation_is_named(void)
{
    const char *const cases[][2] = {
        {"'x': {'effect': 'none'}", "own_operations.x: give either \"python\" or \"sql\""},
        {"'x': {'python': 'repro.py', 'effect': 'none'}", "\"${here}/NAME.py\""},
        {"'x': {'sql': 'a', 'function': 'f', 'effect': 'none'}", "goes with \"python\""},
        {"'x': {'sql': 'a'}", "effect"},
        {"'x': {'sql': 'a', 'effect': 'delete'}", "expected \"none\", \"append\" or a statement"},
        {"'x': {'sql': 'a', 'effect': {'kind': 'delete'}}", "needs \"where\""},
        {"'x': {'sql': 'a', 'effect': {'kind': 'read'}}", "cannot stand for \"read\""},
        {"'x': {'sql': 'a', 'effect': {'kind': 'delete', 'where': ['=', 'v', 1]}}", "no \"table\""},
        {"'x': {'sql': 'a', 'effect': 'none', 'rows': [{'v': 1}]}", "own_operations.x: rows"},
        {"'x': {'sql': 'a', 'effect': 'none', 'table': {'columns': {'v': 'lung'}}}", "x: table"},
        {"'checkpoint': {'sql': 'a', 'effect': 'none'}", "Try \"my-checkpoint\""},
        {"'a,b': {'sql': 'a', 'effect': 'none'}", "a name is lower-case"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct error error = {0};
        g_autoptr(cJSON) stack = load(cases[i][0], NULL, &error);
        CU_ASSERT_PTR_NULL(stack);
        ASSERT_CONTAINS(error.message, cases[i][1]);
    }
}

static void test_a_wrong_call_is_named(void)
{
    const char *const cases[][2] = {
        {CASE("'writer-1', 'kind': 'call'"), "go together"},
        {CASE("'writer-1', 'kind': 'compact', 'call': 'purge'"), "go together"},
        {CASE("'writer-1', 'kind': 'call', 'call': 'purg'"), "did you mean \"purge\""},
        {CASE("'writer-1', 'kind': 'call', 'call': 'purge', 'where': ['=', 'v', 1]"), "takes no"},
        {CASE("'writer-1', 'kind': 'call', 'call': 'load'"), "needs \"values\""},
        {CASE("'writer-2', 'kind': 'call', 'call': 'purge'"), "writer-2 is another engine"},
    };
    struct error error;
    g_autoptr(cJSON) stack =
        load(PURGE ", 'load': {'sql': 'a', 'effect': 'append'}", "trino", &error);
    REQUIRE(stack, &error);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cJSON) scenario = testing_json(cases[i][0]);
        g_autoptr(plan_t) plan =
            plan_make(&(struct plan_request){"test", scenario, "stack", stack, 1}, &error);
        CU_ASSERT_PTR_NULL(plan);
        ASSERT_CONTAINS(error.message, cases[i][1]);
    }
}

TESTING_MAIN(TEST(test_the_code_goes_to_the_driver_and_is_stored),
             TEST(test_a_plan_has_the_effect_and_its_scenario_only_the_name),
             TEST(test_a_wrong_operation_is_named), TEST(test_a_wrong_call_is_named))
