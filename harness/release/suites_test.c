/* A suite passes only on what ran, as it is defined. The stack is the example for SQLite. */
#include "base/each.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"
#include "release/definition.h"
#include "spec/plan/plan.h"
#include "spec/stack/stack.h"

#define SQLITE " --stack \"$SOURCE/fixtures/examples/sqlite/sqlite.json\" "
#define PAIR "run pair.json" SQLITE

static void write_suites(void)
{
    testing_write(
        "tiny.json",
        "{'schedule': 'lockstep', 'workload': {'name': 'append', 'operations': 6},"
        " 'actors': {'writers': 1, 'readers': 1},"
        " 'faults': [{'family': 'crash', 'name': 'kill', 'target': 'reader', 'for_ms': 0}]}");
    testing_write("pair.json", "{'seed': 1, 'cases': [{'scenario': 'tiny.json', 'seeds': 2},"
                               " {'scenario': 'soak', 'on': 'job'}]}");
}

static void test_a_required_suite_must_be_whole_on_one_build(void)
{
    write_suites();
    ASSERT_RUN(PAIR "--shard 1/2 --out s1", 0, "1 of 1 cases");
    ASSERT_RUN(PAIR "--shard 2/2 --out s2", 0, "1 of 1 cases");
    ASSERT_RUN("report s2 s1 --require pair.json --out q1", 0, "2 of 2 cases");
    ASSERT_RUN("report s1 --out q2", 0, "of its shards, only 1/2 is here");
    ASSERT_RUN("report s1 --require pair.json --out q3", 3,
               "1 of the 2 cases of the required suite pair");
    ASSERT_SHELL("grep -q 'errors=\"1\"' q3/junit.xml && cp -r s1 s1-again", 0);
    ASSERT_RUN("report s1 s1-again --require pair.json --out q4", 3, "missing");
    ASSERT_SHELL("cp -r \"$SOURCE/fixtures/examples/sqlite\" newer && sed -i 's/are one/is one/' "
                 "newer/sqlite.json",
                 0);
    ASSERT_RUN("run pair.json --stack newer/sqlite.json --shard 2/2 --out s2-newer", 0, "PASS");
    ASSERT_RUN("report s1 s2-newer --require pair.json --out q5", 3, "missing");
    ASSERT_RUN("report s1 s2 --require pair.json --stack flink-iceberg --out q6", 3,
               "3 of the 3 cases of the required suite pair are missing on flink-iceberg");
    ASSERT_RUN("report s1 s2 --require ci --out q7", 3, "required suite ci");
}

/* The release of format 1 stored no definition, and a single case has no `set`. */
static void test_a_changed_case_does_not_count(void)
{
    write_suites();
    ASSERT_RUN(PAIR "--shard 1/2 --out first", 0, "PASS");
    ASSERT_RUN(PAIR "--shard 2/2 --set 'faults=[]' --out second", 0, "PASS");
    ASSERT_RUN("report first second --require pair.json --out c1", 3,
               "1 of them ran, but with --set");
    ASSERT_RUN(PAIR "--set 'faults=[]' --out calm", 0, "PASS");
    ASSERT_RUN("report calm --require pair.json --out c2", 3, "2 of them ran, but with --set");
    ASSERT_SHELL("jq 'del(.set, .definition)' calm/suite.json > old && mv old calm/suite.json", 0);
    ASSERT_RUN("report calm --require pair.json --out c3", 3, "2 of them ran");

    testing_write("other/pair.json", "{'cases': [{'scenario': '../tiny.json'}]}");
    ASSERT_RUN("report first --require other/pair.json --out c4", 3, "1 of the 2 cases");
    ASSERT_SHELL("jq 'del(.definition)' first/suite.json > old && mv old first/suite.json", 0);
    ASSERT_RUN("report first --require other/pair.json --out c5", 0, "PASS");
    testing_write("other/pair.json",
                  "{'cases': [{'scenario': '../tiny.json', 'expect': 'lost-write'}]}");
    ASSERT_RUN("report first --require other/pair.json --out c6", 3, "1 of them ran");
    testing_write("other/pair.json", "{'cases': [{'scenario': 'tiny.json'}]}");
    testing_write("other/tiny.json", "{'extends': '../tiny.json', 'workload': {'operations': 60}}");
    ASSERT_RUN("report first --require other/pair.json --out c7", 3, "1 of them ran");
}

static void test_single_cases_may_make_up_a_required_suite(void)
{
    write_suites();
    ASSERT_RUN(PAIR "--out apart", 0, "PASS");
    ASSERT_RUN("report apart/cases/* --require pair.json --out a1", 0, "2 of 2 cases");
    ASSERT_RUN("report apart/cases/0002 --require pair.json --out a2", 3,
               "missing on sqlite, seed 2");
    ASSERT_RUN("report apart --require pair.json --stack delta-rs+seaweedfs --out a3", 3,
               "missing on delta-rs+seaweedfs");
}

static void test_a_required_suite_of_nothing_but_gaps_is_no_pass(void)
{
    write_suites();
    testing_write("void.json", "{'seed': 1, 'cases': [{'scenario': 'upkeep/rollback'}]}");
    ASSERT_RUN("run void.json" SQLITE "--out void", 3, "no case could run");
    ASSERT_RUN(PAIR "--out beside", 0, "PASS");
    ASSERT_RUN("accept void --reason none --accept void-gap.json", 0, "the gap");
    ASSERT_RUN("report void beside --accept void-gap.json --require void.json --out v", 3,
               "no case of the required suite void could run");
}

static void test_a_listing_or_a_plan_that_contradicts_its_run_is_damage(void)
{
    write_suites();
    ASSERT_RUN(PAIR "--out edited", 0, "PASS");
    ASSERT_SHELL("cp -r edited emptied && echo '{}' > emptied/cases/0001/plan.json && cd edited &&"
                 " jq '.cases[0].expect = [\"lost-write\"]' suite.json > new && mv new suite.json",
                 0);
    ASSERT_RUN("report emptied --out e1", 4, "its plan.json is not that of its history");
    ASSERT_RUN("report edited --out e2", 4, "other than the suite's definition");
    ASSERT_RUN("check edited", 4, "other than the suite's definition");
}

static void test_a_stored_run_meets_the_suite_that_it_ran(void)
{
    program_unpack_stored_runs();
    testing_write("changes.json",
                  "{'cases': [{'scenario': 'changefeed/lost-replies', 'stack': 'delta-rs'},"
                  " {'scenario': 'schema/all'}, {'scenario': 'upkeep/rollback'}]}");
    ASSERT_RUN("report stored/1/changes-suite --require changes.json --accept "
               "stored/1/accepted.json --out old-run",
               0, "3 of 3 cases");
}

static void assert_plans_fit(const char *suite_path, const char *stack_reference)
{
    struct error error;
    g_autofree char *stack_name = NULL;
    g_autoptr(cJSON) stack = stack_load(stack_reference, &stack_name, &error);
    g_auto(suite_t) suite = {0};
    REQUIRE(stack && suite_open(&suite, suite_path, stack_file_writer(stack), &error), &error);
    g_autoptr(GPtrArray) definition = definition_of_suite(&suite, &error);
    REQUIRE(definition && definition->len > 0, &error);
    POINTERS_EACH (struct defined_case, defined, definition) {
        struct plan_request request = {"any", defined->scenario, stack_name, stack, 1};
        g_autoptr(plan_t) plan = plan_make(&request, &error);
        REQUIRE(plan && json_write("plan.json", plan->json, &error), &error);
        g_autoptr(cJSON) stored = json_read("plan.json", INT32_MAX, &error);
        ASSERT_TEXT(definition_is_planned(defined, stored) ? "" : defined->name, "");
    }
}

/* Planning changes some scenarios, which must not make them look changed. */
static void test_every_kind_of_plan_fits_its_definition(void)
{
    testing_write("tables.json", "{'cases': [{'scenario': 'release', 'seeds': 1},"
                                 " {'scenario': 'regressions/delta-duplicate-row'}]}");
    assert_plans_fit("tables.json", "pyiceberg");
    testing_write("streams.json", "{'cases': [{'scenario': 'ci'}, {'scenario': 'warehouse'}]}");
    assert_plans_fit("streams.json", "flink-iceberg");
    assert_plans_fit(LAKEQUAKE_SOURCE_DIR "/scenarios/ci.json",
                     LAKEQUAKE_SOURCE_DIR "/fixtures/examples/orders/orders.json");
}

static void test_a_job_that_can_be_stepped_gets_the_cases_of_both_kinds_of_job(void)
{
    write_suites();
    testing_write("kinds.json", "{'cases': [{'scenario': 'ingest/quiet', 'on': 'job'},"
                                " {'scenario': 'steps/quiet', 'on': 'stepped-job'}]}");
    ASSERT_RUN(PAIR "--shard 1/2 --out table", 0, "PASS");
    ASSERT_RUN("report table --require kinds.json --stack spark-delta --out k1", 3,
               "2 of the 2 cases");
    ASSERT_RUN("report table --require kinds.json --stack connect-iceberg --out k2", 3,
               "1 of the 1 cases");
}

static void test_a_gap_fails_until_it_is_accepted_by_name(void)
{
    ASSERT_RUN("run ci" SQLITE "--shard 1/4 --out ci", 3,
               "the gap sqlite/ci/refusals is not accepted");
    ASSERT_SHELL("grep -q 'errors=\"8\"' ci/junit.xml", 0);
    ASSERT_RUN("report ci/cases/0001 ci/cases/0005 --out singles", 3, "is not accepted");
    ASSERT_RUN("accept ci --finding sqlite/ci/refusals --reason 'no store' --accept gaps.json", 0,
               "has 1 more");
    ASSERT_RUN("check ci --accept gaps.json", 3, "note: the gap sqlite/ci/refusals is accepted");
    ASSERT_RUN("accept ci --reason 'no server' --accept gaps.json", 0, "has 7 more");
    ASSERT_RUN("report ci --accept gaps.json --out green", 0, "1 of 9 cases");
    ASSERT_SHELL("cd green && grep -q 'errors=\"0\"' junit.xml && for file in report.html "
                 "report.md junit.xml result.json; do"
                 " grep -q 'no store' $file || exit; done",
                 0);
    ASSERT_RUN("run ci" SQLITE "--shard 5/36 --accept gaps.json", 3, "no case could run");
    ASSERT_RUN("run ci/refusals" SQLITE "--accept gaps.json", 3, "UNSUPPORTED");
}

static void test_strange_evidence_is_not_tried_again(void)
{
    write_suites();
    testing_write("retrying.json", "{'retries': 2, 'cases': [{'scenario': 'tiny.json'}]}");
    ASSERT_SHELL("cp -r \"$SOURCE/fixtures/examples/sqlite\" gapped &&"
                 " sed -i 's/str(n - 1) if n else None/\"42\" if n == 2 else &/' gapped/driver.py",
                 0);
    ASSERT_RUN("run retrying.json --stack gapped/sqlite.json --seed 1 --out once", 3, "gap");
    ASSERT_SHELL("test ! -e once/tries", 0);
}

static void test_a_case_in_the_place_of_another_is_damage(void)
{
    write_suites();
    ASSERT_RUN(PAIR "--out whole", 0, "2 of 2 cases");
    ASSERT_SHELL("cp -r whole swapped && cp whole/cases/0001/history.sqlite swapped/cases/0002 &&"
                 " cp -r whole copied && cp -r whole/cases/0001/. copied/cases/0002",
                 0);
    ASSERT_RUN("check swapped", 4, "its history is not the one that its result.json was made of");
    ASSERT_RUN("check copied", 4, "it holds another case: suite.json has the seed 2 for it");
    ASSERT_RUN("report copied --out r1", 4, "it holds another case");
    testing_write("jobs.json", "{'cases': [{'scenario': 'soak', 'on': 'job'}]}");
    ASSERT_RUN("report whole --require jobs.json --out r2", 3, "has no case for");
}

TESTING_MAIN(TEST(test_single_cases_may_make_up_a_required_suite),
             TEST(test_a_required_suite_of_nothing_but_gaps_is_no_pass),
             TEST(test_a_listing_or_a_plan_that_contradicts_its_run_is_damage),
             TEST(test_a_case_in_the_place_of_another_is_damage),
             TEST(test_a_required_suite_must_be_whole_on_one_build),
             TEST(test_a_changed_case_does_not_count),
             TEST(test_a_stored_run_meets_the_suite_that_it_ran),
             TEST(test_every_kind_of_plan_fits_its_definition),
             TEST(test_a_job_that_can_be_stepped_gets_the_cases_of_both_kinds_of_job),
             TEST(test_a_gap_fails_until_it_is_accepted_by_name),
             TEST(test_strange_evidence_is_not_tried_again))
