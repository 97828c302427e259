/* A stream in lockstep, on scripted drivers and a fake clock. */
#include "base/names.h"
#include "dev/testing/scripted.h"
#include "dev/testing/testing.h"
#include "history/history_digest.h"

/* The triggers are the steps 3, 6, 9 and 12. */
#define STEPS_WITH(keys, faults)                                                       \
    "{'schedule': 'lockstep', 'workload': {'name': 'append', 'operations': 12}, " keys \
    " 'limits': {'call_ms': 2000, 'recovery_ms': 4000}, 'faults': [" faults "]}"
#define STEPS(faults) STEPS_WITH("'stream': {'reads': 0},", faults)
#define MAINTAINED(faults) \
    STEPS_WITH("'stream': {'reads': 0, 'rounds': 1}, 'actors': {'maintainers': 1},", faults)
#define JOB(name, from, to) \
    "{'family': 'job', 'name': '" name "', 'from': " #from ", 'to': " #to "}"
#define KILL "{'family': 'crash', 'name': 'kill', 'target': 'worker', 'from': 6, 'to': 6}"
#define HOLD(target, rival, from, to)                                                 \
    "{'family': 'request', 'name': 'hold', 'step': 'commit', 'target': '" target "'," \
    " 'rival': '" rival "', 'from': " #from ", 'to': " #to "}"

#define FACT(name) "SELECT value FROM facts WHERE name = '" name "'"
#define TRIGGERS "SELECT id, outcome FROM operations WHERE kind = 'trigger' AND phase = 'load'"
#define OVERLAPS                                                                                 \
    "SELECT a.id, b.id FROM operations a, operations b WHERE a.id < b.id AND b.phase <> 'audit'" \
    " AND a.end_us > b.begin_us"
/* For each version, the last batch that it brought. */
#define VERSIONS "SELECT max(operation) FROM sightings GROUP BY version ORDER BY 1"

static void test_steps_run_one_after_another_and_only_a_trigger_commits(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(STEPS(""), .slow = {"writer-2", 1500});
    ASSERT_QUERY(ran, TRIGGERS, "3 ok; 6 ok; 9 ok; 12 ok");
    ASSERT_QUERY(ran, OVERLAPS, "");
    ASSERT_QUERY(ran, VERSIONS, "2; 5; 8; 11; 14");
    ASSERT_QUERY(ran, FACT("inexact"), "");
    ASSERT_VERDICT(ran, "pass");
    CU_ASSERT_TRUE(ran->is_warm);
}

static void test_a_job_that_keeps_failing_with_no_fault_is_not_waited_for(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(STEPS(""), .job = JOB_CHOKES);
    ASSERT_CONTAINS(ran->error.message, "with no fault to explain it");
    CU_ASSERT_TRUE(scripted_number(ran, "SELECT (max(at_us) - min(at_us)) / 1000 FROM job_states") <
                   2000);
}

static char *digest_of(const struct scripted *ran)
{
    return history_digest(ran->record, ran->judgement->stream_history, NULL);
}

static void test_the_digest_follows_the_versions_and_not_the_speed(void)
{
    g_autoptr(scripted_t) quick = SCRIPTED(STEPS(KILL));
    g_autoptr(scripted_t) slow = SCRIPTED(STEPS(KILL), .slow = {"writer-1", 700});
    g_autofree char *digest = digest_of(quick);
    ASSERT_MADE(digest_of(slow), digest);

    /* These have the same outcomes, and as many versions. */
    g_autoptr(scripted_t) early = SCRIPTED(STEPS(JOB("lose-notification", 3, 3)));
    g_autoptr(scripted_t) late = SCRIPTED(STEPS(JOB("lose-notification", 6, 6)));
    g_autofree char *first = digest_of(early);
    g_autofree char *second = digest_of(late);
    CU_ASSERT_STRING_NOT_EQUAL(first, second);
}

static void test_the_step_after_a_kill_waits_until_the_job_is_back(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(STEPS(KILL));
    ASSERT_NOTES(ran, "^worker(?: commit)?: (applied|killed|started)",
                 "applied; killed; started; applied; applied; applied; applied");
    ASSERT_QUERY(ran, TRIGGERS, "3 ok; 6 ok; 9 ok; 12 ok");
    ASSERT_QUERY(ran, FACT("inexact"), "");
    ASSERT_VERDICT(ran, "pass");
}

static void test_a_mishap_happens_to_each_checkpoint_in_its_window(void)
{
    g_autoptr(scripted_t) aborted = SCRIPTED(STEPS(JOB("abort-checkpoint", 4, 9)));
    ASSERT_QUERY(aborted, TRIGGERS, "3 ok; 6 fail; 9 fail; 12 ok");
    ASSERT_QUERY(aborted, "SELECT hits FROM faults", "2");
    ASSERT_QUERY(aborted, VERSIONS, "2; 11; 14");
    ASSERT_VERDICT(aborted, "pass");

    g_autoptr(scripted_t) both =
        SCRIPTED(STEPS(JOB("abort-checkpoint", 3, 6) ", " JOB("lose-notification", 5, 9)));
    ASSERT_QUERY(both, TRIGGERS, "3 fail; 6 fail; 9 ok; 12 ok");
    ASSERT_QUERY(both, "SELECT hits FROM faults ORDER BY id", "2; 1");

    g_autoptr(scripted_t) missed = SCRIPTED(STEPS(JOB("lose-notification", 4, 5)));
    ASSERT_VERDICT(missed, "inconclusive: the job fault lose-notification never hit");
}

static void test_a_split_hits_the_checkpoints_in_its_window_beside_their_mishaps(void)
{
    g_autoptr(scripted_t) ran =
        SCRIPTED(STEPS(JOB("abort-checkpoint", 6, 6) ", " JOB("split-transaction", 4, 9)));
    ASSERT_QUERY(ran, "SELECT hits FROM faults ORDER BY id", "1; 2");
    ASSERT_QUERY(ran, TRIGGERS, "3 ok; 6 fail; 9 ok; 12 ok");

    g_autoptr(scripted_t) missed = SCRIPTED(STEPS(JOB("split-transaction", 4, 5)));
    ASSERT_VERDICT(missed, "inconclusive: the job fault split-transaction never hit");
}

static void test_a_job_with_its_own_timer_is_stepped_but_not_exactly(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(STEPS(""), .has = "own-timer");
    ASSERT_QUERY(ran, TRIGGERS, "3 ok; 6 ok; 9 ok; 12 ok");
    ASSERT_QUERY(ran, VERSIONS, "2; 5; 8; 11; 14");
    ASSERT_QUERY(ran, FACT("inexact"),
                 "the job's own timer decides when, within a trigger, it commits");
    ASSERT_VERDICT(ran, "pass");
}

static void test_a_failover_that_no_fault_explains_makes_a_case_inexact(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(STEPS(""), .job = JOB_STUMBLES);
    ASSERT_QUERY(ran, FACT("inexact"), "the job failed over with no fault active");
}

static void test_a_job_fails_over_or_is_resumed_between_two_steps(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(STEPS(JOB("failover", 5, 5) ", " JOB("resume", 9, 9)));
    ASSERT_QUERY(ran, "SELECT DISTINCT attempt FROM job_states WHERE state = 'running'", "0; 1");
    ASSERT_QUERY(ran, VERSIONS, "2; 5; 8; 11; 14");
    ASSERT_VERDICT(ran, "pass");

    g_autoptr(scripted_t) forgot = SCRIPTED(STEPS(JOB("forget-state", 5, 5)));
    ASSERT_VERDICT(forgot, "violation duplicate-row");
}

static void test_a_rival_acts_while_a_commit_is_held(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(MAINTAINED(HOLD("worker", "maintainer", 6, 7)));
    ASSERT_QUERY(ran, OVERLAPS, "6 7");
    ASSERT_NOTES(ran, "^(\\S+) commit: applied", "worker; maintainer-1; worker; worker; worker");
    ASSERT_VERDICT(ran, "pass");

    g_autoptr(scripted_t) reverse = SCRIPTED(MAINTAINED(HOLD("maintainer", "writer", 7, 12)));
    ASSERT_QUERY(reverse, OVERLAPS, "7 8; 7 9; 7 10");
    ASSERT_VERDICT(reverse, "pass");
}

static void test_a_hold_whose_rival_is_not_next_ends_at_once(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(MAINTAINED(HOLD("worker", "maintainer", 3, 7)));
    ASSERT_QUERY(ran, OVERLAPS, "");
    ASSERT_VERDICT(ran, "inconclusive: the request fault hold never hit");
}

static void test_a_job_that_never_settles_again_is_judged(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(STEPS(KILL), .job = JOB_NEVER_RECOVERS);
    ASSERT_QUERY(ran, TRIGGERS, "3 ok");
    ASSERT_VERDICT(ran, "violation no-recovery");

    g_autoptr(scripted_t) idle = SCRIPTED(STEPS(""), .job = JOB_IDLES);
    ASSERT_CONTAINS(idle->error.message, "with no fault to explain it");
}

static void test_what_goes_by_the_clock_makes_a_case_inexact(void)
{
    g_autoptr(scripted_t) outage =
        SCRIPTED(STEPS("{'family': 'outage', 'name': 'hang', 'target': 'store', 'from': 6, 'to': 6,"
                       " 'for_ms': 500}"));
    ASSERT_QUERY(outage, FACT("inexact"), FAULT_WENT_BY_TIME);

    g_autoptr(scripted_t) rescaled = SCRIPTED(
        STEPS_WITH("'stream': {'reads': 0, 'unaligned': true},",
                   "{'family': 'job', 'name': 'resume', 'parallelism': 2, 'from': 5, 'to': 5}"),
        .has = "unaligned");
    ASSERT_QUERY(rescaled, FACT("inexact"),
                 "a rescaling depends on where an unaligned checkpoint caught its records");

    g_autoptr(scripted_t) unsure =
        SCRIPTED(STEPS(""), .mishap = {"writer-2", "produce", PHASE_LOAD, 0, 1, "Timeout"});
    ASSERT_QUERY(unsure, FACT("inexact"),
                 "the source may have taken a batch that it did not acknowledge");
}

static void test_a_driver_that_cannot_step_its_job_is_unsupported(void)
{
    g_autoptr(scripted_t) timed = SCRIPTED(STEPS(""), .lacks = "lockstep");
    CU_ASSERT_EQUAL(timed->error.kind, ERROR_UNSUPPORTED);
    g_autoptr(scripted_t) unable = SCRIPTED(STEPS(JOB("failover", 5, 5)), .lacks = "failover");
    CU_ASSERT_EQUAL(unable->error.kind, ERROR_UNSUPPORTED);
}

#define WAITING(faults) STEPS_WITH("'stream': {'reads': 0, 'engines_wait': true},", faults)
#define READERS "SELECT DISTINCT actor FROM operations WHERE phase = 'audit' ORDER BY 1"
#define READER_STARTS "SELECT DISTINCT node FROM events WHERE node LIKE 'reader%'"

static void test_engines_that_wait_read_only_a_table_with_a_violation(void)
{
    g_autoptr(scripted_t) right = SCRIPTED(WAITING(""));
    ASSERT_QUERY(right, READERS, "auditor");
    ASSERT_QUERY(right, READER_STARTS, "");
    ASSERT_VERDICT(right, "pass");

    g_autoptr(scripted_t) wrong = SCRIPTED(WAITING(JOB("forget-state", 5, 5)));
    ASSERT_QUERY(wrong, READERS, "auditor; reader-sql");
    ASSERT_QUERY(wrong, READER_STARTS, "reader-sql");
    ASSERT_VERDICT(wrong, "violation duplicate-row");

    g_autoptr(scripted_t) busy = SCRIPTED(STEPS_WITH("'stream': {'engines_wait': true},", ""));
    ASSERT_QUERY(busy, READERS, "auditor; reader-sql");
}

static void test_in_a_search_they_read_once_for_each_finding(void)
{
    g_autoptr(GPtrArray) read = names_new();
    g_autoptr(scripted_t) first =
        SCRIPTED(WAITING(JOB("forget-state", 5, 5)), .read_findings = read);
    ASSERT_QUERY(first, READERS, "auditor; reader-sql");
    g_autoptr(scripted_t) again =
        SCRIPTED(WAITING(JOB("forget-state", 5, 5)), .read_findings = read);
    ASSERT_QUERY(again, READERS, "auditor");
    ASSERT_VERDICT(again, "violation duplicate-row");
}

TESTING_MAIN(TEST(test_in_a_search_they_read_once_for_each_finding),
             TEST(test_engines_that_wait_read_only_a_table_with_a_violation),
             TEST(test_steps_run_one_after_another_and_only_a_trigger_commits),
             TEST(test_the_digest_follows_the_versions_and_not_the_speed),
             TEST(test_a_job_that_keeps_failing_with_no_fault_is_not_waited_for),
             TEST(test_the_step_after_a_kill_waits_until_the_job_is_back),
             TEST(test_a_mishap_happens_to_each_checkpoint_in_its_window),
             TEST(test_a_split_hits_the_checkpoints_in_its_window_beside_their_mishaps),
             TEST(test_a_job_with_its_own_timer_is_stepped_but_not_exactly),
             TEST(test_a_failover_that_no_fault_explains_makes_a_case_inexact),
             TEST(test_a_job_fails_over_or_is_resumed_between_two_steps),
             TEST(test_a_rival_acts_while_a_commit_is_held),
             TEST(test_a_hold_whose_rival_is_not_next_ends_at_once),
             TEST(test_a_job_that_never_settles_again_is_judged),
             TEST(test_what_goes_by_the_clock_makes_a_case_inexact),
             TEST(test_a_driver_that_cannot_step_its_job_is_unsupported))
