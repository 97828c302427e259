#include "base/random.h"
#include "dev/testing/plans.h"
#include "dev/testing/testing.h"
#include "search/reduce.h"

static bool has(const cJSON *list, const char *key, int64_t value)
{
    JSON_EACH (item, list) {
        if (json_int(item, key) == value)
            return true;
    }
    return false;
}

static bool has_the_culprits(void *culprits, const cJSON *candidate)
{
    const int64_t *ids = culprits;
    const cJSON *ops = json_get(candidate, "operations");
    return has(ops, "id", ids[0]) && has(ops, "id", ids[1]) &&
           has(json_get(candidate, "faults"), "nth", 2);
}

static void test_only_what_matters_is_left(void)
{
    g_autoptr(plan_t) plan = plans_make(
        "{'actors': {'writers': 3, 'maintainers': 1}, 'faults': ["
        "{'family': 'crash', 'name': 'kill', 'target': 'store'},"
        "{'family': 'request', 'name': 'refuse-503', 'target': 'client', 'step': 'load', 'nth': 2,"
        " 'times': 5}, {'family': 'outage', 'name': '503', 'target': 'store'}]}",
        1);
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct random random = random_open(seed, "test", 0);
        int64_t ids[] = {random_below(&random, 50), 50 + random_below(&random, 50)};
        struct reducer reducer = {plan_to_scenario(plan), has_the_culprits, ids};
        reduce_fully(&reducer);
        g_autoptr(cJSON) best = reducer.best;
        const cJSON *fault = json_first(json_get(best, "faults"));
        CU_ASSERT_TRUE(has_the_culprits(ids, best));
        CU_ASSERT_EQUAL(cJSON_GetArraySize(json_get(best, "operations")), 2);
        CU_ASSERT_PTR_NULL(fault->next);
        CU_ASSERT_EQUAL(json_int(fault, "times"), 1);
        CU_ASSERT_TRUE(cJSON_GetArraySize(json_get(fault, "target")) <= 2);
    }
}

static bool is_in_order(void *unused, const cJSON *candidate)
{
    const cJSON *ops = json_get(candidate, "operations");
    return has(ops, "id", 3) && has(ops, "id", 4) &&
           (json_first(json_get(candidate, "faults")) ||
            json_bool(cJSON_GetArrayItem(ops, cJSON_GetArraySize(ops) - 1), "waits"));
}

static void test_a_fault_that_only_orders_the_operations_is_left_out(void)
{
    g_autoptr(plan_t) plan =
        plans_make("{'faults': [{'family': 'crash', 'name': 'kill', 'target': 'store'}]}", 1);
    struct reducer reducer = {plan_to_scenario(plan), is_in_order};
    reduce_fully(&reducer);
    g_autoptr(cJSON) best = reducer.best;
    CU_ASSERT_PTR_NULL(json_first(json_get(best, "faults")));
}

TESTING_MAIN(TEST(test_a_fault_that_only_orders_the_operations_is_left_out),
             TEST(test_only_what_matters_is_left))
