#include "base/names.h"
#include "dev/testing/testing.h"
#include "system/proxy/steps.h"

static cJSON *load(const char *reference)
{
    struct error error;
    g_autofree char *name = NULL;
    cJSON *json = stack_load(reference, &name, &error);
    REQUIRE(json, &error);
    return json;
}

static void test_a_commit_is_one_only_after_a_write_on_its_connection(void)
{
    g_autoptr(cJSON) json = load("ducklake");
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

static void test_the_commit_of_a_catalog_server_is_found_among_escaped_bytes(void)
{
    for (const char *const *each = NAMES("iceberg-java-nessie", "kernel-delta-unity"); *each;
         each++) {
        g_autoptr(cJSON) json = load(*each);
        g_autoptr(parsed_stack_t) stack = stack_parse(json);
        struct steps *steps = steps_compile(stack->steps);
        const char *last = NULL;
        const char *update = "P%00%00%01%07%00UPDATE refs2 SET pointer=$1";
        const char *commit = "P%00%00%00%0E%00COMMIT%00";
        ASSERT_TEXT(steps_name(steps, "catalog-database", "TCP", update, &last), "database-write");
        ASSERT_TEXT(steps_name(steps, "catalog-database", "TCP", commit, &last), "database-commit");
        steps_free(steps);
    }
}

static void test_a_commit_of_hudis_metadata_table_is_not_the_tables(void)
{
    g_autoptr(cJSON) json = load("spark-hudi-defaults");
    g_autoptr(parsed_stack_t) stack = stack_parse(json);
    struct steps *steps = steps_compile(stack->steps);
    const char *last = NULL;
    const char *own = "rename%12%0A/quake/.hoodie/timeline/1_2.commit";
    const char *inner = "rename%12%0A/quake/.hoodie/metadata/.hoodie/timeline/1_2.deltacommit";
    ASSERT_TEXT(steps_name(steps, "namenode", "TCP", own, &last), "commit");
    ASSERT_TEXT(steps_name(steps, "namenode", "TCP", inner, &last), "metadata-commit");
    steps_free(steps);
}

TESTING_MAIN(TEST(test_a_commit_of_hudis_metadata_table_is_not_the_tables),
             TEST(test_a_commit_is_one_only_after_a_write_on_its_connection),
             TEST(test_the_commit_of_a_catalog_server_is_found_among_escaped_bytes))
