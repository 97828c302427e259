#include "search/sweep.h"
#include "cli/searching.h"
#include "run/worker/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum { DEFAULT_BUDGET_MS = 300000, SWEEP_FORMAT = 1, IDENTITY_LIMIT_BYTES = 16 << 20 };

static const char identity_name[] = "sweep.json";

static cJSON *identity_of(const struct search *search)
{
    cJSON *identity = search_identity(search);
    json_set_int(identity, "format", SWEEP_FORMAT);
    json_set(identity, "shard", json_literal("[%d, %d]", search->shard.index, search->shard.count));
    return identity;
}

static bool check_same(const char *path, struct search *search, bool takes_seed,
                       struct error *error)
{
    g_autoptr(cJSON) stored = json_read(path, IDENTITY_LIMIT_BYTES, error);
    if (!stored ||
        !json_check_version("sweep format", json_int(stored, "format"), SWEEP_FORMAT, error))
        return false;
    if (takes_seed && json_text(stored, "seed"))
        search->seed = g_ascii_strtoull(json_text(stored, "seed"), NULL, 10);
    if (!json_get(stored, "shard"))
        json_set(stored, "shard", json_literal("[0, 0]"));
    g_autoptr(cJSON) identity = identity_of(search);
    if (json_get(stored, "operations") && !json_get(identity, "operations"))
        json_array_at(identity, "operations");
    JSON_EACH (part, identity) {
        if (!cJSON_Compare(part, json_get(stored, part->string), true))
            return error_input(
                error,
                "%s: that sweep had another \"%s\"; repeat its options to resume it, "
                "or choose a new folder",
                path, part->string);
    }
    return true;
}

static char *open_folder(const struct arguments *arguments, struct search *search,
                         struct error *error)
{
    const char *out = command_value(arguments, OPTION_OUT);
    bool resumes = out && folder_has(out, identity_name);
    g_autofree char *folder = resumes ? g_strdup(out) : folder_claim(out, "sweep", "cases", error);
    if (!folder)
        return NULL;
    g_autofree char *path = g_build_filename(folder, identity_name, NULL);
    g_autoptr(cJSON) identity = identity_of(search);
    bool ok = resumes ? check_same(path, search, !command_value(arguments, OPTION_SEED), error)
                      : json_write(path, identity, error);
    return ok ? g_steal_pointer(&folder) : NULL;
}

static bool sweep(const struct arguments *arguments, enum status *status, struct error *error)
{
    g_auto(searching_t) searching;
    g_autofree char *folder = searching_read(&searching, arguments, DEFAULT_BUDGET_MS, error)
                                  ? open_folder(arguments, &searching.search, error)
                                  : NULL;
    if (!folder)
        return false;
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return error_errno(error, "cannot open %s", folder);
    bool ok = flock(lock, LOCK_EX | LOCK_NB) == 0
                  ? searching_run(&searching, folder, "sweep", sweep_course, status, error)
                  : error_input(error, "--out %s: another sweep is running there", folder);
    close(lock);
    return ok;
}

const struct command sweep_command = {
    .name = "sweep",
    .operands = "",
    .summary = "Try every step with every request fault and every rival (default: for 5m)",
    .examples = "  lakequake sweep --stack delta-rs --pin deltalake=1.5.0 --budget 120s\n"
                "  lakequake sweep --stack delta-rs --beyond 0      # one cell of each class\n"
                "  lakequake sweep --stack iceberg-java --rival pyiceberg\n"
                "  lakequake sweep --stack repro.json --operations my-checkpoint,vacuum\n"
                "  lakequake sweep --stack iceberg-java --out java   # again, to go on with it\n",
    .options = {SEARCHING_OPTIONS, OPTION_OPERATIONS, OPTION_CASES, OPTION_BEYOND, OPTION_UNFAIR,
                OPTION_STOP_ON_FIRST, OPTION_SHARD, OPTION_ACCEPT, OPTION_REVISION, OPTION_LABEL},
    .run = sweep,
};
