/* A stream's story names the source's record, the checkpoint and the commit. */
#include "dev/testing/stream_notation.h"
#include "dev/testing/testing.h"

#define THREE_BATCHES "send 0 +1 +2; send 1 +3; send 0 +4; "
#define ALL "[1.0 1.1 2.0 3.0]"

/* What the source and the inspector have told. */
#define TOLD                                                                               \
    "CREATE TABLE source_partitions AS SELECT 0 AS lane, 'orders' AS topic, 0 AS number"   \
    " UNION SELECT 1, 'orders', 1;"                                                        \
    "CREATE TABLE source_places AS SELECT first, count, 40 + 10 * rowid AS first_offset,"  \
    " NULL AS transaction_name FROM source_runs WHERE sink = 0;"                           \
    "CREATE TABLE commit_checkpoints AS SELECT position, 'checkpoint ' || (position + 10)" \
    " AS checkpoint FROM commits WHERE position > 0;"
#define AT_51 "has record 1000001 in topic orders, partition 0, at offset 51"

/* Compares what the source and the table do in the first story of that kind. */
static void assert_story(const char *text, const char *script, const char *kind,
                         const char *expected)
{
    g_autoptr(cJSON) result = stream_notation_judge_edited(text, script);
    const cJSON *anomaly = json_first(json_get(result, "anomalies"));
    while (anomaly && !json_is(anomaly, "kind", kind))
        anomaly = anomaly->next;
    g_autoptr(GString) told = g_string_new(NULL);
    JSON_EACH (line, json_get(json_get(anomaly, "witness"), "story")) {
        if (json_is(line, "actor", "source") || json_is(line, "actor", "table"))
            g_string_append_printf(told, "%s%s", told->len ? " | " : "", json_text(line, "text"));
    }
    ASSERT_TEXT(told->str, expected);
}

static void test_a_duplicate_names_both_commits(void)
{
    assert_story(THREE_BATCHES "auditor: scan 1 [1.0 1.1]; auditor: scan 2 [1.0 1.1 2.0];"
                               "auditor: scan 3 [1.0 1.1 1.1 2.0 3.0]",
                 TOLD, "duplicate-row",
                 AT_51 " | version 1 (checkpoint 11) brings record 1000001 | version 3 (checkpoint "
                       "13) brings record 1000001 again; the table then has it 2 times");
}

static void test_a_loss_names_the_commit_that_went_past_it_in_its_own_partition(void)
{
    assert_story(THREE_BATCHES "auditor: scan 1 [1.0 2.0]; auditor: scan 2 [1.0 2.0 3.0];"
                               "auditor: scan 3 [1.0 2.0 3.0]",
                 TOLD, "lost-write",
                 AT_51 " | version 2 (checkpoint 12) skips record 1000001: it has later records of "
                       "that partition");
}

static void test_a_prefix_that_shrinks_names_a_record_and_the_commit_that_removed_it(void)
{
    assert_story(THREE_BATCHES "auditor: scan 1 [1.0 1.1]; auditor: scan 2 [1.0];"
                               "auditor: scan 3 " ALL,
                 TOLD, "lost-write",
                 AT_51 " | version 1 (checkpoint 11) brings record 1000001"
                       " | version 2 (checkpoint 12) removes record 1000001"
                       " | version 3 (checkpoint 13) brings record 1000001");
}

static void test_no_commit_is_singled_out_among_versions_that_were_not_scanned(void)
{
    assert_story(THREE_BATCHES "auditor: scan 3 [1.0 1.1! 2.0 3.0]", TOLD, "corrupt-row",
                 AT_51 " | one of the 3 versions from 1 (checkpoint 11) to 3 (checkpoint 13) "
                       "brings record 1000001");
    assert_story(THREE_BATCHES "auditor: scan 1 [1.0 1.1! 2.0 3.0]",
                 TOLD "UPDATE commits SET parent = 'gone' WHERE position = 1", "corrupt-row",
                 AT_51 " | version 1 (checkpoint 11), or an earlier one that the log lacks, "
                       "brings record 1000001");
}

static void test_both_records_of_a_key_are_followed(void)
{
    assert_story(
        "upsert; send 0 +1; send 0 -1 +3; auditor: scan 1 [1.0]; auditor: scan 2 [1.0 2.1]",
        TOLD "UPDATE source_places SET first_offset = NULL, transaction_name = 't' || rowid",
        "resurrected-row",
        "has record 1000000 in topic orders, partition 0, in transaction t1"
        " | has record 2000000 in topic orders, partition 0, in transaction t2"
        " | version 1 (checkpoint 11) brings record 1000000"
        " | version 2 (checkpoint 12) goes past record 2000000, which is a delete");
}

static void test_the_source_may_have_a_record_twice_or_not_at_all(void)
{
    assert_story("send 0 +1 twice; auditor: scan 1 [1.0 1.0 1.0]", TOLD, "duplicate-row",
                 "has record 1000000 in topic orders, partition 0, at offset 50, and again at "
                 "offset 60 | version 1 (checkpoint 11) brings record 1000000; the table then has "
                 "it 3 times");
    assert_story("send 0 +1 dropped; send 0 +2; auditor: scan 1 [1.0 2.0]", TOLD, "phantom-row",
                 "has no record 1000000 in topic orders, partition 0"
                 " | version 1 (checkpoint 11) brings record 1000000");
}

static void test_a_row_of_another_sink_is_not_looked_for_in_the_audited_log(void)
{
    assert_story("declared; " THREE_BATCHES "auditor: scan 1 " ALL
                 "; auditor: other ? [1.1 2.0 3.0]",
                 TOLD "UPDATE declared_rows SET record = 1000001 WHERE write_id = 1000000",
                 "lost-write", AT_51);
}

static void test_silent_drivers_still_leave_the_place_and_the_commit(void)
{
    assert_story(THREE_BATCHES "auditor: scan 1 [1.0 2.0 3.0]", "", "lost-write",
                 "has record 1000001 in lane 0, after 1 others"
                 " | version 1 skips record 1000001: it has later records of that partition");
}

static void test_a_file_that_is_committed_twice_names_both_checkpoints(void)
{
    g_autoptr(cJSON) result = stream_notation_judge_edited(
        "upsert; send 0 +1; adds f in 1; adds f in 2; auditor: scan 2 [1.0]", TOLD);
    ASSERT_CONTAINS(json_text(json_first(json_get(result, "anomalies")), "explanation"),
                    "in versions 1 (checkpoint 11) and 2 (checkpoint 12)");
}

static void test_a_file_that_is_gone_is_told_with_the_last_fault(void)
{
    g_autoptr(cJSON) result = stream_notation_judge_edited(
        THREE_BATCHES "fault failover; auditor: scan 3 " ALL,
        "INSERT INTO damaged_files VALUES (3, 'list.avro', NULL, NULL);");
    const cJSON *anomaly = json_find(json_get(result, "anomalies"), "kind", "dangling-file");
    ASSERT_TEXT(json_text(json_first(json_get(json_get(anomaly, "witness"), "story")), "actor"),
                "fault");
}

TESTING_MAIN(TEST(test_a_file_that_is_gone_is_told_with_the_last_fault),
             TEST(test_a_duplicate_names_both_commits),
             TEST(test_a_loss_names_the_commit_that_went_past_it_in_its_own_partition),
             TEST(test_a_prefix_that_shrinks_names_a_record_and_the_commit_that_removed_it),
             TEST(test_no_commit_is_singled_out_among_versions_that_were_not_scanned),
             TEST(test_both_records_of_a_key_are_followed),
             TEST(test_the_source_may_have_a_record_twice_or_not_at_all),
             TEST(test_a_row_of_another_sink_is_not_looked_for_in_the_audited_log),
             TEST(test_silent_drivers_still_leave_the_place_and_the_commit),
             TEST(test_a_file_that_is_committed_twice_names_both_checkpoints))
