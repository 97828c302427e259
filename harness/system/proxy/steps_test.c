#include "dev/testing/testing.h"
#include "system/proxy/steps.h"

static void test_a_commit_is_one_only_after_a_write_on_its_connection(void)
{
    struct error error;
    g_autofree char *name = NULL;
    g_autoptr(cJSON) json = stack_load("ducklake", &name, &error);
    REQUIRE(json, &error);
    struct stack *stack = stack_parse(json);
    struct steps *steps = steps_compile(stack->steps);
    const char *last = NULL;
    const char *commit = "Q%00%00%00%0BCOMMIT%00";
    const char *insert = "Q%00%00%08aINSERT INTO \"public\".ducklake_snapshot VALUES (12)";
    ASSERT_TEXT(steps_name(steps, "catalog", "TCP", commit, &last), "other");
    ASSERT_TEXT(steps_name(steps, "catalog", "TCP", insert, &last), "metadata-write");
    ASSERT_TEXT(steps_name(steps, "catalog", "TCP", "Q%00%00%00%0DSELECT 1", &last), "other");
    ASSERT_TEXT(steps_name(steps, "catalog", "TCP", commit, &last), "commit");
    ASSERT_TEXT(steps_name(steps, "catalog", "TCP", commit, &last), "other");
    steps_free(steps);
    stack_free(stack);
}

TESTING_MAIN(TEST(test_a_commit_is_one_only_after_a_write_on_its_connection))
