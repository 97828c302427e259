#include "base/each.h"
#include "base/names.h"
#include "model/row.h"
#include "model/statement/predicate.h"
#include "model/statement/value.h"
#include "search/statements/operands.h"
#include "search/statements/samples.h"

enum { MOST_ROWS = 4, TRIES = 6 };

static int64_t first_write_id(const cJSON *op)
{
    return json_int(op, "id") * ROW_IDS_PER_OPERATION;
}

static void add_rows(struct inventor *inventor, cJSON *op)
{
    json_set(op, "values", samples_draw_rows(inventor, draw_between(inventor->draw, 1, MOST_ROWS)));
}

static GArray *select_rows(struct inventor *inventor, const cJSON *predicate, const cJSON *rows)
{
    return reference_select(inventor->evaluator.reference, predicate, rows);
}

/* One that takes some rows and leaves some tests more than one that takes none, or empties the
 * table.
 */
static void add_where(struct inventor *inventor, cJSON *op)
{
    g_autoptr(cJSON) rows = state_name_rows(inventor->state.rows, inventor->state.columns);
    for (int tries = draw_between(inventor->draw, 1, TRIES); tries > 0; tries--) {
        cJSON *filter =
            inventor_chance(inventor, 15) ? samples_draw_partition_filter(inventor) : NULL;
        const cJSON *where =
            json_set(op, "where", filter ? filter : samples_draw_predicate(inventor, NULL));
        g_autoptr(GArray) matches = select_rows(inventor, where, rows);
        guint taken = 0;
        ARRAY_EACH (enum match, match, matches)
            taken += *match != MATCH_NO;
        if (taken > 0 && taken < matches->len)
            return;
    }
}

/* Some leave the write id as it is, since libraries skip a row that they take for unchanged. */
static void add_assignments(struct inventor *inventor, cJSON *owner, int64_t write_id,
                            const GPtrArray *spared)
{
    for (int left = draw_between(inventor->draw, 1, 2); left > 0; left--) {
        const char *column = inventor_pick_column(inventor);
        if (!column || names_have(spared, column) || json_get(json_get(owner, "set"), column) ||
            json_get(json_get(owner, "add"), column) || json_lists(json_get(owner, "copy"), column))
            continue;
        if (samples_are_small(inventor, column) && inventor_chance(inventor, 50))
            json_set_int(json_object_at(owner, "add"), column, draw_between(inventor->draw, 1, 3));
        else
            json_set(json_object_at(owner, "set"), column, samples_draw_value(inventor, column));
    }
    if ((!json_get(owner, "set") && !json_get(owner, "add")) ||
        (!names_have(spared, "write_id") && inventor_chance(inventor, 60)))
        json_set_long(json_object_at(owner, "set"), "write_id", write_id);
}

/* Some libraries want the new rows to match the predicate. */
static void add_matching_rows(struct inventor *inventor, cJSON *op)
{
    g_autoptr(cJSON) rows = samples_draw_rows(inventor, 3 * MOST_ROWS);
    g_autoptr(cJSON) old = state_name_rows(inventor->state.rows, inventor->state.columns);
    g_autoptr(GArray) replaced = select_rows(inventor, json_get(op, "where"), old);
    int64_t id = first_write_id(op);
    ARRAY_EACH (enum match, match, replaced) {
        if (*match == MATCH_YES && inventor_chance(inventor, 30))
            cJSON_InsertItemInArray(rows, 0,
                                    cJSON_Duplicate(cJSON_GetArrayItem(old, (int)match_at), true));
    }
    JSON_EACH (row, rows) {
        if (!json_get(row, "key"))
            json_set_long(row, "key", id);
        json_set_long(row, "write_id", id++);
    }
    g_autoptr(GArray) matches = select_rows(inventor, json_get(op, "where"), rows);
    cJSON *values = json_array_at(op, "values");
    int wanted = draw_between(inventor->draw, 1, MOST_ROWS);
    ARRAY_EACH (enum match, match, matches) {
        if (*match == MATCH_YES && cJSON_GetArraySize(values) < wanted)
            cJSON_AddItemToArray(values,
                                 cJSON_Duplicate(cJSON_GetArrayItem(rows, (int)match_at), true));
    }
}

/* A row that is there, with one column changed: to or from null, where that can be. */
static cJSON *change_one_column(struct inventor *inventor, const cJSON *old)
{
    cJSON *row = cJSON_Duplicate(old, true);
    for (int tries = 0; tries < TRIES && cJSON_Compare(row, old, true); tries++) {
        const char *column = inventor_pick_column(inventor);
        g_autoptr(cJSON) value = column ? samples_draw_value(inventor, column) : NULL;
        if (value &&
            (tries >= TRIES / 2 || cJSON_IsNull(value) != cJSON_IsNull(json_get(old, column))))
            json_set_copy(row, column, value);
    }
    return row;
}

static void add_sources(struct inventor *inventor, cJSON *op)
{
    g_autoptr(cJSON) old = state_name_rows(inventor->state.rows, inventor->state.columns);
    g_autoptr(cJSON) fresh =
        samples_draw_rows(inventor, draw_between(inventor->draw, 1, MOST_ROWS));
    cJSON *values = json_array_at(op, "values");
    JSON_EACH (row, fresh) {
        g_autoptr(cJSON) matched = cJSON_DetachItemViaPointer(
            old, inventor_chance(inventor, 70) ? inventor_pick(inventor, old) : NULL);
        json_set_long(row, "key",
                      first_write_id(op) +
                          cJSON_GetArraySize(values)); /* a rival may want it too */
        json_set_copy(row, "key", json_get(matched, "key"));
        cJSON_AddItemToArray(values, matched && inventor_chance(inventor, 45)
                                         ? change_one_column(inventor, matched)
                                         : cJSON_Duplicate(row, true));
    }
    const cJSON *repeated = json_get(inventor_pick(inventor, values), "key");
    if (repeated && inventor_chance(inventor, 20)) {
        g_autoptr(cJSON) more = samples_draw_rows(inventor, 1);
        json_set_copy(more->child, "key", repeated);
        cJSON_AddItemToArray(values, cJSON_DetachItemFromArray(more, 0));
    }
}

/* Engines allow no clause after one of its sort that has no condition. */
static void add_clauses_of(struct inventor *inventor, cJSON *op, const char *when, int count)
{
    bool is_matched = g_str_equal(when, "matched");
    bool inserts = g_str_equal(when, "not-matched");
    for (; count > 0; count--) {
        cJSON *clause = json_push_object(json_array_at(op, "clauses"));
        const char *side =
            inserts || (is_matched && inventor_chance(inventor, 50)) ? "source" : "target";
        json_set_text(clause, "when", when);
        if (count > 1 || inventor_chance(inventor, is_matched || inserts ? 35 : 85))
            json_set(clause, "if", samples_draw_predicate(inventor, side));
        json_set_text(clause, "then",
                      inserts                         ? "insert"
                      : inventor_chance(inventor, 30) ? "delete"
                                                      : "update");
        if (!json_is(clause, "then", "update") || (is_matched && inventor_chance(inventor, 35)))
            continue;
        const char *copied =
            is_matched && inventor_chance(inventor, 60) ? inventor_pick_column(inventor) : NULL;
        if (copied)
            json_push_text(json_array_at(clause, "copy"), copied);
        if (!copied || inventor_chance(inventor, 40))
            add_assignments(inventor, clause, first_write_id(op) + MOST_ROWS + 1, NULL);
    }
}

/* Users mostly name the partitions that a merge may touch, so that it skips the others. */
static void add_join_condition(struct inventor *inventor, cJSON *op)
{
    cJSON *filter = inventor_chance(inventor, 50) ? samples_draw_partition_filter(inventor) : NULL;
    json_set(op, "where", filter ? filter : samples_draw_predicate(inventor, NULL));
}

static void add_merge(struct inventor *inventor, cJSON *op)
{
    const char *column = inventor_chance(inventor, 25) ? inventor_pick_column(inventor) : NULL;
    const struct exact_type *scalar =
        value_scalar(json_get(json_get(inventor->table, "types"), column));
    add_sources(inventor, op);
    if (scalar && !scalar->is_float)
        json_set(op, "on",
                 json_literal(inventor_chance(inventor, 60) ? "['key', '%s']" : "['%s']", column));
    if (draw_can(inventor->draw, "merge-where") && inventor_chance(inventor, 30))
        add_join_condition(inventor, op);
    if (!draw_can(inventor->draw, "merge-clauses") || inventor_chance(inventor, 35))
        return;
    add_clauses_of(inventor, op, "matched", draw_between(inventor->draw, 0, 2));
    add_clauses_of(inventor, op, "not-matched", inventor_chance(inventor, 65));
    add_clauses_of(inventor, op, "not-matched-by-source", inventor_chance(inventor, 25));
}

static void add_destination(struct inventor *inventor, enum op_kind kind, cJSON *op)
{
    unsigned takes = op_types[kind].statement.takes;
    const char *branch = takes & WITH_REF && draw_can(inventor->draw, "branch-writes") &&
                                 inventor_chance(inventor, 50)
                             ? operands_pick_ref(inventor, true)
                             : NULL;
    json_set_any_text(op, "ref", branch);
    if (!branch && takes & WITH_TRANSACTION && draw_can(inventor->draw, "transactions") &&
        inventor_chance(inventor, inventor->state.transactions ? 60 : 10))
        json_set(op, "transaction",
                 json_literal("{'app': 'loader', 'version': %d}",
                              (int)json_int(inventor->state.transactions, "loader") +
                                  inventor_chance(inventor, 60)));
}

bool operands_draw_write(struct inventor *inventor, enum op_kind kind, cJSON *op)
{
    unsigned needs = op_types[kind].statement.needs;
    g_autoptr(GPtrArray) tested = names_new();
    if (needs & WITH_WHERE)
        add_where(inventor, op);
    predicate_add_paths(kind == OP_RECOMPUTE ? json_get(op, "where") : NULL, tested);
    POINTERS_EACH (char, path, tested)
        g_strdelimit(path, ".", '\0');
    if (op_types[kind].statement.takes & WITH_SET)
        add_assignments(inventor, op, first_write_id(op), tested);
    if (kind == OP_MERGE)
        add_merge(inventor, op);
    else if (kind == OP_OVERWRITE)
        add_matching_rows(inventor, op);
    else if (needs & WITH_VALUES || (kind == OP_CREATE && draw_can(inventor->draw, "create-as") &&
                                     inventor_chance(inventor, 60)))
        add_rows(inventor, op);
    if (kind == OP_ROLLBACK)
        json_set_int(op, "back", draw_between(inventor->draw, 0, op_types[kind].reach));
    add_destination(inventor, kind, op);
    return kind != OP_ROLLBACK || inventor->past->len > 0;
}
