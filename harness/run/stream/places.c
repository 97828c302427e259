#include "run/stream/places.h"

#include "base/each.h"
#include "history/origins.h"

/* Records that follow each other both in the reply and by their write ids. */
struct stretch {
    int64_t index, first, count;
};

struct places {
    GArray *stretches;
    int64_t records;
};

struct places *places_new(void)
{
    struct places places = {g_array_new(FALSE, FALSE, sizeof(struct stretch))};
    return g_memdup2(&places, sizeof places);
}

void places_free(struct places *places)
{
    g_array_unref(places->stretches);
    g_free(places);
}

void places_add_record(struct places *places, int64_t write_id)
{
    GArray *all = places->stretches;
    struct stretch *last = all->len ? &g_array_index(all, struct stretch, all->len - 1) : NULL;
    int64_t index = places->records++;
    if (last && last->index + last->count == index && last->first + last->count == write_id)
        last->count++;
    else if (write_id != ROW_NULL)
        g_array_append_val(all, ((struct stretch){index, write_id, 1}));
}

/* Records the part of the stretch that lies in that place, if any does. */
static void record_overlap(const struct stretch *stretch, const cJSON *told,
                           struct history *history)
{
    int64_t start = json_int(told, "record");
    int64_t begin = MAX(start, stretch->index);
    int64_t end =
        MIN(json_int_or(told->next, "record", INT64_MAX), stretch->index + stretch->count);
    struct source_place place = {ROW_NULL, json_text(told, "transaction")};
    gint64 offset = 0;
    if (json_text(told, "offset") &&
        g_ascii_string_to_signed(json_text(told, "offset"), 10, 0, INT64_MAX - end, &offset, NULL))
        place.offset = offset + (begin - start);
    if (begin < end && (place.offset != ROW_NULL || place.transaction))
        origins_record_place(history, stretch->first + (begin - stretch->index), end - begin,
                             place);
}

void places_record(const struct places *places, const cJSON *told, struct history *history)
{
    const cJSON *place = json_first(told);
    ARRAY_EACH (struct stretch, stretch, places->stretches) {
        for (; place; place = place->next) {
            record_overlap(stretch, place, history);
            if (json_int_or(place->next, "record", INT64_MAX) >= stretch->index + stretch->count)
                break;
        }
    }
}
