#include "oracles/explain/stream/origin.h"

#include "base/each.h"
#include "history/origins.h"

#include <inttypes.h>

/* The caller frees it. */
static char *name_partition(const struct record *record, int lane)
{
    struct source_partition partition = origins_partition(record, lane);
    if (!partition.topic)
        return g_strdup_printf("lane %d", lane);
    return g_strdup_printf("topic %s, partition %" PRId64, partition.topic, partition.number);
}

static void add_places(GString *text, const GArray *places)
{
    ARRAY_EACH (struct source_place, place, places) {
        g_string_append(text, place_at ? ", and again" : ",");
        if (place->offset != ROW_NULL)
            g_string_append_printf(text, " at offset %" PRId64, place->offset);
        if (place->transaction)
            g_string_append_printf(text, " in transaction %s", place->transaction);
    }
}

/* How many of its partition come before it there, or -1 if the source lacks it. A preload that went
 * straight to the table does not count. */
static int64_t count_earlier(const struct stream_record *sink, int lane, int64_t write_id)
{
    int64_t count = 0;
    ARRAY_EACH (struct run, run, (const GArray *)sink->partitions->pdata[lane]) {
        if (write_id >= run->first && write_id < run->first + run->count)
            return count + write_id - run->first;
        if (stream_record_batch(sink, run->first)->op->kind == OP_PRODUCE)
            count += run->count;
    }
    return -1;
}

void origin_tell(struct teller *teller, const struct stream_record *sink, int64_t write_id)
{
    const struct sent_batch *batch = stream_record_batch(sink, write_id);
    if (batch->op->kind != OP_PRODUCE || sink->partitions->len == 0)
        return;
    int64_t id = stream_record_source_id(sink, write_id);
    int64_t earlier = count_earlier(sink, batch->partition, write_id);
    g_autoptr(GArray) places = origins_places(sink->record, id);
    g_autofree char *partition = name_partition(sink->record, batch->partition);
    g_autoptr(GString) text = g_string_new(partition);
    add_places(text, places);
    if (places->len == 0 && earlier >= 0)
        g_string_append_printf(text, ", after %" PRId64 " others", earlier);
    story_tell(teller, batch->op->end_us, "source", "%s record %" PRId64 " in %s",
               earlier >= 0 ? "has" : "has no", id, text->str);
}
