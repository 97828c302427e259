#include "model/schema/tracer.h"

#include "base/each.h"
#include "base/random.h"
#include "model/row.h"
#include "model/schema/spelling.h"
#include "model/schema/transform.h"
#include "model/schema/values.h"

enum { ATTEMPT_LIMIT = 200, GROWTH_LIMIT = 2000, REPEATED_KEY_PERCENT = 50 };

struct key_owner {
    int64_t number;
    int partition;
};

struct sink {
    const cJSON *table;
    GHashTable *rows;        /* by line */
    GHashTable *by_write_id; /* by the value in that column; the first that has it */
    GHashTable *keys;        /* their values, to struct key_owner */
};

struct tracer {
    struct tracer_setting setting;
    const cJSON *source;
    struct transform *transform;
    GArray *sinks;
    GHashTable *batches; /* by operation */
    GHashTable *records; /* line -> write id */
};

static void free_row(void *pointer)
{
    struct traced_row *row = pointer;
    g_free(row->line);
    g_free(row);
}

static void free_batch(void *pointer)
{
    struct traced_batch *batch = pointer;
    g_ptr_array_unref(batch->records);
    g_ptr_array_unref(batch->sinks);
    g_free(batch);
}

static GPtrArray *new_list_of_lists(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
}

struct tracer *tracer_open(const struct tracer_setting *setting, struct error *error)
{
    struct transform *transform = transform_open(setting->tables, error);
    if (!transform)
        return NULL;
    struct tracer *tracer = g_new(struct tracer, 1);
    *tracer = (struct tracer){*setting,
                              json_first(json_get(setting->tables, "sources")),
                              transform,
                              g_array_new(FALSE, FALSE, sizeof(struct sink)),
                              g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_batch),
                              g_hash_table_new(g_str_hash, g_str_equal)};
    JSON_EACH (table, json_get(setting->tables, "sinks")) {
        struct sink sink = {table, g_hash_table_new(g_str_hash, g_str_equal),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
        g_array_append_val(tracer->sinks, sink);
    }
    return tracer;
}

void tracer_close(struct tracer *tracer)
{
    if (!tracer)
        return;
    ARRAY_EACH (struct sink, sink, tracer->sinks) {
        g_hash_table_unref(sink->rows);
        g_hash_table_unref(sink->by_write_id);
        g_hash_table_unref(sink->keys);
    }
    g_array_unref(tracer->sinks);
    g_hash_table_unref(tracer->records);
    g_hash_table_unref(tracer->batches);
    transform_close(tracer->transform);
    g_free(tracer);
}

static struct sink *sink_at(const struct tracer *tracer, guint index)
{
    return &g_array_index(tracer->sinks, struct sink, index);
}

static char *pick_fields(const struct sink *sink, const cJSON *names, const char *line)
{
    return spelling_pick(json_get(sink->table, "columns"), names, true, line);
}

/* Why these rows of one record could not be traced, or NULL. */
static const char *find_obstacle(const struct sink *sink, const GPtrArray *lines, int partition)
{
    g_autoptr(GHashTable) own = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    POINTERS_EACH (char, line, lines) {
        char *key = pick_fields(sink, json_get(sink->table, "key"), line);
        const struct key_owner *owner = key ? g_hash_table_lookup(sink->keys, key) : NULL;
        if (!g_hash_table_add(own, key ? key : g_strdup(line)))
            return "one record gives it two rows that are alike, or that have one key";
        if (g_hash_table_contains(sink->rows, line))
            return "its rows cannot be told apart; keep the write id in it, or more columns";
        if (owner && owner->partition != partition)
            return "its key has too few values for each to stay in one partition of the source";
    }
    return NULL;
}

static void add_row(struct tracer *tracer, struct traced_batch *batch, guint index,
                    const char *line)
{
    struct sink *sink = sink_at(tracer, index);
    GPtrArray *rows = batch->sinks->pdata[index];
    int64_t first = batch->op * ROW_IDS_PER_OPERATION;
    struct traced_row *row = g_new(struct traced_row, 1);
    *row = (struct traced_row){first + rows->len, 0, first + batch->records->len, g_strdup(line)};
    g_ptr_array_add(rows, row);
    g_hash_table_insert(sink->rows, row->line, row);

    g_autofree char *id = pick_fields(sink, json_get(tracer->source, "write_id"), line);
    if (id && !g_hash_table_contains(sink->by_write_id, id))
        g_hash_table_insert(sink->by_write_id, g_steal_pointer(&id), row);
    g_autofree char *key = pick_fields(sink, json_get(sink->table, "key"), line);
    struct key_owner *owner = key ? g_hash_table_lookup(sink->keys, key) : NULL;
    if (key && !owner) {
        owner = g_memdup2(&(struct key_owner){g_hash_table_size(sink->keys), batch->partition},
                          sizeof *owner);
        g_hash_table_insert(sink->keys, g_steal_pointer(&key), owner);
    }
    row->key = owner ? owner->number : 0;
}

static char *draw_record(const struct tracer *tracer, int64_t write_id, int partition, int attempt)
{
    const struct tracer_setting *setting = &tracer->setting;
    struct random random = random_open(setting->seed + (uint64_t)attempt, "declared key", write_id);
    int64_t key = random_chance(&random, REPEATED_KEY_PERCENT)
                      ? random_below(&random, setting->keys)
                      : write_id + attempt;
    struct values_order order = {setting->seed, write_id, key * setting->partitions + partition,
                                 attempt};
    return values_make_row(tracer->source, &order);
}

/* Sets `fits`, or else leaves the reason in `error`. False if a query fails. */
static bool try_record(struct tracer *tracer, char *record, int partition, GPtrArray *outputs,
                       bool *fits, struct error *error)
{
    *fits = !g_hash_table_contains(tracer->records, record) ||
            error_input(error, "source: its columns have too few values for rows to differ");
    transform_clear(tracer->transform);
    transform_apply(tracer->transform, 0, record, false);
    for (guint i = 0; *fits && i < tracer->sinks->len; i++) {
        GPtrArray *lines = transform_run(tracer->transform, (int)i, error);
        if (!lines)
            return false;
        g_ptr_array_add(outputs, lines);
        const char *obstacle = find_obstacle(sink_at(tracer, i), lines, partition);
        *fits = !obstacle || error_input(error, "sink \"%s\": %s",
                                         json_text(sink_at(tracer, i)->table, "name"), obstacle);
    }
    return true;
}

static bool add_record(struct tracer *tracer, struct traced_batch *batch, struct error *error)
{
    int64_t write_id = batch->op * ROW_IDS_PER_OPERATION + batch->records->len;
    for (int attempt = 0; attempt < ATTEMPT_LIMIT; attempt++) {
        g_autofree char *record = draw_record(tracer, write_id, batch->partition, attempt);
        g_autoptr(GPtrArray) outputs = new_list_of_lists();
        bool fits = false;
        if (!try_record(tracer, record, batch->partition, outputs, &fits, error))
            return false;
        if (!fits)
            continue;
        for (guint i = 0; i < outputs->len; i++) {
            POINTERS_EACH (char, line, (GPtrArray *)outputs->pdata[i])
                add_row(tracer, batch, i, line);
        }
        g_hash_table_insert(tracer->records, record, (void *)(intptr_t)write_id);
        g_ptr_array_add(batch->records, g_steal_pointer(&record));
        return true;
    }
    return false;
}

static const struct sink *find_unreached(const struct tracer *tracer,
                                         const struct traced_batch *batch)
{
    for (guint i = 0; i < tracer->sinks->len; i++) {
        if (((GPtrArray *)batch->sinks->pdata[i])->len == 0)
            return sink_at(tracer, i);
    }
    return NULL;
}

const struct traced_batch *tracer_make_batch(struct tracer *tracer, int64_t op, int partition,
                                             int64_t count, struct error *error)
{
    struct traced_batch *batch = g_new(struct traced_batch, 1);
    *batch = (struct traced_batch){op, partition, g_ptr_array_new_with_free_func(g_free),
                                   new_list_of_lists()};
    g_hash_table_insert(tracer->batches, &batch->op, batch);
    while (batch->sinks->len < tracer->sinks->len)
        g_ptr_array_add(batch->sinks, g_ptr_array_new_with_free_func(free_row));
    for (const struct sink *empty;
         (empty = find_unreached(tracer, batch)) || batch->records->len < count;) {
        if (empty && batch->records->len == count + GROWTH_LIMIT) {
            error_input(error,
                        "sink \"%s\": expect gives no row for %d records; list the values that "
                        "it looks for under source.values",
                        json_text(empty->table, "name"), GROWTH_LIMIT);
            return NULL;
        }
        if (!add_record(tracer, batch, error))
            return NULL;
    }
    return batch;
}

const struct traced_batch *tracer_batch(const struct tracer *tracer, int64_t op)
{
    return g_hash_table_lookup(tracer->batches, &op);
}

int64_t tracer_find_record(const struct tracer *tracer, const char *record)
{
    void *write_id = g_hash_table_lookup(tracer->records, record);
    return write_id ? (intptr_t)write_id : -1;
}

const struct traced_row *tracer_find_row(const struct tracer *tracer, int sink, const char *line,
                                         char **spelled)
{
    const struct sink *own = sink_at(tracer, (guint)sink);
    bool fits = false;
    *spelled = spelling_of_read(json_get(own->table, "columns"), line, &fits);
    const struct traced_row *row = fits ? g_hash_table_lookup(own->rows, *spelled) : NULL;
    g_autofree char *id =
        fits && !row ? pick_fields(own, json_get(tracer->source, "write_id"), *spelled) : NULL;
    return id ? g_hash_table_lookup(own->by_write_id, id) : row;
}
