#include "runner/case.h"

#include "base/files.h"
#include "base/progress.h"
#include "oracles/judge.h"
#include "runner/audit.h"
#include "runner/phases.h"
#include "sandbox/sandbox.h"
#include "stack/cache.h"
#include "stack/stack.h"

struct work {
    struct site site;
    const struct machine *machine;
    const char *folder;
    const char *history_path;
};

/* The table ends with the sandbox, and a finding is confirmed from its files. */
static void keep_evidence(struct runner *runner, const struct work *work)
{
    struct error ignored; /* the caller judges again, and reports it */
    g_autoptr(record_t) record = record_open(work->history_path, &ignored);
    g_autoptr(judgement_t) judgement = record ? judge(record, &ignored) : NULL;
    g_autofree char *table = g_build_filename(work->folder, "table", NULL);
    if (judgement && judgement->verdict == VERDICT_VIOLATION)
        audit_save_table(runner, table);
}

static bool be_worker(void *context, struct error *error)
{
    const struct work *work = context;
    struct runner runner = {.site = work->site};
    struct history *history = runner.site.history = history_open(work->history_path, error);
    if (!history)
        return false;
    history_fact(history, "sandbox", work->site.isolated ? "namespaces" : "loopback");
    bool ok = runner_open(&runner, work->machine, error) && phases_run(&runner, error);
    struct error after_failure;
    ok = history_flush(history, ok ? error : &after_failure) && ok;
    if (ok)
        keep_evidence(&runner, work);
    runner_close(&runner);
    history_close(history);
    return ok;
}

static bool run_worker(const struct plan *plan, const struct machine *machine, const char *folder,
                       struct error *error)
{
    bool isolated = machine->sandbox.kind == ERROR_NONE;
    g_autofree char *history_path = g_build_filename(folder, "history.sqlite", NULL);
    g_autofree char *logs = g_build_filename(folder, "logs", NULL);
    g_autofree char *scratch = g_build_filename(folder, "scratch", NULL);
    g_autofree char *cache = cache_root();
    if (isolated && (g_str_has_prefix(folder, "/dev/shm/") || g_str_has_prefix(cache, "/dev/shm/")))
        return error_harness(error, "the sandbox has a /dev/shm of its own, so neither the run "
                                    "folder nor the package cache can be there");
    struct sandbox sandbox = {isolated, .read_only = cache, .scratch = isolated ? NULL : scratch};
    struct work work = {
        .site = {.plan = plan,
                 .scratch = isolated ? SANDBOX_SCRATCH : scratch,
                 .logs = logs,
                 .isolated = isolated,
                 .traps_disk = !machine_obstacle(machine, "disk")},
        .machine = machine,
        .folder = folder,
        .history_path = history_path,
    };
    return files_make_folder(logs, error) && sandbox_run(&sandbox, be_worker, &work, error);
}

static void note_differences(const cJSON *stored, const cJSON *loaded)
{
    JSON_EACH (packages, stored) {
        JSON_EACH (entry, packages) {
            const char *now = json_text(json_get(loaded, packages->string), entry->string);
            if (now && cJSON_IsString(entry) && !g_str_equal(now, entry->valuestring))
                progress_note("%s is %s here; the stored case had %s", entry->string, now,
                              entry->valuestring);
        }
    }
}

static bool install(struct plan *plan, struct error *error)
{
    if (plan->unsupported)
        return error_set(error, ERROR_UNSUPPORTED, "%s", plan->unsupported);
    cJSON *loaded = cache_install_stack(plan->stack, error);
    if (!loaded)
        return false;
    note_differences(json_get(plan->json, "loaded"), loaded);
    json_set(plan->json, "loaded", loaded);
    return true;
}

bool case_run(struct plan *plan, const struct machine *machine, const char *folder,
              struct error *error)
{
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *plan_path = g_build_filename(absolute, "plan.json", NULL);
    g_autofree char *history_path = g_build_filename(absolute, "history.sqlite", NULL);
    struct error ending = {0};
    bool installed = install(plan, &ending);
    if (!files_make_folder(absolute, error) || !json_write(plan_path, plan->json, error) ||
        !history_create(history_path, plan->json, error))
        return false;
    if (installed)
        run_worker(plan, machine, absolute, &ending);
    progress_clear();
    return history_seal(history_path, &ending, error);
}
