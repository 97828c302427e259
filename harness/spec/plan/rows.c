#include "spec/plan/rows.h"

#include "base/each.h"
#include "base/names.h"
#include "base/random.h"
#include "model/row.h"
#include "spec/stack/stack.h"

#include <inttypes.h>
#include <string.h>

enum { OPENING_BALANCE = 1000, PARTITIONS_PER_CASE = 3 };

/* Spelled as on the wire. No empty partition value: the Delta protocol reads that back as null. */
static const char *const partitions[] = {"plain",   "\\N",         "a/b=c",
                                         "50% off", "Zürich 東京", "a+b#c?"};
static const char *const notes[] = {
    "\\N",
    "",
    " padded ",
    "it's \"quoted\"",
    "tab\\there\\nand a line",
    "back\\\\slash \\\\N",
    "naïve ☃ 雪 🌊",
    "NULL",
};
static const char *const numbers[] = {
    "\\N", "0", "-1", "9223372036854775807", "-9223372036854775808", "9007199254740993",
};
static const char *const prices[] = {
    "\\N",
    "0.000000000",
    "-0.000000001",
    "12345678901234567890123456789.123456789",
};
static const char *const moments[] = {"\\N", "0", "-1", "1711846799999999", "-2208988799999999"};

static void draw_note(GString *line, struct random *random)
{
    g_string_append_printf(line, "note %" PRIx64, random_next(random));
}

static void draw_number(GString *line, struct random *random)
{
    g_string_append_printf(line, "%" PRId64, (int64_t)random_next(random));
}

static void draw_price(GString *line, struct random *random)
{
    int64_t whole = random_below(random, 1000000);
    g_string_append_printf(line, "%" PRId64 ".%09" PRId64, whole, random_below(random, 1000000000));
}

static void draw_moment(GString *line, struct random *random)
{
    g_string_append_printf(line, "%" PRId64, random_below(random, 4000000000000000));
}

/* The last of row_columns(), in order. Half of their values are edge cases. */
static const struct drawn_column {
    void (*draw)(GString *line, struct random *random);
    const char *const *edges;
    int edge_count;
} drawn_columns[] = {
    {draw_note, notes, G_N_ELEMENTS(notes)},
    {draw_number, numbers, G_N_ELEMENTS(numbers)},
    {draw_price, prices, G_N_ELEMENTS(prices)},
    {draw_moment, moments, G_N_ELEMENTS(moments)},
};

/* What a row carries over from the one that it replaces. */
struct state {
    int64_t prev;
    int64_t balance;
    const char *items;
};

/* A request waits for its turn as long as others run, and must not time out by the machine's speed.
 */
enum { LOCKSTEP_PATIENCE_S = 3600 };

char *rows_topic(const char *table, int topic)
{
    return g_strdup_printf("%s-%d", table, topic + 1);
}

static void add_maintenance(cJSON *table, const struct plan *plan)
{
    ARRAY_EACH (struct plan_op, op, plan->ops) {
        if (op_maintains(op->kind))
            json_push_once(json_array_at(table, "maintenance"), op_name(op->kind));
    }
    if (operations_include(plan->ops, OP_EXPIRE) || op_is_listed(plan->stream->upkeep, OP_EXPIRE))
        json_set_int(table, "keep", plan->stream->kept_versions);
}

static cJSON *statement_table(cJSON *table, const struct plan *plan)
{
    g_autofree char *other_name = g_strconcat(json_text(table, "name"), "_renamed", NULL);
    json_set_any_text(table, "other_name",
                      operations_include(plan->ops, OP_RENAME) ? other_name : NULL);
    json_set_bool(table, "statements", true);
    for (const char *const *key = NAMES("columns", "partitioning", "sort_by", "properties"); *key;
         key++)
        json_set_copy(table, *key, json_get(plan->table, *key));
    return table;
}

cJSON *rows_table(const struct plan *plan, const char *name)
{
    cJSON *table = cJSON_CreateObject();
    json_set_text(table, "name", name);
    if (plan->is_lockstep && !plan->stream)
        json_set_int(table, "patience_s", LOCKSTEP_PATIENCE_S);
    if (plan->table)
        return statement_table(table, plan);
    json_set(table, "columns", row_columns());
    cJSON *partition_by = cJSON_AddArrayToObject(table, "partition_by");
    if (plan->scenario.workload.partitioned)
        json_push_text(partition_by, "part");
    if (operations_include(plan->ops, OP_CHANGES))
        json_set_bool(table, "change_feed", true);
    if (plan->evolves)
        json_set_bool(table, "evolves", true);
    g_autofree char *sibling = g_strconcat(name, "_sibling", NULL);
    json_set_any_text(table, "sibling", plan->scenario.workload.sibling ? sibling : NULL);
    if (!plan->stream && operations_include(plan->ops, OP_EXPIRE))
        json_set_int(table, "keep", 1);
    ARRAY_EACH (struct plan_op, op, plan->ops) {
        if (op_rewinds(op->kind))
            json_set_bool(table, "rewinds", true);
    }
    if (plan->stream && stack_has_database(plan->stack)) {
        json_set_bool(table, "primary_key", true);
        for (int i = 0; i < plan->stream->topics; i++) {
            g_autofree char *topic = rows_topic(name, i);
            json_push_text(json_array_at(table, "topics"), topic);
        }
    }
    if (plan->stream) {
        if (plan->stream->buckets)
            json_set_int(table, "buckets", plan->stream->buckets);
        json_set_text(table, "file_format", plan->stream->file_format);
        json_set_bool(table, "upsert", plan->upserts);
        if (plan->table_type)
            json_set_text(table, "type", plan->table_type);
        add_maintenance(table, plan);
        if (plan->stream->jobs > 1 || json_get(table, "maintenance"))
            json_set_bool(table, "shared", true);
    }
    return table;
}

bool rows_are_replaced(const cJSON *table)
{
    return json_bool(table, "upsert") || json_bool(table, "primary_key");
}

size_t rows_fixed_length(const char *line)
{
    size_t length = strcspn(line, "\t");
    for (int i = 1; i < row_column_count() && line[length]; i++)
        length += 1 + strcspn(line + length + 1, "\t");
    return length;
}

bool rows_agree_to_the_millisecond(const char *line, const char *other)
{
    const char *time = strrchr(line, '\t') + 1;
    gint64 micros[2];
    return strncmp(line, other, (size_t)(time - line)) == 0 &&
           g_ascii_string_to_signed(time, 10, INT64_MIN / 2, INT64_MAX / 2, &micros[0], NULL) &&
           g_ascii_string_to_signed(other + (time - line), 10, INT64_MIN / 2, INT64_MAX / 2,
                                    &micros[1], NULL) &&
           micros[0] % 1000 == 0 && llabs(micros[0] - micros[1]) < 1000;
}

static void append_values(GString *line, struct random *random)
{
    for (size_t i = 0; i < G_N_ELEMENTS(drawn_columns); i++) {
        const struct drawn_column *column = &drawn_columns[i];
        g_string_append_c(line, '\t');
        if (random_chance(random, 50))
            column->draw(line, random);
        else
            g_string_append(line, column->edges[random_below(random, column->edge_count)]);
    }
}

/* A key stays in one partition. The seed picks the few that a case uses. */
static const char *partition_of(uint64_t seed, int64_t key)
{
    struct random random = random_open(seed, "partitions", 0);
    int64_t first = random_below(&random, G_N_ELEMENTS(partitions));
    int64_t offset = (key / ROW_IDS_PER_OPERATION + key) % PARTITIONS_PER_CASE;
    return partitions[(first + offset) % (int64_t)G_N_ELEMENTS(partitions)];
}

static char *make_line(uint64_t seed, int64_t key, int64_t write_id, const struct state *state)
{
    struct random random = random_open(seed, "payload", write_id);
    g_autoptr(GString) payload = g_string_new(NULL);
    g_string_printf(payload, "%" PRId64 "\t%s\t%s", state->balance, state->items,
                    partition_of(seed, key));
    append_values(payload, &random);
    return row_format(&(struct row){key, write_id, state->prev, payload->str});
}

char *rows_fresh_line(uint64_t seed, int64_t key, int64_t write_id)
{
    return make_line(seed, key, write_id, &(struct state){ROW_NULL, OPENING_BALANCE, ""});
}

static bool find_only_row(const GPtrArray *lines, int64_t key, struct row *found)
{
    int matches = 0;
    POINTERS_EACH (char, line, lines) {
        struct row row;
        if (row_parse(line, &row) && row.key == key) {
            *found = row;
            matches++;
        }
    }
    return matches == 1;
}

/* The successor of `old`: money leaves the first key for the second, or a list gains the id. */
static char *make_successor(uint64_t seed, const struct plan_op *op, int64_t index,
                            const struct row *old)
{
    g_auto(GStrv) fields = g_strsplit(old->payload, "\t", 3);
    int64_t amount = op->amount;
    gint64 balance = 0;
    if (g_strv_length(fields) != 3 ||
        !g_ascii_string_to_signed(fields[0], 10, INT64_MIN / 2, INT64_MAX / 2, &balance, NULL))
        return NULL;
    g_autoptr(GString) items = g_string_new(fields[1]);
    if (op->kind == OP_LIST_APPEND)
        g_string_append_printf(items, "%s%" PRId64, items->len ? " " : "", op->id);
    struct state state = {old->write_id, balance + (index ? amount : -amount), items->str};
    return make_line(seed, old->key, op->id * ROW_IDS_PER_OPERATION + index, &state);
}

GPtrArray *rows_written(const struct plan *plan, const struct plan_op *op, const GPtrArray *saw)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    int64_t first_id = op->id * ROW_IDS_PER_OPERATION;
    for (int64_t id = first_id; id < first_id + op->rows; id++)
        g_ptr_array_add(lines, rows_fresh_line(plan->seed, id, id));
    for (guint i = 0; !op_types[op->kind].only_removes && i < op->keys.count; i++) {
        struct row old;
        char *line = NULL;
        if (!op_reads_first(op->kind))
            line = rows_fresh_line(plan->seed, op->keys.items[i], first_id + lines->len);
        else if (find_only_row(saw, op->keys.items[i], &old))
            line = make_successor(plan->seed, op, lines->len, &old);
        if (!line)
            return NULL;
        g_ptr_array_add(lines, line);
    }
    return g_steal_pointer(&lines);
}

GArray *rows_keys(const struct plan_op *op)
{
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(int64_t));
    if (op_types[op->kind].operands == OPERANDS_RANGE) {
        for (int64_t key = op->first; key <= op->last; key++)
            g_array_append_val(keys, key);
    } else if (!op_appends(op->kind) && !op_rewinds(op->kind)) {
        g_array_append_vals(keys, op->keys.items, op->keys.count);
    }
    return keys;
}
