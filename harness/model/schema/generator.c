#include "model/schema/generator.h"

#include "base/each.h"
#include "base/random.h"
#include "model/row.h"
#include "model/schema/event_clock.h"
#include "model/schema/own_records.h"
#include "model/schema/pools.h"
#include "model/schema/schema.h"
#include "model/schema/values.h"
#include "model/schema/wire.h"

enum { EXTRA_ROWS = 3, KEY_ATTEMPTS = 20, REPEATED_KEY_PERCENT = 50, DELETE_PERCENT = 25 };

struct key_state {
    int partition;
    int64_t op;       /* that last had it */
    int64_t event_ms; /* of its row */
    cJSON *row;       /* NULL while it has none */
};

struct lane {
    int64_t keys;      /* that it has begun to use */
    int64_t newest_ms; /* of its event times */
    GQueue own;        /* the user's records that wait, as struct own_record */
};

struct source {
    const cJSON *table;
    int index;
    GHashTable *keys; /* the key as JSON, to its struct key_state */
    struct lane *lanes;
};

struct generator {
    struct generator_setting setting;
    int64_t *batches_left; /* by partition, with the marker */
    GArray *sources;
    struct pools *pools;
    struct event_clock *clock;
    GPtrArray *batches;
    GHashTable *by_op, *by_line, *doubted;
};

/* One record in the making. */
struct draft {
    struct generator *generator;
    struct generated_batch *batch;
    struct source *source;
    struct lane *lane;
    int64_t event_ms;
};

static void free_key(void *pointer)
{
    cJSON_Delete(((struct key_state *)pointer)->row);
    g_free(pointer);
}

static void free_record(void *pointer)
{
    struct source_record *record = pointer;
    g_free(record->row);
    g_free(record->line);
    g_free(record);
}

static void free_batch(void *pointer)
{
    g_ptr_array_unref(((struct generated_batch *)pointer)->records);
    g_free(pointer);
}

static char *key_text(const struct source *source, const cJSON *row)
{
    g_autoptr(cJSON) key = wire_key(source->table, row);
    return cJSON_PrintUnformatted(key);
}

static void deal_own_records(struct source *source, int partitions)
{
    guint dealt = 0;
    JSON_EACH (text, json_get(source->table, "loaded_records")) {
        struct error checked_by_plan;
        struct own_record *record =
            own_records_parse(source->table, text->valuestring, &checked_by_plan);
        g_autofree char *key = key_text(source, record->row);
        guint lane = key ? g_str_hash(key) : dealt++;
        g_queue_push_tail(&source->lanes[lane % (guint)partitions].own, record);
    }
}

struct generator *generator_open(const struct generator_setting *setting)
{
    struct generator *generator = g_new(struct generator, 1);
    *generator = (struct generator){*setting,
                                    g_new(int64_t, setting->partitions),
                                    g_array_new(FALSE, FALSE, sizeof(struct source)),
                                    pools_new(setting->tables, setting->seed),
                                    event_clock_new(setting->tables),
                                    g_ptr_array_new_with_free_func(free_batch),
                                    g_hash_table_new(g_int64_hash, g_int64_equal),
                                    g_hash_table_new(g_str_hash, g_str_equal),
                                    g_hash_table_new(g_int64_hash, g_int64_equal)};
    for (int partition = 0; partition < setting->partitions; partition++)
        generator->batches_left[partition] = setting->batches[partition] + 1;
    JSON_EACH (table, json_get(setting->tables, "sources")) {
        struct source source = {table, (int)generator->sources->len,
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_key),
                                g_new0(struct lane, setting->partitions)};
        deal_own_records(&source, setting->partitions);
        g_array_append_val(generator->sources, source);
    }
    return generator;
}

void generator_close(struct generator *generator)
{
    if (!generator)
        return;
    ARRAY_EACH (struct source, source, generator->sources) {
        for (int partition = 0; partition < generator->setting.partitions; partition++)
            g_queue_clear_full(&source->lanes[partition].own, (GDestroyNotify)own_record_free);
        g_free(source->lanes);
        g_hash_table_unref(source->keys);
    }
    g_array_unref(generator->sources);
    pools_free(generator->pools);
    event_clock_free(generator->clock);
    g_hash_table_unref(generator->by_op);
    g_hash_table_unref(generator->by_line);
    g_hash_table_unref(generator->doubted);
    g_ptr_array_unref(generator->batches);
    g_free(generator->batches_left);
    g_free(generator);
}

static int64_t next_id(const struct draft *draft)
{
    return draft->batch->op * ROW_IDS_PER_OPERATION + draft->batch->records->len;
}

static void add_record(const struct draft *draft, struct wire_change change)
{
    struct source_record *record = g_new(struct source_record, 1);
    change.id = next_id(draft);
    change.source = draft->source->index;
    change.event_ms = draft->event_ms;
    *record =
        (struct source_record){change.id, change.source, !change.after,
                               cJSON_PrintUnformatted(change.after ? change.after : change.before),
                               wire_line(draft->source->table, &change)};
    g_ptr_array_add(draft->batch->records, record);
    g_hash_table_insert(draft->generator->by_line, record->line, record);
}

/* NULL for a source with no key. */
static struct key_state *state_of(const struct draft *draft, const cJSON *row)
{
    g_autofree char *key = key_text(draft->source, row);
    struct key_state *state = key ? g_hash_table_lookup(draft->source->keys, key) : NULL;
    if (key && !state) {
        state = g_memdup2(&(struct key_state){draft->batch->partition}, sizeof *state);
        g_hash_table_insert(draft->source->keys, g_steal_pointer(&key), state);
    }
    return state;
}

/* Debezium follows a delete with a tombstone, so that compaction can drop the key. */
static void add_change(const struct draft *draft, struct key_state *state, const cJSON *row,
                       bool removes)
{
    const cJSON *table = draft->source->table;
    const cJSON *before = state && schema_has_changes(table) ? state->row : NULL;
    if (removes && !before)
        return;
    add_record(draft, (struct wire_change){before, removes ? NULL : row});
    if (removes && json_is(table, "format", "debezium-json"))
        add_record(draft, (struct wire_change){before, .is_tombstone = true});
    if (!removes)
        draft->lane->newest_ms = MAX(draft->lane->newest_ms, draft->event_ms);
    if (!state)
        return;
    cJSON_Delete(state->row);
    *state = (struct key_state){state->partition, draft->batch->op, draft->event_ms,
                                removes ? NULL : cJSON_Duplicate(row, true)};
}

static bool is_in_doubt(const struct draft *draft, const struct key_state *state)
{
    return state && schema_has_changes(draft->source->table) &&
           g_hash_table_contains(draft->generator->doubted, &state->op);
}

/* A change takes back the old row with its old event time, which must not be late. */
static bool can_change(const struct draft *draft, const struct key_state *state, bool removes)
{
    const cJSON *event_time = json_get(draft->source->table, "event_time");
    if (!state)
        return true;
    if (state->partition != draft->batch->partition || is_in_doubt(draft, state))
        return false;
    return !state->row || !event_time || !schema_has_changes(draft->source->table) ||
           (!removes && json_bool(event_time, "updates_any_row")) ||
           state->event_ms >= draft->lane->newest_ms - json_int(event_time, "lateness_ms");
}

/* It adds none if the key's few values all belong to other partitions. */
static void generate(struct draft *draft, struct random *random)
{
    struct generator *generator = draft->generator;
    const cJSON *table = draft->source->table;
    for (int attempt = 0; attempt < KEY_ATTEMPTS; attempt++) {
        bool repeats = draft->lane->keys > 0 && random_chance(random, REPEATED_KEY_PERCENT);
        int64_t nth = repeats ? pools_pick_earlier(random, draft->lane->keys) : draft->lane->keys++;
        struct pools_draw draw = {generator->pools, table, random,
                                  nth * generator->setting.partitions + draft->batch->partition};
        g_autoptr(cJSON) row =
            values_draw_row(table, &(struct values_setting){generator->setting.seed, next_id(draft),
                                                            draft->event_ms, pools_choose, &draw});
        event_clock_stamp(table, row, draft->event_ms);
        struct key_state *state = state_of(draft, row);
        bool removes =
            schema_has_changes(table) && state->row && random_chance(random, DELETE_PERCENT);
        if (can_change(draft, state, removes)) {
            add_change(draft, state, row, removes);
            return;
        }
    }
}

static void take_own(struct draft *draft)
{
    struct own_record *record = g_queue_pop_head(&draft->lane->own);
    struct key_state *state = state_of(draft, record->row);
    draft->event_ms = event_clock_read(draft->source->table, record->row, draft->event_ms);
    if (!is_in_doubt(draft, state))
        add_change(draft, state, record->row, record->removes);
    own_record_free(record);
}

static int64_t count_due(const struct generator *generator, const struct source *source,
                         int partition, int64_t rows)
{
    int64_t sources = generator->sources->len;
    if (!json_get(source->table, "loaded_records"))
        return EXTRA_ROWS + (rows + sources - 1) / sources;
    int64_t left = MAX(generator->batches_left[partition], 1);
    int64_t waiting = source->lanes[partition].own.length;
    struct random random = random_open(generator->setting.seed, "own records", waiting + left);
    return (waiting + random_below(&random, left)) / left;
}

const struct generated_batch *generator_make_batch(struct generator *generator, int64_t op,
                                                   int partition, int64_t rows)
{
    struct generated_batch *batch = g_new(struct generated_batch, 1);
    *batch = (struct generated_batch){op, partition, g_ptr_array_new_with_free_func(free_record)};
    g_ptr_array_add(generator->batches, batch);
    g_hash_table_insert(generator->by_op, &batch->op, batch);
    g_autofree int64_t *due = g_new0(int64_t, generator->sources->len);
    int64_t total = 0;
    ARRAY_EACH (struct source, source, generator->sources)
        total += due[source_at] = count_due(generator, source, partition, rows);
    generator->batches_left[partition]--;
    struct random random = random_open(generator->setting.seed, "declared batch", op);
    for (int64_t made = 0; made < total;) {
        ARRAY_EACH (struct source, source, generator->sources) {
            if (due[source_at]-- <= 0)
                continue;
            struct draft draft = {
                generator, batch, source, &source->lanes[partition],
                event_clock_next(generator->clock, source->table, &random, op, made++, total)};
            if (json_get(source->table, "loaded_records"))
                take_own(&draft);
            else
                generate(&draft, &random);
        }
    }
    return batch;
}

void generator_doubt_batch(struct generator *generator, int64_t op)
{
    g_hash_table_add(generator->doubted, (void *)&generator_batch(generator, op)->op);
}

const GPtrArray *generator_batches(const struct generator *generator)
{
    return generator->batches;
}

const struct generated_batch *generator_batch(const struct generator *generator, int64_t op)
{
    return g_hash_table_lookup(generator->by_op, &op);
}

const struct source_record *generator_find_record(const struct generator *generator,
                                                  const char *line)
{
    return g_hash_table_lookup(generator->by_line, line);
}
