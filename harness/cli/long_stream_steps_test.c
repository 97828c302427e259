/* A stream in lockstep on the real stack. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

static void test_a_job_in_lockstep_replays_with_one_digest(void)
{
    testing_write("steps.json",
                  "{'extends': 'steps/quiet', 'workload': {'name': 'upsert'}, 'faults': ["
                  " {'family': 'job', 'name': 'abort-checkpoint', 'from': 3, 'to': 3},"
                  " {'family': 'job', 'name': 'lose-notification', 'from': 6, 'to': 6},"
                  " {'family': 'job', 'name': 'failover', 'from': 9, 'to': 9}]}");
    testing_write("twice.json",
                  "{'cases': [{'scenario': 'steps.json'}, {'scenario': 'steps.json'}]}");
    ASSERT_RUN("run twice.json --stack flink-iceberg --seed 1 --out steps", 0, "2 of 2 cases");
    g_autoptr(cJSON) first = program_result("steps/cases/0001");
    g_autoptr(cJSON) second = program_result("steps/cases/0002");
    CU_ASSERT_TRUE(json_bool(first, "exact"));
    ASSERT_TEXT(json_text(second, "history_digest"), json_text(first, "history_digest"));
    CU_ASSERT_EQUAL(json_int(json_first(json_get(first, "faults")), "aborted_checkpoints"), 1);
    CU_ASSERT_PTR_NULL(json_first(json_get(json_get(first, "stream"), "engines")));
}

TESTING_MAIN(TEST(test_a_job_in_lockstep_replays_with_one_digest))
