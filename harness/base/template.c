#include "base/template.h"

#include "base/document.h"
#include "base/files.h"
#include "base/names.h"

#include <string.h>

static bool append_variable(GString *text, const char *name, const cJSON *variables,
                            struct error *error)
{
    g_auto(GStrv) sides = g_strsplit(name, ":-", 2);
    const char *value = *sides ? json_text(variables, *sides) : NULL;
    if (!value && *sides && g_str_has_prefix(name, "settings."))
        value = sides[1];
    if (value) {
        g_string_append(text, value);
        return true;
    }
    g_autoptr(GPtrArray) names = names_new();
    json_add_keys(variables, names);
    return names_refuse(names_of(names), "variable", name, error);
}

static bool expand_text(cJSON *string, const cJSON *variables, struct error *error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *at = string->valuestring;
    while (*at) {
        if (g_str_has_prefix(at, "$${")) {
            g_string_append(text, "${");
            at += strlen("$${");
        } else if (g_str_has_prefix(at, "${")) {
            const char *end = strchr(at, '}');
            if (!end)
                return error_input(error, "\"${\" without \"}\"");
            g_autofree char *name = g_strndup(at + 2, (size_t)(end - at - 2));
            if (!append_variable(text, name, variables, error))
                return false;
            at = end + 1;
        } else {
            g_string_append_c(text, *at++);
        }
    }
    cJSON_SetValuestring(string, text->str);
    return true;
}

static bool expand(cJSON *value, const cJSON *variables, struct error *error)
{
    if (cJSON_IsString(value))
        return expand_text(value, variables, error);
    JSON_EACH (item, value) {
        if (!expand(item, variables, error))
            return item->string ? error_prefix(error, "%s", item->string) : false;
    }
    return true;
}

cJSON *template_expand(const cJSON *value, const cJSON *variables, struct error *error)
{
    g_autoptr(cJSON) copy = cJSON_Duplicate(value, true);
    return expand(copy, variables, error) ? g_steal_pointer(&copy) : NULL;
}

char *template_expand_file(const char *path, const cJSON *variables, struct error *error)
{
    g_autofree char *content = files_read(path, DOCUMENT_LIMIT_BYTES, NULL, error);
    if (!content)
        return NULL;
    g_autoptr(cJSON) text = cJSON_CreateString(content);
    if (expand_text(text, variables, error))
        return g_strdup(text->valuestring);
    error_prefix(error, "%s", path);
    return NULL;
}
