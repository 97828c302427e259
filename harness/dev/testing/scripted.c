#include "dev/testing/scripted.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/files.h"
#include "base/progress.h"
#include "dev/testing/plans.h"
#include "dev/testing/testing.h"
#include "history/sql.h"
#include "run/cases.h"

#include <inttypes.h>

enum { SLACK_MS = 50 };

#define PROGRAM "{'command': ['true']}"
#define SERVICE "{'command': ['true'], 'ready': [{'log': 'up'}]}"

static const char stack_pattern[] =
    "{%s 'claims': {'exactly-once': 'by its script', 'snapshot-isolation': 'by its script'},"
    " 'services': {'store': " SERVICE ", 'broker': " SERVICE ", 'worker': " SERVICE "},"
    " 'steps': [{'service': 'store', 'method': 'GET', 'step': 'load', 'mutable': true},"
    "           {'service': 'store', 'method': 'PUT', 'step': 'commit', 'mutable': true},"
    "           {'service': 'broker', 'method': 'PUT', 'step': 'produce'}],"
    " 'replies': {'busy': {'service': 'store', 'sent': 'before', 'status': 503, 'source': ''},"
    "   'clash': {'service': 'store', 'step': 'commit', 'request_header': 'If-Match',"
    "             'sent': 'before', 'status': 409, 'source': ''},"
    "   'no-copy': {'service': 'store', 'request_header': 'Copy', 'sent': 'before',"
    "               'status': 200, 'source': ''}},"
    " 'definite_errors': [{'type': 'Conflict', 'source': 'its script'}],"
    " 'driver': " PROGRAM ", 'source': " PROGRAM ", 'job': " PROGRAM ","
    " 'readers': {'sql': " PROGRAM "}, 'table_format': {'inspector': " PROGRAM "}}";

static void conduct(struct scripted *scripted, const struct script *script, const struct plan *plan,
                    struct history *history)
{
    g_autofree char *scratch = g_canonicalize_filename("case", NULL);
    struct runner runner = {.cluster = {plan, .scratch = scratch},
                            .judge = judge_list_findings,
                            .read_findings = script->read_findings};
    struct error *error = &scripted->error;
    runner.cluster.platform = scripted_platform_open(script, &runner, scripted->notes);
    REQUIRE(runner_open(&runner, error) &&
                cluster_begin_case(&runner.cluster, plan, history, scratch, error),
            error);
    runner_begin_case(&runner, &script->machine);
    if (course_run(&runner, cases_kind_of(plan), &scripted->is_warm, error))
        *error = (struct error){ERROR_NONE};
    scripted_platform_close();
    runner_close(&runner);
}

struct scripted *scripted_run(const struct script *script)
{
    static const char path[] = "case/history.sqlite";
    struct error error;
    struct scripted *scripted = g_new0(struct scripted, 1);
    scripted->notes = notes_new();
    progress_mute();
    files_remove_tree("case");
    g_autofree char *stack = g_strdup_printf(
        stack_pattern, script->has_committer ? "'roles': {'committer': 'worker'}," : "");
    testing_write("case/stack.json", stack);
    g_autoptr(plan_t) plan = plans_make_on("case/stack.json", script->scenario, script->seed);
    REQUIRE(history_create(path, plan->json, &error), &error);
    scripted_platform_take_clock();
    struct history *history = history_open(path, &error);
    REQUIRE(history, &error);
    conduct(scripted, script, plan, history);
    REQUIRE(history_flush(history, &error), &error);
    history_close(history);
    clock_fake(NULL);
    REQUIRE(history_seal(path, &scripted->error, &error) &&
                (scripted->record = record_open(path, &error)) &&
                (scripted->judgement = judge(scripted->record, &error)),
            &error);
    return scripted;
}

void scripted_free(struct scripted *scripted)
{
    judgement_free(scripted->judgement);
    record_close(scripted->record);
    g_array_unref(scripted->notes);
    g_free(scripted);
}

char *scripted_notes(const struct scripted *scripted, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    GString *text = g_string_new(NULL);
    ARRAY_EACH (struct note, note, scripted->notes) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(regex, note->text, 0, &match))
            continue;
        g_autofree char *part = g_match_info_fetch(match, 1);
        g_string_append_printf(text, "%s%s", text->len ? "; " : "", part ? part : note->text);
    }
    return g_string_free(text, FALSE);
}

int64_t scripted_ms_between(const struct scripted *scripted, const char *from, const char *to)
{
    const struct note *first = NULL;
    ARRAY_EACH (struct note, note, scripted->notes) {
        if (!g_regex_match_simple(first ? to : from, note->text, 0, 0))
            continue;
        if (first)
            return (note->at_us - first->at_us) / 1000;
        first = note;
    }
    return -1;
}

char *scripted_query(const struct scripted *scripted, const char *query)
{
    struct error error;
    struct sql *sql = scripted->record->sql;
    GString *text = g_string_new(NULL);
    for (sqlite3_stmt *row = sql_query(sql, query, ""); sql_next(sql, row);) {
        g_string_append(text, text->len ? "; " : "");
        for (int i = 0; i < sqlite3_column_count(row); i++)
            g_string_append_printf(text, "%s%s", i ? " " : "",
                                   sql_text(row, i) ? sql_text(row, i) : "null");
    }
    REQUIRE(sql_check(sql, &error), &error);
    return g_string_free(text, FALSE);
}

int64_t scripted_number(const struct scripted *scripted, const char *query)
{
    g_autofree char *text = scripted_query(scripted, query);
    gint64 number = -1;
    g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, &number, NULL);
    return number;
}

char *scripted_verdict(const struct scripted *scripted)
{
    const struct judgement *judgement = scripted->judgement;
    GString *text = g_string_new(verdict_names[judgement->verdict]);
    for (int kind = 0; kind < ANOMALY_KINDS; kind++) {
        if (judgement->anomalies->counts[kind] > 0)
            g_string_append_printf(text, " %s", anomaly_name(kind));
    }
    POINTERS_EACH (char, reason, judgement->reasons)
        g_string_append_printf(text, ": %s", reason);
    return g_string_free(text, FALSE);
}

void scripted_compare_ms(int64_t actual_ms, int64_t expected_ms, const char *file, int line)
{
    g_autofree char *message =
        g_strdup_printf("expected %" PRId64 " ms, found %" PRId64, expected_ms, actual_ms);
    CU_assertImplementation(actual_ms >= expected_ms && actual_ms <= expected_ms + SLACK_MS,
                            (unsigned)line, message, file, "", CU_FALSE);
}
