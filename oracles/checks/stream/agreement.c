/* Agreement: on one version, every engine and every shape of query gives what one scan implies. */
#include "oracles/checks/stream/checks.h"

#include "base/each.h"
#include "oracles/expected/stream/runs.h"

#include <inttypes.h>

static void compare_rows(struct inquiry *inquiry, const struct query *scan,
                         const struct query *query)
{
    g_autoptr(GArray) expected = answer_runs(scan, query);
    struct trace row = {.write_id = runs_first_difference(expected, query->runs)};
    bool is_repeat = query->shape == QUERY_SCAN && query->op->actor == scan->op->actor;
    struct anomaly anomaly = {is_repeat ? UNREPEATABLE_READ : ENGINES_DISAGREE, query->op, scan->op,
                              .row = &row};
    if (row.write_id >= 0) {
        g_autofree char *name = stream_name_row(inquiry, row.write_id, "row");
        anomalies_add(inquiry->anomalies, anomaly,
                      "on version %s, %s has %" PRId64 " copies in a %s by %s and %" PRId64
                      " in a scan by %s",
                      scan->op->version, name, runs_copies(query->runs, row.write_id),
                      query_shape_names[query->shape], query->op->actor,
                      runs_copies(expected, row.write_id), scan->op->actor);
    } else if (query->shape == QUERY_FILTER && scan->strays > 0) {
        strays_report(inquiry, query); /* which of the scan's lie in its range is not known */
    } else if (answer_values_differ(scan, query)) {
        strays_compare(inquiry, scan, query);
    }
}

static void compare(struct inquiry *inquiry, const struct query *scan, const struct query *query)
{
    if (!answer_is_decidable(scan, query)) {
        inquiry->unverified[PROPERTY_AGREEMENT]++;
        return;
    }
    inquiry->evidence[PROPERTY_AGREEMENT]++;
    if (answer_has_rows(query)) {
        compare_rows(inquiry, scan, query);
        return;
    }
    g_autofree char *expected = answer_text(scan->runs, query->shape);
    if (!g_str_equal(expected, query->answer))
        anomalies_add(inquiry->anomalies, (struct anomaly){ENGINES_DISAGREE, query->op, scan->op},
                      "on version %s, %s gives the %s [%s], but the rows of a scan by %s give [%s]",
                      scan->op->version, query->op->actor, query_shape_names[query->shape],
                      query->answer, scan->op->actor, expected);
}

/* Version -> the scan that the others are held to. */
static GHashTable *choose_references(const struct inquiry *inquiry)
{
    GHashTable *references = g_hash_table_new(g_str_hash, g_str_equal);
    POINTERS_EACH (struct query, query, inquiry->stream_history->queries) {
        const char *version = query->op->version;
        if (version && query->shape == QUERY_SCAN && stream_reads_table(inquiry, query) &&
            (query->op->role == ROLE_AUDITOR || !g_hash_table_contains(references, version)))
            g_hash_table_insert(references, (char *)version, query);
    }
    return references;
}

static int compare_positions(const void *a, const void *b)
{
    return ((const struct scan *)a)->position - ((const struct scan *)b)->position;
}

void agreement_check(struct inquiry *inquiry)
{
    const struct record *record = inquiry->record;
    g_autoptr(GHashTable) references = choose_references(inquiry);
    GArray *scans = inquiry->scans = scans_new();
    inquiry->unmatched = g_ptr_array_new();
    POINTERS_EACH (struct query, query, inquiry->stream_history->queries) {
        if (!stream_reads_table(inquiry, query))
            continue;
        const char *version = query->op->version;
        const struct query *reference = version ? g_hash_table_lookup(references, version) : NULL;
        if (reference && reference != query) {
            compare(inquiry, reference, query);
        } else if (query->shape == QUERY_SCAN) {
            int position = record_position(record, version);
            bool is_head = position >= 0 && position + 1 == (int)record->commits->len;
            scans_add(scans, inquiry->stream_history, query, position,
                      is_head && stream_has_drained(inquiry));
        } else {
            g_ptr_array_add(inquiry->unmatched, query);
        }
    }
    g_array_sort(scans, compare_positions);
    inquiry->contents = contents_new(inquiry, scans);
}
