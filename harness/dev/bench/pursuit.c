#include "dev/bench/pursuit.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "dev/bench/public_bugs.h"
#include "run/worker/folder.h"
#include "spec/cache/versions.h"
#include "spec/stack/stack.h"
#include "system/installer/installer.h"

#include <inttypes.h>

struct watch {
    const GPtrArray *bugs;
    GPtrArray *rows; /* one for each of them */
    struct search *search;
    int64_t cases;
    guint found;
};

/* The case again on the release that has the fix, into a folder inside its own. */
static struct result *replay_fixed(const char *folder, const cJSON *bug)
{
    struct error ignored; /* the bug then does not count as found */
    g_autofree char *own = g_strdup_printf("%s/on-%s", folder, json_text(bug, "fixed"));
    g_autoptr(plan_t) stored = folder_read_plan(folder, &ignored);
    g_autoptr(plan_t) plan = stored && versions_pin(stored->stack->json, json_text(bug, "package"),
                                                    json_text(bug, "fixed"), &ignored)
                                 ? plan_copy(stored, &ignored)
                                 : NULL;
    struct pool *pool = plan ? pool_open(1, 0, true, PROVING_NONE, &ignored) : NULL;
    if (!pool)
        return NULL;
    int ticket = 0;
    files_remove_tree(own);
    cJSON_DeleteItemFromObjectCaseSensitive(plan->json, "loaded");
    pool_begin(pool, plan, own, ticket);
    struct result *result = pool_await(pool, &ticket, &ignored);
    pool_close(pool);
    return result;
}

/* A release has other bugs of the same kind. Only an exact case can tell them apart by the fix. */
static const struct reported_anomaly *find_bug(const cJSON *bug, const char *folder,
                                               const struct result *result)
{
    g_autoptr(result_t) fixed = NULL;
    ARRAY_EACH (struct reported_anomaly, anomaly, result->conclusion.anomalies) {
        if (!public_bug_fits(bug, anomaly))
            continue;
        if (!json_get(bug, "fixed"))
            return anomaly;
        if (!result->is_exact || !(fixed = fixed ? fixed : replay_fixed(folder, bug)))
            return NULL;
        if (public_bug_is_gone(anomaly, fixed))
            return anomaly;
    }
    return NULL;
}

/* The search's clock stands still meanwhile. */
static bool watch_case(void *context, const struct case_entry *entry)
{
    struct watch *watch = context;
    int64_t now_us = clock_now_us();
    g_autofree char *folder = g_build_filename(watch->search->folder, entry->listed->folder, NULL);
    watch->cases++;
    POINTERS_EACH (cJSON, row, watch->rows) {
        if (json_bool(row, "found"))
            continue;
        json_set_int(row, "cases", watch->cases);
        json_set_int(row, "ms", (now_us - watch->search->begun_us) / 1000);
        const struct reported_anomaly *anomaly =
            entry->verdict == VERDICT_VIOLATION
                ? find_bug(watch->bugs->pdata[row_at], folder, entry->result)
                : NULL;
        json_set_bool(row, "found", anomaly != NULL);
        json_set_any_text(row, "case", anomaly ? folder : NULL);
        json_set_any_text(row, "cause", anomaly ? anomaly->cause.name : NULL);
        watch->found += anomaly != NULL;
    }
    watch->search->begun_us += clock_now_us() - now_us;
    return watch->found == watch->rows->len;
}

/* `release` is "affected" or "fixed". */
static bool install(const cJSON *bug, const char *release, struct error *error)
{
    g_autofree char *name = NULL;
    g_autoptr(cJSON) stack = public_bug_stack(bug, release, &name, error);
    g_autoptr(cJSON) loaded = stack ? installer_install_stack(stack, error) : NULL;
    return loaded != NULL;
}

/* Else the first search would spend its time on that, and a fix that is not served would look like
 * a miss. */
static bool install_releases(const GPtrArray *bugs, struct error *error)
{
    POINTERS_EACH (const cJSON, bug, bugs) {
        if (json_get(bug, "fixed") && !install(bug, "fixed", error))
            return false;
    }
    return install(bugs->pdata[0], "affected", error);
}

static bool search_release(const struct pursuit *pursuit, GPtrArray *rows, struct error *error)
{
    g_autofree char *name = NULL;
    g_autoptr(cJSON) json = public_bug_stack(pursuit->bugs->pdata[0], "affected", &name, error);
    if (!json || !install_releases(pursuit->bugs, error) ||
        !files_make_folder(pursuit->search.folder, error))
        return false;
    g_autoptr(parsed_stack_t) stack = stack_parse(json);
    struct search search = pursuit->search;
    struct watch watch = {pursuit->bugs, rows, &search};
    search.stack = stack;
    search.stack_name = name;
    search.watcher = (struct search_watcher){watch_case, &watch};
    g_autoptr(summary_t) summary = search_run(&search, pursuit->method, pursuit->course, error);
    return summary && (summary->conclusion.verdict != VERDICT_ERROR || search.conclusive > 0 ||
                       error_harness(error, "%s", (char *)summary->conclusion.reasons->pdata[0]));
}

bool pursuit_run(const struct pursuit *pursuit, cJSON *rows, struct error *error)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    POINTERS_EACH (const cJSON, bug, pursuit->bugs) {
        cJSON *row = json_literal("{'seed': '%" PRIu64 "', 'found': false}", pursuit->search.seed);
        json_set_text(row, "report", json_text(bug, "report"));
        json_set_text(row, "search", pursuit->method);
        cJSON_AddItemToArray(rows, row);
        g_ptr_array_add(own, row);
    }
    struct error trouble;
    if (!search_release(pursuit, own, &trouble)) {
        POINTERS_EACH (cJSON, row, own)
            json_set_text(row, "error", trouble.message);
    }
    return interrupt_check(error);
}
