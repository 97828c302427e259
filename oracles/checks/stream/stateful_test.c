/* The source has 1:5, 2:6 and 1:7, as key:amount. The job sums the amounts of each key. */
#include "base/names.h"
#include "dev/testing/notation.h"
#include "dev/testing/testing.h"
#include "history/sink_logs.h"
#include "history/stream_history.h"
#include "model/row.h"

#define RIGHT "1:12 2:6"
#define COLUMNS "'columns': [{'name': 'k', 'type': 'long'}, {'name': 'n', 'type': 'long'}]"
#define EXPECT ", 'expect': 'SELECT k, sum(n) FROM amounts GROUP BY k'"
#define VOLATILE ", 'volatile': true"
#define KEY ", 'key': ['k']"

/* It is the second sink. The first is always right. */
struct story {
    const char *keys;     /* more of its declaration */
    const char *versions; /* with | between them */
    const char *runs;     /* the same, of what the runs with no fault left; or NULL */
    const char *script;
    const char *type; /* of its sums, if not long */
};

static void add_source(struct history *history, const GArray *no_keys)
{
    const char *const rows[] = {"{\"k\":1,\"n\":5}", "{\"k\":2,\"n\":6}", "{\"k\":1,\"n\":7}"};
    struct source_record records[G_N_ELEMENTS(rows)];
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
        records[i] = (struct source_record){ROW_IDS_PER_OPERATION + i, .row = (char *)rows[i]};
        g_ptr_array_add(list, &records[i]);
    }
    history_invoke(history, 1, "writer-1", OP_PRODUCE, PHASE_LOAD, no_keys);
    stream_history_generated_batch(history, &(struct generated_batch){1, 0, list});
    history_complete(history, 1, &(struct op_ending){OUTCOME_OK});
    stream_history_source(history, 0, 0, ROW_IDS_PER_OPERATION, list->len);
    history_fact(history, "source", "read");
    history_fact(history, "drain", "complete");
}

/* `known` has each row that has an id, with its copy. */
static struct tally *name_rows(struct history *history, int sink, const char *rows,
                               GPtrArray *known)
{
    struct tally *ids = tally_new();
    g_autoptr(cJSON) copies = cJSON_CreateObject();
    g_auto(GStrv) words = g_strsplit(rows, " ", 0);
    for (char **word = words; *word; word++) {
        json_add_int(copies, g_strdelimit(*word, ":", '\t'), 1);
        g_autofree char *name = g_strdup_printf("%s %d", *word, (int)json_int(copies, *word));
        if (!names_have(known, name))
            stream_history_sink_row(history, sink, known->len, *word, json_int(copies, *word));
        names_add(known, name);
        tally_add(ids, names_find(names_of(known), name), 1);
    }
    return ids;
}

static void add_scan(struct history *history, int64_t op, enum op_kind kind, const char *version,
                     const struct stream_history_answer *answer)
{
    g_autoptr(GArray) no_keys = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_usleep(2);
    history_invoke(history, op, "auditor", kind, PHASE_AUDIT, no_keys);
    stream_history_operation_sink(history, op, answer->sink);
    history_complete(history, op, &(struct op_ending){OUTCOME_OK, version});
    stream_history_query(history, op, answer);
}

static void add_versions(struct history *history, int sink, const char *text)
{
    g_autoptr(GPtrArray) known = names_new();
    g_autoptr(GArray) no_strays = g_array_new(FALSE, FALSE, sizeof(struct stray));
    g_auto(GStrv) versions = g_strsplit(text, " | ", 0);
    g_autoptr(cJSON) entry = json_literal("{'version': 's%d-0', 'retained': true}", sink);
    history_commit(history, sink_logs_position(sink, 0), entry);
    for (int i = 1; versions[i - 1]; i++) {
        g_autofree char *version = g_strdup_printf("s%d-%d", sink, i);
        json_set_copy(entry, "parent", json_get(entry, "version"));
        json_set_text(entry, "version", version);
        history_commit(history, sink_logs_position(sink, i), entry);
        g_autoptr(tally_t) rows = name_rows(history, sink, versions[i - 1], known);
        struct stream_history_answer answer = {.rows = rows, .samples = no_strays, .sink = sink};
        add_scan(history, 100 * (sink + 1) + i, OP_TIME_TRAVEL, version, &answer);
        if (!versions[i])
            add_scan(history, 100 * (sink + 1) + 99, OP_READ, version, &answer);
    }
}

static void add_run(struct history *history, int run, int sink, const char *rows)
{
    g_auto(GStrv) words = g_strsplit(rows, " ", 0);
    for (char **word = words; *word; word++)
        stream_history_reference_row(history, run, sink, g_strdelimit(*word, ":", '\t'));
}

static cJSON *judge_story(struct story story)
{
    g_autofree char *text = g_strdup_printf(
        "{'format': 2, 'name': 'test', 'seed': '1', 'stack_name': 'lake', 'stack': {'claims':"
        " {'exactly-once': '', 'snapshot-isolation': ''}}, 'scenario': {'workload': {'name':"
        " 'append'}, 'stream': {'topics': 1, 'partitions': 1}}, 'tables': {'sources': [{'name':"
        " 'amounts', " COLUMNS "}], 'sinks': [{'name': 'first', " COLUMNS EXPECT "}, {'name':"
        " 'sums', 'columns': [{'name': 'k', 'type': 'long'}, {'name': 'n', 'type': '%s'}]%s}]}}",
        story.type ? story.type : "long", story.keys);
    g_autoptr(cJSON) plan = testing_json(text);
    g_autoptr(GArray) no_keys = g_array_new(FALSE, FALSE, sizeof(int64_t));
    struct history *history = notation_begin(plan);
    add_source(history, no_keys);
    add_versions(history, 0, RIGHT);
    add_versions(history, 1, story.versions);
    g_auto(GStrv) runs = g_strsplit(story.runs ? story.runs : "", " | ", 0);
    for (int run = 0; runs[run]; run++) {
        stream_history_reference_run(history, run, NULL);
        add_run(history, run, 0, RIGHT);
        add_run(history, run, 1, runs[run]);
    }
    return notation_end(history, plan, story.script ? story.script : "", true);
}

/* The verdict, the kinds of anomaly, and then all words of the result. */
static void expect(struct story story, const char *start, const char *words)
{
    cJSON *result = judge_story(story);
    g_autofree char *whole = cJSON_PrintUnformatted(result);
    g_autofree char *verdict = g_strdup(json_text(result, "verdict"));
    g_autofree char *kinds = notation_kinds(result);
    g_autofree char *found = g_strconcat(verdict, *kinds ? " " : "", kinds, NULL);
    ASSERT_TEXT(found, start);
    ASSERT_CONTAINS(whole, words);
}

static void test_a_sink_is_held_to_its_expect(void)
{
    expect((struct story){EXPECT KEY, "1:5 | " RIGHT}, "pass", "\"reference\":\"expect\"");
    expect((struct story){EXPECT KEY, "1:5 | 1:17 2:6"}, "violation corrupt-row",
           "such as (1, 17) in place of (1, 12)");
    expect((struct story){EXPECT, RIGHT " 2:6"}, "violation duplicate-row",
           "brings copy 2 of the row (2, 6)");
    expect((struct story){EXPECT, "1:12"}, "violation lost-write", "sums lacks rows");
    expect((struct story){EXPECT, RIGHT " 3:1"}, "violation phantom-row", "such as (3, 1)");
    expect((struct story){EXPECT, ""}, "violation lost-write", "2 in all");
}

static void test_every_version_is_checked_whatever_the_last_holds(void)
{
    expect((struct story){EXPECT KEY, "1:5 1:12 | " RIGHT}, "violation duplicate-row",
           "which has the same key");
    expect((struct story){EXPECT, "2:6 | 1:12 | " RIGHT}, "violation lost-write",
           "gone from the later version s1-2");
}

static void test_every_sink_has_its_log_checked(void)
{
    expect((struct story){EXPECT, RIGHT,
                          .script = "INSERT INTO damaged_files VALUES"
                                    " (1000000001, 'a.parquet', 9, NULL)"},
           "violation dangling-file", "in sums, version s1-1");
    expect((struct story){EXPECT, "2:6 | " RIGHT,
                          .script = "INSERT INTO commit_files VALUES (1000000001, 'added', 'a'),"
                                    " (1000000002, 'added', 'a')"},
           "violation duplicate-commit", "in sums, the file a was committed twice");
}

static void test_without_an_expect_the_runs_must_agree_to_be_a_reference(void)
{
    expect((struct story){"", RIGHT, RIGHT " | 2:6 1:12"}, "pass", "fault-free-runs");
    expect((struct story){"", "1:12", RIGHT " | " RIGHT}, "violation lost-write", "with no fault");
    expect((struct story){"", RIGHT, RIGHT " | 1:7 2:6"}, "inconclusive", "not deterministic");
    expect((struct story){"", "1:12", RIGHT " | " RIGHT " | 1:12"}, "inconclusive", "not determin");
    expect((struct story){"", RIGHT, RIGHT}, "inconclusive", "too few runs");
    expect((struct story){"", RIGHT, RIGHT " | " RIGHT " | " RIGHT,
                          "UPDATE reference_runs SET error = 'Broken' WHERE run = 2"},
           "inconclusive", "a run with no fault failed: Broken");
    expect((struct story){"", "", " | "}, "inconclusive", "the records give sums no row");
    expect((struct story){", 'unchecked': ['n']", RIGHT, "1:0 2:0 | 1:1 2:1"}, "pass", "");
}

static void test_floats_may_differ_by_rounding_and_by_no_more(void)
{
    expect((struct story){EXPECT KEY, "1:12.0000000000001 2:5.9999999999999", .type = "double"},
           "pass", "");
    expect((struct story){EXPECT KEY, "1:12.000001 2:6", .type = "double"}, "violation corrupt-row",
           "in place of (1, 12)");
    expect((struct story){EXPECT KEY, "1:12.000001 2:6", .type = "float"}, "pass", "");
    expect((struct story){EXPECT, RIGHT " 2:6.0000000000001", .type = "double"},
           "violation duplicate-row", "");
    expect((struct story){"", "1:0", "1:1e-13 | 1:-2e-13", .type = "double"}, "pass", "");
}

static void test_a_difference_in_a_volatile_sink_is_no_violation_and_no_pass(void)
{
    expect((struct story){VOLATILE, RIGHT, RIGHT " | " RIGHT}, "pass", "");
    expect((struct story){VOLATILE, "1:12", RIGHT " | " RIGHT}, "inconclusive", "the clock");
    expect((struct story){VOLATILE EXPECT, RIGHT, "1:12 | 1:12"}, "inconclusive", "the clock");
}

static void test_wrong_logic_is_told_from_what_a_fault_did(void)
{
    expect((struct story){EXPECT, "1:5 2:6", "1:5 2:6 | 1:5 2:6"}, "violation rollup-mismatch",
           "lake/rollup-mismatch/expect:sums/any/no-fault");
    expect((struct story){EXPECT, "1:5 2:6 2:6", "1:5 2:6 | 1:5 2:6"},
           "violation duplicate-row rollup-mismatch", "");
}

static void test_the_job_is_not_blamed_for_a_source_that_lost_a_record(void)
{
    expect((struct story){EXPECT, RIGHT, .script = "UPDATE source_runs SET count = 2"},
           "violation lost-write", "lake/lost-write/source/");
    expect((struct story){EXPECT, RIGHT,
                          .script = "INSERT INTO source_runs VALUES (0, 1000002, 1, 0)"},
           "inconclusive", "once each and in order");
}

TESTING_MAIN(TEST(test_a_sink_is_held_to_its_expect),
             TEST(test_every_version_is_checked_whatever_the_last_holds),
             TEST(test_every_sink_has_its_log_checked),
             TEST(test_without_an_expect_the_runs_must_agree_to_be_a_reference),
             TEST(test_floats_may_differ_by_rounding_and_by_no_more),
             TEST(test_a_difference_in_a_volatile_sink_is_no_violation_and_no_pass),
             TEST(test_wrong_logic_is_told_from_what_a_fault_did),
             TEST(test_the_job_is_not_blamed_for_a_source_that_lost_a_record))
