#include "base/json_schema.h"
#include "base/names.h"
#include "cli/command.h"
#include "plan/scenario.h"
#include "plan/suite.h"
#include "stack/stack.h"

static bool print_schema(const struct arguments *arguments, enum status *status,
                         struct error *error)
{
    const struct document_kind *const kinds[] = {&scenario_kind, &suite_kind, &stack_kind};
    const char *const *nouns = NAMES("scenario", "suite", "stack");
    int index = names_find(nouns, arguments->words->pdata[0]);
    if (index < 0)
        return names_refuse(nouns, "kind of file", arguments->words->pdata[0], error);
    g_autoptr(cJSON) schema = json_schema_of(kinds[index]);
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
