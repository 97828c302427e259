#include "base/each.h"
#include "base/names.h"
#include "cli/command.h"
#include "plan/scenario.h"
#include "plan/suite.h"
#include "stack/cache.h"
#include "stack/stack.h"

#include <string.h>

static cJSON *add_entry(cJSON *listing, const char *section, const char *name,
                        const cJSON *document)
{
    cJSON *entry = json_push_object(json_get(listing, section));
    json_set_text(entry, "name", name);
    json_set_text(entry, "about", json_text(document, "about") ? json_text(document, "about") : "");
    return entry;
}

static bool list_scenarios(cJSON *listing, struct error *error)
{
    g_autoptr(GPtrArray) names = document_list(&scenario_kind);
    POINTERS_EACH (char, name, names) {
        g_autofree char *path = document_find(&scenario_kind, name, NULL, error);
        bool is_suite = suite_is_one(path);
        g_autoptr(cJSON) document =
            document_load(is_suite ? &suite_kind : &scenario_kind, path, NULL, error);
        if (!document)
            return false;
        add_entry(listing, is_suite ? "suites" : "scenarios", name, document);
    }
    return true;
}

static bool list_stacks(cJSON *listing, struct error *error)
{
    g_autoptr(GPtrArray) names = document_list(&stack_kind);
    POINTERS_EACH (char, reference, names) {
        g_autofree char *name = NULL;
        g_autoptr(cJSON) stack = stack_load(reference, &name, error);
        if (!stack)
            return false;
        cJSON *entry = add_entry(listing, "stacks", name, stack);
        json_set(entry, "versions", stack_versions(stack));
        json_set_copy(entry, "claims", json_get(stack, "claims"));
        json_set_bool(entry, "installed", cache_has_stack(stack));
    }
    return true;
}

static void list_faults(cJSON *listing)
{
    for (const struct shape *family = scenario_fault_shape.members; family->name; family++) {
        cJSON *entry = json_push_object(json_get(listing, "faults"));
        json_set_text(entry, "name", family->name);
        cJSON *names = cJSON_AddArrayToObject(entry, "faults");
        for (const char *const *name = shape_member(family->members, "name")->choices; *name;
             name++)
            json_push_text(names, *name);
    }
}

static void print_entry(const cJSON *entry)
{
    g_autofree char *faults = json_join(json_get(entry, "faults"));
    const char *about = json_text(entry, "about") ? json_text(entry, "about") : faults;
    const char *end = strstr(about, ". ");
    printf("  %-33s%.*s\n", json_text(entry, "name"), end ? (int)(end - about + 1) : INT_MAX,
           about);
    if (!json_get(entry, "versions"))
        return;
    printf("  %-33s%s:", "", json_bool(entry, "installed") ? "installed" : "not installed");
    JSON_EACH (version, json_get(entry, "versions"))
        printf(" %s=%s", version->string, version->valuestring);
    putchar('\n');
}

static bool list(const struct arguments *arguments, enum status *status, struct error *error)
{
    const char *const *sections = NAMES("scenarios", "suites", "stacks", "faults");
    const char *only = arguments->words->len ? arguments->words->pdata[0] : NULL;
    if (only && names_find(sections, only) < 0)
        return names_refuse(sections, "section", only, error);
    g_autoptr(cJSON) listing = cJSON_CreateObject();
    for (const char *const *section = sections; *section; section++)
        cJSON_AddArrayToObject(listing, *section);
    list_faults(listing);
    if (!list_scenarios(listing, error) || !list_stacks(listing, error))
        return false;
    for (const char *const *section = sections; only && *section; section++) {
        if (strcmp(*section, only) != 0)
            cJSON_DeleteItemFromObjectCaseSensitive(listing, *section);
    }
    if (command_value(arguments, OPTION_JSON)) {
        g_autofree char *json = cJSON_Print(listing);
        puts(json);
        return true;
    }
    JSON_EACH (section, listing) {
        printf("%s%s\n", section == listing->child ? "" : "\n", section->string);
        JSON_EACH (entry, section)
            print_entry(entry);
    }
    return true;
}

const struct command list_command = {
    .name = "list",
    .operands = "[scenarios|suites|stacks|faults]",
    .summary = "Show the bundled scenarios, suites, stacks and faults",
    .examples = "  lakequake list\n"
                "  lakequake list stacks --json\n",
    .most_words = 1,
    .options = {OPTION_JSON},
    .run = list,
};
