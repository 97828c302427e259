/* The oldest line of Flink, whose options take other forms than the default's. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

static void test_a_job_and_a_reader_run_on_flink_1_19(void)
{
    ASSERT_RUN("run ingest/worker-kill --stack flink-iceberg --pin flink=1.19.3 --pin iceberg=1.6.1"
               " --set 'stream.engines=[\"flink\"]' --seed 1 --out old",
               0, "PASS");
    g_autoptr(cJSON) result = program_result("old");
    ASSERT_TEXT(json_text(json_get(result, "versions"), "flink"), "1.19.3");
    CU_ASSERT_TRUE(json_int(json_first(json_get(result, "faults")), "failovers") > 0);
}

TESTING_MAIN(TEST(test_a_job_and_a_reader_run_on_flink_1_19))
