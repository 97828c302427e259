#include "cli/batch.h"
#include "cli/stored_plan.h"
#include "run/worker/folder.h"
#include "spec/plan/size.h"
#include "spec/stack/stack.h"

enum { TIMES_LIMIT = 1000 };

static bool replay(const struct arguments *arguments, enum status *status, struct error *error)
{
    const char *folder = arguments->words->pdata[0];
    uint64_t times = 1;
    if (!command_number(arguments, OPTION_TIMES, 1, TIMES_LIMIT, &times, error))
        return false;
    g_autoptr(plan_t) stored = folder_read_plan(folder, error);
    if (!stored || !stored_plan_admit(arguments, stored, error))
        return false;
    if (!size_check_plans(stored->bytes * (int64_t)(times + 1), error))
        return error_prefix(error, "--times");
    g_autoptr(batch_t) batch = batch_new();
    batch->is_replay = true;
    batch->name = times > 1 ? g_strdup(stored->name) : NULL;
    batch->seed = stored->seed;
    batch->writer = stack_writer(stored->stack);
    for (uint64_t i = 0; i < times; i++) {
        struct plan *plan = plan_copy(stored, error);
        if (!plan)
            return false;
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
                "  lakequake replay lost --pin deltalake=1.7.0\n"
                "  lakequake replay from-a-colleague --trust\n",
    .least_words = 1,
    .most_words = 1,
    .options = {OPTION_OUT, OPTION_PIN, OPTION_TIMES, OPTION_JOBS, OPTION_STOP_ON_FIRST,
                OPTION_ACCEPT, OPTION_TRUST, OPTION_REVISION, OPTION_LABEL, OPTION_KEEP},
    .run = replay,
};
