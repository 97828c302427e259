#include "search/statements/simplify.h"

#include "base/each.h"
#include "base/names.h"
#include "model/row.h"
#include "model/statement/predicate.h"

#include <string.h>

/* Each function here counts off the changes that it could make, and makes the one at which `left`
 * passes zero. It returns whether it has. */
static bool is_due(int *left)
{
    return (*left)-- == 0;
}

static bool drop_one(cJSON *items, int *left)
{
    JSON_EACH (item, items) {
        if (is_due(left)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(items, item));
            return true;
        }
    }
    return false;
}

static bool drop_key(cJSON *object, const char *key, int *left)
{
    if (!json_get(object, key) || !is_due(left))
        return false;
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    return true;
}

/* The whole of a member, or else one part of it. */
static bool thin(cJSON *owner, const char *const *keys, int *left)
{
    for (; *keys; keys++) {
        cJSON *items = json_get(owner, *keys);
        if (drop_key(owner, *keys, left) ||
            (cJSON_GetArraySize(items) > 1 && drop_one(items, left)))
            return true;
    }
    return false;
}

static bool tests_column(const cJSON *predicate, const char *column)
{
    g_autoptr(GPtrArray) paths = names_new();
    predicate_add_paths(predicate, paths);
    POINTERS_EACH (char, path, paths) {
        if (g_str_equal(g_strdelimit(path, ".", '\0'), column))
            return true;
    }
    return false;
}

static void forget_values(cJSON *owner, const char *column)
{
    cJSON_DeleteItemFromObjectCaseSensitive(json_get(owner, "set"), column);
    cJSON_DeleteItemFromObjectCaseSensitive(json_get(owner, "add"), column);
    JSON_EACH (row, json_get(owner, "values"))
        cJSON_DeleteItemFromObjectCaseSensitive(row, column);
    JSON_EACH (clause, json_get(owner, "clauses"))
        forget_values(clause, column);
}

static void forget_column(cJSON *scenario, const char *column)
{
    cJSON *ops = json_get(scenario, "operations");
    cJSON_DeleteItemFromObjectCaseSensitive(json_get(json_get(scenario, "table"), "columns"),
                                            column);
    for (cJSON *op = json_first(ops), *next; op; op = next) {
        next = op->next;
        forget_values(op, column);
        if (json_is(op, "column", column) || json_is(op, "name", column) ||
            tests_column(json_get(op, "where"), column))
            cJSON_Delete(cJSON_DetachItemViaPointer(ops, op));
    }
}

static bool drop_column(cJSON *scenario, int *left)
{
    g_autoptr(GPtrArray) names = names_new();
    json_add_keys(json_get(json_get(scenario, "table"), "columns"), names);
    JSON_EACH (op, json_get(scenario, "operations")) {
        names_add(names, json_text(op, "column"));
        names_add(names, json_text(op, "name"));
    }
    POINTERS_EACH (char, name, names) {
        if (is_due(left)) {
            forget_column(scenario, name);
            return true;
        }
    }
    return false;
}

/* A row's key follows from its place, so the rows after a dropped one get theirs spelled out. */
static bool drop_row(cJSON *op, int *left)
{
    cJSON *rows = json_get(op, "values");
    int dropped = *left;
    if (cJSON_GetArraySize(rows) < 2 || !drop_one(rows, left))
        return false;
    for (int index = dropped; index < cJSON_GetArraySize(rows); index++) {
        for (const char *const *key = NAMES("key", "write_id"); *key; key++) {
            if (!json_get(cJSON_GetArrayItem(rows, index), *key))
                json_set_long(cJSON_GetArrayItem(rows, index), *key,
                              json_int(op, "id") * ROW_IDS_PER_OPERATION + index + 1);
        }
    }
    return true;
}

/* Puts one of its parts in a predicate's place, or shortens its list. */
static bool simplify_predicate(cJSON *parent, cJSON *predicate, int *left)
{
    const struct predicate_type *type = predicate_type_of(predicate);
    cJSON *list = type && type->form == PREDICATE_LIST ? cJSON_GetArrayItem(predicate, 2) : NULL;
    if (cJSON_GetArraySize(list) > 1)
        return drop_one(list, left);
    JSON_EACH (part, list ? NULL : predicate) {
        if (predicate_type_of(part) && is_due(left)) {
            cJSON_DetachItemViaPointer(predicate, part);
            part->string = g_steal_pointer(&predicate->string);
            return cJSON_ReplaceItemViaPointer(parent, predicate, part);
        }
        if (simplify_predicate(predicate, part, left))
            return true;
    }
    return false;
}

/* Ages stay: without its age, a vacuum would be unsafe by the user's own fault. */
static bool simplify_op(cJSON *op, int *left)
{
    if (thin(op,
             NAMES("options", "clauses", "on", "set", "add", "columns", "aggregates", "sort_by",
                   "partition_by"),
             left) ||
        drop_key(op, "transaction", left) || drop_key(op, "ref", left) ||
        drop_key(op, "keep", left) || drop_key(op, "max_age_ms", left) ||
        drop_key(op, "where", left) || drop_row(op, left) ||
        simplify_predicate(op, json_get(op, "where"), left))
        return true;
    JSON_EACH (clause, json_get(op, "clauses")) {
        if (drop_key(clause, "if", left) || thin(clause, NAMES("copy", "set", "add"), left) ||
            simplify_predicate(clause, json_get(clause, "if"), left))
            return true;
    }
    return false;
}

/* A shrunk case has no statement to spare, so it must not pass where a library refuses one. */
static bool require_all(cJSON *ops, int *left)
{
    bool has_optional = false;
    JSON_EACH (op, ops)
        has_optional |= json_bool(op, "optional");
    if (!has_optional || !is_due(left))
        return false;
    JSON_EACH (op, ops)
        cJSON_DeleteItemFromObjectCaseSensitive(op, "optional");
    return true;
}

cJSON *simplify_nth(const cJSON *scenario, int nth)
{
    g_autoptr(cJSON) simpler = cJSON_Duplicate(scenario, true);
    if (thin(json_get(simpler, "table"), NAMES("properties", "sort_by", "partition_by"), &nth) ||
        drop_column(simpler, &nth))
        return g_steal_pointer(&simpler);
    JSON_EACH (op, json_get(simpler, "operations")) {
        if (simplify_op(op, &nth))
            return g_steal_pointer(&simpler);
    }
    return require_all(json_get(simpler, "operations"), &nth) ? g_steal_pointer(&simpler) : NULL;
}
