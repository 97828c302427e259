#include "oracles/knowledge.h"

#include "base/each.h"

static int compare_times(const void *a, const void *b)
{
    const struct knowledge *left = a;
    const struct knowledge *right = b;
    return (left->since_us > right->since_us) - (left->since_us < right->since_us);
}

/* Sorted by time; each entry holds the best that is known by then. */
void knowledge_gather(struct inquiry *inquiry)
{
    GArray *all = g_array_set_size(inquiry->knowledge, 0);
    POINTERS_EACH (struct operation, op, inquiry->record->operations) {
        struct knowledge entry = {op->end_us, inquiry_commit_of(inquiry, op), op};
        if (op->outcome == OUTCOME_OK && entry.position >= 0)
            g_array_append_val(all, entry);
    }
    POINTERS_EACH (struct read, read, inquiry->record->reads) {
        struct knowledge entry = {read->end_us, record_position(inquiry->record, read->version),
                                  read->op};
        if (entry.position >= 0)
            g_array_append_val(all, entry);
    }
    g_array_sort(all, compare_times);
    struct knowledge best = {.position = -1};
    ARRAY_EACH (struct knowledge, entry, all) {
        if (entry->position > best.position)
            best = *entry;
        *entry = (struct knowledge){entry->since_us, best.position, best.informant};
    }
}

const struct knowledge *knowledge_before(const struct inquiry *inquiry, int64_t time_us)
{
    const GArray *all = inquiry->knowledge;
    guint low = 0;
    guint high = all->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (g_array_index(all, struct knowledge, middle).since_us < time_us)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &g_array_index(all, struct knowledge, low - 1) : NULL;
}

int knowledge_oldest_base(const struct inquiry *inquiry, const struct operation *op)
{
    int handle = record_position(inquiry->record, op->handle);
    if (handle >= 0)
        return handle;
    const struct knowledge *known = knowledge_before(inquiry, op->begin_us);
    return known && property_is_claimed(inquiry->record, PROPERTY_FRESHNESS) ? known->position : 0;
}
