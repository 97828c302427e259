/* The format of scenarios against its structs and the table of operations. */
#include "dev/testing/plans.h"
#include "dev/testing/testing.h"
#include "model/row.h"
#include "model/schema/types.h"
#include "spec/plan/rows.h"
#include "spec/stack/stack.h"

static cJSON *complete(const char *text)
{
    struct error error;
    cJSON *json = testing_json(text);
    REQUIRE(shape_check(json, &scenario_shape, SHAPE_COMPLETE, &error), &error);
    return json;
}

static void assert_round_trip(const char *text)
{
    struct error error;
    struct scenario scenario;
    g_autoptr(cJSON) given = complete(text);
    scenario_read(&scenario, given);
    g_autoptr(cJSON) written = scenario_to_json(&scenario);
    scenario_clear(&scenario);
    REQUIRE(shape_check(written, &scenario_shape, SHAPE_COMPLETE, &error), &error);
    g_autofree char *before = cJSON_PrintUnformatted(given);
    g_autofree char *after = cJSON_PrintUnformatted(written);
    ASSERT_TEXT(after, before);
}

static void test_a_struct_keeps_all_that_a_scenario_says(void)
{
    assert_round_trip("{}");
    assert_round_trip("{'stream': {}}");
    assert_round_trip("{'schedule_seed': 0, 'stream': {'rounds': 0, 'unaligned': false,"
                      " 'engines': [], 'restarts': false, 'reads': 0}}");
    assert_round_trip(
        "{'schedule': 'lockstep', 'schedule_seed': 281474976710655,"
        " 'workload': {'name': 'cdc', 'changes_percent': 5, 'partitioned': true,"
        "  'maintenance': ['tag', 'vacuum', 'tag'], 'alterations': 'repartition', 'writes': "
        "'merge'},"
        " 'stream': {'else_format': 'orc', 'sink': 'a', 'engines': ['b', 'c'], 'buckets': 2,"
        "  'maintainer': 'source', 'upkeep': 'expire', 'kept_versions': 3, 'orphan_age_ms': 4,"
        "  'follower': true, 'table_type': 'd', 'audited': 'e', 'guarantee': 'at-least-once',"
        "  'layers': [{'name': 'f', 'sql': 'g', 'freshness_ms': 6}]},"
        " 'application': {'skip_validation': true, 'read_files': true}}");
}

static void test_each_key_of_a_struct_has_a_field(void)
{
    for (const struct shape *part = scenario_shape.members; part->type != SHAPE_END; part++) {
        if (part->codec != &shape_struct)
            continue;
        for (const struct shape *key = part->members; key->type != SHAPE_END; key++)
            ASSERT_TEXT(key->codec ? "" : key->name, "");
    }
}

static void test_each_kind_that_a_workload_can_name_is_planned(void)
{
    static const char *const keys[] = {[OP_CLASS_WRITE] = "writes",
                                       [OP_CLASS_MAINTENANCE] = "maintenance",
                                       [OP_CLASS_ALTERATION] = "alterations"};
    for (enum op_kind kind = 0; kind < OP_KINDS; kind++) {
        if (op_only_reads(kind) || op_types[kind].is_stream_only ||
            op_types[kind].is_statement_only)
            continue;
        g_autofree char *text =
            g_strdup_printf("{'workload': {'%s': '%s'}, 'actors': {'maintainers': 1}}",
                            keys[op_types[kind].class], op_name(kind));
        g_autoptr(plan_t) plan = plans_make(text, 1);
        ASSERT_TEXT(operations_include(plan->ops, kind) ? "" : op_name(kind), "");
    }
}

static void test_the_fixed_columns_have_known_types(void)
{
    struct error error;
    g_autoptr(plan_t) plan = plans_make("{}", 1);
    g_autoptr(cJSON) table = rows_table(plan, "quake");
    CU_ASSERT_EQUAL(cJSON_GetArraySize(json_get(table, "columns")), row_column_count());
    JSON_EACH (column, json_get(table, "columns")) {
        g_autoptr(cJSON) type = types_parse(json_text(column, "type"), &error);
        REQUIRE(type, &error);
    }
}

#define OP(members) "{'operations': [{'id': 1, " members "}]}"
#define WRITE(kind, operands) OP("'actor': 'writer-1', 'kind': '" kind "'" operands)
#define STREAM(stream, more) "{'workload': {'name': 'append'}, 'stream': {" stream "}" more "}"
#define STREAM_OP(members) STREAM("", ", 'operations': [{'id': 1, " members "}]")

static void test_a_refusal_names_the_key_and_what_would_work(void)
{
    const char *const cases[][2] = {
        {WRITE("append", ""), "operation 1: \"append\" takes either \"rows\" or \"keys\""},
        {WRITE("update", ", 'keys': [1, 2]"), "\"update\" takes exactly one key"},
        {WRITE("transfer", ", 'keys': [1]"), "\"transfer\" takes exactly two keys"},
        {WRITE("overwrite", ", 'keys': [0], 'last': 3"), "takes \"keys\", \"first\" and \"last\""},
        {WRITE("overwrite", ", 'keys': [4], 'first': 0, 'last': 3"), "keys: 4 is not between"},
        {WRITE("merge", ", 'keys': [4, 4]"), "keys: 4 comes twice"},
        {WRITE("rollback", ", 'rows': 1"), "\"rollback\" takes neither"},
        {WRITE("produce", ", 'rows': 1"), "only a scenario with \"stream\" can have \"produce\""},
        {OP("'actor': 'writer-3', 'kind': 'read'"), "unknown actor \"writer-3\""},
        {STREAM_OP("'actor': 'writer-1', 'kind': 'read'"), "is done by a reader, not by writer-1"},
        {STREAM_OP("'actor': 'writer-1', 'kind': 'merge'"), "a stream cannot have \"merge\""},
        {STREAM_OP("'actor': 'writer-1', 'kind': 'produce', 'rows': 1"), "from 0 to 1"},
        {STREAM_OP("'actor': 'writer-1', 'kind': 'produce', 'rows': 1, 'lane': 1"),
         "partition 1 is written by writer-2, not by writer-1"},
        {"{'stream': {}}", "cannot be \"mixed\" (valid: append, upsert, cdc)"},
        {STREAM("'jobs': 2", ""), "stream.jobs is 2 and stream.topics is 1"},
        {STREAM("'maintainer': 'spark'", ""), "actors.maintainers is 0; set it to 1"},
        {STREAM("", ", 'actors': {'maintainers': 2}"), "can have 0 or 1, not 2"},
        {STREAM("", ", 'application': {'read_files': true}"),
         "application.read_files is for table"},
        {"{'workload': {'alterations': 'add-column'}}", "Raise actors.maintainers to 1"},
        {"{'workload': {'alterations': 'add-column'}, 'actors': {'maintainers': 1},"
         " 'application': {'read_files': true}}",
         "workload.alterations cannot be combined with application.read_files"},
    };
    struct error error;
    g_autofree char *name = NULL;
    g_autoptr(cJSON) stack = stack_load("flink-iceberg", &name, &error);
    REQUIRE(stack, &error);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        error = (struct error){0};
        g_autoptr(cJSON) scenario = testing_json(cases[i][0]);
        g_autoptr(plan_t) plan =
            plan_make(&(struct plan_request){"test", scenario, name, stack, 1}, &error);
        CU_ASSERT_TRUE(!plan && error.kind == ERROR_INPUT);
        ASSERT_CONTAINS(error.message, cases[i][1]);
    }
}

/* The target "reader-spark" is one engine's reader, even if another's name begins the same. */
static void test_a_target_is_a_role_or_a_whole_name(void)
{
    struct error error;
    g_autofree char *name = NULL;
    g_autoptr(cJSON) stack = stack_load("flink-iceberg", &name, &error);
    REQUIRE(stack, &error);
    cJSON *readers = json_get(stack, "readers");
    json_set_copy(readers, "spark-sql", json_get(readers, "spark"));
    g_autoptr(cJSON) scenario = testing_json(
        STREAM("", ", 'faults': [{'family': 'crash', 'name': 'kill', 'target': 'reader-spark'},"
                   " {'family': 'crash', 'name': 'kill', 'target': 'reader'}]"));
    g_autoptr(plan_t) plan =
        plan_make(&(struct plan_request){"test", scenario, name, stack, 1}, &error);
    REQUIRE(plan, &error);
    const struct plan_fault *faults = (const struct plan_fault *)plan->faults->data;
    CU_ASSERT_EQUAL(faults[0].targets->len, 1);
    CU_ASSERT_EQUAL((int)faults[1].targets->len, cJSON_GetArraySize(readers));
}

TESTING_MAIN(TEST(test_a_struct_keeps_all_that_a_scenario_says),
             TEST(test_each_key_of_a_struct_has_a_field),
             TEST(test_each_kind_that_a_workload_can_name_is_planned),
             TEST(test_the_fixed_columns_have_known_types),
             TEST(test_a_refusal_names_the_key_and_what_would_work),
             TEST(test_a_target_is_a_role_or_a_whole_name))
