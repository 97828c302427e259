#include "oracles/explain/statements/trait.h"

#include "base/each.h"
#include "base/names.h"
#include "model/statement/predicate.h"
#include "model/statement/value.h"

static const char *find_wrong_column(const cJSON *expected, const GPtrArray *seen)
{
    POINTERS_EACH (char, line, seen) {
        g_autoptr(cJSON) row = cJSON_Parse(line);
        bool is_same_write = json_text(expected, "write_id") &&
                             json_is(row, "write_id", json_text(expected, "write_id")) &&
                             cJSON_Compare(json_get(row, "key"), json_get(expected, "key"), true);
        JSON_EACH (value, is_same_write ? expected : NULL) {
            if (!cJSON_Compare(value, json_get(row, value->string), true))
                return value->string;
        }
    }
    return NULL;
}

static const char *name_wrong_type(struct worlds *worlds, const struct world *world,
                                   const struct answer_difference *difference)
{
    POINTERS_EACH (char, line, difference->missing) {
        g_autoptr(cJSON) expected = cJSON_Parse(line);
        const char *column = find_wrong_column(expected, difference->extra);
        const char *type =
            column ? json_text(json_get(json_get(worlds->evaluator.table, "types"), column), "type")
                   : NULL;
        if (!type)
            continue;
        const char *id = json_text(difference->columns, column);
        g_autofree char *name = g_strconcat(
            id && json_lists(world->state.partitioning, id) ? "partition-" : "", type, NULL);
        return g_intern_string(name);
    }
    return NULL;
}

/* `text` is NULL for a null. */
static bool has_at(const cJSON *row, const GPtrArray *paths, const char *text)
{
    POINTERS_EACH (char, path, paths) {
        const cJSON *value = value_at(row, path);
        if (text ? !g_strcmp0(cJSON_GetStringValue(value), text) : !value || cJSON_IsNull(value))
            return true;
    }
    return false;
}

static bool any_has_at(const cJSON *rows, const GPtrArray *paths, const char *text)
{
    JSON_EACH (row, rows) {
        if (has_at(row, paths, text))
            return true;
    }
    return false;
}

/* A bug that takes ordinary rows along with those that have a null is another one. */
static bool all_have_null(const GPtrArray *lines, const GPtrArray *paths)
{
    POINTERS_EACH (char, line, lines) {
        g_autoptr(cJSON) row = cJSON_Parse(line);
        if (!has_at(row, paths, NULL))
            return false;
    }
    return lines->len > 0;
}

/* Whole numbers and strings are in most predicates, and would split one bug into many findings. */
static const char *name_rare_type(const struct worlds *worlds, const GPtrArray *paths)
{
    POINTERS_EACH (char, path, paths) {
        const cJSON *type = value_type_at(json_get(worlds->evaluator.table, "types"), path);
        const struct exact_type *scalar = value_scalar(type);
        if (!scalar || !(scalar->is_whole || scalar->has_prefixes))
            return g_intern_string(json_text(type, "type"));
    }
    return NULL;
}

/* An answer that lacks the tested columns leaves only the table's rows to go by. */
const char *trait_of(struct worlds *worlds, const struct world *world, const cJSON *statement,
                     const struct answer_difference *difference)
{
    const char *type = name_wrong_type(worlds, world, difference);
    if (type)
        return type;
    bool is_partial = json_get(statement, "columns") || json_get(statement, "aggregates");
    g_autoptr(cJSON) rows =
        state_name_rows(is_partial ? world->state.rows : NULL, difference->columns);
    g_autoptr(GPtrArray) paths = names_new();
    predicate_add_paths(json_get(statement, "where"), paths);
    const GPtrArray *const lists[] = {difference->missing, difference->extra};
    for (size_t i = 0; i < G_N_ELEMENTS(lists) && !is_partial; i++) {
        POINTERS_EACH (char, line, lists[i])
            cJSON_AddItemToArray(rows, cJSON_Parse(line));
    }
    if (any_has_at(rows, paths, "NaN"))
        return "nan";
    bool is_null = is_partial ? any_has_at(rows, paths, NULL)
                              : all_have_null(difference->missing, paths) ||
                                    all_have_null(difference->extra, paths);
    return is_null ? "null" : name_rare_type(worlds, paths);
}
