/* Who is blamed for an anomaly that the log does not lay to anybody. */
#include "dev/testing/notation.h"
#include "dev/testing/testing.h"
#include "history/history.h"

#define OPERATIONS                                                                               \
    "INSERT INTO operations (id, actor, kind, phase, begin_us, end_us, outcome, version) VALUES" \
    " (1, 'a', 'append', 'load', 10, 90, 'ok', '1'), (2, 'b', 'append', 'load', 30, 50, 'ok', "  \
    "'2');"                                                                                      \
    "INSERT INTO operation_rows VALUES (100, 1, 1, NULL, 'x'), (200, 2, 2, NULL, 'x');"          \
    "INSERT INTO commits VALUES (0, '0', NULL, NULL, 1, 0), (1, '1', '0', 1, 1, 0);"             \
    "INSERT INTO faults VALUES (0, 0, 100, 1, NULL);"
#define COMMIT(at_us, client, status)                    \
    "INSERT INTO requests VALUES (" #at_us ", '" #client \
    "', 'catalog', 'commit', 'POST', '/'," #at_us ", " #at_us " + 1, " #status ", 'delivered');"
#define HIT                                                                                      \
    "INSERT INTO fault_hits VALUES (0, 60, 'a', 'commit', 20); UPDATE requests SET end_us = 60 " \
    "WHERE id = 20;"

static cJSON *judge(const char *requests)
{
    g_autoptr(cJSON) plan = testing_json(
        "{'format': 1, 'name': 'test', 'seed': '1', 'stack_name': 'lake',"
        " 'stack': {'claims': {'exactly-once': ''}, 'replies': {'busy': {'sent': ['after']}}},"
        " 'faults': [{'family': 'request', 'name': 'apply-then', 'step': 'commit', 'reply': "
        "'busy'}]}");
    g_autofree char *script = g_strconcat(OPERATIONS, requests, NULL);
    struct history *history = notation_begin(plan);
    return notation_end(history, plan, script, true);
}

static void assert_finding(const char *requests, const char *finding)
{
    g_autoptr(cJSON) result = judge(requests);
    ASSERT_TEXT(
        json_text(json_find(json_get(result, "anomalies"), "kind", "lost-write"), "finding"),
        finding);
}

#define MISLED COMMIT(20, a, 200) COMMIT(40, b, 200) COMMIT(70, a, 409) COMMIT(80, a, 200) HIT

static void test_a_writer_that_was_misled_into_committing_again_is_the_culprit(void)
{
    assert_finding(MISLED, "lake/lost-write/append/commit/apply-then:busy");
    g_autoptr(cJSON) result = judge(MISLED);
    g_autofree char *text = cJSON_PrintUnformatted(json_get(result, "anomalies"));
    ASSERT_CONTAINS(text, "append 1 by a committed both before and after append 2");
    ASSERT_CONTAINS(text, "[fault: apply-then:busy]");
    ASSERT_CONTAINS(text, "append 2 ends ok");
    ASSERT_CONTAINS(text, "moved the head: it no longer descends from append 2");
    ASSERT_CONTAINS(text, "lake/commit/applied-but-failed/moved-head-back");
    const char *held = strstr(text, "its commit is applied, and the reply is held");
    CU_ASSERT_TRUE(held && held < strstr(text, "append 2 begins"));
}

static void test_the_culprit_is_found_on_a_catalog_that_speaks_no_http(void)
{
    assert_finding(MISLED "UPDATE requests SET method = 'TCP', status = 0;",
                   "lake/lost-write/append/commit/apply-then:busy");
}

static void test_a_fault_behind_the_catalog_strikes_the_writer_that_waits_for_it(void)
{
    const char *hit = "INSERT INTO fault_hits VALUES (0, %d, 'catalog', 'database-commit', NULL);";
    g_autofree char *script = g_strconcat(COMMIT(40, b, 200), hit, NULL);
    g_autofree char *during = g_strdup_printf(script, 40);
    g_autofree char *after = g_strdup_printf(script, 45);
    assert_finding(during, "lake/lost-write/append/database-commit/apply-then:busy");
    assert_finding(after, "lake/lost-write/append/any/no-fault");
}

static void test_a_commit_that_the_database_applied_counts_although_the_catalog_refused_it(void)
{
    assert_finding(
        COMMIT(20, a, 409) COMMIT(40, b, 200) COMMIT(
            80, a, 200) "UPDATE requests SET end_us = 65 WHERE id = 20;"
                        "INSERT INTO requests VALUES (25, 'catalog', 'catalog-database',"
                        " 'database-commit', 'TCP', '', 25, 60, 0, 'closed');"
                        "INSERT INTO fault_hits VALUES (0, 60, 'catalog', 'database-commit', 25);",
        "lake/lost-write/append/database-commit/apply-then:busy");
}

static void test_a_writer_that_only_committed_next_or_met_no_fault_is_not(void)
{
    assert_finding(COMMIT(20, a, 409) COMMIT(40, b, 200) COMMIT(80, a, 200) HIT,
                   "lake/lost-write/append/any/no-fault");
    assert_finding(COMMIT(20, a, 200) COMMIT(40, b, 200) COMMIT(70, a, 409) HIT,
                   "lake/lost-write/append/any/no-fault");
    assert_finding(COMMIT(20, a, 200) COMMIT(40, b, 200) COMMIT(80, a, 200),
                   "lake/lost-write/append/any/no-fault");
}

static void test_the_story_of_a_missing_file_has_the_request_that_deleted_it(void)
{
    g_autoptr(cJSON) result =
        judge("INSERT INTO damaged_files VALUES (1, 'data/live', 5, NULL);"
              "INSERT INTO requests SELECT value, 'a', 'store', 'delete', 'DELETE',"
              " iif(value = 28, '/t/data/live', '/t/data/old'), value, value, 204, 'delivered'"
              " FROM json_each('[21, 22, 23, 24, 28]');");
    g_autofree char *text = cJSON_PrintUnformatted(json_get(result, "anomalies"));
    ASSERT_CONTAINS(text, "delete DELETE /t/data/live: the server said 204");
}

/* An untagged commit cannot be read, and a fault hit the commits of the writes 3 and 4. */
static void test_an_unreadable_commit_is_laid_to_the_write_that_deleted_its_file(void)
{
    g_autoptr(cJSON) result = judge(
        "INSERT INTO operations (id, actor, kind, phase, begin_us, end_us, outcome) VALUES"
        " (3, 'c', 'update', 'load', 91, 95, 'unknown'), (4, 'c', 'delete', 'load', 96, 99, "
        "'unknown');"
        "INSERT INTO commits VALUES (2, '2', '1', 2, 1, 0), (3, '3', '2', NULL, 1, 0);"
        "INSERT INTO damaged_files VALUES (3, 's3://lake/a=b/f', 5, NULL);"
        "INSERT INTO fault_hits VALUES (0, 92, 'c', 'commit', 92), (0, 97, 'c', 'commit', 97);"
        "INSERT INTO requests VALUES (94, 'c', 'store', 'delete', 'DELETE', '/lake/a%3Db/f', 94, "
        "94,"
        " 204, 'delivered');" COMMIT(92, c, 200) COMMIT(97, c, 200));
    ASSERT_TEXT(
        json_text(json_find(json_get(result, "anomalies"), "kind", "dangling-file"), "finding"),
        "lake/dangling-file/update/commit/apply-then:busy");
}

TESTING_MAIN(TEST(test_an_unreadable_commit_is_laid_to_the_write_that_deleted_its_file),
             TEST(test_the_story_of_a_missing_file_has_the_request_that_deleted_it),
             TEST(test_a_writer_that_was_misled_into_committing_again_is_the_culprit),
             TEST(test_the_culprit_is_found_on_a_catalog_that_speaks_no_http),
             TEST(test_a_fault_behind_the_catalog_strikes_the_writer_that_waits_for_it),
             TEST(test_a_commit_that_the_database_applied_counts_although_the_catalog_refused_it),
             TEST(test_a_writer_that_only_committed_next_or_met_no_fault_is_not))
