#include "cli/pins.h"

#include "base/each.h"
#include "base/names.h"
#include "base/progress.h"
#include "spec/cache/local.h"
#include "spec/cache/upgrade.h"
#include "spec/cache/versions.h"

#include <string.h>

static bool apply_pin(const char *pin, const GPtrArray *stacks, struct error *error)
{
    g_auto(GStrv) sides = g_strsplit(pin, "=", 2);
    if (g_strv_length(sides) != 2)
        return error_input(error, "expected PACKAGE=VERSION or PACKAGE=FILE");
    g_autoptr(GPtrArray) known = names_new();
    POINTERS_EACH (cJSON, stack, stacks) {
        g_autoptr(cJSON) versions = versions_list(stack);
        json_add_keys(versions, known);
        if (!(local_names_file(sides[1]) ? local_add : versions_pin)(stack, sides[0], sides[1],
                                                                     error))
            return false;
    }
    return names_find(names_of(known), sides[0]) >= 0 ||
           names_refuse(names_of(known), "package", sides[0], error);
}

/* The pins of one command add up, but any of them ends a stored build of its package. */
static void drop_stored_builds(const GPtrArray *pins, const GPtrArray *stacks)
{
    POINTERS_EACH (char, pin, pins) {
        g_autofree char *package = g_strndup(pin, strcspn(pin, "="));
        POINTERS_EACH (cJSON, stack, stacks)
            local_drop(stack, package);
    }
}

static void note_other_builds(const cJSON *stored, const cJSON *stack)
{
    g_autoptr(cJSON) builds = local_describe(stack);
    JSON_EACH (build, stored) {
        const char *now = json_text(builds, build->string);
        if (g_strcmp0(now, build->valuestring) != 0)
            progress_note("%s is %s here; the stored case had %s", build->string,
                          now ? now : "a release", build->valuestring);
    }
}

bool pins_apply(const struct arguments *arguments, const GPtrArray *stacks, struct error *error)
{
    const cJSON *first = stacks->len ? stacks->pdata[0] : NULL;
    g_autoptr(cJSON) stored = local_describe(first);
    drop_stored_builds(arguments->values[OPTION_PIN], stacks);
    POINTERS_EACH (char, pin, arguments->values[OPTION_PIN]) {
        if (!apply_pin(pin, stacks, error))
            return error_prefix(error, "--pin %s", pin);
    }
    POINTERS_EACH (cJSON, stack, stacks) {
        if (!versions_check(stack, error))
            return error_prefix(error, "--pin");
        if (!local_refresh(stack, error))
            return false;
    }
    note_other_builds(stored, first);
    return true;
}

bool pins_apply_to_one(const struct arguments *arguments, cJSON *stack, struct error *error)
{
    g_autoptr(GPtrArray) stacks = g_ptr_array_new();
    g_ptr_array_add(stacks, stack);
    return pins_apply(arguments, stacks, error);
}

/* pins_apply() reports a wrong one later. */
static void pin_versions(const GPtrArray *pins, cJSON *stack)
{
    struct error ignored;
    POINTERS_EACH (char, pin, pins) {
        g_auto(GStrv) sides = g_strsplit(pin, "=", 2);
        if (g_strv_length(sides) == 2 && !local_names_file(sides[1]))
            versions_pin(stack, sides[0], sides[1], &ignored);
    }
}

static bool apply_upgrade(const char *value, cJSON *stack, struct error *error)
{
    g_auto(GStrv) parts = g_regex_split_simple("=|\\.\\.", value, 0, 0);
    if (g_strv_length(parts) != 3 || strchr(value, '=') != value + strlen(parts[0]) ||
        g_str_equal(parts[1], parts[2]))
        return error_input(error, "--upgrade %s: expected PACKAGE=A..B, with two releases", value);
    cJSON *upgrade = json_set(stack, "upgrade", cJSON_CreateObject());
    json_set_text(upgrade, "package", parts[0]);
    json_set_text(upgrade, "from", parts[1]);
    json_set_text(upgrade, "to", parts[2]);
    bool is_supported = versions_know(stack, parts[0], error) &&
                        versions_pin(stack, parts[0], parts[1], error) &&
                        versions_check(stack, error);
    g_autoptr(cJSON) later = is_supported ? upgrade_stack(stack, error) : NULL;
    return later || error_prefix(error, "--upgrade %s", value);
}

bool pins_apply_before_planning(const struct arguments *arguments, cJSON *stack,
                                struct error *error)
{
    const char *upgrade = command_value(arguments, OPTION_UPGRADE);
    pin_versions(arguments->values[OPTION_PIN], stack);
    if (upgrade)
        return apply_upgrade(upgrade, stack, error);
    return versions_check(stack, error) || error_prefix(error, "--pin");
}
