#include "model/statement/statement.h"

#include "base/each.h"
#include "base/names.h"
#include "model/row.h"
#include "model/schema/types.h"
#include "model/statement/predicate.h"
#include "model/statement/table.h"
#include "model/statement/value.h"

#include <string.h>

const struct shape statement_clause_shape = {
    .type = SHAPE_OBJECT,
    .members = SHAPE_MEMBERS(
        {"when", SHAPE_TEXT, .required = true,
         .choices = NAMES("matched", "not-matched", "not-matched-by-source")},
        {"if", SHAPE_ANY},
        {"then", SHAPE_TEXT, .required = true, .choices = NAMES("update", "delete", "insert")},
        {"copy", SHAPE_TEXTS, .min = 1}, {"set", SHAPE_MAP, .members = SHAPE_OF(.type = SHAPE_ANY)},
        {"add", SHAPE_MAP, .members = SHAPE_OF(.type = SHAPE_ANY)}),
};

const struct shape statement_transaction_members[] = {
    {"app", SHAPE_TEXT, .required = true},
    {"version", SHAPE_INT, .required = true, .max = INT32_MAX},
    {0},
};

const struct shape statement_members[] = {STATEMENT_MEMBERS, {0}};

struct resolver {
    cJSON *table;
    const cJSON *types;
    int64_t op;
    struct error *error;
};

int statement_kind(const cJSON *statement)
{
    return op_find(json_text(statement, "kind"));
}

/* Takes `value`, which is NULL after an error. */
static bool replace(cJSON *owner, const char *key, cJSON *value)
{
    return value && json_set(owner, key, value);
}

static bool resolve_values(const struct resolver *resolver, cJSON *statement)
{
    g_autoptr(cJSON) rows = cJSON_CreateArray();
    JSON_EACH (given, json_get(statement, "values")) {
        int64_t id = resolver->op * ROW_IDS_PER_OPERATION + cJSON_GetArraySize(rows);
        cJSON *row = value_exact_row(resolver->types, given, resolver->error);
        if (!row)
            return false;
        for (const char *const *name = NAMES("key", "write_id"); *name; name++) {
            if (!json_get(row, *name))
                json_set_long(row, *name, id);
        }
        cJSON_AddItemToArray(rows, row);
    }
    return replace(statement, "values", g_steal_pointer(&rows));
}

/* Engines differ on NaN in a merge, in more ways than a stack can say. */
static bool is_decided(const cJSON *type)
{
    return value_scalar(type) && !value_scalar(type)->is_float;
}

static bool check_decided(const cJSON *types, const cJSON *predicate, struct error *error)
{
    g_autoptr(GPtrArray) paths = names_new();
    predicate_add_paths(predicate, paths);
    POINTERS_EACH (char, path, paths) {
        if (!is_decided(value_type_at(types, path)))
            return error_input(error, "\"%s\" is nested, or a float", path);
    }
    return true;
}

static bool resolve_where(const struct resolver *resolver, cJSON *statement)
{
    cJSON *where = json_get(statement, "where");
    return predicate_resolve(resolver->types, where, resolver->error) &&
           (statement_kind(statement) != OP_MERGE ||
            check_decided(resolver->types, where, resolver->error));
}

static bool resolve_set(const struct resolver *resolver, cJSON *owner)
{
    return replace(owner, "set",
                   value_exact_row(resolver->types, json_get(owner, "set"), resolver->error));
}

static bool resolve_add(const struct resolver *resolver, cJSON *owner)
{
    if (!replace(owner, "add",
                 value_exact_row(resolver->types, json_get(owner, "add"), resolver->error)))
        return false;
    JSON_EACH (amount, json_get(owner, "add")) {
        const struct exact_type *scalar = value_scalar(json_get(resolver->types, amount->string));
        if (!scalar || !scalar->is_whole || cJSON_IsNull(amount))
            return error_input(resolver->error,
                               "%s: only a number can be added, to an int or a long",
                               amount->string);
        if (json_get(json_get(owner, "set"), amount->string))
            return error_input(resolver->error, "%s is in \"set\" too", amount->string);
    }
    return true;
}

static bool check_column(const struct resolver *resolver, const cJSON *name)
{
    return value_require_type(resolver->types, name, resolver->error) &&
           (json_get(resolver->types, name->valuestring) ||
            error_input(resolver->error, "\"%s\" is a field, and no column", name->valuestring));
}

static bool check_columns(const struct resolver *resolver, const cJSON *names)
{
    JSON_EACH (name, names) {
        if (!check_column(resolver, name))
            return false;
    }
    return true;
}

static bool resolve_on(const struct resolver *resolver, cJSON *statement)
{
    JSON_EACH (name, json_get(statement, "on")) {
        if (!check_column(resolver, name))
            return false;
        if (!is_decided(json_get(resolver->types, name->valuestring)))
            return error_input(resolver->error, "\"%s\" is nested, or a float", name->valuestring);
    }
    return true;
}

/* A condition sees only the rows that its clause has. */
static bool resolve_condition(const struct resolver *resolver, cJSON *clause)
{
    g_autoptr(cJSON) types = value_pair_types(resolver->types);
    cJSON_DeleteItemFromObject(types, json_is(clause, "when", "not-matched") ? "target" : "");
    cJSON_DeleteItemFromObject(types,
                               json_is(clause, "when", "not-matched-by-source") ? "source" : "");
    if (!predicate_resolve(types, json_get(clause, "if"), resolver->error))
        return error_prefix(resolver->error,
                            "\"if\", whose columns are source.NAME and target.NAME");
    return check_decided(types, json_get(clause, "if"), resolver->error) ||
           error_prefix(resolver->error, "if");
}

static bool resolve_clause(const struct resolver *resolver, cJSON *clause)
{
    bool assigns = json_first(json_get(clause, "set")) || json_first(json_get(clause, "add"));
    const cJSON *copied = json_get(clause, "copy");
    if (json_is(clause, "then", "insert") != json_is(clause, "when", "not-matched"))
        return error_input(resolver->error,
                           "\"insert\" goes with \"not-matched\", and only with it");
    if (!json_is(clause, "then", "update") && (assigns || copied))
        return error_input(resolver->error, "only an update has \"copy\", \"set\" or \"add\"");
    if (json_is(clause, "then", "update") && !json_is(clause, "when", "matched") &&
        (copied || !assigns))
        return error_input(
            resolver->error,
            "an update with no source row needs \"set\" or \"add\", and no \"copy\"");
    JSON_EACH (name, copied) {
        if (json_get(json_get(clause, "set"), name->valuestring) ||
            json_get(json_get(clause, "add"), name->valuestring))
            return error_input(resolver->error, "copy: %s is assigned twice", name->valuestring);
    }
    return (!json_get(clause, "if") || resolve_condition(resolver, clause)) &&
           (!json_get(clause, "set") || resolve_set(resolver, clause)) &&
           (!json_get(clause, "add") || resolve_add(resolver, clause)) &&
           check_columns(resolver, copied);
}

static bool resolve_clauses(const struct resolver *resolver, cJSON *statement)
{
    JSON_EACH (clause, json_get(statement, "clauses")) {
        if (!resolve_clause(resolver, clause))
            return false;
    }
    return true;
}

static bool resolve_ref(const struct resolver *resolver, cJSON *statement)
{
    return types_check_name(json_text(statement, "ref"), resolver->error) &&
           (!json_is(statement, "ref", "main") ||
            error_input(resolver->error, "\"main\" is the table itself; leave \"ref\" out"));
}

static bool resolve_column(const struct resolver *resolver, cJSON *statement)
{
    if (table_owns(json_text(statement, "column")))
        return error_input(resolver->error, "\"key\" and \"write_id\" cannot be changed");
    return statement_kind(statement) == OP_ADD_COLUMN ||
           check_column(resolver, json_get(statement, "column"));
}

/* A widened column keeps its first type here, so its values fit whether the change lands or not. */
static bool resolve_type(const struct resolver *resolver, cJSON *statement)
{
    const char *column = json_text(statement, "column");
    if (!replace(statement, "type",
                 types_parse_exact(json_text(statement, "type"), resolver->error)))
        return false;
    const cJSON *type = json_get(statement, "type");
    if (statement_kind(statement) == OP_ADD_COLUMN)
        return table_add_name(resolver->table, column, type, resolver->error);
    const cJSON *old = json_get(resolver->types, column);
    const char *wider = value_scalar(old) ? value_scalar(old)->wider : NULL;
    return (wider && json_is(type, "type", wider)) ||
           (json_int(type, "scale") == json_int(old, "scale") && json_get(old, "precision") &&
            json_int(type, "precision") > json_int(old, "precision")) ||
           error_input(resolver->error, "an int widens to a long, a float to a double, and a "
                                        "decimal to more digits with the same scale");
}

static bool resolve_name(const struct resolver *resolver, cJSON *statement)
{
    return table_add_name(resolver->table, json_text(statement, "name"),
                          json_get(resolver->types, json_text(statement, "column")),
                          resolver->error);
}

static bool resolve_partition_by(const struct resolver *resolver, cJSON *statement)
{
    g_autoptr(cJSON) texts = cJSON_DetachItemFromObject(statement, "partition_by");
    return replace(statement, "partitioning",
                   table_parse_partitioning(resolver->types, texts, resolver->error));
}

static bool resolve_sort_by(const struct resolver *resolver, cJSON *statement)
{
    return replace(
        statement, "sort_by",
        table_parse_order(resolver->types, json_get(statement, "sort_by"), resolver->error));
}

static bool resolve_columns(const struct resolver *resolver, cJSON *statement)
{
    return check_columns(resolver, json_get(statement, "columns")) &&
           (!json_get(statement, "aggregates") ||
            error_input(resolver->error, "a read has \"columns\" or \"aggregates\", and not both"));
}

const char *const aggregate_names[] = {"count", "min", "max", "sum", NULL};

bool aggregate_fits(const char *function, const cJSON *type)
{
    if (g_str_equal(function, "sum")) /* that of longs can overflow */
        return json_is(type, "type", "int");
    return g_str_equal(function, "count") || (is_decided(type) && value_scalar(type)->compare);
}

const cJSON *aggregate_type(const cJSON *types, const cJSON *aggregate)
{
    bool picks = names_find(NAMES("min", "max"), cJSON_GetStringValue(json_first(aggregate))) >= 0;
    return json_get(types, picks ? cJSON_GetStringValue(cJSON_GetArrayItem(aggregate, 1)) : "key");
}

static bool resolve_aggregates(const struct resolver *resolver, cJSON *statement)
{
    JSON_EACH (aggregate, json_get(statement, "aggregates")) {
        const char *function = aggregate->child->valuestring;
        const cJSON *column = aggregate->child->next;
        if (names_find(aggregate_names, function) < 0)
            return names_refuse(aggregate_names, "aggregate", function, resolver->error);
        if (column ? column->next != NULL : !g_str_equal(function, "count"))
            return error_input(resolver->error, "\"%s\" takes one column", function);
        if (column && !check_column(resolver, column))
            return false;
        if (column && !aggregate_fits(function, json_get(resolver->types, column->valuestring)))
            return error_input(
                resolver->error,
                "\"sum\" needs an int, and \"min\" and \"max\" a type with an order and no NaN");
    }
    return true;
}

static const struct {
    enum statement_operand operand;
    bool (*resolve)(const struct resolver *resolver, cJSON *statement);
} resolvers[] = {
    {WITH_VALUES, resolve_values},   {WITH_WHERE, resolve_where},
    {WITH_SET, resolve_set},         {WITH_ADD, resolve_add},
    {WITH_ON, resolve_on},           {WITH_CLAUSES, resolve_clauses},
    {WITH_REF, resolve_ref},         {WITH_COLUMN, resolve_column},
    {WITH_TYPE, resolve_type},       {WITH_NAME, resolve_name},
    {WITH_SORT_BY, resolve_sort_by}, {WITH_PARTITION_BY, resolve_partition_by},
    {WITH_COLUMNS, resolve_columns}, {WITH_AGGREGATES, resolve_aggregates},
};

static bool copy_operands(cJSON *statement, const cJSON *op, struct error *error)
{
    const struct op_type *type = &op_types[statement_kind(op)];
    unsigned allowed = type->statement.needs | type->statement.takes | WITH_OPTIONS | WITH_CALL;
    if (type->statement.weight == 0)
        return error_input(error, "kind: a scenario with \"table\" cannot have \"%s\"", type->name);
    for (int i = 0; statement_members[i].name; i++) {
        const char *name = statement_members[i].name;
        if (json_get(op, name) ? !(allowed >> i & 1) : type->statement.needs >> i & 1)
            return error_input(error, "\"%s\" %s \"%s\"", type->name,
                               json_get(op, name) ? "takes no" : "needs", name);
        json_set_copy(statement, name, json_get(op, name));
    }
    if (json_get(op, "ref") && json_get(op, "transaction"))
        return error_input(error, "\"ref\" cannot be combined with \"transaction\"");
    if (allowed & WITH_SET && !json_first(json_get(op, "set")) && !json_first(json_get(op, "add")))
        return error_input(error, "\"%s\" needs \"set\" or \"add\"", type->name);
    if (allowed & WITH_ON && !json_get(op, "on"))
        json_set(statement, "on", json_literal("['key']"));
    if (allowed & WITH_OLDER_THAN)
        json_set_int(statement, "older_than_ms", json_int(op, "older_than_ms"));
    return true;
}

cJSON *statement_resolve(cJSON *table, const cJSON *op, struct error *error)
{
    struct resolver resolver = {table, json_get(table, "types"), json_int(op, "id"), error};
    g_autoptr(cJSON) statement = cJSON_CreateObject();
    json_set_text(statement, "kind", json_text(op, "kind"));
    if (!copy_operands(statement, op, error))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(resolvers); i++) {
        const char *name = statement_members[g_bit_nth_lsf(resolvers[i].operand, -1)].name;
        if (json_get(statement, name) && !resolvers[i].resolve(&resolver, statement)) {
            error_prefix(error, "%s", name);
            return NULL;
        }
    }
    return g_steal_pointer(&statement);
}
