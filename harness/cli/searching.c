#include "cli/searching.h"

#include "base/progress.h"
#include "cli/labels.h"
#include "cli/pins.h"
#include "reports/text/text.h"
#include "search/subjects.h"
#include "spec/stack/servers.h"
#include "spec/stack/stack.h"

#include <inttypes.h>

bool searching_read(struct searching *searching, const struct arguments *arguments,
                    int64_t budget_ms, struct error *error)
{
    const char *reference = command_value(arguments, OPTION_STACK);
    struct search *search = &searching->search;
    *searching = (struct searching){.patch = cJSON_CreateObject()};
    cJSON *stack = command_stack(arguments, reference, &searching->stack_name, error);
    *search = (struct search){
        .stack = stack_parse(stack),
        .patch = searching->patch,
        .budget_ms =
            command_value(arguments, OPTION_CASES) || command_value(arguments, OPTION_BEYOND)
                ? 0
                : budget_ms,
        .ends_with_classes = command_value(arguments, OPTION_BEYOND) != NULL,
        .corpus = command_value(arguments, OPTION_CORPUS),
        .stops_on_first = command_value(arguments, OPTION_STOP_ON_FIRST) != NULL,
        .is_unfair = command_value(arguments, OPTION_UNFAIR) != NULL,
    };
    if (!stack)
        return false;
    const char *operations = command_value(arguments, OPTION_OPERATIONS);
    if (operations && !(searching->operations = subjects_parse(search->stack, operations, error)))
        return error_prefix(error, "--operations");
    search->operations = searching->operations;
    /* One stream keeps every CPU busy. */
    uint64_t jobs = search_is_stream(search) ? 1 : MIN(g_get_num_processors(), POOL_JOB_LIMIT);
    uint64_t cases = 0;
    uint64_t beyond = 0;
    search->labels = searching->labels = labels_read(arguments, error);
    bool ok = search->labels && pins_apply_to_one(arguments, stack, error) &&
              servers_take_secrets(stack, NULL, error) &&
              command_settings(arguments, searching->patch, error) &&
              command_shard(arguments, &search->shard, error) &&
              command_seed(arguments, NULL, &search->seed, error) &&
              command_accepted(arguments, &searching->accepted, error) &&
              command_number(arguments, OPTION_JOBS, 1, POOL_JOB_LIMIT, &jobs, error) &&
              command_number(arguments, OPTION_CASES, 1, INT32_MAX, &cases, error) &&
              command_number(arguments, OPTION_BEYOND, 0, INT32_MAX, &beyond, error) &&
              command_budget(arguments, &search->budget_ms, error);
    search->stack_name = searching->stack_name;
    search->accepted = searching->accepted;
    search->jobs = (int)jobs;
    search->case_limit = (int64_t)cases;
    search->cells_beyond = (int64_t)beyond;
    return ok;
}

void searching_clear(struct searching *searching)
{
    cJSON_Delete(searching->search.stack ? searching->search.stack->json : NULL);
    stack_free(searching->search.stack);
    cJSON_Delete(searching->patch);
    cJSON_Delete(searching->labels);
    g_clear_pointer(&searching->accepted, g_ptr_array_unref);
    g_clear_pointer(&searching->operations, g_ptr_array_unref);
    g_free(searching->stack_name);
}

bool searching_run(struct searching *searching, const char *folder, const char *command,
                   search_course *course, enum status *status, struct error *error)
{
    g_autofree char *line = g_strdup_printf("%s on %s, seed %" PRIu64 ", into %s", command,
                                            searching->stack_name, searching->search.seed, folder);
    g_autofree char *printable = text_printable(line);
    progress_note("%s", printable);
    searching->search.folder = folder;
    g_autoptr(summary_t) summary = search_run(&searching->search, command, course, error);
    return summary && command_print_summary(summary, folder, status);
}
