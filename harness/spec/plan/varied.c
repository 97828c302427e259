#include "spec/plan/varied.h"

#include "base/each.h"
#include "spec/plan/unsupported.h"
#include "spec/stack/stack.h"
#include "spec/stack/variations.h"

void varied_adopt_settings(const cJSON *json)
{
    const cJSON *stack = json_get(json, "stack");
    cJSON *table = json_get(json_get(json, "scenario"), "table");
    JSON_EACH (rule, table ? json_get(stack, "property_settings") : NULL) {
        const char *value = json_text(json_get(stack, "settings"), rule->string);
        const char *property = json_text(rule, "property");
        if (value && !json_is(rule, "default", value) &&
            !json_get(json_get(table, "properties"), property))
            json_set_text(json_object_at(table, "properties"), property, value);
    }
}

void varied_check_options(struct plan *plan)
{
    JSON_EACH (op, plan->table ? json_get(plan->json, "operations") : NULL) {
        const cJSON *stack = stack_of_client(plan->stack, json_text(op, "actor"))->json;
        JSON_EACH (option, json_bool(op, "optional") ? NULL : json_get(op, "options")) {
            if (variations_list_option(stack, option))
                continue;
            g_autofree char *value = cJSON_PrintUnformatted(option);
            g_autofree char *noun =
                g_strdup_printf("variation that takes a value like %.60s for the option", value);
            plan_mark_unsupported(plan, noun, option->string);
        }
    }
    plan->unsupported = json_text(plan->json, "unsupported");
}
