#include "spec/cache/versions.h"

#include "base/each.h"
#include "base/names.h"
#include "spec/packages/lines.h"
#include "spec/packages/packages.h"
#include "spec/stack/stack.h"

GPtrArray *versions_pinnable_packages(const cJSON *stack)
{
    g_autoptr(GPtrArray) programs = stack_programs(stack);
    GPtrArray *sets = g_ptr_array_new();
    const cJSON *inspector = json_get(json_get(stack, "table_format"), "inspector");
    POINTERS_EACH (cJSON, program, programs) {
        if (program != inspector && json_get(program, "packages"))
            g_ptr_array_add(sets, json_get(program, "packages"));
    }
    return sets;
}

cJSON *versions_list(const cJSON *stack)
{
    cJSON *versions = cJSON_CreateObject();
    g_autoptr(GPtrArray) sets = versions_pinnable_packages(stack);
    POINTERS_EACH (cJSON, packages, sets)
        json_merge(versions, json_get(packages, "versions"));
    return versions;
}

bool versions_know(const cJSON *stack, const char *package, struct error *error)
{
    g_autoptr(GPtrArray) known = names_new();
    g_autoptr(cJSON) versions = versions_list(stack);
    json_add_keys(versions, known);
    return json_get(versions, package) || names_refuse(names_of(known), "package", package, error);
}

bool versions_pin(cJSON *stack, const char *package, const char *version, struct error *error)
{
    if (!g_regex_match_simple("^[A-Za-z0-9][A-Za-z0-9._+!-]*\\z", version, 0, 0))
        return error_input(error, "\"%s\" is not a version", version);
    g_autoptr(GPtrArray) sets = versions_pinnable_packages(stack);
    g_autoptr(cJSON) companions = cJSON_CreateObject();
    POINTERS_EACH (cJSON, packages, sets)
        packages_pin(packages, package, version, companions);
    /* The other programs follow, so that a result can name one release of each package. */
    POINTERS_EACH (cJSON, packages, sets) {
        JSON_EACH (companion, companions) {
            if (json_get(json_get(packages, "versions"), companion->string))
                json_set_copy(json_get(packages, "versions"), companion->string, companion);
        }
    }
    return true;
}

bool versions_check(const cJSON *stack, struct error *error)
{
    g_autoptr(GPtrArray) sets = versions_pinnable_packages(stack);
    POINTERS_EACH (cJSON, packages, sets) {
        if (!lines_check_supported(packages, error))
            return false;
    }
    return true;
}
