#include "base/each.h"
#include "base/names.h"
#include "dev/testing/testing.h"
#include "reports/export/junit.h"
#include "reports/pages/release_page.h"
#include "reports/result/summary.h"
#include "reports/result/untested.h"
#include "reports/text/text.h"

/* What a case came to. */
enum ending { PASSED, UNHIT, UNSUPPORTED, MISSED, STRANGE, FAILED, VIOLATED };

static struct summary *new_summary(const char *name, const char *search)
{
    g_autoptr(listing_t) listing = listing_new(name, "1");
    listing->search = search ? search_figures_new(search) : NULL;
    struct summary *summary = summary_new();
    summary_begin_run(summary, listing);
    return summary;
}

static void add_lost_write(struct result *result)
{
    struct witness *witness = witness_new();
    struct reported_anomaly anomaly = {LOST_WRITE,      PROPERTY_EXACTLY_ONCE, "f",     {"c"},
                                       result->lineage, "<&\033\">",           witness, "."};
    g_ptr_array_add(result->witnesses, witness);
    g_array_append_val(result->conclusion.anomalies, anomaly);
}

static struct result *new_result(enum ending ending)
{
    static const struct {
        enum verdict verdict;
        int64_t hits;
        const char *reason;
    } endings[] = {
        [PASSED] = {VERDICT_PASS, 1},
        [UNHIT] = {VERDICT_PASS},
        [UNSUPPORTED] = {VERDICT_UNSUPPORTED},
        [MISSED] = {VERDICT_INCONCLUSIVE, 1, "it met nothing"},
        [STRANGE] = {VERDICT_INCONCLUSIVE, 1, "a log that never hit"},
        [FAILED] = {VERDICT_ERROR, 1},
        [VIOLATED] = {VERDICT_VIOLATION, 1},
    };
    struct result *result = result_new(endings[ending].verdict);
    struct fault_figures fault = {{"crash", "kill"}, .hits = endings[ending].hits};
    result->stack = "s";
    result->seed = "1";
    result->build = "b";
    result->is_complete = true;
    result->has_missed = ending == MISSED;
    g_array_append_val(result->faults, fault);
    names_push(result->conclusion.reasons, endings[ending].reason);
    if (ending == VIOLATED)
        add_lost_write(result);
    return result;
}

/* Takes `result`. `expect` is NULL but for a control. */
static void add_result(struct summary *summary, struct result *result, const char *const *expect)
{
    g_autoptr(result_t) owned = result;
    struct listing *run = g_array_index(summary->runs, struct summary_run, 0).listing;
    struct listed_case *listed = listing_add_case(run, "cases/1", "a<b", "s");
    listed->expect = expect ? names_new() : NULL;
    for (; expect && *expect; expect++)
        names_push(listed->expect, *expect);
    summary_add(summary, &(struct summand){run, listed, owned});
}

static void test_each_verdict_outranks_those_before_it(void)
{
    const enum ending rising[] = {UNSUPPORTED, PASSED, STRANGE, FAILED, VIOLATED};
    const char *verdicts[] = {"unsupported", "pass", "inconclusive", "error", "violation"};
    g_autoptr(summary_t) summary = new_summary("suite", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(rising); i++) {
        add_result(summary, new_result(rising[i]), NULL);
        add_result(summary, new_result(UNSUPPORTED), NULL);
        ASSERT_TEXT(verdict_names[summary->conclusion.verdict], verdicts[i]);
    }
    g_autofree char *xml = junit_of_summary(summary);
    ASSERT_CONTAINS(xml, "tests=\"11\" failures=\"1\" errors=\"3\" skipped=\"6\"");
}

static void assert_control(enum ending ending, const char *const *expect, const char *verdict)
{
    g_autoptr(summary_t) summary = new_summary("suite", NULL);
    add_result(summary, new_result(ending), expect);
    ASSERT_TEXT(verdict_names[summary->conclusion.verdict], verdict);
}

static void test_a_control_passes_only_when_caught(void)
{
    assert_control(VIOLATED, NAMES("torn-read", "lost-write"), "pass");
    assert_control(VIOLATED, NAMES("torn-read"), "violation");
    assert_control(PASSED, NAMES("lost-write"), "error");
    assert_control(STRANGE, NAMES("lost-write"), "inconclusive");
}

static void test_text_stays_text_in_junit(void)
{
    g_autoptr(summary_t) summary = new_summary("a\"b", NULL);
    add_result(summary, new_result(VIOLATED), NULL);
    g_autofree char *xml = junit_of_summary(summary);
    ASSERT_CONTAINS(xml, "name=\"a&quot;b\"");
    ASSERT_CONTAINS(xml, "name=\"a&lt;b (cases/1)\"");
    ASSERT_CONTAINS(xml, "lost-write: &lt;&amp;?&quot;&gt;");
}

#define ENDINGS(...) (enum ending[]){__VA_ARGS__}, G_N_ELEMENTS(((enum ending[]){__VA_ARGS__}))

static void assert_hunt(const enum ending *endings, size_t count, const char *verdict,
                        const char *reason)
{
    g_autoptr(summary_t) summary = new_summary("hunt", "hunt");
    for (size_t i = 0; i < count; i++)
        add_result(summary, new_result(endings[i]), NULL);
    summary_finish(summary, NULL);
    g_autofree char *reasons = names_join(summary->conclusion.reasons, ", ");
    ASSERT_TEXT(verdict_names[summary->conclusion.verdict], verdict);
    ASSERT_CONTAINS(reasons, reason);
}

static void test_a_search_may_miss_but_not_mostly(void)
{
    assert_hunt(ENDINGS(PASSED, MISSED, UNSUPPORTED), "pass", "");
    assert_hunt(ENDINGS(PASSED, MISSED, MISSED), "inconclusive", "most cases of the hunt missed");
}

static void test_a_doubt_other_than_a_miss_fails_a_search(void)
{
    assert_hunt(ENDINGS(PASSED, PASSED, STRANGE), "inconclusive", "cases/1: a log that never hit");
}

static void test_a_search_in_which_no_fault_hit_is_no_pass(void)
{
    assert_hunt(ENDINGS(UNHIT, UNHIT, MISSED), "inconclusive", "no case in which a fault hit");
    assert_hunt(ENDINGS(UNHIT, UNSUPPORTED), "inconclusive", "no case in which a fault hit");
    assert_hunt(ENDINGS(UNSUPPORTED), "inconclusive", "no case in which a fault hit");
}

static void test_the_cases_notes_and_unverified_checks_are_summed_up(void)
{
    g_autoptr(summary_t) summary = new_summary("suite", NULL);
    for (int i = 0; i < 50; i++) {
        struct result *result = new_result(PASSED);
        names_push_format(result->conclusion.notes, "odd %d", i / 2);
        result->properties[PROPERTY_FRESHNESS] =
            (struct property_figures){true, PROPERTY_HELD, .unverified = 2};
        add_result(summary, result, NULL);
    }
    summary_finish(summary, NULL);
    g_autofree char *text = text_summary(summary, ".");
    g_autofree char *page = release_page_render(summary, PAGE_HTML);
    CU_ASSERT_EQUAL(summary->conclusion.notes->len, 11);
    ASSERT_CONTAINS(text, "note: cases/1: odd 9\nnote: the cases have 40 more notes");
    ASSERT_CONTAINS(text, "unverified checks on s: 100 of freshness");
    ASSERT_CONTAINS(page, "could not be decided: 100 of freshness");
}

static void test_cases_with_one_reason_share_a_line_after_the_findings(void)
{
    g_autoptr(summary_t) summary = new_summary("suite", NULL);
    add_result(summary, new_result(VIOLATED), NULL);
    for (int i = 0; i < 9993; i++)
        add_result(summary, NULL, NULL);
    add_result(summary, new_result(STRANGE), NULL);
    summary_finish(summary, NULL);
    g_autofree char *reasons = names_join(summary->conclusion.reasons, "; ");
    ASSERT_TEXT(reasons, "cases/1, cases/1, cases/1 and 9990 more: the case did not run; "
                         "cases/1: a log that never hit");
    g_autofree char *page = release_page_render(summary, PAGE_HTML);
    ASSERT_CONTAINS(strstr(page, ">Findings<"), "9990 more");
    ASSERT_CONTAINS(page, "9993 of the 9995 cases");
}

static void test_what_was_not_tested_is_listed_with_its_reason(void)
{
    g_autoptr(summary_t) summary = new_summary("suite", NULL);
    struct result *result = new_result(PASSED);
    struct fault_figures skipped = {{"disk", "eio"}, .skipped = "no seccomp here"};
    g_array_append_val(result->faults, skipped);
    result->properties[PROPERTY_EXACTLY_ONCE] = (struct property_figures){true, PROPERTY_HELD};
    result->properties[PROPERTY_FRESHNESS] = (struct property_figures){true, PROPERTY_UNCLAIMED};
    add_result(summary, result, NULL);
    summary_finish(summary, NULL);
    const GArray *list = summary->untested;
    g_autoptr(GString) text = g_string_new(NULL);
    ARRAY_EACH (struct untested, untested, list)
        g_string_append_printf(text, "%s: %s. ", untested->what, untested->why);
    ASSERT_CONTAINS(text->str, "no case that ran had one. the fault disk eio: no seccomp here. "
                               "freshness: the stack does not claim it. ");
    CU_ASSERT_EQUAL(list->len, 3);
    CU_ASSERT_PTR_NULL(strstr(text->str, "crash"));
}

TESTING_MAIN(TEST(test_cases_with_one_reason_share_a_line_after_the_findings),
             TEST(test_what_was_not_tested_is_listed_with_its_reason),
             TEST(test_a_doubt_other_than_a_miss_fails_a_search),
             TEST(test_a_search_may_miss_but_not_mostly),
             TEST(test_a_search_in_which_no_fault_hit_is_no_pass),
             TEST(test_the_cases_notes_and_unverified_checks_are_summed_up),
             TEST(test_each_verdict_outranks_those_before_it),
             TEST(test_a_control_passes_only_when_caught), TEST(test_text_stays_text_in_junit))
