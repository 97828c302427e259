#include "search/subjects.h"

#include "base/each.h"
#include "base/interrupt.h"
#include "base/names.h"

static GPtrArray *list_valid(const struct stack *stack)
{
    GPtrArray *names = names_new();
    json_add_keys(json_get(stack->json, "own_operations"), names);
    for (const struct op_type *type = op_types; type < op_types + OP_KINDS; type++) {
        bool is_statement = type->statement.weight > 0 && op_kind_of(type) != OP_PASS_TIME &&
                            op_kind_of(type) != OP_CALL;
        if (stack->job ? type->sweep.stream_rank > 0 : type->sweep.rank > 0 || is_statement)
            names_add(names, type->name);
    }
    return names;
}

GPtrArray *subjects_parse(const struct stack *stack, const char *text, struct error *error)
{
    g_autoptr(GPtrArray) valid = list_valid(stack);
    g_autoptr(GPtrArray) names = names_new();
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    for (char **word = words; *word; word++) {
        if (!names_have(valid, *word)) {
            names_refuse(names_of(valid), "operation", *word, error);
            return NULL;
        }
        names_add(names, *word);
    }
    return g_steal_pointer(&names);
}

bool subjects_want(const struct search *search, const struct request_profile *subject)
{
    return !search->operations || names_have(search->operations, request_profile_name(subject));
}

/* A violation or an error is the case's to report. */
static bool refuse_call(const struct search *search, int index, const struct request_profile *call,
                        struct error *error)
{
    const struct result *result = campaign_result(&search->campaign, index);
    if (interrupt_signal() || !result || result_is(result, VERDICT_VIOLATION) ||
        result_is(result, VERDICT_ERROR))
        return true;
    g_autofree char *folder = campaign_folder(&search->campaign, index);
    g_autofree char *reasons = names_join(result->conclusion.reasons, "; ");
    const char *cause = call->failure ? call->failure : reasons;
    return error_input(error,
                       "own_operations.%s does not work, with no fault and no rival: %s\n"
                       "Its case, with the logs, is %s",
                       call->call->string, *cause ? cause : "it sent no request to the table",
                       folder);
}

bool subjects_learn(const struct search *search, int index, struct request_profile *subject,
                    struct error *error)
{
    bool has_learnt = search_learn(search, index, subject);
    subject->is_never_subject |= !has_learnt;
    return has_learnt || !subject->call || refuse_call(search, index, subject, error);
}

bool subjects_have(const GArray *profiles, const char *name)
{
    ARRAY_EACH (struct request_profile, profile, profiles) {
        if (!profile->is_never_subject && g_str_equal(request_profile_name(profile), name))
            return true;
    }
    return false;
}

static bool has_trouble(const struct campaign *campaign)
{
    for (int index = 0; index < (int)campaign->listing->cases->len; index++) {
        const struct result *result = campaign_result(campaign, index);
        if (!result || result_is(result, VERDICT_ERROR) || result_is(result, VERDICT_VIOLATION))
            return true;
    }
    return false;
}

bool subjects_require(const struct search *search, const GArray *profiles, const GArray *more,
                      struct error *error)
{
    g_autoptr(GPtrArray) needed = names_new();
    POINTERS_EACH (char, name, search->operations)
        names_add(needed, name);
    if (!search->operations)
        json_add_keys(json_get(search->stack->json, "own_operations"), needed);
    if (interrupt_signal() || has_trouble(&search->campaign))
        return true;
    POINTERS_EACH (char, name, needed) {
        if (subjects_have(profiles, name) || subjects_have(more, name))
            continue;
        if (op_find(name) < 0)
            return error_input(error,
                               "own_operations.%s: the driver of %s makes no calls of your "
                               "own, or not on this table",
                               name, search->stack_name);
        return error_input(error,
                           "--operations: the driver of %s cannot do \"%s\", or it failed "
                           "with no fault",
                           search->stack_name, name);
    }
    return true;
}
