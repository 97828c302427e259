#include "cli/labels.h"

#include "base/each.h"

#include <string.h>

enum { LABEL_LIMIT = 32, LABEL_BYTES = 500 };

static bool add_label(cJSON *labels, const char *name, const char *value, struct error *error)
{
    if (!g_utf8_validate(name, -1, NULL) || !g_utf8_validate(value, -1, NULL))
        return error_input(error, "it is not UTF-8");
    if (strlen(name) + strlen(value) > LABEL_BYTES)
        return error_input(error, "it is longer than the limit of %d bytes", LABEL_BYTES);
    if (json_get(labels, name))
        return error_input(error, "\"%s\" is given twice", name);
    if (cJSON_GetArraySize(labels) == LABEL_LIMIT)
        return error_input(error, "more than the limit of %d labels", LABEL_LIMIT);
    json_set_text(labels, name, value);
    return true;
}

static bool add_assignment(cJSON *labels, const char *assignment, struct error *error)
{
    g_auto(GStrv) sides = g_strsplit(assignment, "=", 2);
    if (g_strv_length(sides) != 2 || !*sides[0] || !*sides[1])
        return error_input(error, "expected NAME=VALUE, such as release=1.4, found \"%.200s\"",
                           assignment);
    return add_label(labels, sides[0], sides[1], error);
}

cJSON *labels_read(const struct arguments *arguments, struct error *error)
{
    g_autoptr(cJSON) labels = cJSON_CreateObject();
    const char *revision = command_value(arguments, OPTION_REVISION);
    if (revision && !add_label(labels, PROVENANCE_REVISION, revision, error)) {
        error_prefix(error, "--revision");
        return NULL;
    }
    POINTERS_EACH (char, assignment, arguments->values[OPTION_LABEL]) {
        if (!add_assignment(labels, assignment, error)) {
            error_prefix(error, "--label");
            return NULL;
        }
    }
    return g_steal_pointer(&labels);
}
