#include "dev/testing/testing.h"
#include "spec/cache/versions.h"
#include "spec/stack/claims.h"
#include "spec/stack/stack.h"

#include "base/names.h"

static cJSON *load(const char *reference, const char *rival, const char *expected_name)
{
    struct error error;
    g_autofree char *name = NULL;
    cJSON *stack = stack_load_against(reference, NULL, rival, &name, &error);
    REQUIRE(stack, &error);
    ASSERT_TEXT(name, expected_name);
    return stack;
}

static void test_the_rival_is_the_engine_as_it_would_write(void)
{
    g_autoptr(cJSON) json = load("pyiceberg", "iceberg-java", "pyiceberg+rival-iceberg-java");
    g_autoptr(cJSON) java = load("iceberg-java", "iceberg-java", "iceberg-java");
    g_autoptr(cJSON) python = load("pyiceberg", NULL, "pyiceberg");
    g_autoptr(parsed_stack_t) stack = stack_parse(json);
    for (const char *const *key = NAMES("driver", "operations", "claims", "definite_errors"); *key;
         key++) {
        CU_ASSERT(cJSON_Compare(json_get(stack_of_client(stack, "writer-2")->json, *key),
                                json_get(java, *key), true));
        CU_ASSERT(cJSON_Compare(json_get(stack_of_client(stack, "writer-1")->json, *key),
                                json_get(python, *key), true));
    }
    CU_ASSERT(json_int(json, "memory_mb") > json_int(python, "memory_mb"));
}

static void test_a_rivals_server_sends_only_its_own_requests(void)
{
    g_autoptr(cJSON) json = load("pyiceberg", "trino", "pyiceberg+rival-trino");
    g_autoptr(parsed_stack_t) stack = stack_parse(json);
    g_autoptr(GPtrArray) senders = names_new();
    CU_ASSERT_FALSE(stack_add_senders(stack, "writer-1", senders));
    CU_ASSERT_TRUE(stack_add_senders(stack, "writer-2", senders));
    g_autofree char *joined = names_join(senders, " ");
    ASSERT_TEXT(joined, "writer-1 trino");
    CU_ASSERT_PTR_NOT_NULL(stack_service(stack, "trino"));
    ASSERT_TEXT(stack_writer(stack), "library");
}

static void test_a_claim_needs_both_engines_at_their_releases(void)
{
    struct error error;
    g_autoptr(cJSON) served = load("iceberg-java", "trino", "iceberg-java+rival-trino");
    CU_ASSERT_TRUE(claims_hold(served, NULL, "snapshot-isolation"));
    CU_ASSERT_FALSE(claims_hold(served, NULL, "serializable"));
    g_autoptr(cJSON) stack = load("iceberg-java", "pyiceberg", "iceberg-java+rival-pyiceberg");
    CU_ASSERT_TRUE(claims_hold(stack, NULL, "serializable"));
    REQUIRE(versions_pin(stack, "pyiceberg", "0.11.0", &error), &error);
    CU_ASSERT_FALSE(claims_hold(stack, NULL, "serializable"));
}

static void test_no_changelog_is_read_beside_a_writer_of_delete_files(void)
{
    g_autoptr(cJSON) alone = load("iceberg-java", NULL, "iceberg-java");
    g_autoptr(parsed_stack_t) own = stack_parse(alone);
    CU_ASSERT_TRUE(stack_offers(own, "changes"));
    for (const char *const *rival = NAMES("duckdb", "clickhouse", "trino"); *rival; rival++) {
        g_autofree char *name = g_strconcat("iceberg-java+rival-", *rival, NULL);
        g_autoptr(cJSON) json = load("iceberg-java", *rival, name);
        g_autoptr(parsed_stack_t) stack = stack_parse(json);
        CU_ASSERT_FALSE(stack_offers(stack, "changes"));
    }
}

static void test_a_rival_that_does_not_fit_is_refused(void)
{
    const char *const cases[][3] = {
        {"pyiceberg", "deltalake", "As the rival, clickhouse or duckdb or iceberg-java or "},
        {"pyiceberg", "minio", "minio is no engine that writes tables"},
        {"spark-hudi-batch", "trino", "No other engine can write this stack's table"},
        {"flink-iceberg", "pyiceberg", "a job writes this stack's table"},
        {LAKEQUAKE_SOURCE_DIR "/fixtures/examples/sqlite/sqlite.json", "trino",
         "lists no \"parts\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct error error = {0};
        g_autofree char *name = NULL;
        g_autoptr(cJSON) stack = stack_load_against(cases[i][0], NULL, cases[i][1], &name, &error);
        CU_ASSERT_PTR_NULL(stack);
        ASSERT_CONTAINS(error.message, cases[i][2]);
    }
}

TESTING_MAIN(TEST(test_the_rival_is_the_engine_as_it_would_write),
             TEST(test_a_rivals_server_sends_only_its_own_requests),
             TEST(test_a_claim_needs_both_engines_at_their_releases),
             TEST(test_no_changelog_is_read_beside_a_writer_of_delete_files),
             TEST(test_a_rival_that_does_not_fit_is_refused))
