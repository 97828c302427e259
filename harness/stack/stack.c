#include "stack/stack.h"

#include "base/each.h"
#include "base/files.h"
#include "base/names.h"
#include "base/template.h"

enum { SERVICE_LIMIT = 32 };

/* Service and package names become file names, and may not pass for a client's name. */
static const char name_pattern[] = "^[a-z][a-z0-9-]{0,30}\\z";
static const char client_pattern[] =
    "^(writer|reader|maintainer|client|auditor|inspector)(-\\d+)?$";

GPtrArray *stack_programs(const cJSON *stack)
{
    GPtrArray *programs = g_ptr_array_new();
    JSON_EACH (service, json_get(stack, "services"))
        g_ptr_array_add(programs, service);
    g_ptr_array_add(programs, json_get(stack, "driver"));
    g_ptr_array_add(programs, json_get(json_get(stack, "table_format"), "inspector"));
    return programs;
}

cJSON *stack_variables(const cJSON *stack)
{
    cJSON *variables = cJSON_CreateObject();
    g_autofree char *fixtures = files_bundled("fixtures");
    json_set_text(variables, "fixtures", fixtures);
    for (const char *const *name = NAMES("packages", "data", "host", "port"); *name; name++)
        json_set_text(variables, *name, "");
    JSON_EACH (setting, json_get(stack, "settings")) {
        g_autofree char *name = g_strconcat("settings.", setting->string, NULL);
        json_set_text(variables, name, setting->valuestring);
    }
    JSON_EACH (service, json_get(stack, "services")) {
        g_autofree char *name = g_strconcat(service->string, ".url", NULL);
        json_set_text(variables, name, "");
    }
    return variables;
}

static bool check_pattern(const char *pattern, struct error *error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, &failure);
    return regex || error_input(error, "%s", failure->message);
}

static bool check_service_name(const cJSON *stack, const char *name, struct error *error)
{
    g_autoptr(GPtrArray) names = names_new();
    json_add_keys(json_get(stack, "services"), names);
    return names_find(names_of(names), name) >= 0 ||
           names_refuse(names_of(names), "service", name, error);
}

static bool check_services(const cJSON *stack, struct error *error)
{
    if (cJSON_GetArraySize(json_get(stack, "services")) > SERVICE_LIMIT)
        return error_input(error, "services: more than the limit of %d", SERVICE_LIMIT);
    JSON_EACH (service, json_get(stack, "services")) {
        if (!g_regex_match_simple(name_pattern, service->string, 0, 0) ||
            g_regex_match_simple(client_pattern, service->string, 0, 0))
            return error_input(error,
                               "services.%s: a service's name is lower-case letters, digits and "
                               "hyphens, and not that of a client",
                               service->string);
    }
    JSON_EACH (role, json_get(stack, "roles")) {
        if (!check_service_name(stack, role->valuestring, error))
            return error_prefix(error, "roles.%s", role->string);
    }
    return true;
}

static bool check_rules(const cJSON *stack, struct error *error)
{
    int index = 0;
    JSON_EACH (rule, json_get(json_get(stack, "table_format"), "steps")) {
        if (!check_service_name(stack, json_text(rule, "service"), error) ||
            !check_pattern(json_text(rule, "pattern"), error))
            return error_prefix(error, "table_format.steps[%d]", index);
        index++;
    }
    index = 0;
    JSON_EACH (rule, json_get(stack, "definite_errors")) {
        if (!check_pattern(json_text(rule, "message"), error))
            return error_prefix(error, "definite_errors[%d].message", index);
        index++;
    }
    return true;
}

static bool check_program(const cJSON *stack, const cJSON *program, struct error *error)
{
    const cJSON *packages = json_get(program, "packages");
    if (packages && !g_regex_match_simple(name_pattern, json_text(packages, "name"), 0, 0))
        return error_input(error, "packages.name: use lower-case letters, digits and hyphens");
    g_autoptr(cJSON) variables = stack_variables(stack);
    json_merge(variables, json_get(packages, "versions"));
    g_autoptr(cJSON) expanded = template_expand(program, variables, error);
    return expanded != NULL;
}

bool stack_check(const cJSON *stack, struct error *error)
{
    if (!check_services(stack, error) || !check_rules(stack, error))
        return false;
    g_autoptr(GPtrArray) programs = stack_programs(stack);
    POINTERS_EACH (cJSON, program, programs) {
        if (!check_program(stack, program, error))
            return error_prefix(error, "%s", program->string);
    }
    return true;
}

cJSON *stack_load(const char *reference, char **name, struct error *error)
{
    g_autofree char *path = document_find(&stack_kind, reference, NULL, error);
    g_autoptr(cJSON) stack = path ? document_load(&stack_kind, path, NULL, error) : NULL;
    if (!stack)
        return NULL;
    if (!stack_check(stack, error)) {
        error_prefix(error, "%s", path);
        return NULL;
    }
    *name = document_name(&stack_kind, path);
    return g_steal_pointer(&stack);
}

static GPtrArray *pinnable_programs(const cJSON *stack)
{
    GPtrArray *programs = stack_programs(stack);
    g_ptr_array_remove_index(programs, programs->len - 1);
    return programs;
}

cJSON *stack_versions(const cJSON *stack)
{
    cJSON *versions = cJSON_CreateObject();
    g_autoptr(GPtrArray) programs = pinnable_programs(stack);
    POINTERS_EACH (cJSON, program, programs)
        json_merge(versions, json_get(json_get(program, "packages"), "versions"));
    return versions;
}

bool stack_pin(cJSON *stack, const char *package, const char *version, struct error *error)
{
    if (!g_regex_match_simple("^[A-Za-z0-9][A-Za-z0-9._+!-]*\\z", version, 0, 0))
        return error_input(error, "\"%s\" is not a version", version);
    g_autoptr(GPtrArray) programs = pinnable_programs(stack);
    POINTERS_EACH (cJSON, program, programs) {
        cJSON *packages = json_get(program, "packages");
        cJSON *versions = json_get(packages, "versions");
        if (json_get(versions, package) && !json_is(versions, package, version)) {
            json_set_text(versions, package, version);
            json_set_bool(packages, "pinned", true);
        }
    }
    return true;
}

const char *stack_service_for(const cJSON *stack, const char *role)
{
    const cJSON *service = json_get(json_get(stack, "services"), role);
    return service ? service->string : json_text(json_get(stack, "roles"), role);
}

bool stack_error_is_definite(const cJSON *stack, const char *type, const char *message)
{
    JSON_EACH (rule, json_get(stack, "definite_errors")) {
        if (json_is(rule, "type", type) &&
            g_regex_match_simple(json_text(rule, "message"), message, 0, 0))
            return true;
    }
    return false;
}
