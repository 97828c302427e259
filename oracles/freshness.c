/* Freshness: a read of the head includes every commit that was acknowledged, or seen by anyone,
 * before the read began. */
#include "base/each.h"
#include "oracles/inquiry.h"

/* From `since_us` on, `informant` has shown that the table is at least at `position`. */
struct knowledge {
    int64_t since_us;
    int position;
    const struct operation *informant;
};

static int compare_times(const void *a, const void *b)
{
    const struct knowledge *left = a;
    const struct knowledge *right = b;
    return (left->since_us > right->since_us) - (left->since_us < right->since_us);
}

/* Sorted by time; each entry holds the best that is known by then. */
static GArray *gather(const struct inquiry *inquiry)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct knowledge));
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
    return all;
}

static const struct knowledge *known_before(const GArray *all, int64_t time_us)
{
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

void freshness_check(struct inquiry *inquiry)
{
    g_autoptr(GArray) all = gather(inquiry);
    for (guint i = 0; i < inquiry->record->reads->len; i++) {
        const struct read *read = inquiry->record->reads->pdata[i];
        const struct knowledge *known = known_before(all, read->op->begin_us);
        int position = inquiry->read_positions[i];
        if (read->scope == READ_VERSION || position < 0 || !known)
            continue;
        inquiry->evidence[PROPERTY_FRESHNESS]++;
        if (position < known->position)
            anomalies_add(inquiry->anomalies,
                          (struct anomaly){STALE_READ, read->op, known->informant, read},
                          "%s saw version %s, although %s had shown the later version %s before "
                          "it began",
                          LABEL(read->op), inquiry_version(inquiry, position)->commit->version,
                          LABEL(known->informant),
                          inquiry_version(inquiry, known->position)->commit->version);
    }
}
