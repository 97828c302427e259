/* A case counts in the row of each of its faults. A violation counts only in those that its witness
 * blames; about the case's other faults it leaves that property open. */
#include "reports/result/matrix.h"

#include "base/each.h"
#include "base/names.h"
#include "history/identity.h"

#include <inttypes.h>

const char *const cell_state_names[] = {
    [CELL_VIOLATED] = "violated",
    [CELL_ACCEPTED] = "accepted",
    [CELL_INCONCLUSIVE] = "inconclusive",
    [CELL_PASSED] = "passed",
    [CELL_OPEN] = "open",
};

static const struct fault_name no_fault = {NULL, NULL};
const struct matrix_row matrix_empty_row = {.recovery_ms = FIGURE_UNKNOWN,
                                            .lag_ms = FIGURE_UNKNOWN};

/* One case in one row. */
struct sample {
    const struct case_entry *entry;
    const GPtrArray *accepted;
    const struct fault_name *fault; /* NULL in the total */
};

static void free_build(void *pointer)
{
    struct build *build = pointer;
    g_free(build->stack);
    g_free(build->digest);
    g_free(build->label);
    cJSON_Delete(build->versions);
    cJSON_Delete(build->loaded);
    g_array_unref(build->rows);
    g_array_unref(build->unverified);
    g_free(build);
}

GPtrArray *matrix_new(void)
{
    return g_ptr_array_new_with_free_func(free_build);
}

struct build *matrix_add_build(GPtrArray *builds, const char *stack)
{
    struct build *build = g_new(struct build, 1);
    *build = (struct build){
        .stack = g_strdup(stack),
        .versions = cJSON_CreateObject(),
        .rows = g_array_new(FALSE, FALSE, sizeof(struct matrix_row)),
        .total = matrix_empty_row,
        .unverified = g_array_new(FALSE, FALSE, sizeof(struct unverified_count)),
    };
    g_ptr_array_add(builds, build);
    return build;
}

struct build *matrix_find(const GPtrArray *builds, const char *digest)
{
    POINTERS_EACH (struct build, build, builds) {
        if (identity_builds_agree(build->digest, digest))
            return build;
    }
    return NULL;
}

struct matrix_row *matrix_find_row(const struct build *build, struct fault_name fault)
{
    ARRAY_EACH (struct matrix_row, row, build->rows) {
        if (fault_names_equal(row->fault, fault))
            return row;
    }
    return NULL;
}

/* One that names no fault, such as a failure to read a damaged table, goes with its finding. */
static bool blames(const struct result *result, const struct reported_anomaly *anomaly,
                   struct fault_name fault)
{
    const struct witness *witness = anomaly->witness;
    ARRAY_EACH (struct reported_anomaly, other, result->conclusion.anomalies) {
        if (witness->faults->len == 0 && g_strcmp0(other->finding, anomaly->finding) == 0)
            witness = other->witness;
    }
    return fault.family ? witness_blames(witness, fault) : witness->faults->len == 0;
}

static enum cell_state blame(const struct sample *sample, enum property property)
{
    enum cell_state state = CELL_OPEN;
    const struct result *result = sample->entry->result;
    ARRAY_EACH (struct reported_anomaly, anomaly, result->conclusion.anomalies) {
        if (anomaly->property != property ||
            (sample->fault && !blames(result, anomaly, *sample->fault)))
            continue;
        if (!accepted_anomaly(sample->accepted, conclusion_names(anomaly)))
            return CELL_VIOLATED;
        state = CELL_ACCEPTED;
    }
    return state;
}

static enum cell_state state_of(const struct sample *sample, enum property property, bool was_hit)
{
    enum case_outcome outcome = sample->entry->outcome;
    enum property_status status = sample->entry->result->properties[property].status;
    if (outcome == CASE_INCONCLUSIVE || outcome == CASE_ERROR)
        return CELL_INCONCLUSIVE;
    if (status == PROPERTY_VIOLATED)
        return blame(sample, property);
    return was_hit && status == PROPERTY_HELD && outcome != CASE_MISSED ? CELL_PASSED : CELL_OPEN;
}

static void add_to_row(struct matrix_row *row, const struct sample *sample)
{
    const struct result *result = sample->entry->result;
    int64_t hits = 0;
    ARRAY_EACH (struct fault_figures, figures, result->faults) {
        if (sample->fault && !fault_names_equal(figures->fault, *sample->fault))
            continue;
        hits += figures->hits;
        row->recovery_ms = MAX(row->recovery_ms, figures->recovery_ms);
        row->is_unfair = sample->fault && figures->is_unfair;
    }
    row->cases++;
    row->hits += hits;
    if (result->stream)
        row->lag_ms = MAX(row->lag_ms, result->stream->lag.max_ms);
    bool was_hit = hits > 0 || !sample->fault || result->faults->len == 0;
    for (int property = 0; property < PROPERTY_COUNT; property++) {
        const struct property_figures *figures = &result->properties[property];
        if (figures->applies && figures->status != PROPERTY_UNCLAIMED)
            row->cells[property].cases[state_of(sample, property, was_hit)]++;
    }
}

static void add_to_fault(struct build *build, struct fault_name fault, struct sample sample)
{
    if (!matrix_find_row(build, fault)) {
        struct matrix_row row = matrix_empty_row;
        row.fault = fault;
        g_array_append_val(build->rows, row);
    }
    sample.fault = &fault;
    add_to_row(matrix_find_row(build, fault), &sample);
}

static bool is_first_of_its_name(const struct fault_figures *figures, const GArray *faults)
{
    const struct fault_figures *first = (const struct fault_figures *)faults->data;
    while (!fault_names_equal(first->fault, figures->fault))
        first++;
    return first == figures;
}

static void add_unverified(struct build *build, struct unverified_count more)
{
    ARRAY_EACH (struct unverified_count, count, build->unverified) {
        if (count->property == more.property) {
            count->checks += more.checks;
            return;
        }
    }
    g_array_append_val(build->unverified, more);
}

static struct build *open_build(GPtrArray *builds, const struct result *result)
{
    struct build *build = matrix_find(builds, result->build);
    build = build ? build : matrix_add_build(builds, result->stack);
    g_autofree char *known = build->digest;
    build->digest = identity_join_builds(known ? known : result->build, result->build);
    json_merge(build->versions, result->versions);
    return build;
}

/* A control is misconfigured on purpose, so it says nothing of the stack. */
void matrix_add(GPtrArray *builds, const struct case_entry *entry, const GPtrArray *accepted)
{
    const struct result *result = entry->result;
    struct build *build = open_build(builds, result);
    if (entry->listed->expect || entry->outcome == CASE_UNSUPPORTED)
        return;
    struct sample sample = {entry, accepted};
    ARRAY_EACH (struct fault_figures, figures, result->faults) {
        if (is_first_of_its_name(figures, result->faults))
            add_to_fault(build, figures->fault, sample);
    }
    bool is_of_no_fault = result->faults->len == 0;
    ARRAY_EACH (struct reported_anomaly, anomaly, result->conclusion.anomalies)
        is_of_no_fault |= blames(result, anomaly, no_fault);
    if (is_of_no_fault)
        add_to_fault(build, no_fault, sample);
    add_to_row(&build->total, &sample);
    for (int property = 0; property < PROPERTY_COUNT; property++) {
        if (result->properties[property].unverified > 0)
            add_unverified(build, (struct unverified_count){
                                      property, result->properties[property].unverified});
    }
}

int64_t matrix_cell_total(const struct matrix_cell *cell)
{
    int64_t total = 0;
    for (int state = 0; state < CELL_STATES; state++)
        total += cell->cases[state];
    return total;
}

/* A case that a search missed does not cloud what others have shown. One that fails the gate does.
 */
enum cell_state matrix_cell_state(const struct matrix_cell *cell)
{
    if (cell->cases[CELL_VIOLATED] > 0)
        return CELL_VIOLATED;
    if (cell->cases[CELL_ACCEPTED] > 0)
        return CELL_ACCEPTED;
    return cell->cases[CELL_PASSED] > 0 && cell->cases[CELL_INCONCLUSIVE] == 0 ? CELL_PASSED
                                                                               : CELL_INCONCLUSIVE;
}

char *matrix_row_name(struct fault_name fault)
{
    return fault.family ? g_strjoin(" ", fault.family, fault.name, NULL)
                        : g_strdup(MATRIX_NO_FAULT);
}

char *matrix_unverified(const struct build *build)
{
    g_autoptr(GPtrArray) counts = names_new();
    ARRAY_EACH (struct unverified_count, count, build->unverified)
        names_push_format(counts, "%" PRId64 " of %s", count->checks,
                          property_name(count->property));
    return counts->len > 0 ? names_join(counts, ", ") : NULL;
}

static char *label_of(const struct build *build, const GPtrArray *builds)
{
    g_autoptr(GPtrArray) marks = names_new();
    POINTERS_EACH (struct build, other, builds) {
        if (other == build || !g_str_equal(other->stack, build->stack))
            continue;
        bool differs = false;
        JSON_EACH (version, build->versions) {
            const char *theirs = json_text(other->versions, version->string);
            g_autofree char *mark = g_strjoin(" ", version->string, version->valuestring, NULL);
            bool tells = theirs && g_strcmp0(theirs, version->valuestring) != 0;
            names_add(marks, tells ? mark : NULL);
            differs |= tells;
        }
        g_autoptr(cJSON) whole = cJSON_CreateString(build->digest);
        g_autofree char *digest = identity_of(whole);
        g_autofree char *mark = g_strdup_printf("build %.8s", digest);
        names_add(marks, differs ? NULL : mark);
    }
    g_autofree char *joined = names_join(marks, ", ");
    return g_strconcat(build->stack, *joined ? " (" : NULL, joined, ")", NULL);
}

void matrix_finish(GPtrArray *builds)
{
    POINTERS_EACH (struct build, build, builds)
        build->label = label_of(build, builds);
}
