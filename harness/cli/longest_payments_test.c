/* The payments job that "lakequake init" writes, on the real stack. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

#define EXAMPLES LAKEQUAKE_SOURCE_DIR "/fixtures/examples/sql"

/* The windows last two minutes, so one case shows both the wrong window and the lost state. */
static void test_the_payments_job_passes_and_is_caught(void)
{
    ASSERT_RUN("init '" EXAMPLES "/payments.sql' --out gate --expect 'revenue=" EXAMPLES
               "/revenue.sql'",
               0, "revenue, judged by its expect");
    ASSERT_SHELL("! grep -r example.com gate && cp -r gate wrong &&"
                 " sed -i \"s/'1' MINUTE/'2' MINUTE/\" wrong/job.sql",
                 0);
    ASSERT_RUN("run ingest/worker-kill --stack gate/stack.json --seed 1 --out kill", 0,
               "in runs with no fault");
    g_autofree char *page = testing_read("kill/report.html");
    ASSERT_CONTAINS(page, ">by_merchant</h3>");
    CU_ASSERT_FALSE(g_regex_match_simple("\\(\\d{9} more", page, 0, 0));
    testing_write("forget.json",
                  "{'extends': 'steps/quiet', 'stream': {'engines': []}, 'faults':"
                  " [{'family': 'job', 'name': 'forget-state', 'from': 7, 'to': 7}]}");
    ASSERT_RUN("run forget.json --stack wrong/stack.json --seed 1 --out caught", 1,
               "stack/rollup-mismatch/expect:revenue/any/no-fault");
    g_autofree char *result = testing_read("caught/result.json");
    ASSERT_CONTAINS(result, "stack/duplicate-row/settled/any/forget-state");
}

TESTING_MAIN(TEST(test_the_payments_job_passes_and_is_caught))
