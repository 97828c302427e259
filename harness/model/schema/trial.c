#include "model/schema/trial.h"

#include "base/each.h"
#include "base/names.h"
#include "model/schema/generator.h"
#include "model/schema/own_records.h"
#include "model/schema/schema.h"
#include "model/schema/tracer.h"
#include "model/schema/transform.h"

enum { TRACED_RECORDS = 300, TRIAL_KEYS = 50, PARTITIONS = 3, ROUNDS = 20, ROWS = 20 };

/* The query on many records must give what it gives on each of them. */
static bool goes_row_by_row(const cJSON *tables, const struct traced_batch *batch)
{
    struct error ignored;
    g_autoptr(transform_t) transform = transform_open(tables, &ignored);
    POINTERS_EACH (char, record, batch->records)
        transform_apply(transform, 0, record, false);
    POINTERS_EACH (GPtrArray, singly, batch->sinks) {
        g_autoptr(GPtrArray) together = transform_run(transform, (int)singly_at, &ignored);
        bool agree = together && together->len == singly->len;
        POINTERS_EACH (struct traced_row, row, singly)
            agree = agree && names_find(names_of(together), row->line) >= 0;
        if (!agree)
            return false;
    }
    return true;
}

static bool can_be_traced(const cJSON *tables)
{
    struct error ignored;
    g_autoptr(tracer_t) tracer =
        tracer_open(&(struct tracer_setting){tables, 1, PARTITIONS, TRIAL_KEYS}, &ignored);
    const struct traced_batch *batch =
        tracer ? tracer_make_batch(tracer, 1, 0, TRACED_RECORDS, &ignored) : NULL;
    return batch && goes_row_by_row(tables, batch) && tracer_make_batch(tracer, 2, 1, 1, &ignored);
}

static bool try_stateful(const cJSON *tables, struct error *error)
{
    const int64_t batches[PARTITIONS] = {ROUNDS - 1, ROUNDS - 1, ROUNDS - 1};
    g_autoptr(transform_t) transform = transform_open(tables, error);
    g_autoptr(generator_t) generator =
        generator_open(&(struct generator_setting){tables, 1, PARTITIONS, batches});
    for (int op = 1; op <= PARTITIONS * ROUNDS; op++) {
        const GPtrArray *records =
            generator_make_batch(generator, op, op % PARTITIONS, ROWS)->records;
        POINTERS_EACH (struct source_record, record, records)
            transform_apply(transform, record->source, record->row, record->removes);
    }
    int index = -1;
    JSON_EACH (sink, json_get(tables, "sinks")) {
        index++;
        g_autoptr(GPtrArray) rows =
            json_get(sink, "expect") ? transform_run(transform, index, error) : NULL;
        if (json_get(sink, "expect") && !rows)
            return false;
        if (rows && rows->len == 0)
            return error_input(error,
                               "sink \"%s\": expect gives no row for a sample of records; list the "
                               "values that it looks for under \"values\" of a source, and the "
                               "columns that it joins under \"pools\"",
                               json_text(sink, "name"));
    }
    return true;
}

bool trial_check(const cJSON *tables, struct error *error)
{
    JSON_EACH (source, json_get(tables, "sources")) {
        JSON_EACH (text, json_get(source, "loaded_records")) {
            struct own_record *record = own_records_parse(source, text->valuestring, error);
            if (!record)
                return error_prefix(error, "loaded_records");
            own_record_free(record);
        }
    }
    g_autoptr(transform_t) transform = transform_open(tables, error);
    return transform != NULL;
}

static bool load_own_records(cJSON *declared, struct error *error)
{
    g_autoptr(cJSON) tables = schema_resolve(declared, error);
    cJSON *source = json_get(declared, "source");
    source = source ? source : json_first(json_get(declared, "sources"));
    JSON_EACH (resolved, json_get(tables, "sources")) {
        if (!own_records_load(source, resolved, error))
            return false;
        source = source->next;
    }
    return tables != NULL;
}

bool trial_complete(cJSON *declared, struct error *error)
{
    g_autoptr(cJSON) tables =
        load_own_records(declared, error) ? schema_resolve(declared, error) : NULL;
    if (!tables || !trial_check(tables, error))
        return false;
    if (!schema_is_stateful(declared) && can_be_traced(tables))
        return true;
    json_set_bool(declared, "stateful", true);
    return try_stateful(tables, error);
}
