#include "base/json_schema.h"
#include "base/names.h"
#include "cli/command.h"
#include "spec/plan/scenario.h"
#include "spec/plan/suite.h"
#include "spec/stack/claims.h"
#include "spec/stack/stack.h"

/* The schema of what a key of `map` may hold, where the map itself may be null. */
static cJSON *value_of(const cJSON *map)
{
    return json_get(json_first(json_get(map, "anyOf")), "additionalProperties");
}

/* A shape cannot say that a claim is a text or an object. */
static void describe_claims(cJSON *schema)
{
    const cJSON *keys = json_get(schema, "properties");
    g_autoptr(cJSON) by_release = json_schema_of(&claims_by_release_kind);
    cJSON *claims[] = {
        value_of(json_get(keys, "claims")),
        value_of(
            json_get(json_get(json_first(json_get(json_get(keys, "rival"), "anyOf")), "properties"),
                     "claims")),
        value_of(value_of(json_get(keys, "sink_claims")))};
    for (size_t i = 0; i < G_N_ELEMENTS(claims); i++) {
        cJSON *form = json_first(json_get(claims[i], "anyOf"));
        json_set(form, "type", json_literal("['string', 'object']"));
        json_set_copy(form, "properties", json_get(by_release, "properties"));
        json_set_bool(form, "additionalProperties", false);
        cJSON_DeleteItemFromObjectCaseSensitive(json_get(form, "properties"), "$schema");
    }
}

static bool print_schema(const struct arguments *arguments, enum status *status,
                         struct error *error)
{
    const struct document_kind *const kinds[] = {&scenario_kind, &suite_kind, &stack_kind};
    const char *const *nouns = NAMES("scenario", "suite", "stack");
    int index = names_find(nouns, arguments->words->pdata[0]);
    if (index < 0)
        return names_refuse(nouns, "kind of file", arguments->words->pdata[0], error);
    g_autoptr(cJSON) schema = json_schema_of(kinds[index]);
    if (kinds[index] == &stack_kind)
        describe_claims(schema);
    g_autofree char *text = cJSON_Print(schema);
    puts(text);
    return true;
}

const struct command schema_command = {
    .name = "schema",
    .operands = "scenario|suite|stack",
    .summary = "Print the JSON Schema of that kind of file",
    .examples = "  lakequake schema scenario > scenario.schema.json\n",
    .least_words = 1,
    .most_words = 1,
    .run = print_schema,
};
