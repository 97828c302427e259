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

static bool has(const struct mishaps *mishaps, enum job_fault kind)
{
    for (const GSList *link = mishaps->orders; link; link = link->next) {
        if (((const struct mishap_order *)link->data)->kind == kind)
            return true;
    }
    return false;
}

static void count_hit(struct mishaps *mishaps, enum job_fault kind)
{
    for (const GSList *link = mishaps->orders; link; link = link->next) {
        struct mishap_order *order = link->data;
        order->hits += order->kind == kind;
    }
}

const char *mishaps_of_checkpoint(const struct mishaps *mishaps)
{
    if (has(mishaps, JOB_ABORT_CHECKPOINT))
        return job_fault_names[JOB_ABORT_CHECKPOINT];
    return has(mishaps, JOB_LOSE_NOTIFICATION) ? job_fault_names[JOB_LOSE_NOTIFICATION] : NULL;
}

bool mishaps_split(const struct mishaps *mishaps)
{
    return has(mishaps, JOB_SPLIT_TRANSACTION);
}

void mishaps_note_checkpoint(struct mishaps *mishaps, bool is_completed)
{
    if (!is_completed)
        count_hit(mishaps, JOB_ABORT_CHECKPOINT);
    else if (!has(mishaps, JOB_ABORT_CHECKPOINT))
        count_hit(mishaps, JOB_LOSE_NOTIFICATION);
}

void mishaps_note_split(struct mishaps *mishaps)
{
    count_hit(mishaps, JOB_SPLIT_TRANSACTION);
}
