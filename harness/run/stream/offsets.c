#include "run/stream/offsets.h"

#include <string.h>

struct partition {
    cJSON *ends;    /* of all its batches so far */
    GQueue waiting; /* struct waiting */
    int64_t reach;
};

struct waiting {
    int64_t op;
    cJSON *ends;
};

struct offsets {
    int count;
    struct partition partitions[];
};

struct offsets *offsets_new(int partitions)
{
    struct offsets *offsets =
        g_malloc0(sizeof *offsets + (size_t)partitions * sizeof(struct partition));
    for (; offsets->count < partitions; offsets->count++)
        offsets->partitions[offsets->count].ends = cJSON_CreateObject();
    return offsets;
}

static void free_waiting(void *pointer)
{
    cJSON_Delete(((struct waiting *)pointer)->ends);
    g_free(pointer);
}

void offsets_free(struct offsets *offsets)
{
    for (int i = 0; offsets && i < offsets->count; i++) {
        cJSON_Delete(offsets->partitions[i].ends);
        g_queue_clear_full(&offsets->partitions[i].waiting, free_waiting);
    }
    g_free(offsets);
}

void offsets_add(struct offsets *offsets, int partition, int64_t op, const cJSON *ends)
{
    struct partition *own = &offsets->partitions[partition];
    JSON_EACH (end, ends)
        json_set_copy(own->ends, end->string, end);
    struct waiting waiting = {op, cJSON_Duplicate(own->ends, true)};
    g_queue_push_tail(&own->waiting, g_memdup2(&waiting, sizeof waiting));
}

static bool covers(const cJSON *committed, const cJSON *ends)
{
    JSON_EACH (end, ends) {
        if (json_int(committed, end->string) < json_int(ends, end->string))
            return false;
    }
    return committed != NULL;
}

int64_t offsets_reach(struct offsets *offsets, int partition, const cJSON *committed)
{
    struct partition *own = &offsets->partitions[partition];
    for (struct waiting *first;
         (first = g_queue_peek_head(&own->waiting)) && covers(committed, first->ends);) {
        own->reach = first->op;
        free_waiting(g_queue_pop_head(&own->waiting));
    }
    return own->reach;
}

bool offsets_are_committed(const struct offsets *offsets, const cJSON *committed)
{
    for (int i = 0; i < offsets->count; i++) {
        if (!covers(committed, offsets->partitions[i].ends))
            return false;
    }
    return true;
}

cJSON *offsets_list_ends(const struct offsets *offsets)
{
    cJSON *list = cJSON_CreateArray();
    for (int i = 0; i < offsets->count; i++) {
        JSON_EACH (end, offsets->partitions[i].ends) {
            const char *dash = strrchr(end->string, '-');
            g_autofree char *topic = g_strndup(end->string, dash ? (gsize)(dash - end->string) : 0);
            cJSON *entry = json_push_object(list);
            json_set_text(entry, "topic", topic);
            json_set_int(entry, "partition", i);
            json_set_copy(entry, "records", end);
        }
    }
    return list;
}
