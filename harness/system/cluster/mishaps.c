#include "system/cluster/mishaps.h"

void mishaps_add(struct mishaps *mishaps, struct mishap_order *order)
{
    mishaps->orders = g_slist_prepend(mishaps->orders, order);
}

void mishaps_remove(struct mishaps *mishaps, struct mishap_order *order)
{
    mishaps->orders = g_slist_remove(mishaps->orders, order);
}

void mishaps_clear(struct mishaps *mishaps)
{
    g_clear_pointer(&mishaps->orders, g_slist_free);
}

static struct mishap_order *find_newest(const struct mishaps *mishaps, bool splits)
{
    for (const GSList *link = mishaps->orders; link; link = link->next) {
        struct mishap_order *order = link->data;
        if ((order->kind == JOB_SPLIT_TRANSACTION) == splits)
            return order;
    }
    return NULL;
}

const char *mishaps_of_checkpoint(const struct mishaps *mishaps)
{
    const struct mishap_order *order = find_newest(mishaps, false);
    return order ? job_fault_names[order->kind] : NULL;
}

bool mishaps_split(const struct mishaps *mishaps)
{
    return find_newest(mishaps, true) != NULL;
}

void mishaps_note_checkpoint(struct mishaps *mishaps, bool is_completed)
{
    struct mishap_order *order = find_newest(mishaps, false);
    if (order)
        order->hits += is_completed == (order->kind == JOB_LOSE_NOTIFICATION);
}

void mishaps_note_split(struct mishaps *mishaps)
{
    struct mishap_order *order = find_newest(mishaps, true);
    if (order)
        order->hits++;
}
