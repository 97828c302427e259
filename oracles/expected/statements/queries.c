#include "oracles/expected/statements/queries.h"

#include "base/each.h"
#include "base/names.h"
#include "model/statement/predicate.h"
#include "model/statement/value.h"

enum { DOUBTFUL_ROW_LIMIT = 10 }; /* under an aggregate, where each subset is tried */

struct question {
    struct worlds *worlds;
    const cJSON *query;
    const struct recorded_answer *answer;
    const GPtrArray *rows;
};

void answer_difference_clear(struct answer_difference *difference)
{
    g_clear_pointer(&difference->missing, g_ptr_array_unref);
    g_clear_pointer(&difference->extra, g_ptr_array_unref);
}

static bool take(GPtrArray *lines, const char *line)
{
    guint index = 0;
    return g_ptr_array_find_with_equal_func(lines, line, g_str_equal, &index) &&
           (g_ptr_array_remove_index(lines, index), true);
}

struct answer_difference queries_compare(const GPtrArray *expected, const GPtrArray *doubtful,
                                         const GPtrArray *seen)
{
    struct answer_difference difference = {names_new(), names_new()};
    POINTERS_EACH (char, line, seen)
        names_push(difference.extra, line);
    POINTERS_EACH (char, line, expected)
        names_push(difference.missing, take(difference.extra, line) ? NULL : line);
    POINTERS_EACH (char, line, doubtful)
        take(difference.extra, line);
    return difference;
}

/* One that has not been filled is farther than any. */
static guint size_of(const struct answer_difference *difference)
{
    return difference->missing
               ? difference->missing->len + difference->extra->len + difference->has_other_columns
               : G_MAXUINT;
}

/* Takes `other`. */
static void keep_nearest(struct answer_difference *nearest, struct answer_difference other)
{
    if (size_of(nearest) <= size_of(&other)) {
        answer_difference_clear(&other);
        return;
    }
    answer_difference_clear(nearest);
    *nearest = other;
}

bool queries_is_scan(const struct worlds *worlds, const struct read *read)
{
    for (const char *const *key = NAMES("where", "columns", "aggregates", "ref"); *key; key++) {
        if (json_get(worlds_statement(worlds, read->op), *key))
            return false;
    }
    return true;
}

static struct answer_difference compare_rows(const struct question *question,
                                             GPtrArray *const *by_match, const cJSON *columns)
{
    g_autoptr(cJSON) selected = cJSON_CreateObject();
    JSON_EACH (name, json_get(question->query, "columns"))
        json_set_copy(selected, name->valuestring, json_get(columns, name->valuestring));
    const cJSON *shown = json_get(question->query, "columns") ? selected : columns;
    g_autoptr(GPtrArray) sure = state_lines(by_match[MATCH_YES], shown);
    g_autoptr(GPtrArray) doubtful = state_lines(by_match[MATCH_DOUBTFUL], shown);
    return queries_compare(sure, doubtful, question->answer->lines);
}

static struct answer_difference compare_aggregates(const struct question *question,
                                                   GPtrArray *const *by_match, const cJSON *columns)
{
    struct answer_difference nearest = {0};
    const GPtrArray *doubtful = by_match[MATCH_DOUBTFUL];
    for (guint subset = 0; subset < 1U << doubtful->len && size_of(&nearest) > 0; subset++) {
        g_autoptr(cJSON) rows = state_name_rows(by_match[MATCH_YES], columns);
        POINTERS_EACH (const struct stored_row, row, doubtful) {
            if (subset >> row_at & 1)
                cJSON_AddItemToArray(rows, state_name_row(row, columns));
        }
        g_autoptr(cJSON) result = reference_aggregate(
            question->worlds->evaluator.reference, json_get(question->query, "aggregates"), rows);
        g_autoptr(GPtrArray) expected = names_new();
        g_ptr_array_add(expected, value_line(result));
        keep_nearest(&nearest, queries_compare(expected, NULL, question->answer->lines));
    }
    return nearest;
}

static bool has_names(const cJSON *columns, const GPtrArray *names)
{
    POINTERS_EACH (char, name, names) {
        if (!json_get(columns, name))
            return false;
    }
    return !names || (int)names->len == cJSON_GetArraySize(columns);
}

/* Whether the predicate tests one column, and the answer shows another under the same name. */
static bool confuses_columns(const cJSON *query, const cJSON *tested, const cJSON *shown)
{
    g_autoptr(GPtrArray) paths = names_new();
    predicate_add_paths(json_get(query, "where"), paths);
    POINTERS_EACH (char, path, paths) {
        const char *id = json_text(shown, g_strdelimit(path, ".", '\0'));
        if (id && !json_is(tested, path, id))
            return true;
    }
    return false;
}

/* With the predicate's names meaning the columns `tested`. False if that cannot be decided. */
static bool try_naming(const struct question *question, const cJSON *tested,
                       const GPtrArray *namings, struct answer_difference *nearest)
{
    g_autoptr(GPtrArray) sure = g_ptr_array_new();
    g_autoptr(GPtrArray) doubtful = g_ptr_array_new();
    GPtrArray *const by_match[] = {[MATCH_DOUBTFUL] = doubtful, [MATCH_YES] = sure};
    g_autoptr(cJSON) named = state_name_rows(question->rows, tested);
    g_autoptr(GArray) matches = reference_select(question->worlds->evaluator.reference,
                                                 json_get(question->query, "where"), named);
    ARRAY_EACH (enum match, match, matches) {
        if (*match != MATCH_NO)
            g_ptr_array_add(by_match[*match], question->rows->pdata[match_at]);
    }
    bool aggregates = json_get(question->query, "aggregates") != NULL;
    if (aggregates && doubtful->len > DOUBTFUL_ROW_LIMIT)
        return false;
    POINTERS_EACH (const cJSON, columns, namings) {
        if (confuses_columns(question->query, tested, columns))
            continue;
        struct answer_difference difference =
            (aggregates ? compare_aggregates : compare_rows)(question, by_match, columns);
        difference.columns = columns;
        keep_nearest(nearest, difference);
    }
    return true;
}

/* The columns that the table has had since its creation, newest first. */
static GPtrArray *list_namings(const struct world *world, bool only_newest)
{
    GPtrArray *namings = g_ptr_array_new();
    for (; world && (namings->len == 0 || !only_newest); world = world->parent) {
        if (world->state.exists && !g_ptr_array_find(namings, world->state.columns, NULL))
            g_ptr_array_add(namings, (void *)world->state.columns);
    }
    return namings;
}

/* The head has the columns of its version. Time travel and refs go by those of a snapshot, which
 * may be older, and some libraries look up a predicate's names in the newest. */
enum fit queries_fit(struct worlds *worlds, const struct read *read, const struct world *world,
                     const struct world *last, struct answer_difference *difference)
{
    const cJSON *query = worlds_statement(worlds, read->op);
    const char *name = json_text(query, "ref");
    const struct table_ref *ref = state_ref(&world->state, name);
    struct question question = {worlds, query, record_answer(worlds->record, read),
                                ref ? ref->rows : world->state.rows};
    bool is_head = read->scope != READ_VERSION && !name;
    bool names_columns = json_get(query, "columns") || json_get(query, "aggregates");
    if (!world->state.exists || (name && !ref)) {
        if (difference)
            *difference = queries_compare(NULL, NULL, question.answer->lines);
        return FIT_NO;
    }
    g_autoptr(GPtrArray) tested =
        list_namings(is_head ? world : last, is_head || !json_get(query, "where"));
    g_autoptr(GPtrArray) shown = list_namings(names_columns && !is_head ? last : world, is_head);
    g_auto(answer_difference_t) nearest = {0};
    POINTERS_EACH (const cJSON, columns, tested) {
        if (!try_naming(&question, columns, shown, &nearest))
            return FIT_UNKNOWN;
    }
    nearest.has_other_columns =
        is_head && !names_columns && !has_names(world->state.columns, question.answer->names);
    bool fits = size_of(&nearest) == 0;
    if (!fits && difference) {
        *difference = nearest;
        nearest = (struct answer_difference){0};
    }
    return fits ? FIT_YES : FIT_NO;
}
