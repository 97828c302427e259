#include "model/schema/generator.h"

#include "base/each.h"
#include "base/names.h"
#include "dev/testing/testing.h"
#include "model/schema/schema.h"
#include "model/schema/transform.h"
#include "model/schema/trial.h"

enum { PARTITIONS = 3, BATCHES = 60, SEEDS = 5, LATENESS_MS = 9999 };

#define COLUMNS                                                                                \
    "'columns': [{'name': 'id', 'type': 'long'}, {'name': 'note', 'type': 'string'}, {'name':" \
    " 'at', 'type': 'timestamptz'}]"
#define COUNT "'sinks': [{'name': 'out', 'columns': [{'name': 'n', 'type': 'long'}], 'expect':"

static const char shop[] =
    "{'sources': [{'name': 'users', 'format': 'debezium-json', 'key': 'id', 'sql_times': true,"
    " 'event_time': {'column': 'at', 'step_ms': 20000, 'lateness_ms': 9999}, " COLUMNS "},"
    " {'name': 'orders', 'event_time': {'column': 'at', 'lateness_ms': 9999}, " COLUMNS "}],"
    " 'pools': [['users.id', 'orders.id']], " COUNT
    " 'SELECT count(*) FROM orders JOIN users USING (id)'}]}";

static cJSON *try_tables(const char *text, struct error *error)
{
    g_autoptr(cJSON) declared = testing_json(text);
    const struct shape shape = {.type = SHAPE_OBJECT, .members = schema_members};
    return shape_check(declared, &shape, SHAPE_COMPLETE, error) && trial_complete(declared, error)
               ? schema_resolve(declared, error)
               : NULL;
}

/* With `doubts`, every fifth batch may be lost. */
static struct generator *generate(const cJSON *tables, uint64_t seed, bool doubts)
{
    const int64_t batches[] = {BATCHES / 3 - 1, BATCHES / 3 - 1, BATCHES / 3 - 1};
    struct generator *generator =
        generator_open(&(struct generator_setting){tables, seed, PARTITIONS, batches});
    for (int op = 1; op <= BATCHES; op++) {
        generator_make_batch(generator, op, op % PARTITIONS, 1 + op % 20);
        if (doubts && op % 5 == 0)
            generator_doubt_batch(generator, op);
    }
    return generator;
}

/* What a job has seen so far. */
struct reader {
    cJSON *rows, *partitions, *times; /* by key, by key and by time */
    int64_t newest_ms[2][PARTITIONS];
    int updates, deletes, tombstones;
};

static void read_change(struct reader *reader, const cJSON *line, int partition)
{
    const cJSON *value = json_get(line, "value");
    g_autofree char *key = cJSON_PrintUnformatted(json_get(line, "key"));
    const cJSON *known = json_get(reader->rows, key);
    CU_ASSERT_EQUAL(json_int_or(reader->partitions, key, partition), partition);
    json_set_int(reader->partitions, key, partition);
    CU_ASSERT_TRUE(known ? cJSON_Compare(json_get(known, "after"), json_get(value, "before"), true)
                         : json_is(value, "op", "c"));
    if (known)
        CU_ASSERT_TRUE(json_int(known, "ts_ms") >= reader->newest_ms[0][partition] - LATENESS_MS);
    reader->updates += json_is(value, "op", "u");
    reader->deletes += json_is(value, "op", "d");
    json_set_copy(reader->rows, key, value);
    if (json_is(value, "op", "d"))
        cJSON_DeleteItemFromObject(reader->rows, key);
}

static void read_record(struct reader *reader, const struct source_record *record, int partition)
{
    g_autoptr(cJSON) line = cJSON_Parse(record->line);
    if (cJSON_IsNull(json_get(line, "value"))) {
        reader->tombstones++;
        return;
    }
    const char *time = json_text(line, "time");
    int64_t event_ms = g_ascii_strtoll(time, NULL, 10);
    int64_t *newest_ms = &reader->newest_ms[record->source][partition];
    CU_ASSERT_TRUE(!json_get(reader->times, time) && event_ms >= *newest_ms - LATENESS_MS);
    json_set_bool(reader->times, time, true);
    if (record->source == 0)
        read_change(reader, line, partition);
    if (!record->removes)
        *newest_ms = MAX(*newest_ms, event_ms);
}

static void test_changes_fit_and_nothing_ties_or_is_late_even_if_batches_are_lost(void)
{
    struct error error;
    g_autoptr(cJSON) tables = try_tables(shop, &error);
    REQUIRE(tables, &error);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        g_autoptr(generator_t) generator = generate(tables, seed, seed % 2);
        g_autoptr(cJSON) state = cJSON_CreateObject();
        struct reader reader = {json_object_at(state, "a"), json_object_at(state, "b"),
                                json_object_at(state, "c")};
        POINTERS_EACH (struct generated_batch, batch, generator_batches(generator)) {
            POINTERS_EACH (struct source_record, record,
                           seed % 2 && batch->op % 5 == 0 ? NULL : batch->records)
                read_record(&reader, record, batch->partition);
        }
        CU_ASSERT_TRUE(reader.updates > 10 && reader.deletes > 3);
        CU_ASSERT_EQUAL(reader.tombstones, reader.deletes);
    }
}

/* The one row of the first sink, after all records. The caller frees it. */
static char *compute(const cJSON *tables)
{
    struct error error;
    g_autoptr(generator_t) generator = generate(tables, 1, false);
    g_autoptr(transform_t) transform = transform_open(tables, &error);
    POINTERS_EACH (struct generated_batch, batch, generator_batches(generator)) {
        POINTERS_EACH (struct source_record, record, batch->records)
            transform_apply(transform, record->source, record->row, record->removes);
    }
    g_autoptr(GPtrArray) rows = transform_run(transform, 0, &error);
    REQUIRE(rows, &error);
    return g_strdup(rows->pdata[0]);
}

static void test_most_rows_of_a_pool_join_and_some_do_not(void)
{
    struct error error;
    g_autoptr(cJSON) tables = try_tables(shop, &error);
    REQUIRE(tables, &error);
    g_autofree char *joined = compute(tables);
    int64_t count = g_ascii_strtoll(joined, NULL, 10);
    CU_ASSERT_TRUE(count > 255 && count < 500); /* of 510 orders */
}

static void test_a_column_of_a_pool_has_nulls_and_its_key_has_none(void)
{
    struct error error;
    g_autoptr(GString) text = g_string_new(shop);
    g_string_replace(
        text, "count(*) FROM orders JOIN users USING (id)",
        "count(*) - count(id) > 10 AND (SELECT min(id NOTNULL) FROM users) FROM orders", 1);
    g_autoptr(cJSON) tables = try_tables(text->str, &error);
    REQUIRE(tables, &error);
    g_autofree char *holds = compute(tables);
    ASSERT_TEXT(holds, "1");
}

/* The rows that a file leaves in its source, or the error. The caller frees it. */
static char *load(const char *name, const char *content)
{
    struct error error;
    CU_ASSERT_TRUE(g_file_set_contents(name, content, -1, NULL));
    g_autofree char *text = g_strdup_printf(
        "{'sources': [{'name': 'users', 'format': 'debezium-json', 'key': 'id', 'records': "
        "'%s', " COLUMNS
        "}], 'sinks': [{'name': 'out', 'columns': [{'name': 'all', 'type': 'string'}], 'expect':"
        " 'SELECT group_concat(id || quote(note) || substr(at, 12, 2)) FROM (SELECT * FROM users"
        " ORDER BY id)'}]}",
        name);
    g_autoptr(cJSON) tables = try_tables(text, &error);
    return tables ? compute(tables) : g_strdup(error.message);
}

#define FIRST \
    "{\"id\": 9007199254740993, \"note\": \"a,\\\"b\\\"\", \"at\": \"2024-03-01T10:00:00Z\"}"
#define SECOND "{\"id\": 7, \"at\": \"2024-03-01 12:00:00+01:00\", \"other\": 1}"

static void test_own_records_are_read_however_they_were_saved(void)
{
    const char *const files[][2] = {
        {"plain.jsonl", FIRST "\n" SECOND "\n"},
        {"windows.jsonl", "\xEF\xBB\xBF" FIRST "\r\n\r\n" SECOND},
        {"list.json", "[\n  " FIRST ",\n  " SECOND "\n]\n"},
        {"topic.json",
         "{\"payload\": {\"op\": \"r\", \"after\": " FIRST "}}\n{\"op\": \"c\", \"after\":"
         " {\"id\": 1}}\n{\"op\": \"d\", \"before\": {\"id\": 1}}\nnull\n" SECOND},
        {"sheet.CSV", "\xEF\xBB\xBF"
                      "at,id,note\r\n2024-03-01T10:00:00Z,9007199254740993,"
                      "\"a,\"\"b\"\"\"\r\n2024-03-01 11:00:00,7,\r\n,,\r\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *rows = load(files[i][0], files[i][1]);
        ASSERT_TEXT(rows, "\"7NULL11,9007199254740993'a,\\\"b\\\"'10\"");
    }
}

static void test_a_bad_file_of_records_is_refused_by_its_line(void)
{
    const char *const files[][3] = {
        {"a.jsonl", FIRST "\n{\"id\": \"x\"}\n",
         "a.jsonl: line 2: \"x\" does not fit the long column"},
        {"b.jsonl", FIRST "\n\n{\"id\": 1,\n", "line 3: it is not JSON"},
        {"c.jsonl", "{\"ID\": 1}", "line 1: it is no object with a column of the source"},
        {"d.csv", "id;note\n1;a\n", "line 1: its fields must be separated by commas"},
        {"e.csv", "id,note\n1,a,b\n", "line 2: it has 3 fields, and the header has 2"},
        {"f.csv", "id,note\n1,\"a\n", "line 2: a quote is not closed"},
        {"g.csv", "id,note\n1,caf\xE9\n", "g.csv is not UTF-8"},
        {"h.json", "[]", "has 0 records"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *message = load(files[i][0], files[i][1]);
        ASSERT_CONTAINS(message, files[i][2]);
    }
}

TESTING_MAIN(TEST(test_changes_fit_and_nothing_ties_or_is_late_even_if_batches_are_lost),
             TEST(test_a_column_of_a_pool_has_nulls_and_its_key_has_none),
             TEST(test_most_rows_of_a_pool_join_and_some_do_not),
             TEST(test_own_records_are_read_however_they_were_saved),
             TEST(test_a_bad_file_of_records_is_refused_by_its_line))
