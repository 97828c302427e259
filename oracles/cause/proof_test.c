/* Which cause an anomaly gets, with and without trials. */
#include "base/each.h"
#include "base/files.h"
#include "dev/testing/notation.h"
#include "dev/testing/testing.h"
#include "history/history.h"
#include "reports/result/result_of_case.h"

#include <stdio.h>

/* The fault 0 refuses a load, 1 loses the reply to a commit, and 2 kills an idle writer. */
enum { LOAD = 1, COMMIT = 2, KILL = 4, ALL = 7 };

#define OPERATIONS \
    "INSERT INTO operations (id, actor, kind, phase, begin_us, end_us, outcome) VALUES"
#define APPEND                                                                                    \
    OPERATIONS                                                                                    \
    " (1, 'a', 'append', 'load', 10, 90, 'ok');"                                                  \
    "INSERT INTO operation_rows VALUES (100, 1, 1, NULL, 'x');"                                   \
    "INSERT INTO commits VALUES (0, '0', NULL, NULL, 1, 0), (1, '1', '0', 1, 1, 0);"              \
    "INSERT INTO faults VALUES (0, 0, 100, 1, NULL), (1, 0, 100, 1, NULL), (2, 95, 99, 1, NULL);" \
    "INSERT INTO fault_hits VALUES (0, 20, 'a', 'load', 1), (1, 30, 'a', 'commit', 2);"
#define TWICE "INSERT INTO commits VALUES (2, '2', '1', 1, 1, 0);"
#define DANGLING "INSERT INTO damaged_files VALUES (1, 'list', 5, NULL);"
#define DELETE \
    "INSERT INTO requests VALUES (3, 'a', 'store', 'delete', 'DELETE', '/list', 40, 41, 204, '');"
#define INEXACT "INSERT INTO facts VALUES ('inexact', 'it raced');"

static const char again[] = "lake/commit/applied-but-failed/committed-again";
static const char unprovoked[] = "lake/append/no-fault/duplicate-commit";

static const char *schedule = "lockstep";

static void store_with(const char *folder, unsigned armed, const char *script, int seed,
                       const char *at_commit)
{
    struct error error;
    g_autoptr(cJSON) plan =
        json_literal("{'format': 1, 'name': 'test', 'seed': '%d', 'stack_name': 'lake', 'scenario':"
                     " {'schedule': '%s'}, 'stack': {'claims': {'exactly-once': '', "
                     "'snapshot-isolation': '', 'liveness': ''}}, 'faults': ["
                     " {'family': 'request', 'name': 'refuse-503', 'step': 'load'},"
                     " {'family': 'request', 'name': '%s', 'step': 'commit'},"
                     " {'family': 'crash', 'name': 'kill'}]}",
                     seed, schedule, at_commit);
    JSON_EACH (fault, json_get(plan, "faults")) {
        if (!(armed & 1))
            json_set_bool(fault, "disarmed", true);
        armed >>= 1;
    }
    g_autofree char *whole = g_strconcat(APPEND, script, NULL);
    g_autofree char *path = g_build_filename(folder, "history.sqlite", NULL);
    cJSON_Delete(notation_end(notation_begin(plan), plan, whole, true));
    REQUIRE(files_make_folder(folder, &error), &error);
    CU_ASSERT_EQUAL(rename("notation/history.sqlite", path), 0);
}

static void store(const char *folder, unsigned armed, const char *script)
{
    store_with(folder, armed, script, 1, "cut-reply");
}

static struct result *judged(const char *folder)
{
    struct error error;
    struct result *result = result_of_case(folder, &error);
    REQUIRE(result, &error);
    return result;
}

enum { NO_TRIAL = -1 };

static void assert_cause(const char *folder, const char *name, bool is_proved, int next)
{
    g_autoptr(result_t) result = judged(folder);
    CU_ASSERT_TRUE_FATAL(result->conclusion.anomalies->len > 0);
    struct cause cause =
        g_array_index(result->conclusion.anomalies, struct reported_anomaly, 0).cause;
    ASSERT_TEXT(cause.name, name);
    CU_ASSERT_EQUAL(cause.is_proved, is_proved);
    CU_ASSERT_EQUAL(result->wants_trial ? (int)result->armed_in_trial : NO_TRIAL, next);
}

static void test_the_fault_that_is_needed_is_found_among_others(void)
{
    store("needed", ALL, TWICE);
    assert_cause("needed", again, false, 0);
    store("needed/proof/1", 0, "");
    assert_cause("needed", again, false, COMMIT);
    store("needed/proof/2", COMMIT, TWICE);
    assert_cause("needed", again, true, NO_TRIAL);
}

static void test_a_fault_that_only_looks_guilty_is_not_named(void)
{
    store("none", ALL, TWICE);
    store("none/proof/1", 0, TWICE);
    assert_cause("none", unprovoked, true, NO_TRIAL);

    store("load", ALL, TWICE);
    store("load/proof/1", 0, "");
    store("load/proof/2", COMMIT, "");
    assert_cause("load", again, false, COMMIT | KILL);
    store("load/proof/3", COMMIT | KILL, "");
    store("load/proof/4", LOAD | KILL, TWICE);
    store("load/proof/5", LOAD, TWICE);
    assert_cause("load", "lake/load/refused/committed-again", true, NO_TRIAL);
}

static void test_a_fault_far_from_the_anomaly_is_not_named(void)
{
    store("far", KILL, TWICE);
    store("far/proof/1", 0, "");
    assert_cause("far", unprovoked, false, NO_TRIAL);
}

static void test_what_depends_on_timing_proves_nothing(void)
{
    store("raced", COMMIT, TWICE INEXACT);
    store("raced/proof/1", 0, "");
    assert_cause("raced", again, false, NO_TRIAL);
    store("exact", COMMIT, TWICE);
    store("exact/proof/1", 0, INEXACT);
    assert_cause("exact", again, false, NO_TRIAL);
}

static void test_a_damaged_trial_or_one_of_another_case_is_passed_over(void)
{
    store("mixed", COMMIT, TWICE);
    store_with("mixed/proof/1", 0, TWICE, 2, "cut-reply");
    store("mixed/proof/2", 0, TWICE);
    testing_write("mixed/proof/2/history.sqlite", "torn");
    assert_cause("mixed", again, false, 0);
}

static void test_one_fault_with_two_reactions_is_two_causes(void)
{
    store("deleted", COMMIT, DANGLING DELETE);
    assert_cause("deleted", "lake/commit/applied-but-failed/deleted-live-file", false, 0);
    store("unexplained", COMMIT, DANGLING);
    assert_cause("unexplained", "lake/commit/applied-but-failed/append/dangling-file", false, 0);
}

#define WENT_BACK                                                                             \
    "INSERT INTO commits VALUES (2, '0@2', '1', NULL, 1, 1);"                                 \
    "INSERT INTO commit_notes (position, rewrites, restores) VALUES (2, 0, '0');"             \
    "INSERT INTO requests SELECT value, 'a', 'catalog', 'commit', 'POST', '/', value, value," \
    " 200, 'delivered' FROM json_each('[30, 50]');"

static void test_a_return_with_no_author_is_laid_to_the_writer_that_committed_twice(void)
{
    store("back", COMMIT, WENT_BACK);
    store("back/proof/1", 0, "");
    assert_cause("back", "lake/commit/applied-but-failed/moved-head-back", true, NO_TRIAL);
}

/* Append 2 comes after append 1, and the faults that hit requests have ended by then. */
#define SECOND                                                  \
    OPERATIONS                                                  \
    " (2, 'b', 'append', 'load', 110, 190, 'ok');"              \
    "INSERT INTO operation_rows VALUES (200, 2, 2, NULL, 'x');" \
    "INSERT INTO commits VALUES (2, '2', '1', 2, 1, 0);"
#define SECOND_DANGLES SECOND "INSERT INTO damaged_files VALUES (2, 'other', 5, NULL);"

static void test_a_failed_write_that_deleted_files_explains_what_a_later_one_lacks(void)
{
    store("branch", COMMIT, "UPDATE operations SET outcome = 'fail';" SECOND_DANGLES DELETE);
    assert_cause("branch", "lake/commit/applied-but-failed/deleted-live-file", false, 0);
}

static void test_a_fault_is_not_named_for_a_write_after_the_load(void)
{
    store("after", COMMIT, SECOND_DANGLES "UPDATE operations SET phase = 'recovery' WHERE id = 2;");
    store("after/proof/1", 0, "");
    assert_cause("after", "lake/append/no-fault/dangling-file", false, NO_TRIAL);
}

#define ROW_IS_WRONG                                                                              \
    OPERATIONS                                                                                    \
    " (3, 'c', 'read', 'load', 200, 210, 'ok');"                                                  \
    "INSERT INTO requests VALUES (2, 'a', 'catalog', 'commit', 'POST', '/', 30, 30, 200, 'cut');" \
    "INSERT INTO reads VALUES (1, 3, 'c', 'head', '1', 210);"                                     \
    "INSERT INTO read_changes VALUES (1, 1, 100, NULL, 'y', 1);"

static void test_a_lost_reply_beside_a_wrong_row_is_named_only_with_a_proof(void)
{
    store("beside", COMMIT, ROW_IS_WRONG INEXACT);
    store("beside/proof/1", 0, INEXACT);
    assert_cause("beside", "lake/append/no-fault/corrupt-row", false, NO_TRIAL);
    store("guilty", COMMIT, ROW_IS_WRONG);
    store("guilty/proof/1", 0, "");
    assert_cause("guilty", "lake/commit/applied-but-failed/append/corrupt-row", true, NO_TRIAL);
}

#define NEVER_RECOVERS                                   \
    OPERATIONS                                           \
    " (2, 'b', 'append', 'recovery', 110, 190, 'fail');" \
    "INSERT OR REPLACE INTO facts VALUES ('recovery', 'complete');"

static void test_a_call_that_fails_without_any_fault_too_names_none(void)
{
    store("failing", KILL, NEVER_RECOVERS);
    store("failing/proof/1", 0,
          NEVER_RECOVERS "UPDATE faults SET hits = 0; DELETE FROM fault_hits;");
    assert_cause("failing", "lake/append/no-fault/no-recovery", true, NO_TRIAL);
}

static void test_a_table_that_does_not_recover_is_laid_to_the_deleted_file(void)
{
    schedule = "free";
    store("broken", COMMIT, DANGLING DELETE NEVER_RECOVERS);
    schedule = "lockstep";
    g_autoptr(result_t) result = judged("broken");
    CU_ASSERT_EQUAL(result->conclusion.anomalies->len, 2);
    ARRAY_EACH (struct reported_anomaly, anomaly, result->conclusion.anomalies)
        ASSERT_TEXT(anomaly->cause.name, "lake/commit/applied-but-failed/deleted-live-file");
}

static void test_a_bug_that_moves_to_another_operation_needs_no_fault(void)
{
    store("moved", COMMIT, SECOND DANGLING);
    store("moved/proof/1", 0, SECOND_DANGLES);
    assert_cause("moved", "lake/append/no-fault/dangling-file", true, NO_TRIAL);
}

static void test_a_fault_that_only_moves_a_bug_is_not_named_beside_the_one_that_it_needs(void)
{
    store("steered", LOAD | COMMIT, SECOND DANGLING);
    store("steered/proof/1", 0, SECOND);
    store("steered/proof/2", LOAD, SECOND);
    store("steered/proof/3", COMMIT, SECOND_DANGLES);
    assert_cause("steered", "lake/commit/applied-but-failed/append/dangling-file", true, NO_TRIAL);
}

static void test_a_bug_without_a_fault_leaves_its_like_unproved(void)
{
    store("both", COMMIT, SECOND_DANGLES DANGLING);
    store("both/proof/1", 0, SECOND_DANGLES);
    assert_cause("both", "lake/commit/applied-but-failed/append/dangling-file", false, NO_TRIAL);
}

static void test_a_bug_without_a_fault_hides_no_reaction_to_one(void)
{
    store("reacted", COMMIT, SECOND DANGLING DELETE);
    store("reacted/proof/1", 0, SECOND_DANGLES);
    assert_cause("reacted", "lake/commit/applied-but-failed/deleted-live-file", true, NO_TRIAL);
}

/* Append 2 runs beside append 1, and a read finds its row changed. */
#define OTHERS_ROW_IS_WRONG                                                                 \
    OPERATIONS                                                                              \
    " (2, 'b', 'append', 'load', 50, 190, 'ok'), (3, 'c', 'read', 'load', 200, 210, 'ok');" \
    "INSERT INTO operation_rows VALUES (200, 2, 2, NULL, 'x');"                             \
    "INSERT INTO commits VALUES (3, '3', '2', 2, 1, 0);"                                    \
    "INSERT INTO reads VALUES (1, 3, 'c', 'head', '3', 210);"                               \
    "INSERT INTO read_changes VALUES (1, 1, 100, NULL, 'x', 2), (1, 2, 200, NULL, 'y', 1);"

/* The case has one anomaly of that kind, and only the others have the cause `first`. */
static void assert_second_bug(const char *folder, const char *first, enum anomaly_kind kind)
{
    g_autoptr(result_t) result = judged(folder);
    int count = 0;
    ARRAY_EACH (struct reported_anomaly, anomaly, result->conclusion.anomalies) {
        count += anomaly->kind == kind;
        CU_ASSERT_EQUAL(g_str_equal(anomaly->cause.name, first), anomaly->kind != kind);
    }
    CU_ASSERT_EQUAL(count, 1);
    CU_ASSERT_TRUE(result->conclusion.anomalies->len > 1);
}

static void test_an_append_that_lands_twice_explains_no_row_of_another(void)
{
    store("other", COMMIT, TWICE OTHERS_ROW_IS_WRONG);
    store("other/proof/1", 0, "");
    assert_second_bug("other", again, CORRUPT_ROW);
}

/* Append 1 lands twice. Its row is there once, until append 2 copies it. */
#define COPIED_LATER                                                                               \
    TWICE "INSERT INTO commit_files VALUES (1, 'added', 'f'), (2, 'added', 'f');" OPERATIONS       \
          " (2, 'b', 'append', 'load', 110, 190, 'ok'), (3, 'c', 'read', 'load', 100, 105, 'ok')," \
          " (4, 'c', 'read', 'load', 200, 210, 'ok');"                                             \
          "INSERT INTO operation_rows VALUES (200, 2, 2, NULL, 'x');"                              \
          "INSERT INTO commits VALUES (3, '3', '2', 2, 1, 0);"                                     \
          "INSERT INTO reads VALUES (1, 3, 'c', 'head', '2', 105), (2, 4, 'c', 'head', '3', 210);" \
          "INSERT INTO read_changes VALUES (1, 1, 100, NULL, 'x', 1), (2, 1, 100, NULL, 'x', 1),"  \
          " (2, 2, 200, NULL, 'x', 1);"

static void test_a_row_that_goes_wrong_after_the_second_commit_is_a_second_bug(void)
{
    store("copied", COMMIT, COPIED_LATER);
    assert_second_bug("copied", again, DUPLICATE_ROW);
    schedule = "free";
    store("copied-freely", COMMIT, COPIED_LATER);
    assert_second_bug("copied-freely", again, DUPLICATE_ROW);
    schedule = "lockstep";
}

#define DOUBLED_AT_ONCE                                                       \
    TWICE OPERATIONS " (3, 'c', 'read', 'load', 31, 35, 'ok');"               \
                     "INSERT INTO reads VALUES (1, 3, 'c', 'head', '1', 35);" \
                     "INSERT INTO read_changes VALUES (1, 1, 100, NULL, 'x', 2);"

static void test_a_row_that_is_wrong_before_the_second_commit_is_a_second_bug(void)
{
    store("early", COMMIT, DOUBLED_AT_ONCE);
    assert_second_bug("early", again, DUPLICATE_ROW);
}

#define THRICE TWICE "INSERT INTO commits VALUES (3, '3', '2', 1, 1, 0);"
#define LOST_REPLIES(times)                                                                \
    "INSERT INTO requests SELECT value, 'a', 'store', 'commit', 'PUT', '/', value, value," \
    " 200, 'cut' FROM json_each('" times "');"

static void test_a_lost_reply_explains_only_one_more_commit(void)
{
    store("two-lost", COMMIT, THRICE LOST_REPLIES("[30, 50]"));
    assert_cause("two-lost", again, false, 0);
    store("one-lost", COMMIT, THRICE LOST_REPLIES("[30]"));
    store("one-lost/proof/1", 0, "");
    assert_cause("one-lost", "lake/commit/applied-but-failed/append/duplicate-commit", true,
                 NO_TRIAL);
}

/* Append 1 is reported as failed. Delete 3 then leaves the row of append 2, which ran beside it. */
#define LEFT_BY_A_DELETE                                                                      \
    "UPDATE operations SET outcome = 'fail';" OPERATIONS                                      \
    " (2, 'b', 'append', 'load', 50, 100, 'ok'), (3, 'b', 'delete', 'load', 110, 190, 'ok')," \
    " (4, 'c', 'read', 'load', 200, 210, 'ok');"                                              \
    "INSERT INTO operation_rows VALUES (200, 2, 2, NULL, 'x');"                               \
    "UPDATE operations SET handle = '2' WHERE id = 3;"                                        \
    "INSERT INTO operation_keys VALUES (3, 2);"                                               \
    "INSERT INTO commits VALUES (2, '2', '1', 2, 1, 0), (3, '3', '2', 3, 1, 0);"              \
    "INSERT INTO reads VALUES (1, 4, 'c', 'head', '3', 210);"                                 \
    "INSERT INTO read_changes VALUES (1, 1, 100, NULL, 'x', 1), (1, 2, 200, NULL, 'x', 1);"

static void test_a_reported_failure_explains_nothing_that_a_later_write_did(void)
{
    store("left", COMMIT, LEFT_BY_A_DELETE);
    store("left/proof/1", 0, "");
    assert_second_bug("left", "lake/commit/applied-but-failed/reported-failure", RESURRECTED_ROW);
}

static void test_a_race_needs_no_fault(void)
{
    store_with("raced", COMMIT, DANGLING INEXACT, 1, "hold-together");
    assert_cause("raced", "lake/append/no-fault/dangling-file", false, NO_TRIAL);
}

static void test_a_free_case_is_tried_without_the_fault_that_it_would_name(void)
{
    schedule = "free";
    store("free", COMMIT, DANGLING);
    assert_cause("free", "lake/commit/applied-but-failed/append/dangling-file", false, 0);
    store("free/proof/1", 0, DANGLING);
    assert_cause("free", "lake/append/no-fault/dangling-file", false, NO_TRIAL);
    store("reacted-freely", COMMIT, TWICE);
    assert_cause("reacted-freely", again, false, 0);
    store("reacted-freely/proof/1", 0, TWICE);
    assert_cause("reacted-freely", unprovoked, false, NO_TRIAL);
    schedule = "lockstep";
}

TESTING_MAIN(TEST(test_a_row_that_is_wrong_before_the_second_commit_is_a_second_bug),
             TEST(test_a_lost_reply_explains_only_one_more_commit),
             TEST(test_a_free_case_is_tried_without_the_fault_that_it_would_name),
             TEST(test_an_append_that_lands_twice_explains_no_row_of_another),
             TEST(test_a_row_that_goes_wrong_after_the_second_commit_is_a_second_bug),
             TEST(test_a_reported_failure_explains_nothing_that_a_later_write_did),
             TEST(test_a_failed_write_that_deleted_files_explains_what_a_later_one_lacks),
             TEST(test_a_fault_is_not_named_for_a_write_after_the_load),
             TEST(test_a_lost_reply_beside_a_wrong_row_is_named_only_with_a_proof),
             TEST(test_a_call_that_fails_without_any_fault_too_names_none),
             TEST(test_a_table_that_does_not_recover_is_laid_to_the_deleted_file),
             TEST(test_a_race_needs_no_fault),
             TEST(test_a_bug_that_moves_to_another_operation_needs_no_fault),
             TEST(test_a_fault_that_only_moves_a_bug_is_not_named_beside_the_one_that_it_needs),
             TEST(test_a_bug_without_a_fault_leaves_its_like_unproved),
             TEST(test_a_bug_without_a_fault_hides_no_reaction_to_one),
             TEST(test_a_return_with_no_author_is_laid_to_the_writer_that_committed_twice),
             TEST(test_the_fault_that_is_needed_is_found_among_others),
             TEST(test_a_fault_that_only_looks_guilty_is_not_named),
             TEST(test_a_fault_far_from_the_anomaly_is_not_named),
             TEST(test_what_depends_on_timing_proves_nothing),
             TEST(test_a_damaged_trial_or_one_of_another_case_is_passed_over),
             TEST(test_one_fault_with_two_reactions_is_two_causes))
