#include "model/statement/table.h"

#include "base/names.h"
#include "model/schema/types.h"
#include "model/statement/value.h"

#include <string.h>

enum { NAME_LIMIT = 64, WIDTH_LIMIT = 1024 };

#define TEXT SHAPE_OF(.type = SHAPE_TEXT)

const struct shape table_members[] = {
    {"columns", SHAPE_MAP, .fallback = "{}", .members = TEXT},
    {"partition_by", SHAPE_TEXTS},
    {"sort_by", SHAPE_TEXTS},
    {"properties", SHAPE_MAP, .members = TEXT},
    {0},
};

static const char *const own_columns[] = {"key", "write_id", NULL};

bool table_owns(const char *name)
{
    return names_find(own_columns, name) >= 0;
}

bool table_takes_width(const char *transform)
{
    return names_find(NAMES("bucket", "truncate"), transform) >= 0;
}

bool table_add_name(cJSON *table, const char *name, const cJSON *type, struct error *error)
{
    cJSON *types = json_object_at(table, "types");
    const cJSON *known = cJSON_GetObjectItem(types, name); /* in any case, as engines look */
    if (!types_check_name(name, error))
        return false;
    if (known && table_owns(known->string))
        return error_input(error, "every table has the column \"%s\" already", known->string);
    if (known)
        return (g_str_equal(known->string, name) && cJSON_Compare(known, type, true)) ||
               error_input(error,
                           "the case has another column \"%s\". A name can come back only with "
                           "the same spelling and type",
                           known->string);
    json_set_copy(types, name, type);
    return cJSON_GetArraySize(types) <= NAME_LIMIT ||
           error_input(error, "a case can have at most %d columns", NAME_LIMIT);
}

static bool add_column(cJSON *table, const char *name, const char *text, struct error *error)
{
    g_autoptr(cJSON) type = types_parse_exact(text, error);
    if (!type || !table_add_name(table, name, type, error))
        return error_prefix(error, "columns.%s", name);
    cJSON *column = json_push_object(json_array_at(table, "columns"));
    json_set_text(column, "name", name);
    json_merge(column, type);
    return true;
}

static const struct exact_type *require_plain(const cJSON *types, const char *name,
                                              struct error *error)
{
    g_autoptr(cJSON) path = cJSON_CreateString(name);
    const struct exact_type *scalar = value_scalar(json_get(types, name));
    if (!scalar && value_require_type(types, path, error))
        error_input(error, "\"%s\" is nested", name);
    return scalar;
}

static bool parse_field(const cJSON *types, const char *text, cJSON *field, struct error *error)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^\\s*(\\w+)\\s*\\(\\s*(?:(\\d+)\\s*,\\s*)?(\\w+)\\s*\\)\\s*\\z", text, 0, 0);
    bool is_call = g_strv_length(parts) > 3;
    const char *column = is_call ? parts[3] : text;
    if (is_call && names_find(NAMES("years", "months", "days", "hours"), parts[1]) >= 0)
        parts[1][strlen(parts[1]) - 1] = '\0'; /* as Spark's SQL has them */
    const struct exact_type *scalar = require_plain(types, column, error);
    json_set_text(field, "column", column);
    json_set_text(field, "transform", is_call ? parts[1] : "identity");
    if (!scalar || !is_call)
        return scalar != NULL;
    if (!scalar->transforms)
        return error_input(error, "the type of \"%s\" has no transform \"%s\"", column, parts[1]);
    if (names_find(scalar->transforms, parts[1]) < 0)
        return names_refuse(scalar->transforms, "transform", parts[1], error) ||
               error_prefix(error, "for the type of \"%s\"", column);
    gint64 width = 0;
    if (!table_takes_width(parts[1]))
        return !*parts[2] || error_input(error, "\"%s\" takes only a column", parts[1]);
    if (!g_ascii_string_to_signed(parts[2], 10, 1, WIDTH_LIMIT, &width, NULL))
        return error_input(error, "expected %s(N, %s), with N from 1 to %d", parts[1], column,
                           WIDTH_LIMIT);
    json_set_int(field, "width", width);
    return true;
}

cJSON *table_parse_fields(const cJSON *types, const cJSON *texts, struct error *error)
{
    g_autoptr(cJSON) fields = cJSON_CreateArray();
    JSON_EACH (text, texts) {
        if (!parse_field(types, text->valuestring, json_push_object(fields), error))
            return NULL;
    }
    return g_steal_pointer(&fields);
}

cJSON *table_parse_partitioning(const cJSON *types, const cJSON *texts, struct error *error)
{
    if (cJSON_GetArraySize(texts) <= TABLE_PARTITION_LIMIT)
        return table_parse_fields(types, texts, error);
    error_input(error, "more than the limit of %d fields", TABLE_PARTITION_LIMIT);
    return NULL;
}

cJSON *table_parse_order(const cJSON *types, const cJSON *texts, struct error *error)
{
    g_autoptr(cJSON) fields = cJSON_CreateArray();
    JSON_EACH (text, texts) {
        g_auto(GStrv) words = g_regex_split_simple(" +desc\\z", text->valuestring, 0, 0);
        const char *column = *words ? *words : "";
        if (!require_plain(types, column, error))
            return NULL;
        cJSON *field = json_push_object(fields);
        json_set_text(field, "column", column);
        json_set_bool(field, "descending", !g_str_equal(column, text->valuestring));
    }
    return g_steal_pointer(&fields);
}

static bool resolve(cJSON *table, const cJSON *declared, struct error *error)
{
    for (const char *const *name = own_columns; *name; name++) {
        if (!add_column(table, *name, "long", error))
            return false;
    }
    JSON_EACH (column, json_get(declared, "columns")) {
        if (!add_column(table, column->string, column->valuestring, error))
            return false;
    }
    const cJSON *types = json_get(table, "types");
    cJSON *partitioning =
        table_parse_partitioning(types, json_get(declared, "partition_by"), error);
    if (!partitioning)
        return error_prefix(error, "partition_by");
    json_set(table, "partitioning", partitioning);
    cJSON *order = table_parse_order(types, json_get(declared, "sort_by"), error);
    if (!order)
        return error_prefix(error, "sort_by");
    json_set(table, "sort_by", order);
    json_merge(json_object_at(table, "properties"), json_get(declared, "properties"));
    return true;
}

cJSON *table_resolve(const cJSON *declared, struct error *error)
{
    g_autoptr(cJSON) table = cJSON_CreateObject();
    return resolve(table, declared, error) ? g_steal_pointer(&table) : NULL;
}
