#include "model/schema/spelling.h"

#include "base/names.h"
#include "model/schema/column_type.h"

static cJSON *spell(const cJSON *type, const cJSON *value, enum spelling_origin origin);

static cJSON *spell_list(const cJSON *type, const cJSON *value, enum spelling_origin origin)
{
    g_autoptr(cJSON) list = cJSON_CreateArray();
    JSON_EACH (item, value) {
        if (!cJSON_AddItemToArray(list, spell(json_get(type, "element"), item, origin)))
            return NULL;
    }
    return g_steal_pointer(&list);
}

/* A struct's members come in the order of its fields, and a map's in that of their names. */
static cJSON *spell_object(const cJSON *type, const cJSON *value, enum spelling_origin origin)
{
    g_autoptr(cJSON) object = cJSON_CreateObject();
    g_autoptr(GPtrArray) names = names_new();
    JSON_EACH (field, json_get(type, "fields"))
        names_add(names, json_text(field, "name"));
    json_add_keys(value, names);
    if (json_get(type, "element"))
        names_sort(names);
    for (const char *const *name = names_of(names); *name; name++) {
        const cJSON *field = json_find(json_get(type, "fields"), "name", *name);
        const cJSON *own = field ? field : json_get(type, "element");
        if (!own ||
            !cJSON_AddItemToObject(object, *name, spell(own, json_get(value, *name), origin)))
            return NULL;
    }
    return g_steal_pointer(&object);
}

static cJSON *spell(const cJSON *type, const cJSON *value, enum spelling_origin origin)
{
    if (!value || cJSON_IsNull(value))
        return cJSON_CreateNull();
    const struct column_type *known = column_type_of(type);
    if (known->form == FORM_LIST)
        return cJSON_IsArray(value) ? spell_list(type, value, origin) : NULL;
    if (column_type_is_nested(known))
        return cJSON_IsObject(value) ? spell_object(type, value, origin) : NULL;
    bool is_other = origin == SPELLING_READ && known->spell_read;
    g_autofree char *text = (is_other ? known->spell_read : known->spell)(type, value);
    if (!text)
        return NULL;
    return known->is_quoted ? cJSON_CreateString(text) : cJSON_CreateRaw(text);
}

cJSON *spelling_of_values(const cJSON *columns, const cJSON *row, enum spelling_origin origin,
                          struct error *error)
{
    g_autoptr(cJSON) values = cJSON_CreateObject();
    JSON_EACH (column, columns) {
        const char *name = json_text(column, "name");
        g_autoptr(cJSON) value = spell(column, json_get(row, name), origin);
        if (!value || (cJSON_IsNull(value) && json_bool(column, "required"))) {
            g_autofree char *text = cJSON_PrintUnformatted(value ? value : json_get(row, name));
            error_input(error, "%.200s does not fit the %s%s column \"%s\"", text,
                        value ? "required " : "", json_text(column, "type"), name);
            return NULL;
        }
        cJSON_AddItemToObject(values, name, g_steal_pointer(&value));
    }
    return g_steal_pointer(&values);
}

char *spelling_of_row(const cJSON *columns, const cJSON *row, enum spelling_origin origin,
                      struct error *error)
{
    g_autoptr(cJSON) values = spelling_of_values(columns, row, origin, error);
    if (!values)
        return NULL;
    GString *line = g_string_new(NULL);
    JSON_EACH (value, values) {
        g_autofree char *text = cJSON_PrintUnformatted(value);
        g_string_append_printf(line, "%s%s", text, value->next ? "\t" : "");
    }
    return g_string_free(line, FALSE);
}

char *spelling_of_read(const cJSON *columns, const char *line, bool *fits)
{
    struct error misfit;
    g_autoptr(cJSON) values = cJSON_Parse(line);
    char *spelled = spelling_of_row(columns, values, SPELLING_READ, &misfit);
    *fits = spelled != NULL;
    return spelled ? spelled : g_strdup(line);
}

char *spelling_pick(const cJSON *columns, const cJSON *names, bool are_wanted, const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, "\t", 0);
    GString *picked = g_string_new(NULL);
    const cJSON *column = json_first(columns);
    for (char **field = fields; *field && column; field++, column = column->next) {
        const char *name = json_text(column, "name");
        bool is_named =
            json_lists(names, name) || g_strcmp0(cJSON_GetStringValue(names), name) == 0;
        if (is_named == are_wanted)
            g_string_append_printf(picked, "%s%s", picked->len ? "\t" : "", *field);
    }
    return g_string_free(picked, picked->len == 0);
}
