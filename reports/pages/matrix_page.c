#include "reports/pages/matrix_page.h"

#include "base/each.h"
#include "base/names.h"
#include "model/faults.h"
#include "reports/pages/sections.h"
#include "reports/result/matrix.h"

#include <inttypes.h>

/* Each state has a sign of its own, since Markdown and a printer have no colours to give. */
static const struct {
    const char *sign, *emoji;
} looks[] = {
    [CELL_PASSED] = {"✓", "✅"},
    [CELL_VIOLATED] = {"✗", "❌"},
    [CELL_ACCEPTED] = {"!", "☑️"},
    [CELL_INCONCLUSIVE] = {"?", "❓"},
};

static const char *sign_of(const struct page *page, enum cell_state state)
{
    return page->format == PAGE_HTML ? looks[state].sign : looks[state].emoji;
}

static void add_cell(struct page *page, const struct matrix_cell *cell)
{
    int64_t total = matrix_cell_total(cell);
    enum cell_state state = matrix_cell_state(cell);
    int64_t count = cell->cases[state] > 0 ? cell->cases[state] : total;
    if (total == 0)
        page_text_cell(page, "untested", "–");
    else if (count == total)
        page_cell(page, cell_state_names[state], "%s %" PRId64, sign_of(page, state), count);
    else
        page_cell(page, cell_state_names[state], "%s %" PRId64 " of %" PRId64, sign_of(page, state),
                  count, total);
}

/* A property that few stacks claim has a column only where one of them does. */
static GArray *list_properties(const GPtrArray *builds)
{
    GArray *properties = g_array_new(FALSE, FALSE, sizeof(enum property));
    for (enum property property = 0; property < PROPERTY_COUNT; property++) {
        bool is_shown = !property_types[property].is_rare;
        POINTERS_EACH (struct build, build, builds)
            is_shown |= matrix_cell_total(&build->total.cells[property]) > 0;
        if (is_shown)
            g_array_append_val(properties, property);
    }
    return properties;
}

static void open_table(struct page *page, const GArray *properties, const char *first_heading)
{
    g_autoptr(GPtrArray) headings = names_new();
    names_add(headings, first_heading);
    ARRAY_EACH (enum property, property, properties)
        names_add(headings, property_name(*property));
    for (const char *const *figure = NAMES("Cases", "Hits", "Recovery", "Lag"); *figure; figure++)
        names_add(headings, *figure);
    page_table(page, "matrix", names_of(headings));
}

/* `row` is NULL where nothing was tested. */
static void add_row(struct page *page, const GArray *properties, const char *name,
                    const struct matrix_row *row)
{
    row = row ? row : &matrix_empty_row;
    page_text_cell(page, "name", name);
    ARRAY_EACH (enum property, property, properties)
        add_cell(page, &row->cells[*property]);
    sections_number_cell(page, row->cases);
    sections_number_cell(page, row->hits);
    sections_time_cell(page, row->recovery_ms);
    sections_time_cell(page, row->lag_ms);
}

/* A family with no case has a row too, so that the gap shows. */
static void add_family(struct page *page, const GArray *properties, const struct build *build,
                       const char *family)
{
    g_autoptr(GPtrArray) names = names_new();
    ARRAY_EACH (struct matrix_row, row, build->rows) {
        if (g_strcmp0(row->fault.family, family) == 0)
            names_add(names, row->fault.name);
    }
    names_sort(names);
    POINTERS_EACH (char, name, names) {
        const struct matrix_row *row = matrix_find_row(build, (struct fault_name){family, name});
        g_autofree char *label =
            g_strdup_printf("%s %s%s", family, name, row->is_unfair ? " (unfair)" : "");
        add_row(page, properties, label, row);
    }
    if (names->len == 0)
        add_row(page, properties, family, NULL);
}

static void add_build(struct page *page, const GArray *properties, const struct build *build)
{
    page_heading(page, 3, NULL, "%s", build->label);
    sections_versions(page, build->versions);
    open_table(page, properties, "Fault");
    add_row(page, properties, MATRIX_NO_FAULT, matrix_find_row(build, (struct fault_name){0}));
    for (const char *const *family = fault_family_names; *family; family++)
        add_family(page, properties, build, *family);
    page_end_table(page);
    g_autofree char *unverified = matrix_unverified(build);
    if (unverified)
        page_text(page, "note", "Unverified checks, which could not be decided: %s.", unverified);
    if (!build->loaded || page->format != PAGE_HTML)
        return;
    page_fold(page, "Every package of %s", build->label);
    JSON_EACH (packages, build->loaded) {
        page_heading(page, 4, NULL, "%s", packages->string);
        sections_versions(page, packages);
    }
    page_end_fold(page);
}

static void add_verdict_cell(struct page *page, const struct matrix_row *row)
{
    g_autoptr(GPtrArray) broken = names_new();
    enum cell_state worst = CELL_OPEN;
    for (enum property property = 0; row && property < PROPERTY_COUNT; property++) {
        if (matrix_cell_total(&row->cells[property]) == 0)
            continue;
        enum cell_state state = matrix_cell_state(&row->cells[property]);
        worst = MIN(worst, state);
        if (state <= CELL_ACCEPTED)
            names_add(broken, property_name(property));
    }
    g_autofree char *listed = names_join(broken, ", ");
    if (worst == CELL_OPEN)
        page_text_cell(page, "untested", "–");
    else
        page_cell(page, cell_state_names[worst], "%s%s%s", sign_of(page, worst), *listed ? " " : "",
                  listed);
}

static int count_builds_with(const GPtrArray *builds, struct fault_name fault)
{
    int count = 0;
    POINTERS_EACH (struct build, build, builds)
        count += matrix_find_row(build, fault) != NULL;
    return count;
}

/* A page has room for few columns, so more faults make more tables. */
static void add_side_by_side(struct page *page, const GPtrArray *builds)
{
    enum { COLUMNS = 7 };
    g_autoptr(GPtrArray) names = names_new();
    g_autoptr(GArray) faults = g_array_new(FALSE, FALSE, sizeof(struct fault_name));
    POINTERS_EACH (struct build, build, builds) {
        ARRAY_EACH (struct matrix_row, row, build->rows) {
            g_autofree char *name = matrix_row_name(row->fault);
            if (count_builds_with(builds, row->fault) < 2 || names_have(names, name))
                continue;
            names_add(names, name);
            g_array_append_val(faults, row->fault);
        }
    }
    if (faults->len > 0)
        page_heading(page, 3, NULL, "Under the same faults");
    for (guint first = 0; first < faults->len; first += COLUMNS) {
        guint end = MIN(first + COLUMNS, faults->len);
        g_autoptr(GPtrArray) headings = names_new();
        names_add(headings, "Stack");
        for (guint i = first; i < end; i++)
            names_add(headings, names->pdata[i]);
        page_table(page, "matrix", names_of(headings));
        POINTERS_EACH (struct build, build, builds) {
            page_text_cell(page, "name", build->label);
            for (guint i = first; i < end; i++)
                add_verdict_cell(
                    page, matrix_find_row(build, g_array_index(faults, struct fault_name, i)));
        }
        page_end_table(page);
    }
}

void matrix_page_add(struct page *page, const GPtrArray *builds)
{
    g_autoptr(GArray) properties = list_properties(builds);
    page_heading(page, 2, NULL, "What was tested");
    page_text(page, "faint",
              "%s passed, %s violated, %s violated and accepted, %s inconclusive, – not tested. "
              "The numbers count cases. Recovery and lag are the worst that were seen.",
              sign_of(page, CELL_PASSED), sign_of(page, CELL_VIOLATED),
              sign_of(page, CELL_ACCEPTED), sign_of(page, CELL_INCONCLUSIVE));
    if (builds->len > 1) {
        open_table(page, properties, "Stack");
        POINTERS_EACH (struct build, build, builds)
            add_row(page, properties, build->label, &build->total);
        page_end_table(page);
        add_side_by_side(page, builds);
    }
    POINTERS_EACH (struct build, build, builds)
        add_build(page, properties, build);
}
