#include "dev/testing/statement_notation.h"
#include "dev/testing/testing.h"

#include <string.h>

#define V "{'columns': {'v': 'long'}}"
#define WITH_STACK(columns, stack) "{'columns': " columns ", 'stack': " stack "}"
#define ANSWER(question, legal) "{'answers': {'" question "': {'legal': " legal "}}}"
#define SERIALIZABLE WITH_STACK("{'v': 'long'}", "{'claims': {'serializable': ''}}")

/* clang-format off */
#define ROW_OF(key, v) "{'key': " #key ", 'write_id': 1, 'v': " v "}"
#define ROW(key, v) ROW_OF(key, #v)
#define APPEND(...) "{'kind': 'append', 'values': [" __VA_ARGS__ "]},"
#define SCAN(...) "{'kind': 'read', 'gives': [" __VA_ARGS__ "]}"
#define NINE_AND_NULL "[" APPEND(ROW(1, 9) "," ROW(2, null))

static void test_a_predicate_leaves_what_does_not_match(void)
{
#define DELETE_OTHERS NINE_AND_NULL "{'kind': 'delete', 'where': ['<>', 'v', 9]},"
    ASSERT_STATEMENTS(V, DELETE_OTHERS SCAN(ROW(1, 9) "," ROW(2, null)) "]", "");
    ASSERT_STATEMENTS(V, DELETE_OTHERS SCAN(ROW(1, 9)) "]", "lost-write");
    const char *either =
        WITH_STACK("{'v': 'long'}", ANSWER("null-comparison", "['unknown', 'two-valued']"));
    ASSERT_STATEMENTS(either, DELETE_OTHERS SCAN(ROW(1, 9)) "]", "");
    ASSERT_STATEMENTS(either, DELETE_OTHERS SCAN(ROW(1, 9) "," ROW(2, null)) "]", "");
    ASSERT_STATEMENTS(either, DELETE_OTHERS SCAN("") "]", "lost-write");
}

static void test_nan_has_the_order_that_the_stack_gives_it(void)
{
#define NAN_ABOVE "[" APPEND(ROW_OF(1, "'NaN'")) "{'kind': 'read', 'where': ['>', 'v', 5], 'gives': "
    const char *unordered = WITH_STACK("{'v': 'double'}", ANSWER("nan-comparison", "['unordered']"));
    ASSERT_STATEMENTS("{'columns': {'v': 'double'}}", NAN_ABOVE "[" ROW_OF(1, "'nan'") "]}]", "");
    ASSERT_STATEMENTS("{'columns': {'v': 'double'}}", NAN_ABOVE "[]}]", "engines-disagree");
    ASSERT_STATEMENTS(unordered, NAN_ABOVE "[]}]", "");
    ASSERT_STATEMENTS(unordered, NAN_ABOVE "[" ROW_OF(1, "'NaN'") "]}]", "engines-disagree");
}

static void test_long_numbers_are_compared_without_rounding(void)
{
#define NEIGHBOURS "[" APPEND(ROW_OF(1, "'9007199254740992'") "," ROW_OF(2, "'9007199254740993'"))
    ASSERT_STATEMENTS(V, NEIGHBOURS "{'kind': 'read', 'where': ['>', 'v', '9007199254740992'],"
                      " 'aggregates': [['count'], ['max', 'v']], 'gives': [{'0': '1', '1': '9007199254740993'}]}]", "");
    ASSERT_STATEMENTS(V, NEIGHBOURS "{'kind': 'read', 'aggregates': [['max', 'v']],"
                      " 'gives': [{'0': '9007199254740992'}]}]", "engines-disagree");
}

static void test_an_upsert_of_one_column_must_take(void)
{
#define FILL_NULL NINE_AND_NULL "{'kind': 'merge', 'values': [" ROW(2, 5) "]"
    ASSERT_STATEMENTS(V, FILL_NULL "}," SCAN(ROW(1, 9) "," ROW(2, 5)) "]", "");
    ASSERT_STATEMENTS(V, FILL_NULL "}," SCAN(ROW(1, 9) "," ROW(2, null)) "]", "lost-write");
    ASSERT_STATEMENTS(V, FILL_NULL ", 'commits': 0}," SCAN(ROW(1, 9) "," ROW(2, null)) "]", "lost-write");
    ASSERT_STATEMENTS(V, NINE_AND_NULL "{'kind': 'merge', 'values': [" ROW(1, 9) "], 'commits': 0}]", "");
}

static void test_a_repeated_source_key_leaves_one_row(void)
{
#define TWICE "[" APPEND(ROW(1, 9)) "{'kind': 'merge', 'values': [" ROW(1, 5) "," ROW(1, 6) "]"
    ASSERT_STATEMENTS(V, TWICE "}," SCAN(ROW(1, 5)) "]", "");
    ASSERT_STATEMENTS(V, TWICE "}," SCAN(ROW(1, 6)) "]", "");
    ASSERT_STATEMENTS(V, TWICE ", 'clauses': [{'when': 'matched', 'if': ['=', 'source.v', 6], 'then': 'delete'}]},"
                      SCAN(ROW(1, 9)) "]", "");
    ASSERT_STATEMENTS(V, TWICE ", 'ends': 'unknown', 'commits': 0}," SCAN(ROW(1, 9)) "]", "");
    ASSERT_STATEMENTS(V, TWICE "}," SCAN(ROW(1, 5) "," ROW(1, 6)) "]", "duplicate-row");
}

static void test_the_first_clause_that_fits_acts(void)
{
#define CLAUSES NINE_AND_NULL "{'kind': 'merge', 'values': [" ROW(1, 5) "," ROW(3, 7) "], 'clauses': [" \
    "{'when': 'matched', 'if': ['=', 'source.v', 5], 'then': 'update', 'add': {'v': 1}}," \
    "{'when': 'matched', 'then': 'delete'}, {'when': 'not-matched-by-source', 'then': 'delete'}]},"
    ASSERT_STATEMENTS(V, CLAUSES SCAN(ROW(1, 10)) "]", "");
    ASSERT_STATEMENTS(V, CLAUSES SCAN("") "]", "lost-write");
    ASSERT_STATEMENTS(V, CLAUSES SCAN(ROW(1, 10) "," ROW(2, null)) "]", "resurrected-row");
    ASSERT_STATEMENTS(V, CLAUSES SCAN(ROW(1, 10) "," ROW(3, 7)) "]", "phantom-row");
}

static void test_a_row_outside_a_merges_condition_matches_nothing(void)
{
#define FILLS_NULLS NINE_AND_NULL "{'kind': 'merge', 'where': ['is-null', 'v'], 'values': [" ROW(1, 5) "," ROW(2, 6) "]},"
    ASSERT_STATEMENTS(V, FILLS_NULLS SCAN(ROW(1, 9) "," ROW(1, 5) "," ROW(2, 6)) "]", "");
    ASSERT_STATEMENTS(V, FILLS_NULLS SCAN(ROW(1, 5) "," ROW(2, 6)) "]", "lost-write");
}

static void test_maintenance_keeps_every_value(void)
{
#define COMPACTED "[" APPEND(ROW(1, 9)) SCAN(ROW(1, 9)) ", {'kind': 'compact'},"
    ASSERT_STATEMENTS(V, COMPACTED SCAN(ROW(1, 9)) "]", "");
    ASSERT_STATEMENTS(V, "[{'kind': 'compact', 'ends': 'fail', 'commits': 1}]", "failed-write-applied");
#define IN_STEPS "{'stack': {'variations': {'v': {'option': 'steps', 'commits_in_steps': true}}}}"
    ASSERT_STATEMENTS(IN_STEPS, "[{'kind': 'compact', 'options': {'steps': 2}, 'ends': 'fail', 'commits': 1}]", "");
    ASSERT_STATEMENTS(IN_STEPS, "[{'kind': 'compact', 'options': {'size': 2}, 'ends': 'fail', 'commits': 1}]", "failed-write-applied");
    ASSERT_STATEMENTS(V, COMPACTED SCAN(ROW(1, null)) "]", "maintenance-changed-data");
}

static void test_null_inside_is_not_empty(void)
{
    const char *nested = "{'columns': {'v': 'struct<l: list<int>>'}}";
    ASSERT_STATEMENTS(nested, "[" APPEND(ROW_OF(1, "{}")) SCAN(ROW_OF(1, "{'l': null}")) "]", "");
    ASSERT_STATEMENTS(nested, "[" APPEND(ROW_OF(1, "{}")) SCAN(ROW_OF(1, "{'l': []}")) "]", "corrupt-row");
    ASSERT_STATEMENTS(nested, "[" APPEND(ROW_OF(1, "{}")) SCAN(ROW(1, null)) "]", "corrupt-row");
}

static void test_rivals_may_not_both_update_a_row(void)
{
#define RIVALS(first, second) "[" APPEND(ROW(1, 9)) "{'where': ['=', 'key', 1], " first "}," \
    "{'where': ['=', 'key', 1], 'handle': 1, " second "},"
#define ADD "'kind': 'update', 'add': {'v': 1}"
    ASSERT_STATEMENTS(V, RIVALS(ADD, ADD) SCAN(ROW(1, 11)) "]", "");
    ASSERT_STATEMENTS(V, RIVALS(ADD, ADD) SCAN(ROW(1, 10) "," ROW(1, 10)) "]", "lost-update");
    ASSERT_STATEMENTS(V, RIVALS("'kind': 'delete'", "'kind': 'delete'") SCAN("") "]", "");
    ASSERT_STATEMENTS(V, RIVALS("'kind': 'delete'", ADD) SCAN(ROW(1, 10)) "]", "lost-update");
    ASSERT_STATEMENTS(V, RIVALS(ADD, "'kind': 'recompute', 'add': {'v': 1}, 'read': [" ROW(1, 9) "], 'gives': [" ROW(1, 10) "]")
                      SCAN(ROW(1, 10)) "]", "lost-update lost-write");
}

static void test_a_recompute_acts_on_a_version_that_gives_its_read(void)
{
#define RECOMPUTE "{'kind': 'recompute', 'where': ['>', 'v', 0], 'add': {'v': 1}, 'read': [" ROW(1, 9) "], 'gives': [" ROW(1, 10) "]"
    ASSERT_STATEMENTS(V, "[" APPEND(ROW(1, 9)) "{'kind': 'delete', 'where': ['=', 'key', 1]}," RECOMPUTE
                      ", 'handle': 1, 'untagged': true}," SCAN(ROW(1, 10)) "]", "lost-update");
    ASSERT_STATEMENTS(V, "[" APPEND(ROW(1, 9)) "{'kind': 'replace', 'values': [" ROW(1, 9) "]}," RECOMPUTE
                      ", 'handle': 1}," SCAN(ROW(1, 10)) "]", "");
    ASSERT_STATEMENTS(SERIALIZABLE, "[" APPEND(ROW(1, 9)) RECOMPUTE "}, {'kind': 'overwrite', 'handle': 1,"
                      " 'where': ['>', 'v', 9], 'values': [" ROW(2, 1) "]}," SCAN(ROW(1, 10) "," ROW(2, 1)) "]", "write-skew");
}

static void test_write_skew_needs_a_cycle(void)
{
#define MISSES_APPEND "[" APPEND(ROW(1, 9)) APPEND(ROW(2, 9))
#define LATE_DELETE "{'kind': 'delete', 'where': ['=', 'v', 9], 'handle': 1}," SCAN(ROW(2, 9)) "]"
    ASSERT_STATEMENTS(SERIALIZABLE, MISSES_APPEND LATE_DELETE, "");
    ASSERT_STATEMENTS(SERIALIZABLE, MISSES_APPEND SCAN(ROW(1, 9) "," ROW(2, 9)) "," LATE_DELETE, "write-skew");
#define TWO_INSERTS "[{'kind': 'merge', 'values': [" ROW(1, 5) "]}," \
    "{'kind': 'merge', 'handle': 0, 'values': [" ROW(1, 6) "]}," SCAN(ROW(1, 5) "," ROW(1, 6)) "]"
    ASSERT_STATEMENTS(SERIALIZABLE, TWO_INSERTS, "write-skew");
    ASSERT_STATEMENTS(V, TWO_INSERTS, "");
    ASSERT_STATEMENTS(SERIALIZABLE, "[{'kind': 'merge', 'values': [" ROW(1, 5) "]}," APPEND(ROW(2, 9))
                      "{'kind': 'merge', 'handle': 0, 'values': [" ROW(1, 6) "]}," SCAN(ROW(1, 5) "," ROW(1, 6) "," ROW(2, 9)) "]", "write-skew");
}

static void test_a_column_that_is_added_again_is_empty(void)
{
#define READDED "[" APPEND(ROW(1, 9)) SCAN(ROW(1, 9)) "," "{'kind': 'drop-column', 'column': 'v'}," \
    "{'kind': 'add-column', 'column': 'v', 'type': 'long'},"
    ASSERT_STATEMENTS(V, READDED SCAN(ROW(1, null)) "]", "");
#define OLD_NINES READDED "{'kind': 'time-travel', 'at': 1, 'where': ['=', 'v', 9], 'gives': "
    ASSERT_STATEMENTS(V, OLD_NINES "[" ROW(1, 9) "]}]", "");
    ASSERT_STATEMENTS(V, OLD_NINES "[]}]", "engines-disagree");
    ASSERT_STATEMENTS(V, READDED SCAN(ROW(1, 9)) "]", "maintenance-changed-data");
}

static void test_a_rollback_treats_the_schema_as_the_stack_says(void)
{
#define ROLLED_BACK "[" APPEND(ROW(1, 9)) "{'kind': 'rename-column', 'column': 'v', 'name': 'w'}," \
    "{'kind': 'rollback', 'to': 1},"
    const char *restores = WITH_STACK("{'v': 'long'}", ANSWER("rollback-schema", "['restored']"));
    ASSERT_STATEMENTS(V, ROLLED_BACK SCAN("{'key': 1, 'write_id': 1, 'w': 9}") "]", "");
    ASSERT_STATEMENTS(restores, ROLLED_BACK SCAN(ROW(1, 9)) "]", "");
    ASSERT_STATEMENTS(V, ROLLED_BACK "{'kind': 'read', 'names': ['key', 'write_id', 'v'], 'gives': [" ROW(1, 9) "]}]", "lost-write");
}

static void test_a_branch_has_rows_of_its_own(void)
{
#define BRANCHED "[" APPEND(ROW(1, 9)) "{'kind': 'branch', 'ref': 'b'}," \
    "{'kind': 'append', 'ref': 'b', 'values': [" ROW(2, 5) "]},"
    ASSERT_STATEMENTS(V, BRANCHED SCAN(ROW(1, 9)) ", {'kind': 'read', 'ref': 'b', 'gives': [" ROW(1, 9) "," ROW(2, 5) "]}]", "");
    ASSERT_STATEMENTS(V, BRANCHED "{'kind': 'read', 'ref': 'b', 'gives': [" ROW(1, 9) "]}]", "lost-write");
    ASSERT_STATEMENTS(V, BRANCHED SCAN(ROW(1, 9) "," ROW(2, 5)) "]", "phantom-row");
    ASSERT_STATEMENTS(V, "[" APPEND(ROW(1, 9)) "{'kind': 'delete', 'ref': 'none', 'where': ['=', 'v', 9], 'commits': 0}]", "");
}

static void test_a_transaction_is_committed_once(void)
{
#define LOAD(key, more) "{'kind': 'append', 'transaction': {'app': 'a', 'version': 1}, 'values': [" ROW(key, 9) "]" more "},"
    ASSERT_STATEMENTS(V, "[" LOAD(1, "") LOAD(2, ", 'commits': 0") SCAN(ROW(1, 9)) "]", "");
    ASSERT_STATEMENTS(V, "[" LOAD(1, "") LOAD(2, ", 'handle': 0") SCAN(ROW(1, 9) "," ROW(2, 9)) "]", "duplicate-commit");
    ASSERT_STATEMENTS(V, "[" LOAD(1, "") LOAD(2, "") SCAN(ROW(1, 9) "," ROW(2, 9)) "]", "duplicate-commit");
    ASSERT_STATEMENTS(V, "[" LOAD(1, ", 'commits': 0") SCAN("") "]", "lost-write");
}

static void test_only_a_drop_ends_a_table(void)
{
    ASSERT_STATEMENTS(V, "[" APPEND(ROW(1, 9)) "{'kind': 'drop'}, {'kind': 'create'}," SCAN("") "]", "");
    ASSERT_STATEMENTS(V, "[" APPEND(ROW(1, 9)) "{'kind': 'create', 'commits': 0}]", "lost-write");
    ASSERT_STATEMENTS(V, "[" APPEND(ROW(1, 9)) "{'kind': 'create'}, {'kind': 'drop'}]", "lost-write");
    ASSERT_STATEMENTS(V, "[" APPEND(ROW(1, 9)) "{'kind': 'compact', 'absent': true}]", "lost-write");
}

static void test_untagged_commits_are_told_by_their_rows(void)
{
#define SILENT(more) "{'kind': 'append', 'untagged': true, 'values': [" ROW(1, 9) "]" more "},"
    ASSERT_STATEMENTS(V, "[" SILENT(", 'ends': 'unknown'") SCAN(ROW(1, 9)) "]", "");
    ASSERT_STATEMENTS(V, "[" SILENT(", 'ends': 'fail', 'commits': 1") SCAN(ROW(1, 9)) "]", "failed-write-applied");
    ASSERT_STATEMENTS(V, "[" SILENT(", 'commits': 2") SCAN(ROW(1, 9) "," ROW(1, 9)) "]", "duplicate-commit");
    ASSERT_STATEMENTS(V, "[" SILENT("") "{'kind': 'read', 'untagged': true, 'gives': []}," SCAN(ROW(1, 9)) "]", "stale-read");
}

static void test_two_failed_writes_are_blamed_where_neither_explains_enough_alone(void)
{
#define APPLIED(more) "{" more ", 'untagged': true, 'ends': 'fail', 'commits': 1},"
    ASSERT_STATEMENTS("{'columns': {'v': 'long', 'w': 'long'}}",
                      "[" APPLIED("'kind': 'rename-column', 'column': 'v', 'name': 'x'")
                      APPLIED("'kind': 'drop-column', 'column': 'w'")
                      "{'kind': 'read', 'names': ['key', 'write_id', 'x'], 'gives': []}]", "failed-write-applied");
}

static void test_a_failed_write_is_blamed_though_it_shows_only_later(void)
{
#define LATER "{'kind': 'append', 'values': [" ROW(2, 9) "]},"
    ASSERT_STATEMENTS(V, "[" SILENT(", 'ends': 'fail', 'commits': 1") LATER SCAN(ROW(1, 9) "," ROW(2, 9)) "]", "failed-write-applied");
    ASSERT_STATEMENTS(V, "[" SILENT(", 'commits': 2") LATER SCAN(ROW(1, 9) "," ROW(1, 9) "," ROW(2, 9)) "]", "duplicate-commit");
    ASSERT_STATEMENTS(V, "[" SILENT(", 'ends': 'fail', 'commits': 1") LATER SCAN(ROW(2, 9) "," ROW(3, 9)) "]", "phantom-row");
}

static void test_the_head_goes_back_only_by_a_rollback(void)
{
#define TWO_APPENDS "[" APPEND(ROW(1, 9)) APPEND(ROW(2, 9))
    ASSERT_STATEMENTS(V, TWO_APPENDS "{'kind': 'rollback', 'to': 1, 'shows': 1}]", "");
    ASSERT_STATEMENTS(V, TWO_APPENDS "{'kind': 'expire', 'untagged': true, 'shows': 1}]", "lost-write");
    ASSERT_STATEMENTS(V, TWO_APPENDS "{'kind': 'rollback', 'to': 1, 'shows': 1}, {'kind': 'expire', 'shows': 0}]", "maintenance-changed-data");
}

static void test_a_story_has_the_rival_that_touched_no_wrong_row(void)
{
    g_autoptr(cJSON) result = statement_notation_judge(V, TWO_APPENDS
        "{'kind': 'rollback', 'to': 1, 'shows': 1}, {'kind': 'expire', 'handle': 2, 'shows': 0}]");
    g_autofree char *text = cJSON_PrintUnformatted(json_get(result, "anomalies"));
    ASSERT_CONTAINS(text, "rollback 3 ends ok");
}

static void test_a_gap_in_the_log_excuses_no_row(void)
{
#define GAP "[{'kind': 'append', 'unlogged': true, 'values': [" ROW(1, 9) "]}," APPEND(ROW(2, 9))
    ASSERT_STATEMENTS(V, GAP SCAN(ROW(1, 9) "," ROW(2, 9)) "]", "");
    ASSERT_STATEMENTS(V, GAP SCAN(ROW(2, 9)) "]", "lost-write");
}

static void test_a_vacuum_goes_by_the_age_of_the_next_version(void)
{
#define HOURS "{'kind': 'pass-time', 'ms': 7200000},"
#define DAMAGED "[{'kind': 'append', 'damaged': true, 'values': [" ROW(1, 9) "]},"
#define VACUUM "{'kind': 'vacuum', 'older_than_ms': 3600000}]"
    ASSERT_STATEMENTS(V, DAMAGED "{'kind': 'compact'}," HOURS VACUUM, "");
    ASSERT_STATEMENTS(V, DAMAGED APPEND(ROW(2, 9)) "{'kind': 'expire', 'keep': 1}]", "");
    ASSERT_STATEMENTS(V, DAMAGED APPEND(ROW(2, 9)) "{'kind': 'expire', 'keep': 2}]", "dangling-file");
    ASSERT_STATEMENTS(V, DAMAGED HOURS "{'kind': 'compact'}," VACUUM, "dangling-file");
    ASSERT_STATEMENTS(V, DAMAGED HOURS "{'kind': 'compact'}, {'kind': 'expire', 'older_than_ms': 3600000}]", "");
    ASSERT_STATEMENTS(V, DAMAGED "{'kind': 'compact'}, {'kind': 'expire', 'older_than_ms': 3600000}]", "dangling-file");
}

static void test_a_table_that_keeps_few_versions_by_itself_owes_no_older_one(void)
{
#define KEEPS(count) "{'columns': {'v': 'long'}, 'stack': {'table_format': {'keeps_versions': " #count "}}}"
    ASSERT_STATEMENTS(KEEPS(1), DAMAGED APPEND(ROW(2, 9)) "{'kind': 'compact'}]", "");
    ASSERT_STATEMENTS(KEEPS(3), DAMAGED APPEND(ROW(2, 9)) "{'kind': 'compact'}]", "dangling-file");
}
/* clang-format on */

static void assert_finding(const char *table, const char *ops, const char *finding)
{
    g_autoptr(cJSON) result = statement_notation_judge(table, ops);
    ASSERT_TEXT(json_text(json_first(json_get(result, "anomalies")), "finding"), finding);
}

static void test_a_signature_tells_what_is_peculiar_about_the_row(void)
{
    assert_finding(V, DELETE_OTHERS SCAN(ROW(1, 9)) "]",
                   "lake/lost-write/delete:null/any/no-fault");
    assert_finding(V, DAMAGED HOURS "{'kind': 'compact'}," VACUUM,
                   "lake/dangling-file/vacuum/any/no-fault");
    assert_finding(
        V,
        DAMAGED HOURS
        "{'kind': 'compact'}, {'kind': 'vacuum', 'older_than_ms': 3600000}, {'kind': 'clean-log'}]",
        "lake/dangling-file/vacuum/any/no-fault");
    assert_finding(V, DELETE_OTHERS SCAN(ROW(2, null)) "]", "lake/lost-write/delete/any/no-fault");
    assert_finding("{'columns': {'v': 'double'}}", NAN_ABOVE "[]}]",
                   "lake/engines-disagree/read:nan/any/no-fault");
    assert_finding("{'columns': {'v': 'long'}, 'partition_by': ['v']}",
                   COMPACTED SCAN(ROW(1, null)) "]",
                   "lake/maintenance-changed-data/compact:partition-long/any/no-fault");
}

/* Nothing but the times of the log's marks tells these commits apart. */
static void test_many_untagged_commits_that_nobody_read_are_decided(void)
{
    g_autoptr(GString) ops = g_string_new("[");
    for (int key = 0; key < 40; key++)
        g_string_append_printf(
            ops,
            "{'kind': 'merge', 'untagged': true, 'marked': true, 'values': [{'key': %d, 'v': %d}]},"
            " {'kind': 'compact', 'untagged': true, 'marked': true},",
            key % 3, key);
    g_string_append(ops, "{'kind': 'drop', 'untagged': true}]");
    g_autoptr(cJSON) result = statement_notation_judge(V, ops->str);
    g_autofree char *doubts = json_join(json_get(result, "doubts"));
    CU_ASSERT_PTR_NULL(json_first(json_get(result, "anomalies")));
    CU_ASSERT_PTR_NULL(strstr(doubts, "unverified"));
}

static void test_a_sum_that_overflows_is_not_judged(void)
{
    g_autoptr(cJSON) result = statement_notation_judge(
        V, "[" APPEND(
               ROW_OF(1, "'9223372036854775807'")) "{'kind': 'update', 'where': ['=', 'key', 1],"
                                                   " 'add': {'v': 1}}," SCAN(ROW(1, 0)) "]");
    ASSERT_TEXT(json_text(result, "verdict"), "inconclusive");
}

static void test_a_column_has_only_a_type_that_was_asked_for(void)
{
#define INT "{'columns': {'v': 'int'}}"
#define TYPED(type) "'table': {'columns': {'v': '" type "'}}}"
#define WIDEN "[{'kind': 'widen-column', 'column': 'v', 'type': 'long', "
    ASSERT_STATEMENTS(INT, "[{'kind': 'compact', " TYPED("int") "]", "");
    ASSERT_STATEMENTS(INT, "[{'kind': 'compact', " TYPED("string") "]", "corrupt-row");
    ASSERT_STATEMENTS(INT, "[{'kind': 'compact', " TYPED("long") "]", "corrupt-row");
    ASSERT_STATEMENTS(INT, WIDEN TYPED("long") "]", "");
    ASSERT_STATEMENTS(
        INT,
        "[{'kind': 'compact', " TYPED(
            "int") ", {'kind': 'widen-column', 'column': 'v', 'type': 'long', " TYPED("int") "]",
        "lost-write");
}

static void test_a_change_of_layout_takes_effect(void)
{
#define PLAIN "[{'kind': 'compact', 'table': {'partition_by': [], 'sort_by': []}}, "
#define REPARTITION \
    PLAIN "{'kind': 'repartition', 'partition_by': ['v', 'bucket(2, key)'], 'table': "
#define SET_ORDER PLAIN "{'kind': 'set-order', 'sort_by': ['v desc'], 'table': "
    ASSERT_STATEMENTS(V, REPARTITION "{'partition_by': ['bucket(2, key)', 'v']}}]", "");
    ASSERT_STATEMENTS(V, REPARTITION "{'partition_by': ['v', 'bucket(4, key)']}}]", "lost-write");
    ASSERT_STATEMENTS(V, SET_ORDER "{'sort_by': ['v desc']}}]", "");
    ASSERT_STATEMENTS(V, SET_ORDER "{'sort_by': ['v']}}]", "lost-write");
    ASSERT_STATEMENTS(V, SET_ORDER "{}}]", "");
}

static void test_the_two_zeros_may_be_equal_or_not(void)
{
#define DOUBLE "{'columns': {'v': 'double'}}"
#define MINUS_ZERO ROW_OF(1, "'-0.0'")
#define ZEROS(where) \
    "[" APPEND(MINUS_ZERO "," ROW(2, 0)) "{'kind': 'read', 'where': " where ", 'gives': ["
    ASSERT_STATEMENTS(DOUBLE, ZEROS("['=', 'v', 0]") MINUS_ZERO "," ROW(2, 0) "]}]", "");
    ASSERT_STATEMENTS(DOUBLE, ZEROS("['=', 'v', 0]") ROW(2, 0) "]}]", "");
    ASSERT_STATEMENTS(DOUBLE, ZEROS("['=', 'v', 0]") MINUS_ZERO "]}]", "engines-disagree");
    ASSERT_STATEMENTS(DOUBLE, ZEROS("['<', 'v', 0]") MINUS_ZERO "]}]", "");
    ASSERT_STATEMENTS(DOUBLE, ZEROS("['in', 'v', ['-0', 7]]") MINUS_ZERO "," ROW(2, 0) "]}]", "");
    ASSERT_STATEMENTS(DOUBLE, ZEROS("['<', 'v', 1]") ROW(2, 0) "]}]", "engines-disagree");
}

static void test_a_write_cannot_have_read_its_own_commit(void)
{
    ASSERT_STATEMENTS(
        V,
        "[" APPEND(ROW(1, 9)) SCAN(
            ROW(1, 9)) ", {'kind': 'recompute', 'where': ['=', 'v', 9],"
                       " 'add': {'v': 1}, 'read': [], 'gives': [], 'untagged': true}," SCAN("") "]",
        "engines-disagree");
}

static void test_a_retention_that_no_variation_lists_requires_only_the_head(void)
{
#define RETAINING(value)                                                                      \
    "{'columns': {'v': 'long'}, 'properties': {'keep': '" value "'}, 'stack': {'variations':" \
    " {'v': {'property': 'keep', 'values': ['a year'], 'keeps_ms': 31536000000}}}}"
    ASSERT_STATEMENTS(RETAINING("a year"),
                      DAMAGED HOURS "{'kind': 'compact'}, {'kind': 'clean-log'}]", "dangling-file");
    ASSERT_STATEMENTS(RETAINING("a minute"),
                      DAMAGED HOURS "{'kind': 'compact'}, {'kind': 'clean-log'}]", "");
}

static void test_a_statement_that_was_not_run_is_no_pass(void)
{
#define UNRUN(more) \
    NINE_AND_NULL "{'kind': 'delete', 'where': ['=', 'v', 9], 'ends': 'fail', " more "}]"
    static const struct {
        const char *ops;
        bool is_doubted;
    } cases[] = {
        {UNRUN("'error': 'Unsupported: the option x'"), true},
        {UNRUN("'error': 'Unsupported: the option x', 'optional': true"), false},
        {UNRUN("'error': 'there is no other version to go back to'"), true},
        {UNRUN("'error': 'ValueError: no'"), false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cJSON) result = statement_notation_judge(V, cases[i].ops);
        g_autofree char *doubts = json_join(json_get(result, "doubts"));
        CU_ASSERT_EQUAL(strstr(doubts, "delete 2 by actor was not run") != NULL,
                        cases[i].is_doubted);
    }
}

static void test_silent_maintenance_is_blamed_for_its_commit(void)
{
    assert_finding(
        V,
        "[{'kind': 'append', 'marked': true, 'values': [" ROW(1, 9) "]}," SCAN(
            ROW(1, 9)) ", {'kind': 'compact', 'untagged': true, 'marked': true}," SCAN("") "]",
        "lake/maintenance-changed-data/compact/any/no-fault");
}

static void test_an_unread_commit_is_named_as_another_suspect(void)
{
    g_autoptr(cJSON) result = statement_notation_judge(
        V, "[" APPEND(ROW(1, 9)) "{'kind': 'delete', 'where': ['=', 'v', 1]},"
                                 "{'kind': 'delete', 'where': ['=', 'v', 2]}," SCAN("") "]");
    const char *text = json_text(json_first(json_get(result, "anomalies")), "explanation");
    ASSERT_CONTAINS(text, "after delete 3");
    ASSERT_CONTAINS(text, "; delete 2 by");
}

static void test_a_null_is_the_trait_only_if_every_wrong_row_has_one(void)
{
    assert_finding(V, DELETE_OTHERS SCAN(ROW(1, 9)) "]",
                   "lake/lost-write/delete:null/any/no-fault");
    assert_finding(V, DELETE_OTHERS SCAN("") "]", "lake/lost-write/delete/any/no-fault");
}

TESTING_MAIN(
    TEST(test_a_story_has_the_rival_that_touched_no_wrong_row),
    TEST(test_a_failed_write_is_blamed_though_it_shows_only_later),
    TEST(test_two_failed_writes_are_blamed_where_neither_explains_enough_alone),
    TEST(test_a_null_is_the_trait_only_if_every_wrong_row_has_one),
    TEST(test_an_unread_commit_is_named_as_another_suspect),
    TEST(test_a_row_outside_a_merges_condition_matches_nothing),
    TEST(test_silent_maintenance_is_blamed_for_its_commit),
    TEST(test_a_predicate_leaves_what_does_not_match),
    TEST(test_nan_has_the_order_that_the_stack_gives_it),
    TEST(test_long_numbers_are_compared_without_rounding),
    TEST(test_an_upsert_of_one_column_must_take), TEST(test_a_repeated_source_key_leaves_one_row),
    TEST(test_the_first_clause_that_fits_acts), TEST(test_maintenance_keeps_every_value),
    TEST(test_null_inside_is_not_empty), TEST(test_rivals_may_not_both_update_a_row),
    TEST(test_a_recompute_acts_on_a_version_that_gives_its_read),
    TEST(test_write_skew_needs_a_cycle), TEST(test_a_column_that_is_added_again_is_empty),
    TEST(test_a_rollback_treats_the_schema_as_the_stack_says),
    TEST(test_a_branch_has_rows_of_its_own), TEST(test_a_transaction_is_committed_once),
    TEST(test_only_a_drop_ends_a_table), TEST(test_untagged_commits_are_told_by_their_rows),
    TEST(test_the_head_goes_back_only_by_a_rollback), TEST(test_a_gap_in_the_log_excuses_no_row),
    TEST(test_a_vacuum_goes_by_the_age_of_the_next_version),
    TEST(test_a_table_that_keeps_few_versions_by_itself_owes_no_older_one),
    TEST(test_a_signature_tells_what_is_peculiar_about_the_row),
    TEST(test_many_untagged_commits_that_nobody_read_are_decided),
    TEST(test_a_sum_that_overflows_is_not_judged),
    TEST(test_a_column_has_only_a_type_that_was_asked_for),
    TEST(test_a_change_of_layout_takes_effect), TEST(test_the_two_zeros_may_be_equal_or_not),
    TEST(test_a_write_cannot_have_read_its_own_commit),
    TEST(test_a_retention_that_no_variation_lists_requires_only_the_head),
    TEST(test_a_statement_that_was_not_run_is_no_pass))
