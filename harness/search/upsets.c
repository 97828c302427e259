#include "search/upsets.h"

#include "base/names.h"

const struct upset upset_mishaps[] = {
    {"an aborted checkpoint", FAMILY_JOB, "abort-checkpoint", .checkpoints = 1, .weight = 2},
    {"a pending commit", FAMILY_JOB, "lose-notification", .checkpoints = 1, .weight = 2},
    {"a split transaction", FAMILY_JOB, "split-transaction", .checkpoints = 1, .weight = 3,
     .meets_batches = true},
    {"two aborted checkpoints", FAMILY_JOB, "abort-checkpoint", .checkpoints = 2, .weight = 1},
    {"two pending commits", FAMILY_JOB, "lose-notification", .checkpoints = 2, .weight = 1},
    {0},
};

/* A process takes many times as long to come back as a task, so a hunt seldom kills one. */
const struct upset upset_restarts[] = {
    {"a failover", FAMILY_JOB, "failover", .weight = 20},
    {"a new job", FAMILY_JOB, "resume", .weight = 10},
    {"a rescaling", FAMILY_JOB, "savepoint", .parallelism = 2, .weight = 6},
    {"a wider new job", FAMILY_JOB, "resume", .parallelism = 3, .weight = 4},
    {"a kill of the workers", FAMILY_CRASH, "kill", ROLE_WORKER, .weight = 1},
    {"a kill of the coordinator", FAMILY_CRASH, "kill", ROLE_COORDINATOR, .weight = 1},
    {0},
};

/* A barrier overtakes records only between tasks that shuffle them. */
const struct upset upset_modes[] = {
    {"unaligned checkpoints", .name = "unaligned", .keys = "{'unaligned': true, 'parallelism': 2}"},
    {"no initial snapshot", .name = "skips-snapshot", .keys = "{'skips_snapshot': true}"},
    {0},
};

bool upset_is_possible(const struct upset *upset, const cJSON *capabilities)
{
    if (upset->keys)
        return json_lists(capabilities, upset->name);
    return upset->family != FAMILY_JOB ||
           json_lists(capabilities, job_fault_capability(names_find(job_fault_names, upset->name)));
}

bool upset_commits(const struct upset *upset)
{
    return g_str_equal(upset->name, job_fault_names[JOB_SAVEPOINT]);
}

bool upset_resumes(const struct upset *upset)
{
    return g_str_equal(upset->name, job_fault_names[JOB_RESUME]);
}

void upset_set_mode(const struct upset *mode, cJSON *scenario)
{
    g_autoptr(cJSON) keys = json_literal("%s", mode->keys);
    json_merge(json_get(scenario, "stream"), keys);
}

cJSON *upset_fault(const struct upset *upset, int64_t from, int64_t to)
{
    cJSON *fault = json_literal("{'family': '%s', 'name': '%s'}", fault_family_names[upset->family],
                                upset->name);
    json_set_int(fault, "from", from);
    json_set_int(fault, "to", to);
    if (upset->parallelism)
        json_set_int(fault, "parallelism", upset->parallelism);
    if (upset->family == FAMILY_CRASH) {
        json_set_text(fault, "target", role_name(upset->target));
        json_set_int(fault, "for_ms", 0);
    }
    return fault;
}
