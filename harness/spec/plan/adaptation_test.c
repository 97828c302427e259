#include "base/each.h"
#include "dev/testing/plans.h"
#include "dev/testing/testing.h"
#include "spec/stack/stack.h"

#define LOST_REPLY                                                                            \
    "'faults': [{'family': 'request', 'name': 'apply-then-503', 'target': 'writer', 'step': " \
    "'commit'}]"
#define OVERTAKEN                                                                               \
    "'faults': [{'family': 'request', 'name': 'hold', 'target': 'writer-1', 'step': 'commit', " \
    "'rival': 'writer-2'}]"

static const char *name_of_fault(const struct plan *plan)
{
    return json_text(json_first(json_get(plan->json, "faults")), "name");
}

static void test_a_stack_that_lacks_nothing_gets_the_same_plan(void)
{
    g_autoptr(plan_t) plain = plans_make_on("iceberg-java", "{" LOST_REPLY "}", 1);
    g_autoptr(plan_t) adapted = plans_adapt_to("iceberg-java", "{" LOST_REPLY "}");
    CU_ASSERT_TRUE(cJSON_Compare(plain->json, adapted->json, true));
}

static void test_operations_that_the_stack_lacks_are_replaced_and_named(void)
{
    g_autoptr(plan_t) plan = plans_adapt_to("kernel-delta-unity", "{'actors': {'maintainers': 1}}");
    ARRAY_EACH (struct plan_op, op, plan->ops)
        CU_ASSERT_TRUE(op->kind == OP_APPEND || op_only_reads(op->kind));
    g_autofree char *left_out = json_join(json_get(plan->json, "left_out"));
    ASSERT_CONTAINS(left_out, "merge: the stack kernel-delta-unity cannot take it");
    ASSERT_CONTAINS(left_out, "compact: ");
}

static void test_what_a_catalog_lacks_no_engine_has(void)
{
    g_autoptr(plan_t) plan = plans_adapt_to(
        "iceberg-java-nessie",
        "{'actors': {'maintainers': 1}, 'workload': {'maintenance': ['compact', 'expire']}}");
    CU_ASSERT_FALSE(operations_include(plan->ops, OP_EXPIRE));
    CU_ASSERT_TRUE(operations_include(plan->ops, OP_COMPACT));
    CU_ASSERT_FALSE(stack_offers(plan->stack, "statement:tag"));
}

static void test_a_writer_with_no_handles_gets_no_transfers(void)
{
    g_autoptr(plan_t) plan = plans_adapt_to("polars-iceberg", "{}");
    CU_ASSERT_FALSE(operations_include(plan->ops, OP_TRANSFER));
    CU_ASSERT_TRUE(operations_include(plan->ops, OP_MERGE));
}

static void test_a_commit_with_no_status_is_reset(void)
{
    g_autoptr(plan_t) plain = plans_make_on("ducklake", "{" LOST_REPLY "}", 1);
    g_autoptr(plan_t) adapted = plans_adapt_to("ducklake", "{" LOST_REPLY "}");
    ASSERT_CONTAINS(plain->unsupported, "HTTP step");
    CU_ASSERT_PTR_NULL(adapted->unsupported);
    ASSERT_TEXT(name_of_fault(adapted), "apply-then-reset");
}

static void test_no_rival_overtakes_a_commit_that_holds_a_lock(void)
{
    g_autoptr(plan_t) plain = plans_make_on("ducklake", "{" OVERTAKEN "}", 1);
    g_autoptr(plan_t) adapted = plans_adapt_to("ducklake", "{" OVERTAKEN "}");
    ASSERT_CONTAINS(plain->unsupported, "room for a rival");
    CU_ASSERT_PTR_NULL(adapted->unsupported);
    ASSERT_TEXT(name_of_fault(adapted), "hold-reply");
}

static void test_a_hold_moves_before_a_lock_that_outlasts_the_commit(void)
{
    g_autoptr(plan_t) held = plans_adapt_to("spark-hudi-defaults", "{" OVERTAKEN "}");
    g_autoptr(plan_t) lost = plans_adapt_to("spark-hudi-defaults", "{" LOST_REPLY "}");
    ASSERT_TEXT(json_text(json_first(json_get(held->json, "faults")), "step"), "data-write");
    ASSERT_TEXT(json_text(json_first(json_get(lost->json, "faults")), "step"), "commit");
}

static void test_a_catalog_with_no_database_is_a_gap_and_no_mistake(void)
{
    g_autoptr(plan_t) plan =
        plans_make_on("duckdb-iceberg",
                      "{'faults': [{'family': 'request', 'name': 'apply-then-close',"
                      " 'target': 'catalog', 'step': 'database-commit'}]}",
                      1);
    ASSERT_CONTAINS(plan->unsupported, "database-commit");
}

TESTING_MAIN(TEST(test_a_hold_moves_before_a_lock_that_outlasts_the_commit),
             TEST(test_a_catalog_with_no_database_is_a_gap_and_no_mistake),
             TEST(test_a_stack_that_lacks_nothing_gets_the_same_plan),
             TEST(test_operations_that_the_stack_lacks_are_replaced_and_named),
             TEST(test_what_a_catalog_lacks_no_engine_has),
             TEST(test_a_writer_with_no_handles_gets_no_transfers),
             TEST(test_a_commit_with_no_status_is_reset),
             TEST(test_no_rival_overtakes_a_commit_that_holds_a_lock))
