/* Lockstep and the searches, on real stacks. */
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

static void test_one_seed_gives_one_history_and_another_schedule_another(void)
{
    ASSERT_RUN("run lockstep --stack delta-rs --seed 1 --out once", 0, "lockstep  digest");
    ASSERT_RUN("replay once --times 6 --jobs 3 --out again", 0, "0 of 6 replays, with 1 digest");
    ASSERT_RUN("run lockstep --stack delta-rs --seed 1 --set schedule_seed=2 --out other", 0,
               "PASS");
    g_autoptr(cJSON) once = program_result("once");
    g_autoptr(cJSON) again = program_result("again/cases/0006");
    g_autoptr(cJSON) other = program_result("other");
    ASSERT_TEXT(json_text(again, "history_digest"), json_text(once, "history_digest"));
    CU_ASSERT_FALSE(json_is(other, "history_digest", json_text(once, "history_digest")));
    CU_ASSERT_TRUE(json_int(json_get(once, "counts"), "writes_failed") > 0);
}

/* Here a clean-up's DELETE waits many turns, and Arrow's S3 client would give it up after 3 s. */
static void test_a_parked_request_does_not_time_out(void)
{
    ASSERT_RUN("run ci/conflicts --stack pyiceberg --seed 4", 0, "lockstep  digest");
}

#define SLOW_SWEEP "sweep --stack slow.json --operations append --seed 1 --out cut "

/* The driver takes the whole budget to start, however fast the machine is. */
static void test_a_sweep_that_ends_before_its_first_fault_is_inconclusive_and_resumes(void)
{
    testing_write(
        "slow.json",
        "{'extends': 'delta-rs', 'driver': {'command': ['sh', '-c', 'sleep 1; exec $0 -B $1',"
        " '${packages}/bin/python', '${fixtures}/drivers/python/deltalake_driver.py']}}");
    ASSERT_RUN(SLOW_SWEEP "--budget 1s", 3, "covered 0 of");
    ASSERT_RUN("check cut", 3, "the sweep judged no case in which a fault hit");
    ASSERT_RUN(SLOW_SWEEP "--cases 1", 1, "covered 1 of");
    ASSERT_RUN("accept cut --reason known --accept cut.json", 0, "committed-again");
    ASSERT_RUN("check cut --accept cut.json", 0, "1 violations (1 accepted)");
}

#define SWEEP "sweep --stack delta-rs --pin deltalake=1.5.0 --out swept "

static void test_a_sweep_resumes_and_its_finding_shrinks(void)
{
    ASSERT_RUN(SWEEP "--seed 1 --cases 3", 1, "covered 3 of");
    ASSERT_RUN(SWEEP "--seed 2", 2, "that sweep had another \"seed\"");
    ASSERT_RUN(SWEEP "--cases 54", 1, "covered 57 of");
    ASSERT_RUN(SWEEP "--stop-on-first", 1, "covered 57 of");
    ASSERT_RUN("check swept --out judged", 1, "covered 57 of");
    ASSERT_SHELL("cmp swept/result.json judged/result.json", 0);
    program_assert_only_findings("swept");
    g_autoptr(cJSON) swept = program_result("swept");
    const cJSON *anomaly = json_first(json_get(swept, "anomalies"));
    while (anomaly && !json_is(anomaly, "kind", "resurrected-row"))
        anomaly = anomaly->next;
    CU_ASSERT_PTR_NOT_NULL_FATAL(anomaly);
    g_setenv("FOUND", json_text(anomaly, "case"), TRUE);
    ASSERT_RUN("shrink swept/$FOUND --kind resurrected-row --out small", 1, "to 2 and 1");
    ASSERT_RUN("replay small --times 3", 1, "3 of 3 replays, with 1 digest");
    ASSERT_RUN("run small/scenario.json --stack delta-rs", 1, "resurrected-row");
    ASSERT_RUN("bisect small --package deltalake --versions 1.5.0,1.7.0 --out halved", 1,
               "still in deltalake 1.7.0");
    program_assert_only_findings("halved");
    ASSERT_RUN("shrink swept/cases/0001", 2, "is no violation");
}

static void test_a_sweep_soon_finds_a_commit_that_a_reply_had_sent_again(void)
{
    ASSERT_RUN("sweep --stack iceberg-java --seed 1 --stop-on-first --cases 12 --out resent", 1,
               "iceberg-java/lost-write/append/commit/apply-then:catalog-unavailable-retry");
}

static void test_a_statement_that_moves_the_head_back_is_the_culprit(void)
{
    testing_write(
        "back.json",
        "{'schedule': 'lockstep', 'table': {}, 'actors': {'writers': 2, 'readers': 0},"
        " 'operations': [{'id': 1, 'actor': 'writer-1', 'kind': 'append', 'values': [{}]},"
        " {'id': 2, 'actor': 'writer-2', 'kind': 'append', 'values': [{}]}],"
        " 'faults': [{'family': 'request', 'name': 'apply-then', 'step': 'commit',"
        " 'reply': 'catalog-unavailable-retry', 'target': 'writer-1',"
        " 'rival': 'writer-2', 'from': 1, 'to': 2}]}");
    ASSERT_RUN("run back.json --stack iceberg-java --seed 1", 1,
               "iceberg-java/commit/applied-but-failed/moved-head-back (proved)");
}

/* A keyed workload, a partitioned table and expiry, on the Java library. */
static void test_a_hunt_raises_no_false_alarm(void)
{
    ASSERT_RUN("hunt --stack iceberg-java --seed 1 --cases 5 --jobs 1", 0, "5 cases");
}

/* The library gives such a partition's value as a number, where a file has a time. */
static void test_a_merge_joins_on_a_partition_of_nanoseconds(void)
{
    testing_write(
        "nanos.json",
        "{'table': {'columns': {'x': 'timestamp_ns'}, 'partition_by': ['x']}, 'operations': ["
        "{'id': 1, 'actor': 'writer-1', 'kind': 'append', 'values': [{'x': "
        "'2024-02-29T12:00:00'}]},"
        " {'id': 2, 'actor': 'writer-1', 'kind': 'merge', 'on': 'x', 'values': [{'x': "
        "'2024-02-29T12:00:00'}]}]}");
    ASSERT_RUN("run nanos.json --stack iceberg-java", 0, "PASS");
}

static void test_a_read_of_a_missing_column_fails(void)
{
    testing_write(
        "late.json",
        "{'table': {}, 'operations': ["
        "{'id': 1, 'actor': 'writer-1', 'kind': 'append', 'values': [{}]},"
        " {'id': 2, 'actor': 'writer-1', 'kind': 'add-column', 'column': 'x', 'type': 'int'},"
        " {'id': 3, 'actor': 'writer-1', 'kind': 'drop-column', 'column': 'x'},"
        " {'id': 4, 'actor': 'reader-1', 'kind': 'read', 'columns': ['key', 'x'], 'waits': "
        "true}]}");
    ASSERT_RUN("run late.json --stack iceberg-java", 0, "0 ok, 1 failed");
}

static void test_a_table_that_the_load_cannot_create_is_unsupported(void)
{
    testing_write(
        "old.json",
        "{'table': {'columns': {'x': 'timestamp_ns'}, 'properties': {'format-version': '1'}},"
        " 'limits': {'recovery_ms': 1000},"
        " 'operations': [{'id': 1, 'actor': 'writer-1', 'kind': 'create'}]}");
    ASSERT_RUN("run old.json --stack iceberg-java", 3, "the table cannot be created");
}

static void test_the_case_after_a_table_that_cannot_be_created_runs(void)
{
    testing_write(
        "first.json",
        "{'table': {'columns': {'x': 'timestamp_ns'}, 'properties': {'format-version': '1'}},"
        " 'operations': [{'id': 1, 'actor': 'writer-1', 'kind': 'append', 'values': [{}]}]}");
    testing_write("next.json", "{'workload': {'name': 'append', 'operations': 3}}");
    testing_write("two.json", "{'cases': [{'scenario': 'first.json'}, {'scenario': 'next.json'}]}");
    ASSERT_SHELL("timeout 200 \"$LAKEQUAKE\" run two.json --stack iceberg-java | grep '0002  pass'",
                 0);
}

/* The race is not won every time. */
static void test_commits_that_race_in_a_catalog_are_lost(void)
{
    ASSERT_SHELL(
        "\"$LAKEQUAKE\" run regressions/seaweedfs-racing-commits --out race; test $? -lt 2", 0);
    ASSERT_RUN("replay race --times 20 --stop-on-first --out races", 1, "lost-write");
    ASSERT_SHELL("jq -e '.runs[0].outcomes.error == null' races/result.json", 0);
    ASSERT_SHELL("! grep -Eq 'torn-read|dirty-read' races/result.json", 0);
}

TESTING_MAIN(TEST(test_one_seed_gives_one_history_and_another_schedule_another),
             TEST(test_a_parked_request_does_not_time_out),
             TEST(test_a_sweep_that_ends_before_its_first_fault_is_inconclusive_and_resumes),
             TEST(test_a_sweep_resumes_and_its_finding_shrinks),
             TEST(test_a_sweep_soon_finds_a_commit_that_a_reply_had_sent_again),
             TEST(test_a_statement_that_moves_the_head_back_is_the_culprit),
             TEST(test_a_hunt_raises_no_false_alarm),
             TEST(test_a_merge_joins_on_a_partition_of_nanoseconds),
             TEST(test_a_read_of_a_missing_column_fails),
             TEST(test_a_table_that_the_load_cannot_create_is_unsupported),
             TEST(test_the_case_after_a_table_that_cannot_be_created_runs),
             TEST(test_commits_that_race_in_a_catalog_are_lost))
