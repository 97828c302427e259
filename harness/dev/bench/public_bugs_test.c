#include "dev/bench/public_bugs.h"
#include "dev/testing/testing.h"

#define BUG "'report': 'one', 'affected': '1.5.0', 'kinds': ['lost-write']"
#define DELTA BUG ", 'stack': 'delta-rs', 'package': 'deltalake'"

static void assert_refused(const char *bugs, const char *words)
{
    struct error error = {0};
    g_autofree char *text = g_strdup_printf("{'format': 1, 'bugs': [{%s}]}", bugs);
    testing_write("bugs.json", text);
    g_autoptr(cJSON) read = public_bugs_read("bugs.json", &error);
    CU_ASSERT_PTR_NULL(read);
    ASSERT_CONTAINS(error.message, words);
}

static void test_a_bug_that_no_search_could_meet_is_refused(void)
{
    assert_refused(BUG ", 'stack': 'delta-rs', 'package': 'deltalak'", "deltalake");
    assert_refused(BUG ", 'stack': 'delta-r', 'package': 'deltalake'", "delta-rs");
    assert_refused(DELTA ", 'operations': ['apend']", "append");
    assert_refused(DELTA ", 'cause': 'delta-rs/append/no-fault/lost-write'", "without");
    assert_refused(DELTA ", 'fixed': '1.5.0'", "same release");
    assert_refused(DELTA "}, {" DELTA, "two bugs");
}

static void test_the_bundled_file_loads(void)
{
    struct error error;
    g_autoptr(cJSON) bugs = public_bugs_read(LAKEQUAKE_SOURCE_DIR "/" PUBLIC_BUGS_PATH, &error);
    REQUIRE(bugs, &error);
}

TESTING_MAIN(TEST(test_a_bug_that_no_search_could_meet_is_refused),
             TEST(test_the_bundled_file_loads))
