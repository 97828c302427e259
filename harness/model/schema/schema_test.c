#include "base/each.h"
#include "base/names.h"
#include "dev/testing/testing.h"
#include "model/row.h"
#include "model/schema/schema.h"
#include "model/schema/spelling.h"
#include "model/schema/values.h"
#include "spec/plan/declared.h"
#include "spec/stack/stack.h"

#define SOURCE                                                                                     \
    "'source': {'name': 'orders', 'key': ['shop', 'no'], 'write_id': 'id', 'values': {'kind': [1," \
    " 2, 3], 'lines.sku': ['a', 'b']}, 'columns': [{'name': 'shop', 'type': 'int'}, {'name':"      \
    " 'no', 'type': 'string'}, {'name': 'id', 'type': 'long'}, {'name': 'kind', 'type': 'int'},"   \
    " {'name': 'lines', 'type': 'list<struct<sku: string, price: decimal(9,2)>>'}, {'name':"       \
    " 'tags', 'type': 'map<string, boolean>'}, {'name': 'at', 'type': 'timestamptz'}, {'name':"    \
    " 'day', 'type': 'date'}, {'name': 'weight', 'type': 'double'}]}"
#define SINK(columns, expect) "{'name': 'out', 'columns': [" columns "], 'expect': '" expect "'}"
#define ID "{'name': 'id', 'type': 'long'}"

static struct plan *try_plan(const char *sinks, struct error *error)
{
    g_autofree char *name = NULL;
    g_autofree char *text = g_strdup_printf(
        "{'workload': {'name': 'upsert'}, 'stream': {'topics': 2}, 'tables': {%s, 'sinks': [%s]}}",
        SOURCE, sinks);
    g_autoptr(cJSON) scenario = testing_json(text);
    g_autoptr(cJSON) stack = stack_load("flink-iceberg", &name, error);
    REQUIRE(stack, error);
    return plan_make(&(struct plan_request){"test", scenario, name, stack, 1}, error);
}

static void test_what_cannot_be_judged_is_refused_by_name(void)
{
    const char *const cases[][2] = {
        {SINK("{'name': 'id', 'type': 'lnog'}", "SELECT id FROM orders"),
         "sink \"out\": column \"id\": unknown type \"lnog\"; did you mean \"long\"?"},
        {SINK("{'name': 'id', 'type': 'list<int'}", "SELECT id FROM orders"),
         "expected '>' at the end"},
        {SINK("{'name': 'id', 'type': 'decimal(3,4)'}", "SELECT 1"), "scale must be from 0 to 3"},
        {SINK(ID ", {'name': 'ID', 'type': 'int'}", "SELECT 1, 2"), "\"ID\" comes twice"},
        {SINK(ID, "SELECT id FORM orders"), "expect: SQLite refuses it: near \"orders\""},
        {SINK(ID, "SELECT idd FROM orders"), "no such column: idd"},
        {SINK(ID, "DELETE FROM orders"), "it must be one SELECT"},
        {SINK(ID, "SELECT id FROM orders; DROP TABLE orders"), "it must be one SELECT"},
        {SINK(ID, "SELECT id, no FROM orders"), "it gives 2 columns, and the sink has 1"},
        {SINK(ID, "SELECT at FROM orders"), "does not fit the long column \"id\""},
        {SINK(ID, "SELECT id FROM orders WHERE kind = 4"), "expect gives no row for a sample"},
        {SINK(ID, "WITH n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n"),
         "it does not come to an end"},
        {"{'name': 'out', 'partition_by': 'lines'}", "partition_by: \"lines\" is nested"},
        {"{'name': 'out', 'partition_by': 'days(no)'}", "unknown transform \"day\""},
        {"{'name': 'out', 'key': 'shp'}", "key: unknown column \"shp\"; did you mean \"shop\"?"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct error error = {0};
        g_autoptr(plan_t) plan = try_plan(cases[i][0], &error);
        CU_ASSERT_TRUE(!plan && error.kind == ERROR_INPUT);
        ASSERT_CONTAINS(error.message, cases[i][1]);
    }
}

static void test_rows_that_cannot_be_traced_make_the_tables_stateful(void)
{
    for (const char *const *sink =
             NAMES(SINK(ID, "SELECT id FROM orders"), SINK(ID, "SELECT max(id) FROM orders"),
                   SINK(ID, "SELECT kind FROM orders"), "{'name': 'out', 'key': 'kind'}");
         *sink; sink++) {
        struct error error;
        g_autoptr(plan_t) plan = try_plan(*sink, &error);
        REQUIRE(plan, &error);
        CU_ASSERT_EQUAL(plan->is_stateful, !strstr(*sink, "SELECT id"));
    }
}

static void test_a_copy_of_a_record_is_traced_and_a_change_shows(void)
{
    struct error error;
    g_autoptr(plan_t) plan = try_plan("{'name': 'copy', 'key': ['shop', 'no']}", &error);
    REQUIRE(plan, &error);
    g_autoptr(tracer_t) tracer = declared_open_tracer(plan, &error);
    const struct traced_batch *batch = tracer_make_batch(tracer, 7, 1, 300, &error);
    REQUIRE(batch, &error);
    int64_t id = 7000000;
    int64_t keys = 0;
    POINTERS_EACH (char, record, batch->records) {
        g_autofree char *spelled = NULL;
        const struct traced_row *row = tracer_find_row(tracer, 0, record, &spelled);
        CU_ASSERT_TRUE_FATAL(row && row->id == id && tracer_find_record(tracer, record) == id);
        id++;
        ASSERT_TEXT(spelled, row->line);
        keys = MAX(keys, row->key + 1);
    }
    CU_ASSERT_TRUE(keys > 100 && keys < 250);

    g_autoptr(cJSON) changed = cJSON_Parse(batch->records->pdata[5]);
    json_set_int(changed, "kind", 9);
    g_autofree char *line = cJSON_PrintUnformatted(changed);
    g_autofree char *spelled = NULL;
    g_autofree char *unknown = NULL;
    const struct traced_row *row = tracer_find_row(tracer, 0, line, &spelled);
    CU_ASSERT_TRUE(row && row->id == 7000005 && !g_str_equal(row->line, spelled));
    CU_ASSERT_PTR_NULL(
        tracer_find_row(tracer, 0, "{\"shop\": 1, \"no\": \"2\", \"id\": 3}", &unknown));
}

static void test_a_batch_grows_until_it_reaches_a_sink_that_filters_and_unnests(void)
{
    struct error error;
    g_autoptr(plan_t) plan = try_plan(
        SINK("{'name': 'at', 'type': 'timestamp'}, {'name': 'place', 'type': 'int'}",
             "SELECT at, key FROM orders, json_each(lines) WHERE kind = 2 AND at NOT NULL"),
        &error);
    REQUIRE(plan, &error);
    g_autoptr(tracer_t) tracer = declared_open_tracer(plan, &error);
    guint records = 0;
    guint most_rows = 0;
    for (int64_t op = 1; op <= 20; op++) {
        const struct traced_batch *batch = tracer_make_batch(tracer, op, 0, 1, &error);
        REQUIRE(batch, &error);
        const GPtrArray *rows = batch->sinks->pdata[0];
        CU_ASSERT_TRUE(rows->len > 0);
        records += batch->records->len;
        most_rows = MAX(most_rows, rows->len);
    }
    CU_ASSERT_TRUE(records > 40 && most_rows > 1);
}

static cJSON *resolve(const char *text)
{
    struct error error;
    g_autoptr(cJSON) declared = testing_json(text);
    const struct shape shape = {.type = SHAPE_OBJECT, .members = schema_members};
    REQUIRE(shape_check(declared, &shape, SHAPE_COMPLETE, &error), &error);
    cJSON *tables = schema_resolve(declared, &error);
    REQUIRE(tables, &error);
    return tables;
}

static void test_event_time_advances_and_is_never_later_than_stated(void)
{
    g_autoptr(cJSON) tables = resolve(
        "{'source': {'name': 'a', 'columns': [{'name': 'at', 'type': 'long'}], 'event_time':"
        " {'column': 'at', 'step_ms': 1000, 'lateness_ms': 3000}}, 'sinks': [{'name': 'b'}]}");
    int64_t first_ms = 0;
    int64_t newest_ms = 0;
    int64_t worst_ms = 0;
    for (int64_t i = 0; i < 1000; i++) {
        struct values_order order = {1, (1 + i / 10) * ROW_IDS_PER_OPERATION + i % 10};
        g_autofree char *line = values_make_row(json_first(json_get(tables, "sources")), &order);
        int64_t at_ms = g_ascii_strtoll(strchr(line, ':') + 1, NULL, 10);
        first_ms = first_ms ? first_ms : at_ms;
        newest_ms = MAX(newest_ms, at_ms);
        worst_ms = MAX(worst_ms, newest_ms - at_ms);
    }
    CU_ASSERT_TRUE(worst_ms > 2000 && worst_ms <= 3000);
    CU_ASSERT_TRUE(newest_ms - first_ms > 96000 && newest_ms - first_ms < 103000);
}

static void test_bytes_are_base64_in_a_record_and_hexadecimal_from_a_driver(void)
{
    struct error error;
    g_autoptr(cJSON) tables = resolve(
        "{'source': {'name': 'a', 'columns': [{'name': 'b', 'type': 'binary'}, {'name': 'u',"
        " 'type': 'uuid'}]}, 'sinks': [{'name': 's', 'partition_by': ['bucket(16, u)']}]}");
    const cJSON *sink = json_first(json_get(tables, "sinks"));
    g_autoptr(cJSON) sent = testing_json("{'b': 'AP8=', 'u': 'AAECAwQFBgcICQoLDA0ODw=='}");
    g_autoptr(cJSON) read =
        testing_json("{'b': '00ff', 'u': '00010203-0405-0607-0809-0a0b0c0d0e0f'}");
    g_autofree char *ours = spelling_of_row(json_get(sink, "columns"), sent, SPELLING_SENT, &error);
    g_autofree char *theirs =
        spelling_of_row(json_get(sink, "columns"), read, SPELLING_READ, &error);
    ASSERT_TEXT(ours, "\"AP8=\"\t\"00010203-0405-0607-0809-0a0b0c0d0e0f\"");
    ASSERT_TEXT(theirs, ours);
    CU_ASSERT_EQUAL(json_int(json_first(json_get(sink, "partitioning")), "width"), 16);
}

TESTING_MAIN(TEST(test_event_time_advances_and_is_never_later_than_stated),
             TEST(test_bytes_are_base64_in_a_record_and_hexadecimal_from_a_driver),
             TEST(test_what_cannot_be_judged_is_refused_by_name),
             TEST(test_rows_that_cannot_be_traced_make_the_tables_stateful),
             TEST(test_a_copy_of_a_record_is_traced_and_a_change_shows),
             TEST(test_a_batch_grows_until_it_reaches_a_sink_that_filters_and_unnests))
