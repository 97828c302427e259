/* What each request fault does to the messages that it chooses, on scripted drivers. */
#include "dev/testing/scripted.h"
#include "dev/testing/testing.h"

#define APPEND(id, writer) \
    "{'id': " #id ", 'actor': 'writer-" #writer "', 'kind': 'append', 'rows': 1}"
#define ONE_APPEND APPEND(1, 1)
#define TWO_WRITERS APPEND(1, 1) ", " APPEND(2, 2)
#define SIX_APPENDS \
    APPEND(1, 1)    \
    ", " APPEND(2, 1) ", " APPEND(3, 1) ", " APPEND(4, 1) ", " APPEND(5, 1) ", " APPEND(6, 1)

#define OUTCOMES "SELECT outcome FROM operations WHERE phase = 'load'"
#define HITS "SELECT hits FROM faults"
/* What became of the commits and of the processes. */
#define EVENTS "^(?!.* load: )(?!.*: (?:sent|started)$)"
#define OF_WRITER_1 EVENTS "writer-1[ a-z]*: (.*)"

/* The fault is at "commit" and covers all of `operations`. */
static struct scripted *run(struct script script, const char *operations, const char *fault)
{
    g_autofree char *scenario = g_strdup_printf(
        "{'workload': {'name': 'append'}, 'actors': {'writers': 3, 'readers': 0},"
        " 'operations': [%s], 'faults': [{'family': 'request', 'step': 'commit', 'from': 1, %s}]}",
        operations, fault);
    script.scenario = scenario;
    return scripted_run(&script);
}

#define RUN(operations, fault, ...) run((struct script){.seed = 1, __VA_ARGS__}, operations, fault)

static void test_each_fault_gives_a_lone_commit_its_fate(void)
{
    static const struct {
        const char *name, *fate, *outcome;
    } cases[] = {
        {"apply-then-429", "applied; answered 429", "unknown"},
        {"apply-then-500", "applied; answered 500", "unknown"},
        {"apply-then-502", "applied; answered 502", "unknown"},
        {"apply-then-503", "applied; answered 503", "unknown"},
        {"apply-then-504", "applied; answered 504", "unknown"},
        {"apply-then-close", "applied; closed", "unknown"},
        {"apply-then-reset", "applied; reset", "unknown"},
        {"apply-then-hang", "applied; reset", "unknown"},
        {"refuse-403", "answered 403", "unknown"},
        {"refuse-429", "answered 429", "unknown"},
        {"refuse-500", "answered 500", "unknown"},
        {"refuse-502", "answered 502", "unknown"},
        {"refuse-503", "answered 503", "unknown"},
        {"refuse-504", "answered 504", "unknown"},
        {"refuse-close", "closed", "unknown"},
        {"refuse-reset", "reset", "unknown"},
        {"refuse-hang", "reset", "unknown"},
        {"kill-before", "killed; reset", "unknown"},
        {"kill-after", "applied; killed; reset", "unknown"},
        {"kill-then-deliver", "killed; applied; left", "unknown"},
        {"cut-request", "cut", "unknown"},
        {"cut-reply", "applied; cut", "unknown"},
        {"trickle-request", "trickled; applied; delivered", "ok"},
        {"trickle-reply", "applied; trickled; delivered", "ok"},
        {"deliver-twice", "applied; applied; delivered", "ok"},
        {"answer-duplicate", "applied; applied; second reply delivered", "ok"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *fault =
            g_strdup_printf("'name': '%s', 'target': 'writer-1'", cases[i].name);
        g_autoptr(scripted_t) ran = RUN(ONE_APPEND, fault);
        ASSERT_NOTES(ran, OF_WRITER_1, cases[i].fate);
        ASSERT_QUERY(ran, OUTCOMES, cases[i].outcome);
        ASSERT_QUERY(ran, "SELECT node, step FROM fault_hits", "writer-1 commit");
    }
}

static void test_a_header_is_stripped_only_where_it_is(void)
{
    g_autoptr(scripted_t) there =
        RUN(ONE_APPEND, "'name': 'strip-header', 'target': 'writer', 'header': 'If-Match'");
    ASSERT_NOTES(there, OF_WRITER_1, "without If-Match; applied; delivered");
    ASSERT_QUERY(there, HITS, "1");

    g_autoptr(scripted_t) absent =
        RUN(ONE_APPEND, "'name': 'strip-header', 'target': 'writer', 'header': 'If-None-Match'");
    ASSERT_NOTES(absent, OF_WRITER_1, "applied; delivered");
    ASSERT_QUERY(absent, HITS, "0");
}

static void test_a_reply_strikes_only_requests_that_it_fits(void)
{
    g_autoptr(scripted_t) refused =
        RUN(SIX_APPENDS, "'name': 'refuse', 'reply': 'clash', 'target': 'writer', 'nth': 2");
    ASSERT_QUERY(refused, OUTCOMES, "ok; unknown; ok; ok; ok; ok");
    ASSERT_NOTES(refused, "commit: (answered.*)", "answered 409");
    ASSERT_QUERY(refused, "SELECT DISTINCT name FROM request_headers", "if-match");

    g_autoptr(scripted_t) applied =
        RUN(ONE_APPEND, "'name': 'apply-then', 'reply': 'busy', 'target': 'writer'");
    ASSERT_NOTES(applied, OF_WRITER_1, "applied; answered 503");

    g_autoptr(scripted_t) unfit =
        RUN(ONE_APPEND, "'name': 'refuse', 'reply': 'no-copy', 'target': 'writer'");
    ASSERT_NOTES(unfit, OF_WRITER_1, "applied; delivered");
    ASSERT_VERDICT(unfit, "inconclusive: the request fault refuse:no-copy never hit");
}

static void test_an_outage_refuses_with_its_reply_where_that_fits(void)
{
    g_autoptr(scripted_t) ran = SCRIPTED(
        "{'workload': {'name': 'append'}, 'actors': {'writers': 1, 'readers': 0},"
        " 'operations': [" ONE_APPEND "], 'faults': [{'family': 'outage', 'name': 'refuse',"
        " 'reply': 'clash', 'target': 'store', 'from': 1}]}");
    ASSERT_NOTES(ran, "writer-1 (.*: (?:answered.*|delivered))",
                 "load: delivered; commit: answered 409");
}

static void test_nth_every_times_and_operation_choose_the_requests(void)
{
    g_autoptr(scripted_t) spaced = RUN(
        SIX_APPENDS, "'name': 'refuse-503', 'target': 'writer', 'nth': 2, 'every': 2, 'times': 2");
    ASSERT_QUERY(spaced, OUTCOMES, "ok; unknown; ok; unknown; ok; ok");

    g_autoptr(scripted_t) pinned =
        RUN(SIX_APPENDS, "'name': 'refuse-503', 'target': 'writer', 'operation': 5");
    ASSERT_QUERY(pinned, OUTCOMES, "ok; ok; ok; ok; unknown; ok");
}

static void test_each_target_is_counted_alone_and_others_are_spared(void)
{
    g_autoptr(scripted_t) ran = RUN(TWO_WRITERS ", " APPEND(3, 3) ", " APPEND(4, 1),
                                    "'name': 'refuse-503', 'target': ['writer-1', 'writer-2']");
    ASSERT_QUERY(ran, OUTCOMES, "unknown; unknown; ok; ok");
}

static void test_a_reply_that_says_no_does_not_count(void)
{
    g_autoptr(scripted_t) ran =
        RUN(APPEND(1, 1) ", " APPEND(2, 1) ", " APPEND(3, 1),
            "'name': 'apply-then-503', 'target': 'writer'", .rejections = 1);
    ASSERT_NOTES(ran, OF_WRITER_1,
                 "rejected; delivered; applied; answered 503; applied; delivered");
    ASSERT_QUERY(ran, OUTCOMES, "fail; unknown; ok");
    ASSERT_VERDICT(ran, "pass");
}

static void test_a_hang_lasts_hold_ms(void)
{
    g_autoptr(scripted_t) ran =
        RUN(ONE_APPEND, "'name': 'refuse-hang', 'target': 'writer', 'hold_ms': 7000");
    ASSERT_ABOUT_MS(scripted_ms_between(ran, "commit: sent", "commit: reset"), 7000);
}

#define SLOW_RIVAL .slow = {"writer-2", 500}
#define RIVAL_COMES "writer-2 commit: applied; writer-2 commit: delivered; "
/* Only an operation that begins during the hold counts, so the rival has two. */
#define AGAINST_RIVAL TWO_WRITERS ", " APPEND(3, 2)

static void test_a_fault_waits_until_its_rival_has_landed(void)
{
    g_autoptr(scripted_t) held =
        RUN(AGAINST_RIVAL, "'name': 'hold', 'target': 'writer-1', 'rival': 'writer-2'", SLOW_RIVAL);
    ASSERT_NOTES(held, EVENTS,
                 RIVAL_COMES RIVAL_COMES "writer-1 commit: applied; writer-1 commit: delivered");
    ASSERT_QUERY(held, HITS, "1");

    g_autoptr(scripted_t) replied =
        RUN(AGAINST_RIVAL, "'name': 'hold-reply', 'target': 'writer-1', 'rival': 'writer-2'",
            SLOW_RIVAL);
    ASSERT_NOTES(replied, EVENTS,
                 "writer-1 commit: applied; " RIVAL_COMES RIVAL_COMES "writer-1 commit: delivered");

    g_autoptr(scripted_t) answered =
        RUN(AGAINST_RIVAL, "'name': 'apply-then-503', 'target': 'writer-1', 'rival': 'writer-2'",
            SLOW_RIVAL);
    ASSERT_NOTES(answered, EVENTS,
                 "writer-1 commit: applied; " RIVAL_COMES RIVAL_COMES
                 "writer-1 commit: answered 503");
}

static void test_without_its_rival_a_hold_is_no_hit_and_another_fault_strikes_anyway(void)
{
    g_autoptr(scripted_t) held =
        RUN(ONE_APPEND, "'name': 'hold', 'target': 'writer-1', 'rival': 'writer-2'");
    ASSERT_ABOUT_MS(scripted_ms_between(held, "commit: sent", "commit: applied"), 3000);
    ASSERT_QUERY(held, HITS, "0");
    CU_ASSERT_TRUE(held->judgement->missed);

    g_autoptr(scripted_t) refused =
        RUN(ONE_APPEND, "'name': 'refuse-503', 'target': 'writer-1', 'rival': 'writer-2'");
    ASSERT_ABOUT_MS(scripted_ms_between(refused, "commit: sent", "answered 503"), 3000);
    ASSERT_QUERY(refused, HITS, "1");
}

static void test_requests_that_are_held_together_go_at_one_moment(void)
{
    g_autoptr(scripted_t) met =
        RUN(TWO_WRITERS, "'name': 'hold-together', 'target': 'writer'", SLOW_RIVAL);
    CU_ASSERT_EQUAL(scripted_ms_between(met, "1 commit: applied", "2 commit: applied"), 0);
    ASSERT_QUERY(met, HITS, "2");

    g_autoptr(scripted_t) too_few =
        RUN(TWO_WRITERS, "'name': 'hold-together', 'target': 'writer', 'together': 3", SLOW_RIVAL);
    ASSERT_ABOUT_MS(scripted_ms_between(too_few, "1 commit: sent", "1 commit: applied"), 3000);
    ASSERT_QUERY(too_few, HITS, "0");
}

static void test_an_orphan_lands_between_a_successors_request_and_its_reply(void)
{
    g_autoptr(scripted_t) ran =
        RUN(APPEND(1, 1) ", " APPEND(2, 1) ", " APPEND(3, 1),
            "'name': 'kill-then-deliver', 'target': 'writer-1', 'after_nth': 2");
    ASSERT_NOTES(ran, "writer-1:? (killed|.*applied|load: delivered)",
                 "load: applied; load: delivered; killed; "
                 "load: applied; load: delivered; commit: applied; "
                 "load: applied; commit: applied; load: delivered; commit: applied");
    ASSERT_ABOUT_MS(scripted_ms_between(ran, "commit: sent", "killed"), 200);
    ASSERT_QUERY(ran, "SELECT operation FROM commits WHERE operation <= 3", "2; 1; 3");
}

#define PAUSE(writers)                                                                          \
    "{'workload': {'name': 'append', 'operations': 20}, 'actors': {'writers': " #writers "},"   \
    " 'stream': {'interval_ms': 300}, 'faults': [{'family': 'request', 'name': 'pause-before'," \
    " 'target': 'writer', 'step': 'produce', 'from': 5, 'to': 15, 'hold_ms': 4000}]}"

static void test_a_paused_sender_wakes_once_it_is_replaced(void)
{
    g_autoptr(scripted_t) replaced = SCRIPTED(PAUSE(2));
    ASSERT_NOTES(replaced, ": (paused|resumed)", "paused; resumed");
    ASSERT_ABOUT_MS(scripted_ms_between(replaced, "paused", "resumed"),
                    scripted_ms_between(replaced, "paused", "produce: applied"));
    CU_ASSERT_TRUE(scripted_ms_between(replaced, "paused", "resumed") < 1000);
    ASSERT_QUERY(replaced, HITS, "1");

    g_autoptr(scripted_t) alone = SCRIPTED(PAUSE(1));
    ASSERT_ABOUT_MS(scripted_ms_between(alone, "paused", "resumed"), 4000);
}

TESTING_MAIN(TEST(test_each_fault_gives_a_lone_commit_its_fate),
             TEST(test_a_header_is_stripped_only_where_it_is),
             TEST(test_a_reply_strikes_only_requests_that_it_fits),
             TEST(test_an_outage_refuses_with_its_reply_where_that_fits),
             TEST(test_nth_every_times_and_operation_choose_the_requests),
             TEST(test_each_target_is_counted_alone_and_others_are_spared),
             TEST(test_a_reply_that_says_no_does_not_count), TEST(test_a_hang_lasts_hold_ms),
             TEST(test_a_fault_waits_until_its_rival_has_landed),
             TEST(test_without_its_rival_a_hold_is_no_hit_and_another_fault_strikes_anyway),
             TEST(test_requests_that_are_held_together_go_at_one_moment),
             TEST(test_an_orphan_lands_between_a_successors_request_and_its_reply),
             TEST(test_a_paused_sender_wakes_once_it_is_replaced))
