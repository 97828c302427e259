#include "base/each.h"
#include "dev/testing/plans.h"
#include "dev/testing/testing.h"
#include "model/row.h"
#include "spec/plan/rows.h"
#include "spec/stack/stack.h"

#define FAULTS                                                                        \
    "'faults': [{'family': 'crash', 'name': 'kill', 'target': 'writer', 'count': 1}," \
    " {'family': 'outage', 'name': '503', 'target': 'catalog'},"                      \
    " {'family': 'network', 'name': 'loss', 'target': 'client'}]"

static char *print_plan(const char *scenario, uint64_t seed, const char *part)
{
    g_autoptr(plan_t) plan = plans_make(scenario, seed);
    return cJSON_Print(part ? json_get(plan->json, part) : plan->json);
}

static void test_one_seed_gives_one_plan(void)
{
    g_autofree char *first = print_plan("{" FAULTS "}", UINT64_MAX, NULL);
    g_autofree char *again = print_plan("{" FAULTS "}", UINT64_MAX, NULL);
    g_autofree char *ops = print_plan("{}", 1, "operations");
    g_autofree char *other_ops = print_plan("{}", 2, "operations");
    ASSERT_TEXT(again, first);
    ASSERT_CONTAINS(first, "\"18446744073709551615\"");
    CU_ASSERT_STRING_NOT_EQUAL(ops, other_ops);
    CU_ASSERT_PTR_NULL(strstr(first, LAKEQUAKE_SOURCE_DIR "/fixtures"));
}

static void test_no_bundled_stack_ties_a_plan_to_this_machine(void)
{
    struct error error;
    g_autoptr(GPtrArray) references = document_list(&stack_kind);
    POINTERS_EACH (char, reference, references) {
        g_autofree char *name = NULL;
        g_autoptr(cJSON) stack = stack_load(reference, &name, &error);
        REQUIRE(stack, &error);
        g_autofree char *text = cJSON_PrintUnformatted(stack);
        ASSERT_TEXT(strstr(text, LAKEQUAKE_SOURCE_DIR "/fixtures") ? reference : "none", "none");
    }
}

static void test_how_a_file_was_saved_does_not_change_the_plan(void)
{
    g_autofree char *clean =
        print_plan("{'about': 'a', 'actors': {'writers': 3, 'readers': 2}}", 1, NULL);
    g_autofree char *saved = print_plan(
        "\xef\xbb\xbf{'actors': {'readers': 2.0, 'writers': 3},\r\n\t'about': 'a'}\r\n", 1, NULL);
    ASSERT_TEXT(saved, clean);
}

static void test_faults_and_length_do_not_move_operations(void)
{
    g_autofree char *plain = print_plan("{}", 7, "operations");
    g_autofree char *faulty = print_plan("{" FAULTS "}", 7, "operations");
    g_autofree char *longer = print_plan("{'workload': {'operations': 200}}", 7, "operations");
    ASSERT_TEXT(faulty, plain);
    CU_ASSERT_EQUAL(strncmp(longer, plain, strlen(plain) - 1), 0);
}

static void test_a_stored_plan_reads_back_unchanged(void)
{
    struct error error;
    g_autoptr(plan_t) plan = plans_make("{" FAULTS "}", 3);
    REQUIRE(json_write("plan.json", plan->json, &error), &error);
    g_autoptr(plan_t) stored = plan_read("plan.json", &error);
    REQUIRE(stored, &error);
    g_autofree char *before = cJSON_Print(plan->json);
    g_autofree char *after = cJSON_Print(stored->json);
    ASSERT_TEXT(after, before);
}

static void test_faults_take_turns_with_gaps_between(void)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        g_autoptr(plan_t) plan = plans_make("{" FAULTS "}", seed);
        CU_ASSERT_EQUAL(g_array_index(plan->faults, struct plan_fault, 0).targets->len, 1);
        ARRAY_EACH (struct plan_fault, a, plan->faults) {
            CU_ASSERT_TRUE(a->from > 1 && a->from <= a->to && a->to < 100);
            ARRAY_EACH (struct plan_fault, b, plan->faults)
                CU_ASSERT_TRUE(a == b || a->to + 1 < b->from || b->to + 1 < a->from);
        }
    }
}

static void test_every_row_has_its_own_write_id(void)
{
    g_autoptr(plan_t) plan =
        plans_make("{'workload': {'operations': 500, 'keys': 3, 'rows': 9}}", 5);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GPtrArray) preloaded = rows_written(plan, (struct plan_op *)plan->ops->data, NULL);
    ARRAY_EACH (struct plan_op, op, plan->ops) {
        g_autoptr(GPtrArray) lines = rows_written(plan, op, preloaded);
        POINTERS_EACH (char, line, lines) {
            struct row row;
            g_auto(GStrv) fields = g_strsplit(line, "\t", -1);
            CU_ASSERT_EQUAL((int)g_strv_length(fields), row_column_count());
            CU_ASSERT_TRUE(row_parse(line, &row));
            CU_ASSERT_TRUE(g_hash_table_add(ids, g_memdup2(&row.write_id, sizeof row.write_id)));
        }
    }
    CU_ASSERT_TRUE(g_hash_table_size(ids) > 500);
}

static void test_a_transfer_builds_on_the_rows_that_it_saw(void)
{
    g_autoptr(plan_t) plan = plans_make("{}", 1);
    struct plan_op op = {9, "writer-1", OP_TRANSFER, .keys = {(int64_t[]){5, 6}, 2}, .amount = 30};
    g_autoptr(GPtrArray) saw = g_ptr_array_new();
    g_ptr_array_add(saw, "6\t61\t\\N\t100\t\trest");
    CU_ASSERT_PTR_NULL(rows_written(plan, &op, saw));
    g_ptr_array_add(saw, "5\t51\t50\t20\t\trest");
    g_autoptr(GPtrArray) lines = rows_written(plan, &op, saw);
    ASSERT_CONTAINS(lines->pdata[0], "5\t9000000\t51\t-10\t");
    ASSERT_CONTAINS(lines->pdata[1], "6\t9000001\t61\t130\t");
}

TESTING_MAIN(TEST(test_no_bundled_stack_ties_a_plan_to_this_machine),
             TEST(test_one_seed_gives_one_plan),
             TEST(test_how_a_file_was_saved_does_not_change_the_plan),
             TEST(test_faults_and_length_do_not_move_operations),
             TEST(test_a_stored_plan_reads_back_unchanged),
             TEST(test_faults_take_turns_with_gaps_between),
             TEST(test_every_row_has_its_own_write_id),
             TEST(test_a_transfer_builds_on_the_rows_that_it_saw))
