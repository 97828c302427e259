#include "run/stream/ledger.h"

#include "model/row.h"
#include "spec/plan/declared.h"

#include <string.h>
#include <xxhash.h>

struct entry {
    struct batch_plan batch;
    uint64_t hashes[];
};

struct ledger {
    const struct plan *plan;
    GPtrArray *entries; /* by operation; NULL for one that sent nothing */
    struct tracer *tracer;
    struct generator *generator;
    struct row_ids *row_ids;
    struct tally *held;
};

struct ledger *ledger_new(const struct plan *plan)
{
    struct error checked_by_plan;
    struct ledger *ledger = g_new(struct ledger, 1);
    *ledger = (struct ledger){plan, g_ptr_array_new_with_free_func(g_free)};
    if (plan->is_stateful) {
        ledger->generator = declared_open_generator(plan);
        ledger->row_ids = row_ids_new();
        ledger->held = tally_new();
    } else if (plan->tables) {
        ledger->tracer = declared_open_tracer(plan, &checked_by_plan);
    }
    return ledger;
}

struct tracer *ledger_tracer(const struct ledger *ledger)
{
    return ledger->tracer;
}

struct generator *ledger_generator(const struct ledger *ledger)
{
    return ledger->generator;
}

struct row_ids *ledger_row_ids(const struct ledger *ledger)
{
    return ledger->row_ids;
}

struct tally *ledger_held(const struct ledger *ledger)
{
    return ledger->held;
}

void ledger_free(struct ledger *ledger)
{
    g_ptr_array_unref(ledger->entries);
    tracer_close(ledger->tracer);
    generator_close(ledger->generator);
    tally_free(ledger->held);
    row_ids_free(ledger->row_ids);
    g_free(ledger);
}

GPtrArray *ledger_write(struct ledger *ledger, const struct batch_plan *batch)
{
    struct entry *entry = g_malloc(sizeof *entry + (size_t)batch->count * sizeof(uint64_t));
    GPtrArray *records = g_ptr_array_new_full((guint)batch->count, g_free);
    entry->batch = *batch;
    for (int64_t i = 0; i < batch->count; i++) {
        char *record = partitions_record(ledger->plan, batch, i);
        entry->hashes[i] = XXH3_64bits(record + 1, strlen(record + 1));
        g_ptr_array_add(records, record);
    }
    if (ledger->entries->len <= batch->op)
        g_ptr_array_set_size(ledger->entries, (int)batch->op + 1);
    ledger->entries->pdata[batch->op] = entry;
    return records;
}

static const struct entry *find(const struct ledger *ledger, int64_t write_id)
{
    int64_t op = write_id / ROW_IDS_PER_OPERATION;
    const struct entry *entry =
        write_id >= 0 && op < ledger->entries->len ? ledger->entries->pdata[op] : NULL;
    return entry && write_id % ROW_IDS_PER_OPERATION < entry->batch.count ? entry : NULL;
}

enum ledger_match ledger_compare(const struct ledger *ledger, const char *line, size_t length,
                                 int64_t *write_id)
{
    struct row row;
    *write_id = row_parse(line, &row) ? row.write_id : ROW_NULL;
    const struct entry *entry = find(ledger, *write_id);
    if (!entry)
        return LEDGER_UNKNOWN;
    uint64_t sent = entry->hashes[*write_id % ROW_IDS_PER_OPERATION];
    return sent == XXH3_64bits(line, length) ? LEDGER_SAME : LEDGER_CHANGED;
}

const struct batch_plan *ledger_batch(const struct ledger *ledger, int64_t write_id)
{
    const struct entry *entry = find(ledger, write_id);
    return entry ? &entry->batch : NULL;
}

char *ledger_row(const struct ledger *ledger, int64_t write_id)
{
    const struct batch_plan *batch = ledger_batch(ledger, write_id);
    g_autofree char *record =
        batch ? partitions_record(ledger->plan, batch, write_id % ROW_IDS_PER_OPERATION) : NULL;
    return record ? g_strdup(record + 1) : NULL;
}
