#include "spec/stack/variations.h"

#include "model/operation.h"
#include "model/property.h"
#include "model/statement/statement.h"

const struct shape variations_shape = {
    .type = SHAPE_OBJECT,
    .members = SHAPE_MEMBERS(
        {"property", SHAPE_TEXT}, {"option", SHAPE_TEXT},
        {"of", SHAPE_TEXTS, .min = 1, .list_choices = op_statement_names},
        {"values", SHAPE_LIST, .required = true, .min = 1, .members = SHAPE_OF(.type = SHAPE_ANY)},
        {"with", SHAPE_MAP, .members = SHAPE_OF(.type = SHAPE_TEXT)},
        {"waives", SHAPE_TEXTS, .min = 1, .choices = claim_names},
        {"keeps_ms", SHAPE_INT, .max = STATEMENT_AGE_LIMIT_MS}, {"commits_in_steps", SHAPE_BOOL},
        {"control", SHAPE_BOOL}, {"source", SHAPE_TEXT, .required = true}),
};

/* What is wrong with it, or NULL. */
static const char *find_flaw(const cJSON *variation)
{
    bool is_property = json_get(variation, "property") != NULL;
    if (is_property == (json_get(variation, "option") != NULL))
        return "give either \"property\" or \"option\"";
    if (is_property == (json_get(variation, "of") != NULL))
        return "an option needs \"of\", and a property takes none";
    if (!is_property && (json_get(variation, "waives") || json_get(variation, "keeps_ms")))
        return "only a property can have \"waives\" or \"keeps_ms\"";
    if (is_property && json_get(variation, "commits_in_steps"))
        return "only an option can have \"commits_in_steps\"";
    JSON_EACH (value, json_get(variation, "values")) {
        if (is_property && !cJSON_IsString(value))
            return "the values of a property are strings";
    }
    return NULL;
}

bool variations_check(const cJSON *stack, struct error *error)
{
    JSON_EACH (variation, json_get(stack, "variations")) {
        if (find_flaw(variation))
            return error_input(error, "variations.%s: %s", variation->string, find_flaw(variation));
    }
    return true;
}

static int type_of(const cJSON *value)
{
    return cJSON_IsBool(value) ? cJSON_True : value->type & 0xff;
}

bool variations_list_option(const cJSON *stack, const cJSON *option)
{
    JSON_EACH (variation, json_get(stack, "variations")) {
        JSON_EACH (value, json_get(variation, "values")) {
            if (json_is(variation, "option", option->string) && type_of(value) == type_of(option))
                return true;
        }
    }
    return false;
}

static bool is_set(const cJSON *variation, const cJSON *properties)
{
    const char *name = json_text(variation, "property");
    const char *value = name ? json_text(properties, name) : NULL;
    return value && json_lists(json_get(variation, "values"), value);
}

bool variations_waive(const cJSON *stack, const cJSON *properties, const char *claim)
{
    JSON_EACH (variation, properties ? json_get(stack, "variations") : NULL) {
        if (is_set(variation, properties) && json_lists(json_get(variation, "waives"), claim))
            return true;
    }
    return false;
}

int64_t variations_keeps_ms(const cJSON *stack, const cJSON *properties)
{
    int64_t least_ms = json_int_or(json_get(stack, "table_format"), "keeps_ms", INT64_MAX);
    JSON_EACH (property, properties) {
        int64_t listed_ms = -1;
        bool is_retention = false;
        JSON_EACH (variation, json_get(stack, "variations")) {
            if (!json_is(variation, "property", property->string))
                continue;
            is_retention |= json_get(variation, "keeps_ms") != NULL;
            if (is_set(variation, properties))
                listed_ms = json_int_or(variation, "keeps_ms", INT64_MAX);
        }
        least_ms = is_retention ? MIN(least_ms, MAX(listed_ms, 0)) : least_ms;
    }
    return least_ms;
}

bool variations_commit_in_steps(const cJSON *stack, const cJSON *options)
{
    JSON_EACH (variation, json_get(stack, "variations")) {
        if (json_bool(variation, "commits_in_steps") &&
            json_get(options, json_text(variation, "option")))
            return true;
    }
    return false;
}
