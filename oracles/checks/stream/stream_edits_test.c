/* Edits of a history that Flink and Iceberg really made. Its versions are the creation, one with
 * batches 1 and 2, two empty commits, and the head. Operations 12 to 89 are reads during the load,
 * of which only 34 and 78 name their version. The auditor scans with 103 to 106, and from 108 on
 * each engine has five queries. */
#include "base/files.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"
#include "history/sql.h"
#include "reports/export/result_json.h"
#include "reports/result/result_of_case.h"

#define STORED LAKEQUAKE_SOURCE_DIR "/fixtures/histories/1/flink-worker-kill"
#define FIRST "'2539585505037158185'"

#define HALF_A_COMMIT "insert into query_runs values (23,3000000,6,1),(23,4000000,7,1);"
#define LOSE_TWO_BATCHES                                         \
    "update query_runs set copies=2 where first=10000000;"       \
    "delete from query_runs where first in (21000000,50000000);" \
    "update queries set answer=answer-76 where shape='count';"
#define FAIL(ids, error)                                                         \
    "delete from query_runs where operation " ids "; delete from queries where " \
    "operation " ids "; update operations set outcome='fail', error='" error "' where id " ids ";"
#define FORGET(ids) \
    "delete from queries where operation " ids "; delete from operations where id " ids ";"
#define SEES_HEAD(id)                                                                  \
    "delete from query_runs where operation=" id "; insert into query_runs select " id \
    ",first,count,copies from query_runs where operation=106;"

#define ASSERT_CHECK(edit, status, part)                                           \
    do {                                                                           \
        ASSERT_SHELL("rm -rf copy && cp -r '" STORED "' copy && chmod -R u+w copy" \
                     " && sqlite3 copy/history.sqlite \"" edit "\"",               \
                     0);                                                           \
        ASSERT_RUN("check copy", status, part);                                    \
    } while (0)

static void test_check_exits_as_the_evidence_demands(void)
{
    ASSERT_CHECK("select 1", 0, "PASS");
    ASSERT_CHECK(HALF_A_COMMIT, 1, "flink-iceberg/torn-read/reader-trino/");
    ASSERT_CHECK("delete from query_runs where operation=103", 1, "unrepeatable-read");
    ASSERT_CHECK("update commits set parent='42' where position=3", 3, "has a gap");
    ASSERT_CHECK(FAIL(">=108", "Unsupported: x"), 3, "no engine besides the auditor");
    ASSERT_CHECK(LOSE_TWO_BATCHES, 1, "lost-write");
    ASSERT_CHECK("delete from query_runs where first=21000000", 1,
                 "has record 21000000 in lane 1, after 204 others");
}

static void test_a_bug_report_names_the_offset_the_checkpoint_and_the_commit(void)
{
    ASSERT_CHECK("delete from query_runs where first=21000000;"
                 "create table source_places as select 21000000 as first, 1 as count,"
                 " 204 as first_offset, null as transaction_name;"
                 "create table commit_checkpoints as select position,"
                 " 'checkpoint ' || position as checkpoint from commits",
                 1, "at offset 204");
    ASSERT_RUN("export copy --format issue", 0, "has record 21000000 in lane 1, at offset 204");
    ASSERT_RUN("export copy --format issue", 0, ") skips record 21000000");
    ASSERT_RUN("export copy --format issue", 0, "| checkpoint 2 |");
}

static cJSON *judge_edited(const char *script)
{
    struct error error;
    g_autofree char *bytes = NULL;
    size_t length = 0;
    CU_ASSERT_TRUE_FATAL(g_file_get_contents(STORED "/history.sqlite", &bytes, &length, NULL));
    REQUIRE(files_make_folder("edited", &error), &error);
    g_file_set_contents_full("edited/history.sqlite", bytes, (gssize)length, 0, 0600, NULL);
    struct sql *sql = sql_open("edited/history.sqlite", SQLITE_OPEN_READWRITE, &error);
    sql_script(sql, "PRAGMA synchronous = OFF");
    sql_script(sql, script);
    REQUIRE(sql_check(sql, &error), &error);
    sql_close(sql);
    g_autoptr(result_t) result = result_of_case("edited", &error);
    REQUIRE(result, &error);
    return result_to_json(result);
}

/* Each anomaly as "kind by whom", and then each doubt. */
static char *summarize(const char *script)
{
    g_autoptr(cJSON) result = judge_edited(script);
    GString *text = g_string_new(json_text(result, "verdict"));
    JSON_EACH (anomaly, json_get(result, "anomalies")) {
        g_auto(GStrv) parts = g_strsplit(json_text(anomaly, "finding"), "/", -1);
        g_autofree char *line = g_strdup_printf("; %s by %s", json_text(anomaly, "kind"), parts[2]);
        if (!strstr(text->str, line))
            g_string_append(text, line);
    }
    JSON_EACH (doubt, json_get(result, "doubts"))
        g_string_append_printf(text, "; %s", doubt->valuestring);
    return g_string_free(text, FALSE);
}

struct edit {
    const char *script, *summary;
};

/* Each gives the same whether or not two of the reads name their version. */
static void expect_all(const struct edit *edits)
{
    for (const struct edit *edit = edits; edit->script; edit++) {
        for (int silent = 0; silent < 2; silent++) {
            g_autofree char *script =
                g_strconcat(silent ? "update operations set version=null where id in (34,78);" : "",
                            edit->script, NULL);
            g_autofree char *summary = summarize(script);
            ASSERT_TEXT(summary, edit->summary);
        }
    }
}

static void test_a_read_is_of_a_version_that_it_could_have_seen(void)
{
    expect_all((struct edit[]){
        {HALF_A_COMMIT, "violation; torn-read by reader-trino"},
        {"update query_runs set count=31 where operation=12 and first=2000000",
         "violation; torn-read by reader-spark"},
        {"delete from query_runs where operation=89", "violation; stale-read by reader-flink"},
        {SEES_HEAD("56"), "violation; dirty-read by reader-spark"},
        {SEES_HEAD("56") "update operations set end_us=322000000 where id=56", "pass"},
        {"update operations set version=null where id=107; update queries set answer=46 where "
         "operation=107",
         "violation; stale-read by auditor"},
        {"update operations set version=null where id=107; update queries set answer=47 where "
         "operation=107",
         "violation; engines-disagree by auditor"},
        {"update queries set stray_hash=5 where operation=113",
         "violation; engines-disagree by reader-spark"},
        {"insert into query_strays values (111,57000000,'note','a','b')",
         "violation; engines-disagree by reader-flink:parquet:note"},
        {"update query_runs set count=4 where operation=113 and first=1000000;"
         "insert into query_runs values (113,1000004,10,1)",
         "pass"},
        {NULL}});
}

static void test_a_version_holds_what_was_seen_in_it(void)
{
    expect_all((struct edit[]){
        {"delete from query_runs where operation=103", "violation; unrepeatable-read by auditor"},
        {"update sightings set version=" FIRST " where operation=3",
         "violation; unrepeatable-read by auditor"},
        {"update commits set empty=1 where position=4", "violation; unrepeatable-read by auditor"},
        {"update commit_notes set rewrites=1 where position=1",
         "violation; maintenance-changed-data by any"},
        {LOSE_TWO_BATCHES, "violation; duplicate-row by IcebergSink; lost-write by IcebergSink"},
        {LOSE_TWO_BATCHES "update commits set parent='42' where position=4",
         "violation; duplicate-row by IcebergSink; lost-write by IcebergSink; the table's log has "
         "a gap before version 5315959297072016331"},
        {"update job_states set state='failed' where at_us>316000000",
         "violation; no-recovery by IcebergSink"},
        {NULL}});
}

static void test_the_source_answers_for_its_own_faults(void)
{
    expect_all((struct edit[]){
        {"delete from source_runs where first=21000000", "violation; lost-write by source"},
        {"delete from source_runs where first=21000000; delete from query_runs where "
         "first=21000000;"
         "update queries set answer=answer-40 where shape='count'",
         "violation; lost-write by source"},
        {"update source_runs set count=39 where first=21000000", "violation; lost-write by source"},
        {"update operations set outcome='fail' where id=21", "violation; phantom-row by source"},
        {"delete from source_runs where first=4000000;" LOSE_TWO_BATCHES,
         "violation; lost-write by source; duplicate-row by IcebergSink; lost-write by "
         "IcebergSink"},
        {NULL}});
}

static void test_missing_evidence_is_a_doubt(void)
{
    expect_all((struct edit[]){
        {"update commits set parent=null where position=4",
         "inconclusive; the table's log has a gap before version 5315959297072016331"},
        {FAIL("=103", "boom"),
         "violation; dangling-file by time-travel; auditor could not answer the audit: boom"},
        {FORGET("=103") "update commits set retained=0 where position=1",
         "violation; dangling-file by expiry"},
        {FAIL("=113", "boom"), "inconclusive; reader-spark could not answer the audit: boom"},
        {FAIL("between 108 and 112", "Unsupported: x"), "pass"},
        {FORGET(">=108"), "inconclusive; no engine besides the auditor read the table's head"},
        {"delete from queries where operation=104",
         "inconclusive; the outcome of time-travel 104 by auditor does not fit the answer that is "
         "stored for it"},
        {"delete from sightings where operation=102",
         "inconclusive; the drain ended before the table showed the last record of lane 1"},
        {NULL}});
}

static void test_a_second_try_makes_up_for_a_failure(void)
{
    g_autofree char *summary = summarize(
        "insert into operations select "
        "128,actor,kind,phase,end_us+1,end_us+2,outcome,null,version,null,0"
        " from operations where id=113; update queries set operation=128 where operation=113;"
        "update query_runs set operation=128 where operation=113;" FAIL("=113", "reset"));
    ASSERT_TEXT(summary, "pass");
}

static int64_t count_unverified(const cJSON *result, const char *property)
{
    return json_int(json_get(json_get(result, "properties"), property), "unverified");
}

static void test_a_read_that_may_be_of_an_unread_version_is_unverified(void)
{
    g_autoptr(cJSON) whole = judge_edited("");
    g_autoptr(cJSON) result = judge_edited(
        HALF_A_COMMIT FORGET("in (34,56,67,78,105)") "update commits set empty=0 where position=3");
    JSON_EACH (property, json_get(whole, "properties"))
        CU_ASSERT_EQUAL(count_unverified(whole, property->string), 0);
    ASSERT_TEXT(json_text(result, "verdict"), "pass");
    CU_ASSERT_EQUAL(count_unverified(result, "snapshot-isolation"), 1);
    CU_ASSERT_EQUAL(count_unverified(result, "exactly-once"), 1);
}

TESTING_MAIN(TEST(test_a_bug_report_names_the_offset_the_checkpoint_and_the_commit),
             TEST(test_check_exits_as_the_evidence_demands),
             TEST(test_a_read_is_of_a_version_that_it_could_have_seen),
             TEST(test_a_version_holds_what_was_seen_in_it),
             TEST(test_the_source_answers_for_its_own_faults),
             TEST(test_missing_evidence_is_a_doubt), TEST(test_a_second_try_makes_up_for_a_failure),
             TEST(test_a_read_that_may_be_of_an_unread_version_is_unverified))
