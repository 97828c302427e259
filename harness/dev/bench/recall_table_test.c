#include "dev/bench/recall_table.h"
#include "dev/testing/testing.h"

#include <stdlib.h>

/* `cases` has a number for each seed, which is negative for a miss. */
static void add_rows(cJSON *rows, const char *report, const char *search, const char *cases)
{
    g_auto(GStrv) words = g_strsplit(cases, " ", -1);
    for (char **word = words; *word; word++) {
        int count = (int)g_ascii_strtoll(*word, NULL, 10);
        cJSON_AddItemToArray(
            rows, json_literal("{'report': '%s', 'search': '%s', 'cases': %d, 'found': %s}", report,
                               search, abs(count), count > 0 ? "true" : "false"));
    }
}

static void test_the_gain_counts_a_miss_of_one_hunt_and_no_bug_that_both_miss(void)
{
    g_autoptr(cJSON) bugs = testing_json("[{'report': 'a'}, {'report': 'b'}, {'report': 'c'},"
                                         " {'report': 'd'}, {'report': 'e', 'fresh': true}]");
    g_autoptr(cJSON) rows = cJSON_CreateArray();
    add_rows(rows, "a", "hunt", "5 -2 3");
    add_rows(rows, "a", "unguided", "20 10 30");
    add_rows(rows, "b", "hunt", "30 30 30");
    add_rows(rows, "b", "unguided", "-40 -40 1");
    add_rows(rows, "c", "hunt", "-10 -10 -10");
    add_rows(rows, "c", "unguided", "20 20 20");
    add_rows(rows, "d", "hunt", "-1 -1 -1");
    add_rows(rows, "d", "unguided", "-50 -50 -50");
    add_rows(rows, "e", "hunt", "1");
    add_rows(rows, "e", "unguided", "10");
    int count = 0;
    CU_ASSERT_DOUBLE_EQUAL(recall_table_gain(bugs, rows, false, "cases", &count), 0.75, 1e-9);
    CU_ASSERT_EQUAL(count, 3);
    CU_ASSERT_DOUBLE_EQUAL(recall_table_gain(bugs, rows, true, "cases", &count), 0.1, 1e-9);
}

TESTING_MAIN(TEST(test_the_gain_counts_a_miss_of_one_hunt_and_no_bug_that_both_miss))
