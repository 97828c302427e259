#include "dev/testing/folders.h"
#include "dev/testing/notation.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"
#include "reports/result/result_of_case.h"

#define LOADED "a: append 1 -> ok @1; b: read -> 1 [1];"
#define RECOVERED "fresh: append 2 -> ok @2; fresh: read -> 2 [1 2]"

static void assert_verdict(const char *text, const char *verdict, const char *reason)
{
    g_autoptr(cJSON) result = notation_judge(text);
    g_autofree char *reasons = json_join(json_get(result, "reasons"));
    ASSERT_TEXT(json_text(result, "verdict"), verdict);
    ASSERT_CONTAINS(reasons, reason);
}

static void test_a_pass_must_be_earned(void)
{
    assert_verdict(LOADED "fault 1;" RECOVERED, "pass", "");
    assert_verdict(LOADED "fault 0;" RECOVERED, "inconclusive", "the crash fault kill never hit");
    assert_verdict("a: append 1 -> unknown @1; b: read -> 1 [1];" RECOVERED, "inconclusive",
                   "no write of the load succeeded");
    assert_verdict("a: append 1 -> ok @1; b: read -> fail;" RECOVERED, "inconclusive",
                   "no read of the load succeeded");
    assert_verdict(LOADED
                   "a: append 3 -> unknown unexplained; a: append 4 -> fail unexplained;" RECOVERED,
                   "inconclusive", "append broke with no fault active");
    assert_verdict(LOADED "fault 1", "inconclusive", "nothing put liveness to the test");
    assert_verdict(LOADED RECOVERED "; audit fail; audit fail", "inconclusive",
                   "could not read a retained version");
    assert_verdict(LOADED RECOVERED "; a: append 3 -> ok @4", "inconclusive", "unverified");
}

static void test_a_doubt_is_told_beside_a_violation_and_only_a_miss_is_harmless(void)
{
    g_autoptr(cJSON) missed = notation_judge(LOADED "fault 0; a: append 3 -> ok;" RECOVERED);
    g_autoptr(cJSON) strange = notation_judge(LOADED "fault 0;" RECOVERED "; a: append 3 -> ok @4");
    g_autofree char *inconclusive = json_join(json_get(missed, "doubts"));
    ASSERT_TEXT(json_text(missed, "verdict"), "violation");
    ASSERT_TEXT(inconclusive, "the crash fault kill never hit");
    CU_ASSERT_TRUE(json_bool(missed, "missed"));
    ASSERT_TEXT(json_text(strange, "verdict"), "inconclusive");
    CU_ASSERT_FALSE(json_bool(strange, "missed"));
}

static void test_a_load_that_faults_covered_is_a_miss(void)
{
    const char *const texts[] = {"fault 1; a: append 1 -> unknown; b: read -> 0 [];",
                                 "fault 1; a: append 1 on 0 -> unknown; b: read -> 0 [];"};
    for (int is_covered = 0; is_covered < 2; is_covered++) {
        g_autofree char *text =
            g_strconcat(texts[is_covered], "fresh: append 2 -> ok @1; fresh: read -> 1 [2]", NULL);
        g_autoptr(cJSON) result = notation_judge(text);
        ASSERT_TEXT(json_text(result, "verdict"), "inconclusive");
        CU_ASSERT_EQUAL(json_bool(result, "missed"), is_covered);
    }
}

static void test_a_schema_change_that_a_fault_stopped_is_a_miss(void)
{
    const char *const texts[] = {"a: add-column -> fail;", "a: add-column on 0 -> fail;"};
    for (int is_covered = 0; is_covered < 2; is_covered++) {
        g_autofree char *text = g_strconcat("fault 1;" LOADED, texts[is_covered], RECOVERED, NULL);
        g_autoptr(cJSON) result = notation_judge(text);
        CU_ASSERT_EQUAL(json_lists(json_get(result, "doubts"),
                                   "every schema change failed, since faults met them all"),
                        is_covered);
    }
}

#define AGED LOADED "a: delete 1 -> ok @2;"

static void test_only_a_retained_version_needs_its_files(void)
{
    ASSERT_ANOMALY(LOADED "damaged 1", "dangling-file");
    ASSERT_LEGAL(AGED "m: expire -> ok; damaged 1; expired 1; b: time-travel -> fail");
}

static void test_the_plan_says_what_is_retained_and_not_the_log(void)
{
#define GONE "expired 1; audit fail 1; audit fail 1"
    ASSERT_ANOMALY(AGED "damaged 1; expired 1", "dangling-file");
    ASSERT_ANOMALY(AGED GONE, "dangling-file");
    ASSERT_ANOMALY(AGED "m: expire -> fail;" GONE, "dangling-file");
    ASSERT_ANOMALY(LOADED "m: expire -> ok; a: delete 1 -> ok @2;" GONE, "dangling-file");
    ASSERT_ANOMALY("keeps 2;" AGED GONE, "dangling-file");
    ASSERT_ANOMALY(AGED "m: vacuum -> ok; audit fail 1; audit fail 1", "dangling-file");
    ASSERT_LEGAL(LOADED "m: expire -> unknown; a: delete 1 -> ok @2;" GONE);
    ASSERT_LEGAL(AGED "m: vacuum -> ok;" GONE);
    ASSERT_LEGAL("keeps 1;" AGED GONE);
    ASSERT_LEGAL(AGED "audit fail 1; audit 1 [1]");
}

static void test_time_travel_to_an_expired_version_may_fail_however_often(void)
{
#define TRAVELS "b: time-travel -> fail 1 unexplained; b: time-travel -> fail 1 unexplained;"
#define ENDS "fresh: append 2 -> ok @3; fresh: read -> 3 [2]"
    assert_verdict(AGED "m: expire -> ok; expired 1;" TRAVELS ENDS, "pass", "");
    assert_verdict(AGED TRAVELS ENDS, "inconclusive", "time-travel broke with no fault active");
}

static void test_a_rollback_that_never_succeeds_was_not_tested(void)
{
    assert_verdict(LOADED "a: rollback version 0 -> fail;" RECOVERED, "inconclusive",
                   "no rollback succeeded");
}

#define AUDITED "fresh: append 2 -> ok @3; fresh: read -> 3 [1.1 2]; audit 3 [1.1 2];"
#define MERGED LOADED "a: merge 1.1 -> ok @2; fault 1;" AUDITED

static void test_each_kind_of_write_must_work_again(void)
{
    ASSERT_ANOMALY(MERGED "probe: merge 1.2 -> fail; probe: merge 1.3 -> unknown", "no-recovery");
    assert_verdict(MERGED
                   "probe: merge 1.2 -> fail; probe: merge 1.3 -> ok; probe: read -> [1.3 2]",
                   "pass", "");
    assert_verdict(MERGED "probe: delete 1 -> fail", "inconclusive",
                   "delete fails even alone and with no fault active");
    assert_verdict(MERGED "a: delete 1 -> fail", "pass", "");
    assert_verdict("a: delete 1 -> unknown unexplained;" MERGED "probe: delete 1 -> ok", "pass",
                   "");
}

static void test_a_probe_must_have_its_effect(void)
{
    ASSERT_ANOMALY(MERGED "probe: merge 1.2 -> ok; probe: read -> 4 [1.1 2]", "lost-write");
    ASSERT_ANOMALY(MERGED "probe: merge 1.2 -> ok; probe: read -> 4 [1.2 1.2 2]", "duplicate-row");
    ASSERT_ANOMALY(MERGED "probe: update 1.2 -> ok; probe: read -> 3 [1.1 2];"
                          "probe: merge 1.3 -> ok; probe: read -> 4 [1.3 2]",
                   "lost-write");
    ASSERT_ANOMALY(MERGED "probe: merge 1.2 -> ok; probe: read -> 4 [1.1 1.2 2]",
                   "resurrected-row");
    ASSERT_ANOMALY(MERGED "probe: delete 1 -> ok; probe: read -> 4 [1.1 2]", "lost-write");
    ASSERT_LEGAL(LOADED "a: merge 1.1 -> ok @2; a: delete 1 -> unknown; fault 1;" AUDITED
                        "probe: merge 1.2 -> ok; probe: read -> 5 [2]");
}

static void test_a_probe_of_maintenance_is_named_if_it_changed_rows(void)
{
    ASSERT_ANOMALY(MERGED "probe: compact -> ok; probe: read -> 4 [1.1]",
                   "lost-write maintenance-changed-data");
    ASSERT_ANOMALY(MERGED "probe: compact -> ok; probe: read -> 4 [1 1.1 2]",
                   "maintenance-changed-data resurrected-row");
    ASSERT_ANOMALY(LOADED "a: merge 1.1 -> ok @2; a: append 7 -> fail; fault 1;" AUDITED
                          "probe: compact -> ok; probe: read -> 4 [1.1 2 7]",
                   "failed-write-applied maintenance-changed-data");
    /* The rows were wrong before it, or went wrong in a later version. */
    ASSERT_ANOMALY(MERGED "probe: merge 1.2 -> ok; probe: read -> 4 [1.1 2];"
                          "probe: compact -> ok; probe: read -> 5 [1.1 2]",
                   "lost-write");
    ASSERT_ANOMALY(MERGED "probe: compact version 4 -> ok; probe: read -> 5 [1.1]", "lost-write");
    ASSERT_LEGAL(LOADED "a: merge 1.1 -> ok @2; a: delete 1 -> unknown; fault 1;" AUDITED
                        "probe: compact -> ok; probe: read -> 5 [2]");
}

static void test_the_table_must_work_after_healing(void)
{
    ASSERT_ANOMALY(LOADED "fault 1; fresh: append 2 -> unknown; fresh: read -> 1 [1]",
                   "no-recovery");
    ASSERT_ANOMALY(LOADED "fault 1; fresh: append 2 -> ok @2; fresh: read -> fail", "no-recovery");
    ASSERT_LEGAL(LOADED
                 "fault 1; fresh: read -> fail; fresh: append 2 -> ok @2; fresh: read -> 2 [1 2]");
    ASSERT_LEGAL(LOADED "fault 1; fresh: append 3 -> fail;" RECOVERED);
}

static void test_what_never_broke_or_never_worked_cannot_fail_to_recover(void)
{
    ASSERT_LEGAL(LOADED "fresh: append 2 -> unknown; fresh: read -> fail");
    ASSERT_LEGAL(
        "a: append 1 -> unknown; fault 1; fresh: append 2 -> unknown; fresh: read -> 0 []");
}

static void test_a_killed_case_is_judged_by_its_rows(void)
{
    assert_verdict("nolog;" LOADED
                   "a: append 2 -> unknown; a: delete 1 -> unknown; b: read -> 2 []",
                   "inconclusive", "stopped before it ended");
    ASSERT_ANOMALY("nolog; a: append 7 -> unknown; b: read -> 1 [7]; b: read -> 2 []",
                   "lost-write");
    ASSERT_ANOMALY("nolog; a: append 7 -> ok; b: read -> 2 [7 7]", "duplicate-row");
    ASSERT_ANOMALY("nolog; a: append 7 -> fail; b: read -> 1 [7]", "failed-write-applied");
    ASSERT_ANOMALY("nolog; a: append 7 -> ok; b: read -> 1 [7! 8]", "corrupt-row phantom-row");
    ASSERT_ANOMALY("nolog;" LOADED "a: update 1.1 -> ok; b: read -> 2 [1.1<0]; a: update 1.2 -> ok;"
                   "b: read -> 3 [1.2<0]",
                   "lost-update");
}

static void test_anomalies_with_one_cause_share_a_finding_and_have_a_witness(void)
{
    g_autoptr(cJSON) result = notation_judge(LOADED "a: append 7 -> ok @2 @3; audit 3 [1 7 7]");
    CU_ASSERT_EQUAL(cJSON_GetArraySize(json_get(result, "anomalies")), 2);
    JSON_EACH (anomaly, json_get(result, "anomalies")) {
        g_autofree char *witness = cJSON_PrintUnformatted(json_get(anomaly, "witness"));
        ASSERT_TEXT(json_text(anomaly, "finding"), "lake/duplicate-commit/append/any/no-fault");
        ASSERT_CONTAINS(witness, "append 3 ends ok; the log has it as version 2 and 3");
    }
}

static void test_the_digest_follows_the_logical_history_not_its_times(void)
{
    g_autoptr(cJSON) first = notation_judge(LOADED RECOVERED);
    g_autoptr(cJSON) again = notation_judge(LOADED RECOVERED);
    g_autoptr(cJSON) other =
        notation_judge("a: append 1 -> unknown @1; b: read -> 1 [1];" RECOVERED);
    ASSERT_TEXT(json_text(again, "history_digest"), json_text(first, "history_digest"));
    CU_ASSERT_FALSE(json_is(other, "history_digest", json_text(first, "history_digest")));
}

/* Or accepting the first finding would hide the second. */
static void test_a_new_cause_is_listed_past_the_limit_of_its_kind(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int key = 1; key <= 25; key++)
        g_string_append_printf(text, "a: append %d -> ok;", key);
    g_string_append(text, "a: merge 26 -> ok; audit 0 []");
    g_autoptr(cJSON) result = notation_judge(text->str);
    const cJSON *anomalies = json_get(result, "anomalies");
    CU_ASSERT_EQUAL(cJSON_GetArraySize(anomalies), 21);
    CU_ASSERT_PTR_NOT_NULL(json_find(anomalies, "finding", "lake/lost-write/merge/any/no-fault"));
}

/* Or its finding would blame no fault, and accepting it would hide every other dangling file. */
static void test_a_fault_on_a_server_is_the_cause_for_its_client(void)
{
    struct error error;
    folders_make_case("served", "fault 1; a: merge 7 -> unknown @1 untagged; damaged 1",
                      "{'stack': {'roles': {'committer': 'server'}}}");
    ASSERT_SHELL("sqlite3 served/history.sqlite \"INSERT INTO fault_hits SELECT 0, begin_us, "
                 "'server', 'commit', 1 FROM operations\"",
                 0);
    g_autoptr(result_t) result = result_of_case("served", &error);
    REQUIRE(result && result->conclusion.anomalies->len > 0, &error);
    ASSERT_TEXT(g_array_index(result->conclusion.anomalies, struct reported_anomaly, 0).finding,
                "lake/dangling-file/merge/commit/kill");
}

static void test_a_compaction_that_has_expired_unread_must_have_changed_nothing(void)
{
#define CLEANED                                                                            \
    "keeps 1; a: append 1 2 -> ok @1; m: compact -> ok @2 untagged; a: delete 1 -> ok @3;" \
    "expired 1; expired 2;"
#define LEAVES(rows) "b: read -> 3 " rows "; fresh: read -> 3 " rows "; audit 3 " rows
    assert_verdict(CLEANED "rewrites 2;" LEAVES("[2]"), "pass", "");
    assert_verdict(CLEANED "rewrites 2;" LEAVES("[]"), "violation", "");
    assert_verdict(CLEANED LEAVES("[2]"), "inconclusive", "has no known effect");
}

TESTING_MAIN(TEST(test_a_compaction_that_has_expired_unread_must_have_changed_nothing),
             TEST(test_a_schema_change_that_a_fault_stopped_is_a_miss),
             TEST(test_a_fault_on_a_server_is_the_cause_for_its_client),
             TEST(test_a_new_cause_is_listed_past_the_limit_of_its_kind),
             TEST(test_a_doubt_is_told_beside_a_violation_and_only_a_miss_is_harmless),
             TEST(test_the_plan_says_what_is_retained_and_not_the_log),
             TEST(test_each_kind_of_write_must_work_again), TEST(test_a_probe_must_have_its_effect),
             TEST(test_a_probe_of_maintenance_is_named_if_it_changed_rows),
             TEST(test_time_travel_to_an_expired_version_may_fail_however_often),
             TEST(test_a_rollback_that_never_succeeds_was_not_tested),
             TEST(test_a_load_that_faults_covered_is_a_miss), TEST(test_a_pass_must_be_earned),
             TEST(test_only_a_retained_version_needs_its_files),
             TEST(test_the_table_must_work_after_healing),
             TEST(test_what_never_broke_or_never_worked_cannot_fail_to_recover),
             TEST(test_a_killed_case_is_judged_by_its_rows),
             TEST(test_anomalies_with_one_cause_share_a_finding_and_have_a_witness),
             TEST(test_the_digest_follows_the_logical_history_not_its_times))
