#include "search/statements/inventor.h"

#include "base/each.h"
#include "base/names.h"
#include "model/row.h"
#include "model/statement/needs.h"
#include "model/statement/predicate.h"
#include "model/statement/statement.h"
#include "model/statement/table.h"
#include "model/statement/transition.h"
#include "search/statements/features.h"
#include "search/statements/operands.h"
#include "search/statements/shapes.h"
#include "system/cluster/passing.h"

static bool (*const draws[])(struct inventor *inventor, enum op_kind kind, cJSON *op) = {
    [OP_CLASS_WRITE] = operands_draw_write,
    [OP_CLASS_MAINTENANCE] = operands_draw_maintenance,
    [OP_CLASS_ALTERATION] = operands_draw_alteration,
    [OP_CLASS_READ] = operands_draw_read,
};

static void note_layout(struct inventor *inventor, const cJSON *resolved)
{
    json_set_copy(inventor->in_use, "partitioning", json_get(resolved, "partitioning"));
    json_set_copy(inventor->in_use, "sort_by", json_get(resolved, "sort_by"));
    const cJSON *field = inventor_pick(inventor, json_get(resolved, "partitioning"));
    inventor->focus =
        g_intern_string(field && inventor_chance(inventor, 50) ? json_text(field, "column")
                                                               : inventor_pick_column(inventor));
}

static cJSON *choose_table(struct inventor *inventor, const cJSON *given, struct error *error)
{
    struct choice choice = choice_open(inventor->draw->swarm->steering, TABLE_CANDIDATES);
    while (choice_wants_more(&choice)) {
        g_autoptr(cJSON) declared = shapes_draw_table(inventor, given, error);
        if (!declared ||
            !choice_keeps_size(&choice, cJSON_GetArraySize(json_get(declared, "properties"))))
            continue;
        GArray *features = features_of_table(inventor, declared);
        choice_offer(&choice, g_steal_pointer(&declared), features);
    }
    return choice_close(&choice, STEERING_TABLE);
}

bool inventor_open(struct inventor *inventor, const cJSON *given, struct error *error)
{
    inventor->palettes = cJSON_CreateObject();
    inventor->in_use = cJSON_CreateObject();
    inventor->ops = cJSON_CreateArray();
    inventor->past = g_array_new(FALSE, FALSE, sizeof(struct table_state));
    inventor->options = shapes_draw_options(inventor);
    if (!(inventor->declared = choose_table(inventor, given, error)) ||
        !(inventor->table = table_resolve(inventor->declared, error)))
        return error_prefix(error, "table");
    evaluator_open(&inventor->evaluator, inventor->table,
                   stack_legal_answers(inventor->draw->swarm->search->stack->json));
    inventor->state = state_created(&inventor->evaluator);
    note_layout(inventor, inventor->table);
    return true;
}

void inventor_close(struct inventor *inventor)
{
    if (inventor->table)
        evaluator_close(&inventor->evaluator);
    cJSON *const owned[] = {inventor->declared, inventor->table, inventor->palettes,
                            inventor->options,  inventor->ops,   inventor->in_use};
    for (size_t i = 0; i < G_N_ELEMENTS(owned); i++)
        cJSON_Delete(owned[i]);
    g_array_unref(inventor->past);
}

bool inventor_can_do(const struct inventor *inventor, enum op_kind kind)
{
    g_autoptr(cJSON) bare = json_literal("{'kind': '%s'}", op_name(kind));
    g_autoptr(GPtrArray) needs = names_new();
    needs_of_statement(NULL, bare, needs);
    return op_types[kind].statement.weight > 0 && inventor_can(inventor, needs) &&
           !(op_reads_first(kind) && draw_can(inventor->draw, "no-handles")) &&
           !(kind == OP_PASS_TIME && passing_obstacle(inventor->draw->swarm->search->stack));
}

static void add_options(struct inventor *inventor, enum op_kind kind, cJSON *op)
{
    JSON_EACH (option, inventor->options) {
        if (!json_lists(json_get(option, "of"), op_name(op_for_driver(kind))) ||
            !inventor_chance(inventor, 75))
            continue;
        json_set_copy(json_object_at(op, "options"), json_text(option, "option"),
                      json_get(option, "value"));
    }
}

static void add_needed_properties(struct inventor *inventor, enum op_kind kind, const cJSON *op)
{
    JSON_EACH (option, inventor->options) {
        bool is_used = json_lists(json_get(option, "of"), op_name(op_for_driver(kind))) &&
                       json_get(json_get(op, "options"), json_text(option, "option"));
        JSON_EACH (needed, is_used ? json_get(option, "with") : NULL)
            json_set_copy(json_object_at(inventor->declared, "properties"), needed->string, needed);
    }
}

static void follow_columns(struct inventor *inventor, enum op_kind kind, const cJSON *statement)
{
    const char *old = json_text(statement, "column");
    const char *name = json_text(statement, "name");
    if (kind == OP_REPARTITION || kind == OP_SET_ORDER || kind == OP_CREATE)
        note_layout(inventor, kind == OP_CREATE ? inventor->table : statement);
    if (old)
        inventor->focus = g_intern_string(name ? name : old);
    if (kind != OP_RENAME_COLUMN)
        return;
    if (!json_get(inventor->palettes, name))
        json_set_copy(inventor->palettes, name, json_get(inventor->palettes, old));
    JSON_EACH (fields, inventor->in_use) {
        if (json_find(fields, "column", old))
            json_set_text(json_find(fields, "column", old), "column", name);
    }
}

/* False if nobody could say what it does. After a drop, the statements that follow are drawn for
 * the table as it will be created again. A recompute is followed as the update that it amounts to.
 */
static bool follow(struct inventor *inventor, enum op_kind kind, const cJSON *op, cJSON *statement)
{
    const GArray *past = inventor->past;
    struct table_state before = kind == OP_CREATE ? (struct table_state){0} : inventor->state;
    int64_t back = MAX((int64_t)past->len - 1 - json_int(op, "back"), 0);
    struct attempt attempt = {
        statement, json_int(op, "id"),
        &before,   &before,
        &before,   past->len ? &g_array_index(past, struct table_state, back) : NULL};
    if (kind == OP_RECOMPUTE)
        json_set_text(statement, "kind", op_name(OP_UPDATE));
    g_autoptr(GPtrArray) transitions = transitions_of(&inventor->evaluator, &attempt);
    if (!transitions || transitions->len == 0 || transitions->len > TRANSITION_LIMIT / 16)
        return false;
    inventor->state = kind == OP_DROP ? state_created(&inventor->evaluator)
                                      : ((struct transition *)transitions->pdata[0])->after;
    if (kind == OP_DROP || kind == OP_CREATE)
        g_array_set_size(inventor->past, 0);
    if (json_first(json_get(op, "values")) && !json_get(op, "ref"))
        g_array_append_val(inventor->past, inventor->state);
    follow_columns(inventor, kind, statement);
    return true;
}

cJSON *inventor_adopt(struct inventor *inventor, cJSON *drawn)
{
    struct error error;
    g_autoptr(cJSON) op = drawn;
    enum op_kind kind = statement_kind(op);
    cJSON *statement = statement_resolve(inventor->table, op, &error);
    g_autoptr(GPtrArray) needs = names_new();
    if (!statement)
        return NULL;
    needs_of_statement(inventor->table, evaluator_keep(&inventor->evaluator, statement), needs);
    if (!inventor_can(inventor, needs) ||
        (!op_only_reads(kind) && !follow(inventor, kind, op, statement)))
        return NULL;
    json_set_bool(op, "optional", true);
    cJSON_AddItemToArray(inventor->ops, op);
    return g_steal_pointer(&op);
}

cJSON *inventor_draw(struct inventor *inventor, enum op_kind kind, const char *actor)
{
    g_autoptr(cJSON) op = json_literal("{'id': %d, 'actor': '%s', 'kind': '%s'}",
                                       (int)inventor_next_id(inventor), actor, op_name(kind));
    if (!draws[op_types[kind].class](inventor, kind, op))
        return NULL;
    add_options(inventor, kind, op);
    return g_steal_pointer(&op);
}

/* No predicate counts as one test, so that novelty decides whether there is any. */
static int count_tests(const cJSON *predicate)
{
    if (!predicate || predicate_type_of(predicate)->form > PREDICATE_NEGATION)
        return 1;
    int count = 0;
    for (const cJSON *inner = predicate->child->next; inner; inner = inner->next)
        count += count_tests(inner);
    return count;
}

/* A merge that joins on more than the key is larger too, and often refused. */
static int size_of(const cJSON *op)
{
    return 2 * count_tests(json_get(op, "where")) + (json_get(op, "on") != NULL);
}

cJSON *inventor_add(struct inventor *inventor, enum op_kind kind, const char *actor)
{
    struct choice choice = choice_open(inventor->draw->swarm->steering, STATEMENT_CANDIDATES);
    while (choice_wants_more(&choice)) {
        g_autoptr(cJSON) drawn = inventor_draw(inventor, kind, actor);
        if (!drawn || !choice_keeps_size(&choice, size_of(drawn)))
            continue;
        GArray *features = features_of_statement(inventor, drawn);
        choice_offer(&choice, g_steal_pointer(&drawn), features);
    }
    cJSON *op = choice_close(&choice, inventor_next_id(inventor));
    add_needed_properties(inventor, kind, op);
    return op ? inventor_adopt(inventor, op) : NULL;
}

void inventor_add_scan(struct inventor *inventor, const char *actor)
{
    inventor_adopt(inventor,
                   json_literal("{'id': %d, 'actor': '%s', 'kind': 'read', 'waits': true}",
                                (int)inventor_next_id(inventor), actor));
}

cJSON *inventor_add_removal(struct inventor *inventor, const char *actor)
{
    const GPtrArray *rows = inventor->state.rows;
    const struct stored_row *row = rows && rows->len > 0 ? rows->pdata[0] : NULL;
    if (!row)
        return NULL;
    return inventor_adopt(inventor,
                          json_literal("{'id': %d, 'actor': '%s', 'kind': 'delete', 'waits': true,"
                                       " 'where': ['=', 'key', '%s']}",
                                       (int)inventor_next_id(inventor), actor,
                                       json_text(row->values, "key")));
}

static void stamp(cJSON *row, int64_t write_id)
{
    if (json_get(row, "write_id"))
        json_set_long(row, "write_id", write_id);
}

cJSON *inventor_repeat(struct inventor *inventor, const char *actor)
{
    int64_t id = inventor_next_id(inventor);
    int64_t write_id = id * ROW_IDS_PER_OPERATION;
    cJSON *op = cJSON_Duplicate(cJSON_GetArrayItem(inventor->ops, (int)id - 2), true);
    if (!op)
        return NULL;
    json_set_int(op, "id", id);
    json_set_text(op, "actor", actor);
    cJSON_DeleteItemFromObject(op, "waits");
    stamp(json_get(op, "set"), write_id);
    JSON_EACH (row, json_get(op, "values"))
        stamp(row, write_id++);
    return inventor_adopt(inventor, op);
}
