#include "cli/batch.h"
#include "stack/stack.h"
#include "worker/folder.h"

enum { TIMES_LIMIT = 1000 };

static bool replay(const struct arguments *arguments, enum status *status, struct error *error)
{
    const char *folder = arguments->words->pdata[0];
    uint64_t times = 1;
    if (!command_number(arguments, OPTION_TIMES, 1, TIMES_LIMIT, &times, error))
        return false;
    g_autoptr(batch_t) batch = batch_new();
    batch->is_replay = true;
    for (uint64_t i = 0; i < times; i++) {
        struct plan *plan = folder_read_plan(folder, error);
        if (!plan)
            return false;
        if (i == 0 && times > 1)
            batch->name = g_strdup(plan->name);
        batch->seed = plan->seed;
        batch->writer = stack_writer(plan->stack);
        batch_add(batch, plan, NULL);
    }
    return batch_run(batch, arguments, status, error);
}

const struct command replay_command = {
    .name = "replay",
    .operands = "DIR",
    .summary = "Run a stored case again from its plan.json, into a new folder",
    .examples = "  lakequake replay controls-run/cases/0001\n"
                "  lakequake replay lost --times 10\n"
                "  lakequake replay lost --pin deltalake=1.7.0\n",
    .least_words = 1,
    .most_words = 1,
    .options = {OPTION_OUT, OPTION_PIN, OPTION_TIMES, OPTION_JOBS, OPTION_STOP_ON_FIRST,
                OPTION_ACCEPT},
    .run = replay,
};
