#include "worker/case.h"

#include "base/files.h"
#include "base/progress.h"
#include "history/history.h"
#include "stack/cache.h"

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

bool case_run(struct plan *plan, struct worker *worker, const char *folder, struct error *error)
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
        worker_run(worker, plan, absolute, &ending);
    progress_clear();
    return history_seal(history_path, &ending, error);
}
