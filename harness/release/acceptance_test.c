/* An accepted entry hides its own kinds of anomaly, and nothing else. */
#include "dev/testing/folders.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

#define FINDING "lake/duplicate-row/append/any/no-fault"
#define ALSO_CORRUPT                                                                             \
    "a: append 7 9 -> ok @1; b: read -> 1 [7 7 9!]; audit 1 [7 7 9!]; fresh: append 8 -> ok @2;" \
    " fresh: read -> 2 [7 7 8 9!]"

static void write_entry(const char *members)
{
    g_autofree char *text = g_strdup_printf("{'format': 1, 'accepted': [{%s}]}", members);
    testing_write("known.json", text);
}

static void test_an_entry_covers_only_its_kinds(void)
{
    folders_make_case("doubled", FOLDERS_DOUBLED, "{}");
    folders_make_case("worse", ALSO_CORRUPT, "{}");
    write_entry("'finding': '" FINDING "', 'reason': 'known', 'kinds': ['duplicate-row']");
    ASSERT_RUN("check doubled --accept known.json", 0, "accepted: known");
    ASSERT_RUN("check worse --accept known.json", 1, "not accepted as corrupt-row");
    ASSERT_RUN("report doubled worse --accept known.json --out red", 1,
               "again: lakequake replay red/../worse");
    ASSERT_SHELL(
        "jq -e '.findings[0].accepted == null and"
        " .builds[0].total.properties[\"exactly-once\"].state == \"violated\"' red/result.json"
        " && grep -q 'Not accepted as corrupt-row' red/report.html",
        0);
    ASSERT_RUN("accept red --reason too --accept known.json", 0, "has 1 more");
    ASSERT_RUN("check worse --accept known.json", 0, "accepted: known, too");
    ASSERT_SHELL(
        "jq -e '[.accepted[].kinds] == [[\"duplicate-row\"], [\"corrupt-row\"]]' known.json", 0);
    write_entry("'finding': '" FINDING "', 'reason': 'known', 'kinds': ['duplicate-rwo']");
    ASSERT_RUN("check doubled --accept known.json", 2, "did you mean \"duplicate-row\"");
}

static void test_an_entry_without_kinds_covers_the_one_in_its_signature(void)
{
    folders_make_case("plain", FOLDERS_DOUBLED, "{'stack_name': 'unsafe/lake'}");
    folders_make_case("mixed", ALSO_CORRUPT, "{'stack_name': 'unsafe/lake'}");
    write_entry("'finding': 'unsafe/" FINDING "', 'reason': 'known'");
    ASSERT_RUN("check plain --accept known.json", 0, "accepted: known");
    ASSERT_RUN("check mixed --accept known.json", 1, "not accepted as corrupt-row");
}

static void test_an_entry_excuses_no_doubt(void)
{
    folders_make_case("unhit", "fault 0; " FOLDERS_DOUBLED, "{}");
    folders_make_case("unaudited", FOLDERS_DOUBLED "; parent 42 of 2", "{}");
    ASSERT_RUN("accept unhit unaudited --reason known --accept all.json", 0,
               "lake/append/no-fault/duplicate-row");
    ASSERT_RUN("check unhit --accept all.json", 3,
               "are accepted, but the crash fault kill never hit");
    ASSERT_RUN("check unaudited --accept all.json", 3, "its findings are accepted, but");
    ASSERT_RUN("report unhit --accept all.json --out r1", 3, "never hit");
    ASSERT_RUN("report unaudited --accept all.json --out r2", 3, "its findings are accepted, but");
}

static void test_rows_that_a_stream_lost_beside_a_known_duplicate_fail_the_gate(void)
{
    ASSERT_SHELL(
        "cp -r \"$SOURCE/fixtures/histories/1/flink-worker-kill\" stream && chmod -R u+w stream"
        " && sqlite3 stream/history.sqlite \"UPDATE query_runs SET copies = 2 WHERE first = "
        "10000000;"
        " DELETE FROM query_runs WHERE first IN (21000000, 50000000);"
        " UPDATE queries SET answer = answer - 76 WHERE shape = 'count'\"",
        0);
    write_entry("'finding': 'flink-iceberg/duplicate-row/IcebergSink/any/kill', 'reason': 'known',"
                " 'kinds': ['duplicate-row']");
    ASSERT_RUN("check stream --accept known.json", 1, "lost-write: ");
}

static void test_an_entry_names_a_finding_or_a_gap(void)
{
    folders_make_case("any", FOLDERS_CLEAN, "{}");
    write_entry("'reason': 'known'");
    ASSERT_RUN("check any --accept known.json", 2,
               "accepted[0]: it needs one of the keys \"cause\", \"finding\" and \"gap\"");
    write_entry("'reason': 'known', 'gap': 'lake/test', 'kinds': ['lost-write']");
    ASSERT_RUN("check any --accept known.json", 2, "accepted[0]: a gap has no");
}

TESTING_MAIN(TEST(test_an_entry_covers_only_its_kinds),
             TEST(test_an_entry_without_kinds_covers_the_one_in_its_signature),
             TEST(test_an_entry_excuses_no_doubt),
             TEST(test_rows_that_a_stream_lost_beside_a_known_duplicate_fail_the_gate),
             TEST(test_an_entry_names_a_finding_or_a_gap))
