/* The example of a user's Flink SQL job, on the real stack. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

static void test_it_is_stepped_and_caught_without_its_state(void)
{
    ASSERT_SHELL("cp -r '" LAKEQUAKE_SOURCE_DIR "/fixtures/examples/orders' . && sed -i \"1i SET"
                 " 'execution.checkpointing.interval' = '100 ms';\" orders/orders.sql",
                 0);
    testing_write("forget.json", "{'extends': 'steps/quiet', 'stream': {'audited': 'latest_orders',"
                                 " 'engines': []}, 'faults': [{'family': 'job', 'name':"
                                 " 'forget-state', 'from': 7, 'to': 7}]}");
    testing_write("own.json", "{'cases': [{'scenario': 'steps/failover'}, {'scenario':"
                              " 'steps/failover'}, {'scenario': 'forget.json', 'expect':"
                              " 'duplicate-row'}]}");
    ASSERT_RUN("run own.json --stack orders/orders.json --seed 1 --out own", 0, "3 of 3 cases");
    g_autoptr(cJSON) first = program_result("own/cases/0001");
    g_autoptr(cJSON) second = program_result("own/cases/0002");
    CU_ASSERT_TRUE(json_bool(first, "exact"));
    ASSERT_TEXT(json_text(second, "history_digest"), json_text(first, "history_digest"));
    ASSERT_SHELL("ls own/cases/0003/sinks/payments/data | grep -q '^placed_at_day=2024-02-29$'", 0);
}

TESTING_MAIN(TEST(test_it_is_stepped_and_caught_without_its_state))
