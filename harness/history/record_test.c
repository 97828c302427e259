/* Stored runs: fixtures/histories/FORMAT/NAME holds real ones, with the result that they got. */
#include "base/names.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"
#include "history/history.h"
#include "history/sql.h"
#include "reports/export/result_json.h"
#include "reports/result/result_of_case.h"
#include "run/worker/folder.h"

#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#define STORED LAKEQUAKE_SOURCE_DIR "/fixtures/histories/1/delta-resent-commit"

static void assert_case_is_judged_as_it_was(const char *folder)
{
    struct error error;
    g_autoptr(cJSON) stored = program_result(folder);
    g_autoptr(result_t) result = result_of_case(folder, &error);
    REQUIRE(result, &error);
    g_autoptr(cJSON) judged = result_to_json(result);
    for (const char *const *key = NAMES("verdict", "history_digest", "counts", "faults"); *key;
         key++)
        CU_ASSERT_TRUE(cJSON_Compare(json_get(judged, *key), json_get(stored, *key), true));
    JSON_EACH (before, json_get(stored, "properties")) {
        const cJSON *now = json_get(json_get(judged, "properties"), before->string);
        ASSERT_TEXT(json_text(now, "status"), json_text(before, "status"));
        CU_ASSERT_EQUAL(json_int(now, "anomalies"), json_int(before, "anomalies"));
    }
    const cJSON *anomaly = json_first(json_get(judged, "anomalies"));
    JSON_EACH (expected, json_get(stored, "anomalies")) {
        ASSERT_TEXT(json_text(anomaly, "finding"), json_text(expected, "finding"));
        if (json_bool(expected, "proved"))
            CU_ASSERT_TRUE(json_bool(anomaly, "proved") &&
                           json_is(anomaly, "cause", json_text(expected, "cause")));
        anomaly = anomaly ? anomaly->next : NULL;
    }
    CU_ASSERT_PTR_NULL(anomaly);
    g_autoptr(plan_t) plan = folder_read_plan(folder, &error);
    REQUIRE(plan, &error);
}

static void test_every_stored_case_is_judged_as_it_was(void)
{
    program_unpack_stored_runs();
    g_autofree char *listing =
        program_expect("find stored -name history.sqlite ! -path '*/proof/*' -printf '%h\\n'", 0,
                       __FILE__, __LINE__);
    g_auto(GStrv) folders = g_strsplit(g_strchomp(listing), "\n", -1);
    CU_ASSERT_TRUE(g_strv_length(folders) >= 44);
    for (char **folder = folders; *folder; folder++)
        assert_case_is_judged_as_it_was(*folder);
}

static void test_stored_runs_are_checked_and_reported(void)
{
    program_unpack_stored_runs();
    ASSERT_RUN("check stored/1/flink-worker-kill", 0, "kill on taskmanager-1");
    ASSERT_RUN("check stored/1/delta-sweep --out checked", 1, "covered 2 of");
    program_assert_only_findings("checked");
    ASSERT_RUN("check stored/1/changes-suite --accept stored/1/accepted.json", 0, "3 of 3 cases");
    ASSERT_RUN("report stored/1/*/ --out report", 1,
               "delta-rs/commit/applied-but-failed/committed-again");
    ASSERT_SHELL(
        "grep -q delta-rs/duplicate-commit/append/commit/apply-then-502 report/result.json", 0);
    program_assert_only_findings("report");
    g_autoptr(cJSON) report = program_result("report");
    CU_ASSERT_EQUAL(json_int(report, "cases"), 37);
}

static void test_runs_of_format_2_are_reported_with_their_gap(void)
{
    program_unpack_stored_runs();
    ASSERT_RUN("report stored/2/*/ --accept stored/2/accepted.json"
               " --accept stored/2/accepted-causes.json --accept stored/2/accepted-reaction.json"
               " --out second",
               0, "delta-rs/upkeep/publish");
}

/* Without the resent commit, the same bug strikes another statement and looks different. */
static void test_a_peculiar_value_beyond_a_reaction_names_no_fault(void)
{
    program_unpack_stored_runs();
    ASSERT_RUN("check stored/2/delta-two-bugs", 1,
               "overwrite:partition-binary/no-fault/corrupt-row");
    ASSERT_RUN("check stored/2/delta-two-bugs", 1, "read:binary/no-fault/engines-disagree");
}

static void copy_and_change(const char *statements)
{
    struct error error;
    ASSERT_SHELL("rm -rf copy && cp -r '" STORED "' copy && chmod -R u+w copy", 0);
    struct sql *sql = sql_open("copy/history.sqlite", SQLITE_OPEN_READWRITE, &error);
    REQUIRE(sql, &error);
    sql_script(sql, statements);
    REQUIRE(sql_check(sql, &error), &error);
    sql_close(sql);
}

static void test_the_verdict_comes_from_the_rows(void)
{
    copy_and_change("UPDATE read_changes SET payload = payload || '1' WHERE write_id = 5000000");
    ASSERT_RUN("check copy", 1, "corrupt-row");
}

static void test_a_newer_or_damaged_history_is_refused_by_name(void)
{
    copy_and_change("PRAGMA user_version = 99");
    ASSERT_RUN("check copy", 2, "history format 99 is newer than this lakequake");
    copy_and_change("DELETE FROM operations WHERE id = 5");
    ASSERT_RUN("check copy", 2, "the history is damaged");
    copy_and_change("DROP TABLE commits");
    ASSERT_RUN("check copy", 2, "copy/history.sqlite: no such table: commits");
    testing_write("copy/history.sqlite", "These are not the bytes of a database.");
    ASSERT_RUN("check copy", 2, "copy/history.sqlite: file is not a database");
}

/* A reader can open neither a file without its tables, nor one with a rollback journal. */
static void test_a_kill_at_any_moment_leaves_a_history_that_opens(void)
{
    struct error error;
    struct inotify_event events[256];
    g_autoptr(cJSON) plan = cJSON_CreateObject();
    int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    CU_ASSERT(inotify_add_watch(watch, ".", IN_CREATE) >= 0);
    REQUIRE(history_create("watched", plan, &error), &error);
    REQUIRE(history_seal("watched", &(struct error){ERROR_NONE}, &error), &error);
    ssize_t size = read(watch, events, sizeof events);
    close(watch);
    CU_ASSERT_FATAL(size > 0);
    for (const char *const *name = NAMES("watched", "watched-journal"); *name; name++)
        CU_ASSERT_PTR_NULL(memmem(events, size, *name, strlen(*name) + 1));
}

TESTING_MAIN(TEST(test_every_stored_case_is_judged_as_it_was),
             TEST(test_stored_runs_are_checked_and_reported),
             TEST(test_runs_of_format_2_are_reported_with_their_gap),
             TEST(test_a_peculiar_value_beyond_a_reaction_names_no_fault),
             TEST(test_the_verdict_comes_from_the_rows),
             TEST(test_a_kill_at_any_moment_leaves_a_history_that_opens),
             TEST(test_a_newer_or_damaged_history_is_refused_by_name))
