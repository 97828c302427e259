#include "oracles/difference.h"

#include "base/each.h"

#include <string.h>

static int compare_rows(const void *a, const void *b)
{
    const struct trace *left = a;
    const struct trace *right = b;
    if (left->write_id != right->write_id)
        return left->write_id < right->write_id ? -1 : 1;
    return memcmp(left, right, sizeof *left);
}

static void add_read(GArray *entries, const struct record *record, const struct read *read,
                     bool as_expected)
{
    g_autoptr(GArray) sightings = record_rows_of(record, read);
    ARRAY_EACH (struct sighting, sighting, sightings) {
        struct mismatch entry = {sighting->row};
        *(as_expected ? &entry.expected : &entry.seen) = sighting->copies;
        g_array_append_val(entries, entry);
    }
}

/* Sums the entries of each row, and keeps the rows whose sums differ. */
static GArray *net_out(GArray *entries)
{
    GArray *difference = g_array_new(FALSE, FALSE, sizeof(struct mismatch));
    g_array_sort(entries, compare_rows);
    for (guint i = 0; i < entries->len;) {
        struct mismatch total = {g_array_index(entries, struct mismatch, i).row};
        for (; i < entries->len; i++) {
            const struct mismatch *entry = &g_array_index(entries, struct mismatch, i);
            if (compare_rows(&entry->row, &total.row) != 0)
                break;
            total.expected += entry->expected;
            total.seen += entry->seen;
        }
        if (total.expected != total.seen)
            g_array_append_val(difference, total);
    }
    return difference;
}

GArray *difference_from_model(const struct inquiry *inquiry, const struct read *read, int position)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(struct mismatch));
    g_autoptr(GPtrArray) expected =
        model_rows_at(inquiry->model, position, read->scope == READ_KEYS ? read->op->keys : NULL);
    POINTERS_EACH (struct life, life, expected) {
        struct mismatch entry = {life->row, .expected = 1};
        g_array_append_val(entries, entry);
    }
    add_read(entries, inquiry->record, read, false);
    return net_out(entries);
}

GArray *difference_between(const struct record *record, const struct read *first,
                           const struct read *second)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(struct mismatch));
    add_read(entries, record, first, true);
    add_read(entries, record, second, false);
    return net_out(entries);
}

GArray *difference_of_feed(const struct inquiry *inquiry, const GArray *feed, int from, int to)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(struct mismatch));
    POINTERS_EACH (struct life, life, inquiry->model->lives) {
        struct mismatch entry = {life->row,
                                 .expected = life_spans(life, to) - life_spans(life, from)};
        if (entry.expected != 0)
            g_array_append_val(entries, entry);
    }
    ARRAY_EACH (struct sighting, change, feed) {
        struct mismatch entry = {change->row, .seen = change->copies};
        g_array_append_val(entries, entry);
    }
    return net_out(entries);
}

void difference_adopt(struct model *model, const GArray *difference, int position)
{
    ARRAY_EACH (struct mismatch, entry, difference) {
        int64_t surplus = entry->expected - entry->seen;
        for (struct life *life = model_lives_of(model, entry->row.key); life; life = life->older) {
            if (surplus > 0 && life->died == STILL_LIVE && !compare_rows(&life->row, &entry->row)) {
                model_remove(model, life, position, NULL);
                surplus--;
            }
        }
        for (; surplus < 0; surplus++)
            model_add(model, &entry->row, position);
    }
}
