/* Which cells a sweep takes for alike. */
#include "base/each.h"
#include "dev/testing/testing.h"
#include "search/classes.h"
#include "spec/stack/stack.h"

enum { LOAD, SECOND_LOAD, READ, WRITE, COMMIT, POSITIONS };

static struct position positions[POSITIONS];
static GArray sent = {(char *)positions, POSITIONS};
static const struct request_profile subject = {OP_MERGE, .positions = &sent};
static const struct request_profile append = {OP_APPEND, .positions = &sent};
static const struct request_profile deletion = {OP_DELETE, .positions = &sent};
static const struct request_profile update = {OP_UPDATE, .positions = &sent};
static const struct request_profile rollback = {OP_ROLLBACK, .positions = &sent};
static const struct request_profile vacuum = {OP_VACUUM, .positions = &sent};

static const struct behaviour retries = {"ok again", true, true, true};
static const struct behaviour is_rejected = {"ok again, 412", true, true, true, true};
static const struct behaviour looks_it_up = {"ok once", true, .goes_on = true};
static const struct behaviour gives_up = {"fail once"};
static const struct behaviour cleans_up = {"fail once, deletes", .goes_on = true};

struct probe {
    int position;
    const char *fault;
    const struct behaviour *behaviour;
    const struct request_profile *rival;
};

static char *classify(const struct stack *stack, struct probe probe)
{
    struct cell cell = {&subject, &positions[probe.position], probe.fault, probe.rival};
    return classes_name(stack, &cell, probe.behaviour);
}

static bool are_alike(struct probe a, struct probe b)
{
    static const char *const requests[][2] = {{"load", "GET"},
                                              {"load", "GET"},
                                              {"data-read", "GET"},
                                              {"data-write", "PUT"},
                                              {"commit", "POST"}};
    g_autoptr(cJSON) json = testing_json("{'steps': [{'step': 'load', 'mutable': true},"
                                         " {'step': 'commit', 'mutable': true}]}");
    g_autoptr(parsed_stack_t) stack = stack_parse(json);
    g_autoptr(cJSON) owner = cJSON_CreateArray();
    for (int i = 0; i < POSITIONS; i++) {
        positions[i] = (struct position){(char *)requests[i][0], 1, 1};
        positions[i].request = json_literal("{'service': 's', 'method': '%s'}", requests[i][1]);
        cJSON_AddItemToArray(owner, positions[i].request);
    }
    g_autofree char *first = classify(stack, a);
    g_autofree char *second = classify(stack, b);
    return g_str_equal(first, second);
}

#define AT(...) ((struct probe){__VA_ARGS__})

static void test_faults_are_alike_only_where_the_client_behaves_alike(void)
{
    CU_ASSERT_TRUE(
        are_alike(AT(COMMIT, "apply-then-503", &retries), AT(COMMIT, "cut-reply", &retries)));
    CU_ASSERT_FALSE(
        are_alike(AT(COMMIT, "apply-then-503", &retries), AT(COMMIT, "cut-reply", &gives_up)));
    CU_ASSERT_FALSE(
        are_alike(AT(COMMIT, "apply-then-503", &gives_up), AT(COMMIT, "refuse-503", &gives_up)));
    CU_ASSERT_TRUE(
        are_alike(AT(READ, "apply-then-503", &gives_up), AT(READ, "refuse-503", &gives_up)));
    CU_ASSERT_FALSE(are_alike(AT(COMMIT, "apply-then-503"), AT(COMMIT, "apply-then-502")));
}

static void test_a_fault_that_is_only_retried_is_a_hold(void)
{
    CU_ASSERT_TRUE(
        are_alike(AT(COMMIT, "refuse-503", &retries, &append), AT(COMMIT, "hold", NULL, &append)));
    CU_ASSERT_FALSE(are_alike(AT(COMMIT, "apply-then-503", &retries, &append),
                              AT(COMMIT, "hold-reply", NULL, &append)));
}

static void test_a_rival_matters_by_its_place_among_requests_to_shared_state(void)
{
    CU_ASSERT_TRUE(are_alike(AT(READ, "hold", NULL, &append), AT(COMMIT, "hold", NULL, &append)));
    CU_ASSERT_FALSE(are_alike(AT(LOAD, "hold", NULL, &append), AT(COMMIT, "hold", NULL, &append)));
    CU_ASSERT_FALSE(
        are_alike(AT(COMMIT, "hold", NULL, &append), AT(COMMIT, "hold", NULL, &deletion)));
    CU_ASSERT_FALSE(are_alike(AT(READ, "hold", NULL, &vacuum), AT(COMMIT, "hold", NULL, &vacuum)));
}

static void test_a_rival_is_nothing_to_a_subject_that_sends_no_more(void)
{
    CU_ASSERT_TRUE(are_alike(AT(COMMIT, "apply-then-500", &gives_up, &append),
                             AT(COMMIT, "apply-then-500", &gives_up)));
    CU_ASSERT_FALSE(are_alike(AT(COMMIT, "apply-then-500", &cleans_up, &append),
                              AT(COMMIT, "apply-then-500", &cleans_up)));
}

static void test_a_resent_commit_that_is_rejected_is_no_mere_repeat(void)
{
    CU_ASSERT_FALSE(are_alike(AT(COMMIT, "cut-reply", &is_rejected, &append),
                              AT(COMMIT, "cut-reply", &retries, &append)));
    CU_ASSERT_FALSE(are_alike(AT(COMMIT, "cut-reply", &retries, &deletion),
                              AT(COMMIT, "cut-reply", &retries, &append)));
}

static void test_each_pair_counts_just_before_the_commit_and_else_the_rivals_sort(void)
{
    CU_ASSERT_FALSE(
        are_alike(AT(COMMIT, "hold", NULL, &update), AT(COMMIT, "hold", NULL, &deletion)));
    CU_ASSERT_TRUE(
        are_alike(AT(SECOND_LOAD, "hold", NULL, &update), AT(SECOND_LOAD, "hold", NULL, &append)));
    CU_ASSERT_FALSE(
        are_alike(AT(SECOND_LOAD, "hold", NULL, &vacuum), AT(SECOND_LOAD, "hold", NULL, &append)));
}

static void test_a_client_that_commits_again_tells_more_rivals_apart_than_one_that_looks(void)
{
    CU_ASSERT_TRUE(are_alike(AT(COMMIT, "cut-reply", &is_rejected, &update),
                             AT(COMMIT, "cut-reply", &is_rejected, &deletion)));
    CU_ASSERT_FALSE(are_alike(AT(COMMIT, "cut-reply", &is_rejected, &update),
                              AT(COMMIT, "cut-reply", &is_rejected, &append)));
    CU_ASSERT_TRUE(are_alike(AT(COMMIT, "cut-reply", &looks_it_up, &update),
                             AT(COMMIT, "cut-reply", &looks_it_up, &append)));
    CU_ASSERT_FALSE(are_alike(AT(COMMIT, "cut-reply", &looks_it_up, &rollback),
                              AT(COMMIT, "cut-reply", &looks_it_up, &append)));
}

static void test_a_kill_matters_by_the_writes_before_it(void)
{
    CU_ASSERT_TRUE(are_alike(AT(SECOND_LOAD, "kill-after"), AT(WRITE, "kill-before")));
    CU_ASSERT_TRUE(are_alike(AT(WRITE, "kill-after"), AT(COMMIT, "kill-before")));
    CU_ASSERT_FALSE(are_alike(AT(COMMIT, "kill-after"), AT(COMMIT, "kill-before")));
}

TESTING_MAIN(TEST(test_a_resent_commit_that_is_rejected_is_no_mere_repeat),
             TEST(test_faults_are_alike_only_where_the_client_behaves_alike),
             TEST(test_a_fault_that_is_only_retried_is_a_hold),
             TEST(test_a_rival_matters_by_its_place_among_requests_to_shared_state),
             TEST(test_a_rival_is_nothing_to_a_subject_that_sends_no_more),
             TEST(test_each_pair_counts_just_before_the_commit_and_else_the_rivals_sort),
             TEST(test_a_client_that_commits_again_tells_more_rivals_apart_than_one_that_looks),
             TEST(test_a_kill_matters_by_the_writes_before_it))
