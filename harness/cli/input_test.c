/* Bad input ends with status 2 and a message that says where, before anything starts. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

#include <unistd.h>

#define ASSERT_REFUSED(scenario, message)                                \
    do {                                                                 \
        testing_write("bad.json", scenario);                             \
        ASSERT_RUN("run bad.json --out never", 2, "bad.json: " message); \
        CU_ASSERT_NOT_EQUAL(access("never", F_OK), 0);                   \
    } while (0)

#define ASSERT_FAULT_REFUSED(fault, message) \
    ASSERT_REFUSED("{'faults': [{" fault "}]}", "faults[0]" message)

static void test_broken_json_gives_the_line_and_column(void)
{
    ASSERT_REFUSED("{\r\n 'about': 'é' x}", "line 2, column 15: broken JSON near 'x}'");
    ASSERT_REFUSED("{} {}", "line 1, column 4: broken JSON");
    ASSERT_REFUSED("", "line 1, column 1: broken JSON: the text ends too early");
    ASSERT_REFUSED("\xff\xfe{", "line 1, column 1: not UTF-8");
    ASSERT_REFUSED("[]", "expected an object");
}

static void test_a_wrong_key_or_type_gives_the_place_and_the_nearest_name(void)
{
    ASSERT_REFUSED("{'workload': {'operatons': 5}}",
                   "workload.operatons: unknown key \"operatons\"; did you mean \"operations\"?");
    ASSERT_REFUSED("{'actors': {'writers': '3'}}",
                   "actors.writers: expected a whole number from 1 to 64, found \"3\"");
    ASSERT_REFUSED("{'actors': {'writers': 1.5}}", "actors.writers: expected a whole number");
    ASSERT_REFUSED("{'about': 'a', 'about': 'b'}", "about: this key is given twice");
    ASSERT_REFUSED("{'settings': {'buckit': 'b'}}",
                   "settings.buckit: unknown stack setting \"buckit\"; did you mean \"bucket\"?");
    ASSERT_REFUSED("{'cases': [{'scenario': 'smoke', 'expect': 'lost-wite'}]}",
                   "cases[0]: expect: unknown anomaly \"lost-wite\"; did you mean \"lost-write\"?");
}

static void test_a_name_is_suggested_only_if_it_is_near(void)
{
    ASSERT_REFUSED("{'actors': {'spectators': 5}}",
                   "actors.spectators: unknown key \"spectators\" (valid: writers,");
    ASSERT_RUN("run --stack postgres", 2, "\"postgres\" (valid: ");
}

static void test_a_mistake_in_a_stacks_tables_names_that_stack(void)
{
    testing_write("mine.json",
                  "{'extends': 'flink-iceberg', 'tables': {'source': {'name': 'a', 'columns':"
                  " [{'name': 'n', 'type': 'long'}]}, 'sinks': [{'name': 'b', 'expect': 'SELECT m"
                  " FROM a'}]}}");
    ASSERT_RUN("run ingest/quiet --stack mine.json", 2, "lakequake: mine.json: tables: sink");
    ASSERT_RUN("run ci --stack mine.json", 2, "lakequake: mine.json: tables: sink");
    ASSERT_RUN("hunt --stack mine.json", 2, "lakequake: mine.json: tables: sink");
}

static void test_a_label_has_a_name_and_one_value(void)
{
    ASSERT_RUN("run --label 1.4", 2, "--label: expected NAME=VALUE");
    ASSERT_RUN("hunt --revision a --label revision=b", 2, "--label: \"revision\" is given twice");
}

static void test_suites_shards_and_settings_have_limits(void)
{
    ASSERT_REFUSED("{'cases': [{'scenario': 'bad.json'}]}", "cases[0]: more than 4 suites deep");
    ASSERT_REFUSED("{'cases': [{'scenario': 'ci', 'seeds': 9999}]}", "cases[0]: ");
    ASSERT_REFUSED("{'cases': [{'scenario': 'soak', 'on': 'job'}]}", "no case is \"on\" library");
    ASSERT_REFUSED("{'settings': {'bucket': 'a\\nb: c'}}",
                   "settings.bucket: a setting may hold no line break");
    ASSERT_RUN("run ci --shard 0/2", 2, "--shard: expected K/N");
    ASSERT_RUN("hunt --shard 3/2", 2, "--shard: expected K/N");
    ASSERT_RUN("run faults --shard 7/7", 2, "would be empty: there are only 6 cases");
}

static void test_faults_are_checked_against_the_stack(void)
{
    ASSERT_FAULT_REFUSED("'famly': 'crash'",
                         ".famly: unknown key \"famly\"; did you mean \"family\"?");
    ASSERT_FAULT_REFUSED("'family': 'crash', 'name': 'kill'", ": the key \"target\" is missing");
    ASSERT_FAULT_REFUSED("'family': 'crash', 'name': 'kill', 'target': 'catalg'",
                         ": target: unknown node or role \"catalg\"; did you mean \"catalog\"?");
    ASSERT_FAULT_REFUSED("'family': 'disk', 'name': 'eio', 'target': 'writer'",
                         ": target: writer-1 is a client");
    ASSERT_FAULT_REFUSED("'family': 'request', 'name': 'hold', 'target': 'writer', 'step': 'comit'",
                         ": step: unknown step \"comit\"; did you mean \"commit\"?");
    ASSERT_FAULT_REFUSED("'family': 'crash', 'name': 'kill', 'target': 'store', 'from': 101",
                         ": from: 101 is after");
}

static void test_an_error_names_the_file_that_has_it(void)
{
    testing_write("lib/parent.json", "{'actors': {'writer': 1}}");
    ASSERT_REFUSED("{'extends': 'lib/parent.json'}", "extends: ./lib/parent.json: actors.writer:");
    testing_write("bad.json", "{'extends': 'bad.json'}");
    ASSERT_RUN("run bad.json", 2, "extend itself");
    testing_write("${odd}/case.json", "{'about': '${here}'}");
    ASSERT_RUN("run '${odd}/case.json'", 2, "${here} needs a folder");
    testing_write("stack.json", "{'extends': 'delta-rs', 'driver': {'command': ['${pakages}']}}");
    ASSERT_RUN(
        "run --stack stack.json", 2,
        "stack.json: driver: command: unknown variable \"pakages\"; did you mean \"packages\"?");
}

static void test_a_newer_format_is_refused_by_name(void)
{
    ASSERT_REFUSED("{'format': 2, 'novelty': 1}", "scenario format 2 is newer than this lakequake");
    testing_write("newer/plan.json", "{'format': 3}");
    ASSERT_RUN("replay newer", 2, "plan format 3 is newer");
    testing_write("newer/suite.json", "{'format': 2}");
    ASSERT_RUN("check newer", 2, "suite format 2 is newer");
    testing_write("stack.json", "{'format': 3}");
    ASSERT_RUN("run --stack stack.json", 2, "stack format 3 is newer");
}

static void test_the_command_line_is_checked(void)
{
    ASSERT_RUN("", 2, "Usage:");
    ASSERT_RUN("rum", 2, "did you mean \"run\"?");
    ASSERT_RUN("run smok", 2, "did you mean \"smoke\"?");
    ASSERT_RUN("run --stak x", 2, "did you mean \"--stack\"?");
    ASSERT_RUN("run --stack delta", 2, "did you mean \"delta-rs\"?");
    ASSERT_RUN("run --seed -1", 2, "--seed: expected a whole number");
    ASSERT_RUN("run --pin pyicberg=1", 2, "did you mean \"pyiceberg\"?");
    ASSERT_RUN("run --pin 'pyiceberg=1 --index-url x'", 2, "is not a version");
    ASSERT_RUN("run --set actors.writer=2", 2, "did you mean \"writers\"?");
    ASSERT_RUN("run --set extends=smoke", 2, "only a file can extend");
    ASSERT_RUN("doctor --require netwrk", 2, "did you mean \"network\"?");
    ASSERT_RUN("sweep --budget 90", 2, "expected a time such as 90s");
    ASSERT_RUN("hunt --jobs 0", 2, "--jobs: expected a whole number from 1");
    ASSERT_RUN("shrink nowhere", 2, "nowhere/plan.json");
    ASSERT_RUN("bisect nowhere", 2, "needs --package and --versions");
    ASSERT_RUN("check nowhere", 2, "not a run folder");
    CU_ASSERT_NOT_EQUAL(access("lakequake-runs", F_OK), 0);
}

static void test_an_earlier_run_is_never_overwritten(void)
{
    testing_write("earlier/result.json", "mine");
    ASSERT_RUN("run --out earlier", 2, "never overwritten");
    ASSERT_RUN("sweep --out earlier", 2, "never overwritten");
    g_autofree char *kept = testing_read("earlier/result.json");
    ASSERT_TEXT(kept, "mine");
}

static void test_help_has_examples_and_everything_bundled_loads(void)
{
    ASSERT_RUN("--help", 0, "Exit status");
    ASSERT_RUN("run --help", 0, "Examples:\n  lakequake run smoke");
    ASSERT_RUN("list", 0, "lost-reply");
}

static void test_a_generated_history_is_judged_as_it_was_made(void)
{
    ASSERT_RUN("generate --transactions 500 --out right", 0, "right, seed");
    ASSERT_RUN("check right", 0, "500 ok");
    ASSERT_RUN("generate --transactions 500 --flawed --out wrong", 0, "wrong, seed");
    ASSERT_RUN("check wrong", 1, "duplicate-row");
    ASSERT_RUN("bench judging --transactions 1000 --out bench", 0, "Ten times the history");
    ASSERT_RUN("bench judgin", 2, "judging");
}

static void test_an_error_in_a_bundled_scenario_names_what_the_user_gave(void)
{
    testing_write("mine.json", "{'extends': 'flink-iceberg'}");
    ASSERT_RUN("run ci --stack mine.json --set stream.sink=Nothing", 2,
               "lakequake: ingest/quiet on mine.json with --set stream.sink=Nothing: stream.sink");
}

TESTING_MAIN(TEST(test_an_error_in_a_bundled_scenario_names_what_the_user_gave),
             TEST(test_a_generated_history_is_judged_as_it_was_made),
             TEST(test_a_name_is_suggested_only_if_it_is_near),
             TEST(test_a_mistake_in_a_stacks_tables_names_that_stack),
             TEST(test_a_label_has_a_name_and_one_value),
             TEST(test_suites_shards_and_settings_have_limits),
             TEST(test_broken_json_gives_the_line_and_column),
             TEST(test_a_wrong_key_or_type_gives_the_place_and_the_nearest_name),
             TEST(test_faults_are_checked_against_the_stack),
             TEST(test_an_error_names_the_file_that_has_it),
             TEST(test_a_newer_format_is_refused_by_name), TEST(test_the_command_line_is_checked),
             TEST(test_an_earlier_run_is_never_overwritten),
             TEST(test_help_has_examples_and_everything_bundled_loads))
