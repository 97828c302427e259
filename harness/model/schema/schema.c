#include "model/schema/schema.h"

#include "base/names.h"
#include "model/operation.h"
#include "model/schema/column_type.h"
#include "model/schema/spelling.h"
#include "model/schema/types.h"
#include "model/schema/values.h"
#include "model/statement/table.h"

enum { TABLE_LIMIT = 8, COLUMN_LIMIT = 500, DAY_MS = 86400000 };

static const struct shape column_members[] = {
    {"name", SHAPE_TEXT, .required = true},
    {"type", SHAPE_TEXT, .required = true},
    {"required", SHAPE_BOOL},
    {0},
};

#define COLUMN SHAPE_OF(.type = SHAPE_OBJECT, .members = column_members)
#define ANY SHAPE_OF(.type = SHAPE_ANY)

static const struct shape event_time_members[] = {
    {"column", SHAPE_TEXT, .required = true},
    {"step_ms", SHAPE_INT, .fallback = "5000", .min = 1, .max = DAY_MS},
    {"lateness_ms", SHAPE_INT, .fallback = "0", .min = 0, .max = DAY_MS},
    {"grain", SHAPE_TEXT, .choices = NAMES("seconds", "epoch-seconds")},
    {"updates_any_row", SHAPE_BOOL},
    {0},
};

static const struct shape source_members[] = {
    {"name", SHAPE_TEXT, .required = true},
    {"columns", SHAPE_LIST, .required = true, .min = 1, .members = COLUMN},
    {"key", SHAPE_TEXTS, .min = 1},
    {"write_id", SHAPE_TEXT},
    {"event_time", SHAPE_OBJECT, .members = event_time_members},
    {"values", SHAPE_MAP, .members = SHAPE_OF(.type = SHAPE_LIST, .min = 1, .members = ANY)},
    {"distinct", SHAPE_TEXTS, .min = 1},
    {"format", SHAPE_TEXT, .choices = NAMES("json", "debezium-json", "avro", "mysql")},
    {"upserts", SHAPE_BOOL},
    {"sql_times", SHAPE_BOOL},
    {"has_payload", SHAPE_BOOL},
    {"raw_key", SHAPE_BOOL},
    {"avro_schema", SHAPE_TEXT},
    {"avro_key_schema", SHAPE_TEXT},
    {"records", SHAPE_TEXT},
    {"loaded_records", SHAPE_LIST, .members = SHAPE_OF(.type = SHAPE_TEXT)},
    {0},
};

static const struct shape sink_members[] = {
    {"name", SHAPE_TEXT, .required = true},
    {"columns", SHAPE_LIST, .min = 1, .members = COLUMN},
    {"key", SHAPE_TEXTS, .min = 1},
    {"partition_by", SHAPE_TEXTS, .fallback = "[]"},
    {"properties", SHAPE_MAP, .fallback = "{}", .members = SHAPE_OF(.type = SHAPE_TEXT)},
    {"expect", SHAPE_TEXT},
    {"unchecked", SHAPE_TEXTS, .min = 1},
    {"volatile", SHAPE_BOOL},
    {0},
};

const struct shape schema_members[] = {
    {"source", SHAPE_OBJECT, .members = source_members},
    {"sources", SHAPE_LIST, .min = 1,
     .members = SHAPE_OF(.type = SHAPE_OBJECT, .members = source_members)},
    {"pools", SHAPE_LIST, .members = SHAPE_OF(.type = SHAPE_TEXTS, .min = 1)},
    {"stateful", SHAPE_BOOL},
    {"maintenance", SHAPE_TEXTS, .min = 1, .list_choices = op_maintenance_names},
    {"sinks", SHAPE_LIST, .required = true, .min = 1,
     .members = SHAPE_OF(.type = SHAPE_OBJECT, .members = sink_members)},
    {0},
};

static bool check_name(const cJSON *item, const cJSON *siblings, struct error *error)
{
    const char *name = json_text(item, "name");
    for (const cJSON *earlier = json_first(siblings); earlier != item; earlier = earlier->next) {
        if (g_ascii_strcasecmp(json_text(earlier, "name"), name) == 0)
            return error_input(error, "the name \"%s\" comes twice", name);
    }
    return types_check_name(name, error);
}

static bool check_plain_column(const cJSON *table, const char *name, struct error *error)
{
    const cJSON *column = json_find(json_get(table, "columns"), "name", name);
    g_autoptr(GPtrArray) names = names_new();
    JSON_EACH (each, json_get(table, "columns"))
        names_add(names, json_text(each, "name"));
    if (!column)
        return names_refuse(names_of(names), "column", name, error);
    return !column_type_is_nested(column_type_of(column)) ||
           error_input(error, "\"%s\" is a nested column", name);
}

static bool check_plain_columns(const cJSON *table, const char *key, struct error *error)
{
    JSON_EACH (name, json_get(table, key)) {
        if (!check_plain_column(table, name->valuestring, error))
            return error_prefix(error, "%s", key);
    }
    return true;
}

static bool resolve_columns(cJSON *table, struct error *error)
{
    cJSON *columns = json_get(table, "columns");
    if (cJSON_GetArraySize(columns) > COLUMN_LIMIT)
        return error_input(error, "columns: more than the limit of %d", COLUMN_LIMIT);
    JSON_EACH (column, columns) {
        g_autoptr(cJSON) type = types_parse(json_text(column, "type"), error);
        if (!type || !check_name(column, columns, error))
            return error_prefix(error, "column \"%s\"", json_text(column, "name"));
        json_merge(column, type);
        if (json_lists(json_get(table, "key"), json_text(column, "name")))
            json_set_bool(column, "required", true);
    }
    return check_plain_columns(table, "key", error);
}

static bool resolve_partitioning(cJSON *sink, struct error *error)
{
    g_autoptr(cJSON) types = cJSON_CreateObject();
    JSON_EACH (column, json_get(sink, "columns"))
        json_set_copy(types, json_text(column, "name"), column);
    cJSON *fields = table_parse_fields(types, json_get(sink, "partition_by"), error);
    return (fields && json_set(sink, "partitioning", fields)) ||
           error_prefix(error, "partition_by");
}

static bool check_event_time(const cJSON *source, const char *name, struct error *error)
{
    if (!check_plain_column(source, name, error))
        return false;
    const cJSON *column = json_find(json_get(source, "columns"), "name", name);
    const cJSON *event_time = json_get(source, "event_time");
    bool is_whole = json_is(column, "type", "long") || json_is(column, "type", "int");
    if (json_is(event_time, "grain", "epoch-seconds") && !is_whole)
        return error_input(error, "\"%s\" must be a long or an int, to count seconds", name);
    if (!column_type_of(column)->spell_moment && !json_is(event_time, "grain", "epoch-seconds"))
        return error_input(error, "\"%s\" must be a timestamp, a timestamptz, a long or a string",
                           name);
    if (json_is(column, "type", "string") && !json_get(event_time, "grain"))
        return error_input(error, "the string \"%s\" needs the grain \"seconds\"", name);
    return !(json_lists(json_get(source, "key"), name) || json_is(source, "write_id", name) ||
             json_get(json_get(source, "values"), name)) ||
           error_input(error, "\"%s\" cannot also be in key, write_id or values", name);
}

static bool check_values(const cJSON *source, const cJSON *values, struct error *error)
{
    const cJSON *type = values_find_path(source, values->string);
    if (!type)
        return error_input(error, "there is no such column or field");
    g_autoptr(cJSON) columns = cJSON_CreateArray();
    cJSON_AddItemToArray(columns, cJSON_Duplicate(type, true));
    json_set_text(json_first(columns), "name", values->string);
    JSON_EACH (value, values) {
        g_autoptr(cJSON) row = cJSON_CreateObject();
        json_set_copy(row, values->string, value);
        g_autofree char *line = spelling_of_row(columns, row, SPELLING_SENT, error);
        if (!line)
            return false;
    }
    return true;
}

static bool check_format(const cJSON *source, struct error *error)
{
    if (schema_has_changes(source) && !json_get(source, "key"))
        return error_input(error, "its rows are updated and deleted, so it needs a \"key\"");
    if (json_is(source, "format", "avro") != (json_get(source, "avro_schema") != NULL))
        return error_input(error, "the format \"avro\" and \"avro_schema\" go together");
    return check_plain_columns(source, "distinct", error);
}

static bool resolve_source(cJSON *source, struct error *error)
{
    const char *id = json_text(source, "write_id");
    if (!resolve_columns(source, error) || !check_format(source, error))
        return false;
    JSON_EACH (values, json_get(source, "values")) {
        if (!check_values(source, values, error))
            return error_prefix(error, "values: %s", values->string);
    }
    const char *time = json_text(json_get(source, "event_time"), "column");
    if (time && !check_event_time(source, time, error))
        return error_prefix(error, "event_time.column");
    if (!id)
        return true;
    if (!check_plain_column(source, id, error))
        return error_prefix(error, "write_id");
    const cJSON *column = json_find(json_get(source, "columns"), "name", id);
    return column_type_of(column)->holds_write_id ||
           error_input(error, "write_id: \"%s\" must be a long or a string", id);
}

/* `only_source` is NULL where the sources are a list. */
static bool resolve_sink(cJSON *sink, const cJSON *only_source, struct error *error)
{
    if (!json_get(sink, "columns") && !only_source)
        return error_input(error, "the key \"columns\" is missing");
    if (!json_get(sink, "columns"))
        json_set_copy(sink, "columns", json_get(only_source, "columns"));
    if (!json_get(sink, "expect") && only_source) {
        g_autofree char *copy =
            g_strdup_printf("SELECT * FROM \"%s\"", json_text(only_source, "name"));
        json_set_text(sink, "expect", copy);
    }
    if (!resolve_columns(sink, error) || !check_plain_columns(sink, "unchecked", error))
        return false;
    if (cJSON_GetArraySize(json_get(sink, "unchecked")) >=
        cJSON_GetArraySize(json_get(sink, "columns")))
        return error_input(error, "unchecked: it leaves no column to check");
    return resolve_partitioning(sink, error);
}

/* Each member's source notes the pool's number under "pools". All get the first list of values. */
static bool resolve_pool(cJSON *sources, const cJSON *pool, int number, struct error *error)
{
    g_autoptr(cJSON) values = NULL;
    for (int pass = 0; pass < 2; pass++) {
        JSON_EACH (member, pool) {
            g_auto(GStrv) parts = g_strsplit(member->valuestring, ".", 2);
            cJSON *source = *parts && parts[1] ? json_find(sources, "name", *parts) : NULL;
            const cJSON *type = source ? values_find_path(source, parts[1]) : NULL;
            if (!type || column_type_is_nested(column_type_of(type)))
                return error_input(error, "\"%s\" is no SOURCE.COLUMN with plain values",
                                   member->valuestring);
            if (!values)
                values = cJSON_Duplicate(json_get(json_get(source, "values"), parts[1]), true);
            json_set_int(json_object_at(source, "pools"), parts[1], number);
            json_set_copy(json_object_at(source, "values"), parts[1], values);
            const cJSON *own = json_get(json_get(source, "values"), parts[1]);
            if (own && !check_values(source, own, error))
                return false;
        }
    }
    return true;
}

static bool resolve_sources(cJSON *tables, struct error *error)
{
    cJSON *only = cJSON_DetachItemFromObjectCaseSensitive(tables, "source");
    bool has_list = json_get(tables, "sources") != NULL;
    cJSON *sources = json_array_at(tables, "sources");
    cJSON_AddItemToArray(sources, only);
    if (has_list == (only != NULL))
        return error_input(error, "it needs either \"source\" or \"sources\"");
    if (cJSON_GetArraySize(sources) > TABLE_LIMIT)
        return error_input(error, "sources: more than the limit of %d", TABLE_LIMIT);
    JSON_EACH (source, sources) {
        if (check_name(source, sources, error) && resolve_source(source, error))
            continue;
        return only ? error_prefix(error, "source")
                    : error_prefix(error, "source \"%s\"", json_text(source, "name"));
    }
    int number = 0;
    JSON_EACH (pool, json_get(tables, "pools")) {
        if (!resolve_pool(sources, pool, number++, error))
            return error_prefix(error, "pools");
    }
    return true;
}

static bool resolve(cJSON *tables, const cJSON *declared, struct error *error)
{
    cJSON *sinks = json_get(tables, "sinks");
    json_set_bool(tables, "stateful", schema_is_stateful(declared));
    if (!resolve_sources(tables, error))
        return false;
    if (cJSON_GetArraySize(sinks) > TABLE_LIMIT)
        return error_input(error, "sinks: more than the limit of %d", TABLE_LIMIT);
    JSON_EACH (sink, sinks) {
        if (!check_name(sink, sinks, error) ||
            !resolve_sink(sink, json_get(declared, "source"), error))
            return error_prefix(error, "sink \"%s\"", json_text(sink, "name"));
    }
    return true;
}

bool schema_has_changes(const cJSON *source)
{
    return json_bool(source, "upserts") || json_is(source, "format", "debezium-json") ||
           json_is(source, "format", "mysql");
}

bool schema_is_stateful(const cJSON *tables)
{
    const cJSON *source = json_get(tables, "source");
    if (!source)
        return json_get(tables, "sources") != NULL;
    bool is_plain = !json_get(source, "format") || json_is(source, "format", "json");
    for (const char *const *key = NAMES("upserts", "sql_times", "raw_key", "records", "distinct");
         *key; key++)
        is_plain &= !json_get(source, *key);
    JSON_EACH (sink, json_get(tables, "sinks"))
        is_plain &= !json_get(sink, "unchecked") && !json_bool(sink, "volatile");
    return !is_plain || json_bool(tables, "stateful") || json_get(tables, "pools") ||
           json_get(json_get(source, "event_time"), "grain");
}

cJSON *schema_resolve(const cJSON *declared, struct error *error)
{
    g_autoptr(cJSON) tables = cJSON_Duplicate(declared, true);
    return resolve(tables, declared, error) ? g_steal_pointer(&tables) : NULL;
}

cJSON *schema_for_drivers(const cJSON *resolved, const char *prefix)
{
    cJSON *tables = cJSON_Duplicate(json_get(resolved, "sinks"), true);
    JSON_EACH (table, tables) {
        g_autofree char *name = g_strconcat(prefix, "_", json_text(table, "name"), NULL);
        json_set_copy(table, "declared", json_get(table, "name"));
        json_set_text(table, "name", name);
        cJSON_DeleteItemFromObjectCaseSensitive(table, "expect");
    }
    return tables;
}
