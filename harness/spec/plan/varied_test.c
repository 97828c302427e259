#include "dev/testing/plans.h"
#include "dev/testing/program.h"
#include "dev/testing/testing.h"

#define CASE(table, op, more)                                                 \
    "{'table': {'columns': {'v': 'long'}" table "}, 'operations': [{'id': 1," \
    " 'actor': 'writer-1', 'kind': 'delete', 'where': ['=', 'v', 1]" op "}]" more "}"
#define VERSION_3 ", 'settings': {'format_version': '3'}"

static void assert_format_version(const char *scenario, const char *expected)
{
    g_autoptr(plan_t) plan = plans_make_on("iceberg-java", scenario, 1);
    const char *version = json_text(json_get(plan->table, "properties"), "format-version");
    ASSERT_TEXT(version ? version : "unset", expected);
}

static void test_a_setting_gives_a_statement_case_its_property(void)
{
    assert_format_version(CASE("", "", VERSION_3), "3");
    assert_format_version(CASE("", "", ""), "unset");
    assert_format_version(CASE(", 'properties': {'format-version': '1'}", "", VERSION_3), "1");
}

static void test_an_option_must_be_one_of_the_stacks(void)
{
#define WITH(options) CASE("", ", 'options': {" options "}", "")
    g_autoptr(plan_t) listed = plans_make_on("iceberg-java", WITH("'equality_deletes': false"), 1);
    g_autoptr(plan_t) foreign = plans_make_on("ducklake", WITH("'equality_deletes': true"), 1);
    g_autoptr(plan_t) worded = plans_make_on("iceberg-java", WITH("'equality_deletes': 'yes'"), 1);
    g_autoptr(plan_t) control = plans_make_on("iceberg-java", WITH("'keeps_old_vectors': true"), 1);
    CU_ASSERT_PTR_NULL(listed->unsupported);
    ASSERT_CONTAINS(foreign->unsupported, "option \"equality_deletes\"");
    ASSERT_CONTAINS(worded->unsupported, "like \"yes\"");
    CU_ASSERT_PTR_NULL(control->unsupported);
}

static void test_only_the_fixed_table_is_partitioned_by_the_workload(void)
{
    testing_write("case.json", CASE("", "", ", 'workload': {'partitioned': true}"));
    ASSERT_RUN("run case.json", 2, "table.partition_by");
}

TESTING_MAIN(TEST(test_a_setting_gives_a_statement_case_its_property),
             TEST(test_an_option_must_be_one_of_the_stacks),
             TEST(test_only_the_fixed_table_is_partitioned_by_the_workload))
