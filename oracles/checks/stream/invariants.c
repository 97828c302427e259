/* What holds for every version of a stateful job's sink, whatever the job computes: one with a key
 * has each key once, and one without never loses a row. */
#include "oracles/checks/stream/checks.h"

#include "base/each.h"
#include "model/schema/spelling.h"
#include "oracles/expected/stream/runs.h"
#include "oracles/explain/stream/blame.h"

/* Each row's key, as a number that rows with the same key share. The caller frees it. */
static guint *number_keys(const struct stream_record *stream, const cJSON *sink)
{
    const cJSON *columns = json_get(sink, "columns");
    if (!columns)
        columns = json_get(json_get(json_get(stream->record->plan, "tables"), "source"), "columns");
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint *keys = g_new(guint, stream->rows->len);
    ARRAY_EACH (struct sink_row, row, stream->rows) {
        char *key = spelling_pick(columns, json_get(sink, "key"), true, row->line);
        key = key ? key : g_strdup(row->line);
        void *known = g_hash_table_lookup(numbers, key);
        keys[row_at] = known ? GPOINTER_TO_UINT(known) : g_hash_table_size(numbers) + 1;
        g_hash_table_insert(numbers, key, GUINT_TO_POINTER(keys[row_at]));
    }
    return keys;
}

static void report_twins(struct inquiry *inquiry, const struct scan *scan, int64_t id, int64_t twin)
{
    g_autofree char *place = stream_place(scan->query);
    g_autofree char *own = stream_record_describe(inquiry->stream_history, id);
    g_autofree char *other = stream_record_describe(inquiry->stream_history, twin);
    anomalies_add(inquiry->anomalies,
                  (struct anomaly){DUPLICATE_ROW, blame_version(inquiry, scan->position),
                                   scan->query->op, .row = &(struct trace){.write_id = id},
                                   .twin = &(struct trace){.write_id = twin},
                                   .subject = (char *)inquiry->stream_history->name},
                  "%s is in %s beside %s, which has the same key", own, place, other);
}

static void check_keys(struct inquiry *inquiry, const struct scan *scan, const guint *keys)
{
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    ARRAY_EACH (struct run, run, scan->query->runs) {
        for (int64_t id = run->first;
             id < run->first + run->count && stream_record_row(inquiry->stream_history, id); id++) {
            void *twin = g_hash_table_lookup(met, GUINT_TO_POINTER(keys[id]));
            if (twin) {
                report_twins(inquiry, scan, id, (intptr_t)twin - 1);
                return;
            }
            g_hash_table_insert(met, GUINT_TO_POINTER(keys[id]), (void *)(intptr_t)(id + 1));
        }
    }
}

static void check_growth(struct inquiry *inquiry, const struct scan *earlier,
                         const struct scan *scan)
{
    struct trace row = {.write_id = runs_first_missing(earlier->query->runs, scan->query->runs)};
    if (row.write_id < 0)
        return;
    g_autofree char *subject = stream_record_describe(inquiry->stream_history, row.write_id);
    g_autofree char *place = stream_place(earlier->query);
    anomalies_add(inquiry->anomalies,
                  (struct anomaly){LOST_WRITE, blame_version(inquiry, scan->position),
                                   scan->query->op, .row = &row, .expected = 1,
                                   .subject = (char *)inquiry->stream_history->name},
                  "%s is in %s, and gone from the later version %s", subject, place,
                  scan->query->op->version);
}

void invariants_check(struct inquiry *inquiry)
{
    const struct stream_record *stream = inquiry->stream_history;
    const cJSON *sink = cJSON_GetArrayItem(
        json_get(json_get(inquiry->record->plan, "tables"), "sinks"), stream->sink);
    g_autofree guint *keys = stream->is_keyed ? number_keys(stream, sink) : NULL;
    ARRAY_EACH (struct scan, scan, inquiry->scans) {
        inquiry->evidence[PROPERTY_SNAPSHOT_ISOLATION] += scan->position >= 0;
        if (keys)
            check_keys(inquiry, scan, keys);
        else if (stream_moves_forward(inquiry) && scan_at > 0 && scan[-1].position >= 0)
            check_growth(inquiry, scan - 1, scan);
    }
}
