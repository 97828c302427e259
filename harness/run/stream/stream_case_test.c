/* The phases of a stream case, on scripted drivers and a fake clock. */
#include "dev/testing/scripted.h"
#include "dev/testing/testing.h"

/* Two partitions, a batch each 100 ms, and a checkpoint each 500. */
#define STREAM(faults)                                                                     \
    "{'workload': {'name': 'append', 'operations': 30}, 'stream': {'checkpoint_ms': 500}," \
    " 'limits': {'call_ms': 2000, 'recovery_ms': 4000}, 'faults': [" faults "]}"
#define KILL(from, to)                                                                       \
    "{'family': 'crash', 'name': 'kill', 'target': 'worker', 'delay_ms': 0, 'for_ms': 1000," \
    " 'from': " #from ", 'to': " #to "}"
#define RESTART(name) "{'family': 'job', 'name': '" name "', 'from': 15, 'to': 20}"

#define PHASES "SELECT what FROM events WHERE node IS NULL"
#define FACT(name) "SELECT value FROM facts WHERE name = '" name "'"
#define LENGTH_MS(phase, next)                                                         \
    "SELECT (b.at_us - a.at_us) / 1000 FROM events a, events b WHERE a.what = '" phase \
    "' AND b.what = '" next "'"

static void test_a_calm_stream_is_loaded_drained_and_audited(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(STREAM(""));
    ASSERT_QUERY(ran, PHASES, "setup; load; recovery; audit");
    ASSERT_QUERY(ran,
                 "SELECT lane, count FROM batches JOIN operations ON id = operation"
                 " WHERE phase = 'recovery'",
                 "0 1; 1 1");
    ASSERT_QUERY(ran, "SELECT operation FROM batches EXCEPT SELECT operation FROM sightings", "");
    ASSERT_QUERY(ran, FACT("drain"), "complete");
    ASSERT_QUERY(ran, FACT("source"), "read");
    ASSERT_QUERY(ran,
                 "SELECT version FROM commits WHERE position > 0 EXCEPT SELECT version"
                 " FROM operations WHERE phase = 'audit' AND actor = 'auditor'",
                 "");
    ASSERT_QUERY(ran,
                 "SELECT shape FROM queries JOIN operations ON id = operation"
                 " WHERE phase = 'audit' AND actor = 'reader-sql'",
                 "scan; count; extremes; filter; scan");
    ASSERT_VERDICT(ran, "pass");
    CU_ASSERT_TRUE(ran->is_warm);
}

static void test_the_load_waits_for_the_first_commit_and_then_keeps_its_pace(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(STREAM(""));
    ASSERT_QUERY(ran,
                 "SELECT id FROM operations WHERE kind = 'produce'"
                 " AND begin_us < (SELECT min(at_us) FROM sightings)",
                 "1; 2");
    ASSERT_ABOUT_MS(scripted_number(ran,
                                    "SELECT (max(begin_us) - min(begin_us)) / 1000 / (count(*) - 1)"
                                    " FROM operations WHERE kind = 'produce' AND phase = 'load'"
                                    " AND id > 10"),
                    100);
}

static void test_the_next_fault_waits_until_the_job_has_recovered_from_the_last(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(STREAM(KILL(5, 10) ", " KILL(14, 20)));
    ASSERT_NOTES(ran, "^worker: (.*)", "killed; started; killed; started");
    ASSERT_QUERY(ran,
                 "SELECT min(at_us) <= (SELECT begin_us FROM faults WHERE id = 1)"
                 " FROM sightings WHERE operation > 10",
                 "1");
    ASSERT_QUERY(ran, "SELECT attempt FROM job_states WHERE state = 'running'", "0; 1; 2");
    ASSERT_VERDICT(ran, "pass");
}

static void test_a_job_that_never_recovers_ends_the_load_and_is_judged(void)
{
    g_autoptr(scripted_t) ran =
        SCRIPTED(STREAM(KILL(10, 15) ", " KILL(20, 25)), .job = JOB_NEVER_RECOVERS);
    ASSERT_QUERY(ran, FACT("load"), "abandoned");
    ASSERT_ABOUT_MS(scripted_number(ran, "SELECT (at_us - end_us) / 1000 FROM events, faults"
                                         " WHERE what = 'recovery' AND id = 0"),
                    4000);
    ASSERT_NOTES(ran, "^worker: (.*)", "killed; started");
    ASSERT_ABOUT_MS(scripted_number(ran, LENGTH_MS("recovery", "audit")), 4000);
    ASSERT_QUERY(ran, FACT("drain"), "stalled");
    ASSERT_VERDICT(ran, "violation no-recovery");
    CU_ASSERT_FALSE(ran->is_warm);
}

static void test_a_job_that_has_failed_for_good_is_not_waited_for(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(STREAM(KILL(10, 15)), .job = JOB_FAILS_WITH_WORKER);
    CU_ASSERT_TRUE(scripted_number(ran, LENGTH_MS("load", "audit")) < 3000);
    ASSERT_QUERY(ran, FACT("stall"), "its worker is gone");
    ASSERT_VERDICT(ran, "violation no-recovery");
}

static void test_a_job_that_does_not_work_with_no_fault_is_an_error(void)
{
    g_autoptr(scripted_t) unborn = SCRIPTED(STREAM(""), .job = JOB_NEVER_STARTS);
    ASSERT_CONTAINS(unborn->error.message, "the job never started");
    ASSERT_QUERY(unborn, PHASES, "setup");

    g_autoptr(scripted_t) idle = SCRIPTED(STREAM(KILL(10, 15)), .job = JOB_IDLES);
    ASSERT_CONTAINS(idle->error.message, "never started, with no fault to explain it");
    ASSERT_NOTES(idle, "killed", "");
    CU_ASSERT_FALSE(idle->is_warm);
}

static void test_a_job_goes_on_from_its_savepoint_and_starts_over_without_one(void)
{
    g_autoptr(scripted_t) saved = SCRIPTED(STREAM(RESTART("savepoint")));
    ASSERT_QUERY(saved, "SELECT hits FROM faults", "1");
    ASSERT_VERDICT(saved, "pass");

    g_autoptr(scripted_t) forgot = SCRIPTED(STREAM(RESTART("forget-state")));
    ASSERT_VERDICT(forgot, "violation duplicate-row");

    g_autoptr(scripted_t) unable = SCRIPTED(STREAM(RESTART("savepoint")), .lacks = "savepoint");
    CU_ASSERT_EQUAL(unable->error.kind, ERROR_UNSUPPORTED);
}

static void test_the_history_keeps_each_records_place_and_each_commits_checkpoint(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(STREAM(""));
    ASSERT_QUERY(ran, "SELECT lane, substr(topic, -2), number FROM source_partitions",
                 "0 -1 0; 1 -1 1");
    ASSERT_QUERY(
        ran,
        "SELECT first, count, 100 - count + sum(count) OVER (PARTITION BY lane ORDER BY"
        " rowid) FROM source_runs EXCEPT SELECT first, count, first_offset FROM source_places",
        "");
    ASSERT_QUERY(ran, "SELECT checkpoint FROM commit_checkpoints WHERE position = 2",
                 "checkpoint 2");
}

static void test_a_marker_is_sent_until_the_source_acknowledges_one(void)
{
    g_autoptr(scripted_t) ran =
        SCRIPTED(STREAM(""), .mishap = {"writer-2", "produce", PHASE_RECOVERY, 0, 2, "Timeout"});
    ASSERT_QUERY(ran,
                 "SELECT outcome FROM operations WHERE phase = 'recovery'"
                 " AND actor = 'writer-2'",
                 "unknown; unknown; ok");
    ASSERT_QUERY(ran, FACT("drain"), "complete");
}

static void test_an_engine_is_asked_twice_in_the_audit(void)
{
    g_autoptr(scripted_t) ran =
        SCRIPTED(STREAM(""), .mishap = {"reader-sql", "read", PHASE_AUDIT, 0, 1, "Broken"});
    ASSERT_QUERY(ran,
                 "SELECT outcome, unexplained FROM operations WHERE phase = 'audit'"
                 " AND actor = 'reader-sql' ORDER BY begin_us LIMIT 2",
                 "fail 0; ok 0");
    ASSERT_VERDICT(ran, "pass");
}

static void test_an_inspector_that_fails_is_excused_only_on_a_wedged_stack(void)
{
    struct mishap broken = {"inspector", "inspect", PHASE_AUDIT, .error = "Unreadable"};
    g_autoptr(scripted_t) drained = SCRIPTED(STREAM(KILL(10, 15)), .mishap = broken);
    ASSERT_CONTAINS(drained->error.message, "could not read the log");

    g_autoptr(scripted_t) wedged =
        SCRIPTED(STREAM(KILL(10, 15)), .mishap = broken, .job = JOB_FAILS_WITH_WORKER);
    ASSERT_VERDICT(wedged, "violation no-recovery");
}

TESTING_MAIN(TEST(test_a_calm_stream_is_loaded_drained_and_audited),
             TEST(test_the_load_waits_for_the_first_commit_and_then_keeps_its_pace),
             TEST(test_the_next_fault_waits_until_the_job_has_recovered_from_the_last),
             TEST(test_a_job_that_never_recovers_ends_the_load_and_is_judged),
             TEST(test_a_job_that_has_failed_for_good_is_not_waited_for),
             TEST(test_a_job_that_does_not_work_with_no_fault_is_an_error),
             TEST(test_a_job_goes_on_from_its_savepoint_and_starts_over_without_one),
             TEST(test_the_history_keeps_each_records_place_and_each_commits_checkpoint),
             TEST(test_a_marker_is_sent_until_the_source_acknowledges_one),
             TEST(test_an_engine_is_asked_twice_in_the_audit),
             TEST(test_an_inspector_that_fails_is_excused_only_on_a_wedged_stack))
