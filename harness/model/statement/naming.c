#include "model/statement/naming.h"

#include "base/each.h"
#include "base/names.h"
#include "model/statement/predicate.h"
#include "model/statement/statement.h"

#include <string.h>

static void add_texts(const cJSON *list, GPtrArray *paths)
{
    JSON_EACH (text, list)
        names_add(paths, cJSON_GetStringValue(text));
}

static void add_assigned(const cJSON *owner, GPtrArray *paths)
{
    json_add_keys(json_get(owner, "set"), paths);
    json_add_keys(json_get(owner, "add"), paths);
    add_texts(json_get(owner, "copy"), paths);
}

static void add_clause(const cJSON *clause, GPtrArray *paths)
{
    g_autoptr(GPtrArray) tested = names_new();
    predicate_add_paths(json_get(clause, "if"), tested);
    POINTERS_EACH (char, path, tested)
        names_add(paths, strchr(path, '.') ? strchr(path, '.') + 1 : path);
    add_assigned(clause, paths);
}

void naming_add_paths(const cJSON *statement, GPtrArray *paths)
{
    predicate_add_paths(json_get(statement, "where"), paths);
    add_assigned(statement, paths);
    add_texts(json_get(statement, "on"), paths);
    add_texts(json_get(statement, "columns"), paths);
    JSON_EACH (clause, json_get(statement, "clauses"))
        add_clause(clause, paths);
    JSON_EACH (aggregate, json_get(statement, "aggregates"))
        names_add(paths, cJSON_GetStringValue(cJSON_GetArrayItem(aggregate, 1)));
    JSON_EACH (field, json_get(statement, "partitioning"))
        names_add(paths, json_text(field, "column"));
    JSON_EACH (field, json_get(statement, "sort_by"))
        names_add(paths, json_text(field, "column"));
    if (statement_kind(statement) != OP_ADD_COLUMN)
        names_add(paths, json_text(statement, "column"));
}

bool naming_fits(const cJSON *statement, const cJSON *columns)
{
    g_autoptr(GPtrArray) paths = names_new();
    naming_add_paths(statement, paths);
    POINTERS_EACH (char, path, paths) {
        path[strcspn(path, ".")] = '\0';
        if (!json_get(columns, path))
            return false;
    }
    return true;
}

void naming_fit_values(cJSON *statement, const cJSON *columns)
{
    g_autoptr(cJSON) given = cJSON_DetachItemFromObject(statement, "values");
    cJSON *rows = given ? json_array_at(statement, "values") : NULL;
    JSON_EACH (row, given) {
        cJSON *fitted = json_push_object(rows);
        JSON_EACH (column, columns) {
            json_set_text(fitted, column->string, NULL);
            json_set_copy(fitted, column->string, json_get(row, column->string));
        }
    }
}
