/* The verdicts that real stacks get. */
#include "base/names.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

static int64_t hits_of(const cJSON *result, const char *family)
{
    int64_t hits = 0;
    JSON_EACH (fault, json_get(result, "faults"))
        hits += json_is(fault, "family", family) ? json_int(fault, "hits") : 0;
    return hits;
}

static void assert_progress(const cJSON *counts)
{
    CU_ASSERT_TRUE(json_int(counts, "writes_ok") > 0);
    CU_ASSERT_TRUE(json_int(counts, "reads_ok") > 0);
}

/* Free writers may meet PyIceberg's write skew, which real_claims_test.c shows at will. */
static void test_smoke_passes_with_hits_in_every_family(void)
{
    testing_write("stack.json", "{'extends': 'pyiceberg', 'claims': {'serializable': null}}");
    ASSERT_RUN("run smoke --stack stack.json --seed 1 --out smoke", 0, "PASS");
    g_autoptr(cJSON) result = program_result("smoke");
    for (const char *const *family = NAMES("request", "crash", "outage", "disk", "network");
         *family; family++)
        CU_ASSERT_TRUE(hits_of(result, *family) > 0);
    assert_progress(json_get(result, "during_faults"));
    assert_progress(json_get(result, "between_faults"));
    CU_ASSERT_TRUE(json_int(json_get(result, "counts"), "writes_unknown") > 0);
    ASSERT_SHELL(
        "cp -r smoke copy && LAKEQUAKE_CACHE=empty \"$LAKEQUAKE\" check copy --out judged"
        " && cmp smoke/result.json judged/result.json && cmp smoke/junit.xml judged/junit.xml"
        " && test ! -e empty",
        0);
}

static void test_lost_replies_show_a_real_bug_and_a_replay_shows_it_again(void)
{
    ASSERT_RUN("run lost-reply --stack delta-rs --pin deltalake=1.5.0 --seed 1 --out lost", 1,
               "again: lakequake replay lost");
    ASSERT_RUN("replay lost --out replayed", 1, "deltalake 1.5.0");
    ASSERT_SHELL("cmp lost/plan.json replayed/plan.json", 0);
    ASSERT_SHELL("grep -q lakequake.operation lost/table/_delta_log/*01.json", 0);
    ASSERT_SHELL(
        "for run in lost replayed; do"
        " grep -Eq '\"(duplicate-commit|failed-write-applied)\"' $run/result.json || exit 1;"
        " done",
        0);
}

/* The pair on cdc-iceberg would take longer than all the others together. */
static void test_controls_are_caught_and_their_twins_pass(void)
{
    ASSERT_SHELL("jq 'del(.cases[] | select(.stack == \"cdc-iceberg\"))'"
                 " \"$SOURCE/scenarios/controls.json\" > quick.json",
                 0);
    ASSERT_RUN("run quick.json --seed 1 --out controls", 0, "12 of 12 cases ended as they should");
    g_autoptr(cJSON) result = program_result("controls");
    JSON_EACH (entry, json_get(result, "results"))
        ASSERT_TEXT(json_text(entry, "verdict"), json_get(entry, "expect") ? "violation" : "pass");
    ASSERT_SHELL(
        "\"$LAKEQUAKE\" check controls --out again && cmp controls/result.json again/result.json",
        0);
}

static void test_a_change_feed_is_followed_and_shows_a_doubled_commit(void)
{
    ASSERT_RUN("run changefeed/follower-kills --stack iceberg-java --seed 1", 0,
               "agreement           held");
    ASSERT_RUN("run changefeed/new-column --stack delta-rs --seed 1", 0,
               "agreement           held");
    ASSERT_RUN("run changefeed/lost-replies --stack delta-rs --seed 1 --out fed", 1,
               "changefeed-mismatch");
    ASSERT_SHELL("\"$LAKEQUAKE\" export fed | jq -es 'any(.type == \"changes\" and .rows != [])'",
                 0);
}

static void test_a_table_is_judged_through_schema_changes_and_rollbacks(void)
{
    testing_write("changes.json",
                  "{'cases': [{'scenario': 'schema/all'}, {'scenario': 'upkeep/rollback'}]}");
    ASSERT_RUN("run changes.json --stack iceberg-java --seed 1 --out changes", 0, "2 of 2 cases");
    /* A row from before the column was added again, seen with the last columns. */
    ASSERT_SHELL("\"$LAKEQUAKE\" export changes/cases/0001"
                 " | jq -es 'any(.shown == 30 and .written % 32 < 16)'",
                 0);
    ASSERT_SHELL("test $(sqlite3 changes/cases/0002/history.sqlite 'SELECT count(restores) FROM "
                 "commit_notes') -gt 0",
                 0);
}

static void test_each_type_that_deltalake_stores_is_known_by_our_name(void)
{
    testing_write(
        "types.json",
        "{'schedule': 'lockstep', 'actors': {'writers': 1, 'readers': 0}, 'table': {'columns':"
        " {'a': 'boolean', 'b': 'int', 'c': 'float', 'd': 'double', 'e': 'decimal(9,2)',"
        " 'f': 'string', 'g': 'binary', 'h': 'date', 'i': 'timestamp', 'j': 'timestamptz',"
        " 'k': 'timestamp_ns', 'l': 'map<string, list<struct<n: int>>>'}},"
        " 'operations': [{'id': 1, 'actor': 'writer-1', 'kind': 'append', 'values': [{}]}]}");
    ASSERT_RUN("run types.json --stack delta-rs --seed 1", 0, "PASS");
}

TESTING_MAIN(TEST(test_each_type_that_deltalake_stores_is_known_by_our_name),
             TEST(test_a_table_is_judged_through_schema_changes_and_rollbacks),
             TEST(test_a_change_feed_is_followed_and_shows_a_doubled_commit),
             TEST(test_smoke_passes_with_hits_in_every_family),
             TEST(test_lost_replies_show_a_real_bug_and_a_replay_shows_it_again),
             TEST(test_controls_are_caught_and_their_twins_pass))
