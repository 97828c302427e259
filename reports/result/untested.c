#include "reports/result/untested.h"

#include "base/each.h"
#include "base/names.h"
#include "model/faults.h"

#include <inttypes.h>

static void clear_untested(void *pointer)
{
    struct untested *untested = pointer;
    g_free(untested->what);
    g_free(untested->why);
}

/* The first reason for a thing stands. */
static void add(GArray *list, const struct build *build, const char *what, const char *why)
{
    ARRAY_EACH (struct untested, known, list) {
        if (known->build == build && g_str_equal(known->what, what))
            return;
    }
    g_array_append_vals(list, &(struct untested){build, g_strdup(what), g_strdup(why)}, 1);
}

static bool has_family(const struct build *build, const char *family)
{
    ARRAY_EACH (struct matrix_row, row, build->rows) {
        if (g_strcmp0(row->fault.family, family) == 0)
            return true;
    }
    return false;
}

static void add_families(GArray *list, const struct build *build)
{
    g_autoptr(GPtrArray) absent = names_new();
    for (const char *const *family = fault_family_names; *family; family++)
        names_push(absent, has_family(build, *family) ? NULL : *family);
    g_autofree char *families = names_join(absent, ", ");
    g_autofree char *what = g_strconcat("faults of the families ", families, NULL);
    if (absent->len > 0)
        add(list, build, what, "no case that ran had one");
}

static void add_faults(GArray *list, const struct build *build, const struct result *result)
{
    ARRAY_EACH (struct fault_figures, figures, result->faults) {
        const struct matrix_row *row = matrix_find_row(build, figures->fault);
        g_autofree char *name = row && row->hits == 0 ? matrix_row_name(row->fault) : NULL;
        g_autofree char *what = name ? g_strconcat("the fault ", name, NULL) : NULL;
        if (what)
            add(list, build, what, figures->skipped ? figures->skipped : "it hit nothing");
    }
    POINTERS_EACH (char, sentence, result->faults_left_out) {
        g_autofree char *what = g_strconcat("a part of ", result->name, NULL);
        add(list, build, what, sentence);
    }
}

static void add_properties(GArray *list, const struct build *build, const struct result *result)
{
    for (enum property property = 0; property < PROPERTY_COUNT; property++) {
        const struct property_figures *figures = &result->properties[property];
        const struct matrix_cell *cell = &build->total.cells[property];
        bool is_decided =
            cell->cases[CELL_PASSED] + cell->cases[CELL_VIOLATED] + cell->cases[CELL_ACCEPTED] > 0;
        if (figures->applies && !is_decided)
            add(list, build, property_name(property),
                figures->status == PROPERTY_UNCLAIMED && matrix_cell_total(cell) == 0
                    ? "the stack does not claim it"
                    : "no case decided it");
    }
}

static void add_engines(GArray *list, const struct build *build, const GPtrArray *results)
{
    g_autoptr(GPtrArray) readers = names_new();
    bool is_stream = false;
    POINTERS_EACH (struct result, result, results) {
        is_stream |= result->stream != NULL;
        POINTERS_EACH (char, engine, result->stream ? result->stream->engines : NULL)
            names_add(readers, engine);
    }
    POINTERS_EACH (struct result, result, results) {
        JSON_EACH (refusal, result->stream ? result->stream->refusals : NULL) {
            g_autofree char *what = g_strconcat("reads by ", refusal->string, NULL);
            if (!names_have(readers, refusal->string))
                add(list, build, what, refusal->valuestring);
        }
    }
    if (is_stream && readers->len == 0)
        add(list, build, "reads by other engines", "only the format's own library read the tables");
}

/* A search may draw what the stack cannot do, and that is no gap. */
static void add_skipped(GArray *list, const struct build *build, const struct case_entry *entry)
{
    const char *why = entry->reasons->pdata[0];
    ARRAY_EACH (struct untested, known, list) {
        if (known->build == build && g_str_equal(known->why, why))
            return;
    }
    g_autofree char *what = g_strconcat("cases such as ", entry->listed->folder, NULL);
    add(list, build, what, why);
}

static void add_build(GArray *list, const struct build *build, const GPtrArray *entries,
                      const GPtrArray *builds)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    POINTERS_EACH (struct case_entry, entry, entries) {
        if (!entry->result || entry->listed->expect ||
            matrix_find(builds, entry->result->build) != build)
            continue;
        if (entry->outcome != CASE_UNSUPPORTED)
            g_ptr_array_add(results, entry->result);
        else if (listing_may_miss(entry->run) && entry->reasons->len > 0)
            add_skipped(list, build, entry);
    }
    if (results->len > 0)
        add_families(list, build);
    POINTERS_EACH (struct result, result, results) {
        add_faults(list, build, result);
        add_properties(list, build, result);
    }
    add_engines(list, build, results);
}

GArray *untested_list(const GPtrArray *entries, const GPtrArray *builds)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(struct untested));
    g_array_set_clear_func(list, clear_untested);
    int64_t unrun = 0;
    POINTERS_EACH (struct case_entry, entry, entries)
        unrun += !entry->result;
    g_autofree char *cases = g_strdup_printf("%" PRId64 " of the %u cases", unrun, entries->len);
    if (unrun > 0)
        add(list, NULL, cases, "they did not run, or left no result");
    POINTERS_EACH (struct build, build, builds)
        add_build(list, build, entries, builds);
    return list;
}
