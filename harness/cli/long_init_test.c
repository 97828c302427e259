/* "lakequake init" with Flink's own planner, and the payments job that it writes on the real stack.
 */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

#define EXAMPLES LAKEQUAKE_SOURCE_DIR "/fixtures/examples/sql"

static void test_what_it_cannot_take_is_refused_by_line(void)
{
    ASSERT_SHELL("sed -e \"s/'debezium-json'/'canal-json'/\" -e 's/COUNT(\\*)/COUNT(cuont)/' -e"
                 " \"2a CREATE FUNCTION f AS 'F';\" -e 's/$/\\r/' '" EXAMPLES
                 "/payments.sql' >bad.sql",
                 0);
    ASSERT_SHELL("! '" LAKEQUAKE_PROGRAM "' init bad.sql --out bad 2>said && test -z \"$(ls bad)\"",
                 0);
    g_autofree char *said = testing_read("said");
    ASSERT_CONTAINS(said, "bad.sql:3: init takes SET");
    ASSERT_CONTAINS(said, "bad.sql:48: 'format' = 'canal-json': the format must be");
    ASSERT_CONTAINS(said, "bad.sql:93: Flink refuses this: Column 'cuont' not found");
}

static void test_it_finds_what_differs_between_runs_and_what_may_be_null(void)
{
    ASSERT_RUN("init '" LAKEQUAKE_SOURCE_DIR "/fixtures/tests/volatile.sql' --out learnt", 0,
               "${...} is taken as it stands");
    ASSERT_SHELL("jq -c '.tables | .pools, .sources[0].values.page[2:],"
                 " [.sources[0].columns[] | select(.required).name],"
                 " (.sinks[] | [.name, .unchecked, .volatile])' learnt/stack.json >facts",
                 0);
    g_autofree char *facts = testing_read("facts");
    ASSERT_TEXT(g_strdelimit(facts, "\"", '\''),
                "[['hits.visitor']]\n[null]\n['id']\n"
                "['stamped',['dt','tag','topic'],null]\n['hourly',null,true]\n"
                "['firsts',null,null]\n['visitors',null,null]\n['pages',null,null]\n");
}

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

TESTING_MAIN(TEST(test_what_it_cannot_take_is_refused_by_line),
             TEST(test_it_finds_what_differs_between_runs_and_what_may_be_null),
             TEST(test_the_payments_job_passes_and_is_caught))
