#include "model/statement/value.h"

#include "base/each.h"
#include "base/names.h"
#include "model/schema/column_type.h"

#include <math.h>

/* JSON numbers above it have lost digits when they were parsed. */
#define EXACT_NUMBER_LIMIT 1e15

const struct exact_type *value_scalar(const cJSON *type)
{
    const struct column_type *known = json_text(type, "type") ? column_type_of(type) : NULL;
    return known ? known->exact : NULL;
}

const cJSON *value_type_at(const cJSON *types, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path ? path : "", ".", 0);
    const cJSON *type = *names ? json_get(types, *names) : NULL;
    for (char **name = names; type && name[1]; name++)
        type = json_find(json_get(type, "fields"), "name", name[1]);
    return type;
}

const cJSON *value_at(const cJSON *row, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, ".", 0);
    for (char **name = names; *name; name++)
        row = json_get(row, *name);
    return row;
}

const cJSON *value_require_type(const cJSON *types, const cJSON *path, struct error *error)
{
    const cJSON *type = value_type_at(types, cJSON_GetStringValue(path));
    if (type)
        return type;
    g_autoptr(GPtrArray) names = names_new();
    g_autofree char *printed = cJSON_PrintUnformatted(path);
    json_add_keys(types, names);
    names_refuse(names_of(names), "column", cJSON_IsString(path) ? path->valuestring : printed,
                 error);
    return NULL;
}

static cJSON *refuse(const cJSON *type, const cJSON *value, struct error *error)
{
    g_autofree char *printed = cJSON_PrintUnformatted(value);
    error_input(error, "%.80s is no value of the type %s%s", printed, json_text(type, "type"),
                cJSON_IsNumber(value) && fabs(value->valuedouble) >= EXACT_NUMBER_LIMIT
                    ? "; write a long number in quotes"
                    : "");
    return NULL;
}

static cJSON *exact_scalar(const cJSON *type, const cJSON *value, struct error *error)
{
    const struct exact_type *exact = value_scalar(type);
    bool is_bare =
        cJSON_IsBool(value) || (cJSON_IsNumber(value) &&
                                (exact->is_float || fabs(value->valuedouble) < EXACT_NUMBER_LIMIT));
    g_autofree char *printed = is_bare ? cJSON_PrintUnformatted(value) : NULL;
    const char *text = is_bare ? printed : cJSON_GetStringValue(value);
    g_autofree char *spelled = text ? exact->spell(type, text) : NULL;
    return spelled ? cJSON_CreateString(spelled) : refuse(type, value, error);
}

static cJSON *exact_list(const cJSON *type, const cJSON *value, struct error *error)
{
    g_autoptr(cJSON) list = cJSON_CreateArray();
    JSON_EACH (element, value) {
        cJSON *exact = value_exact(json_get(type, "element"), element, error);
        if (!exact)
            return NULL;
        cJSON_AddItemToArray(list, exact);
    }
    return g_steal_pointer(&list);
}

static GPtrArray *sorted_keys(const cJSON *object)
{
    GPtrArray *keys = names_new();
    json_add_keys(object, keys);
    names_sort(keys);
    return keys;
}

static cJSON *exact_object(const cJSON *type, const cJSON *value, struct error *error)
{
    const cJSON *fields = json_get(type, "fields");
    g_autoptr(cJSON) object = cJSON_CreateObject();
    g_autoptr(GPtrArray) keys = sorted_keys(value);
    JSON_EACH (field, fields)
        json_set_text(object, json_text(field, "name"), NULL);
    POINTERS_EACH (char, key, keys) {
        const cJSON *inner = fields ? json_find(fields, "name", key) : json_get(type, "element");
        cJSON *exact =
            inner ? value_exact(inner, json_get(value, key), error) : refuse(type, value, error);
        if (!exact)
            return NULL;
        json_set(object, key, exact);
    }
    return g_steal_pointer(&object);
}

cJSON *value_exact(const cJSON *type, const cJSON *value, struct error *error)
{
    if (!value || cJSON_IsNull(value))
        return cJSON_CreateNull();
    if (value_scalar(type))
        return exact_scalar(type, value, error);
    if (json_is(type, "type", "list"))
        return cJSON_IsArray(value) ? exact_list(type, value, error) : refuse(type, value, error);
    return cJSON_IsObject(value) ? exact_object(type, value, error) : refuse(type, value, error);
}

cJSON *value_exact_row(const cJSON *types, const cJSON *row, struct error *error)
{
    g_autoptr(cJSON) exact = cJSON_CreateObject();
    JSON_EACH (member, row) {
        g_autoptr(cJSON) name = cJSON_CreateString(member->string);
        const cJSON *type = json_get(types, member->string);
        if (!type && value_require_type(types, name, error))
            error_input(error, "\"%s\" is a field, and no column", member->string);
        cJSON *value = type ? value_exact(type, member, error) : NULL;
        if (!value) {
            if (type)
                error_prefix(error, "%s", member->string);
            return NULL;
        }
        json_set(exact, member->string, value);
    }
    return g_steal_pointer(&exact);
}

char *value_line(const cJSON *row)
{
    g_autoptr(GPtrArray) keys = sorted_keys(row);
    g_autoptr(cJSON) ordered = cJSON_CreateObject();
    POINTERS_EACH (char, key, keys)
        cJSON_AddItemReferenceToObject(ordered, key, json_get(row, key));
    return cJSON_PrintUnformatted(ordered);
}

cJSON *value_pair_types(const cJSON *types)
{
    cJSON *row = json_literal("{'type': 'struct'}");
    JSON_EACH (type, types) {
        cJSON *field = json_push_object(json_array_at(row, "fields"));
        json_merge(field, type);
        json_set_text(field, "name", type->string);
    }
    cJSON *pair = cJSON_CreateObject();
    json_set_copy(pair, "source", row);
    json_set(pair, "target", row);
    return pair;
}
