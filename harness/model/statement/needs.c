#include "model/statement/needs.h"

#include "base/each.h"
#include "base/names.h"
#include "model/statement/naming.h"
#include "model/statement/statement.h"

#include <string.h>

/* An operand that is a feature of its own in that kind of statement. */
static const struct {
    enum op_kind kind;
    const char *operand, *capability;
} features[] = {
    {OP_CREATE, "values", "create-as"},     {OP_MERGE, "clauses", "merge-clauses"},
    {OP_APPEND, "ref", "branch-writes"},    {OP_DELETE, "ref", "branch-writes"},
    {OP_OVERWRITE, "ref", "branch-writes"}, {OP_APPEND, "transaction", "transactions"},
    {OP_COMPACT, "where", "compact-where"}, {OP_COMPACT, "sort_by", "compact-sort"},
    {OP_READ, "ref", "statement:tag"},      {OP_MERGE, "where", "merge-where"},
};

static void add(GPtrArray *needs, const char *family, const char *name)
{
    g_autofree char *capability = g_strdup_printf("%s:%s", family, name);
    names_add(needs, capability);
}

void needs_of_type(const cJSON *type, GPtrArray *needs)
{
    if (!type)
        return;
    add(needs, "type", json_text(type, "type"));
    needs_of_type(json_get(type, "element"), needs);
    JSON_EACH (field, json_get(type, "fields"))
        needs_of_type(field, needs);
}

static void add_partitioning(const cJSON *table, const cJSON *fields, GPtrArray *needs)
{
    JSON_EACH (field, fields) {
        const cJSON *type = json_get(json_get(table, "types"), json_text(field, "column"));
        if (json_is(field, "transform", "identity"))
            add(needs, "partition", json_text(type, "type"));
        else
            add(needs, "transform", json_text(field, "transform"));
    }
}

void needs_of_table(const cJSON *table, GPtrArray *needs)
{
    names_add(needs, NEEDS_STATEMENTS);
    JSON_EACH (column, json_get(table, "columns"))
        needs_of_type(column, needs);
    add_partitioning(table, json_get(table, "partitioning"), needs);
    if (json_first(json_get(table, "sort_by")))
        names_add(needs, "sort-order");
}

void needs_of_statement(const cJSON *table, const cJSON *statement, GPtrArray *needs)
{
    enum op_kind kind = statement_kind(statement);
    if (json_get(statement, "call")) {
        names_add(needs, NEEDS_CALLS);
        return;
    }
    if (kind != OP_CREATE && kind != OP_APPEND && kind != OP_READ && kind != OP_PASS_TIME)
        add(needs, "statement", op_name(op_for_driver(kind)));
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++) {
        if (features[i].kind == kind && json_get(statement, features[i].operand))
            names_add(needs, features[i].capability);
    }
    JSON_EACH (aggregate, json_get(statement, "aggregates"))
        add(needs, "aggregate", aggregate->child->valuestring);
    needs_of_type(json_get(statement, "type"), needs);
    add_partitioning(table, json_get(statement, "partitioning"), needs);
    g_autoptr(GPtrArray) paths = names_new();
    naming_add_paths(statement, paths);
    POINTERS_EACH (char, path, paths)
        names_add(needs, strchr(path, '.') ? "nested-predicates" : NULL);
}
