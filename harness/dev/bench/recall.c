/* How many cases and seconds each search needs to meet bugs that others have reported. */
#include "base/clock.h"
#include "base/each.h"
#include "base/names.h"
#include "base/progress.h"
#include "dev/bench/bench.h"
#include "dev/bench/public_bugs.h"
#include "dev/bench/pursuit.h"
#include "dev/bench/recall_table.h"

#include <inttypes.h>

/* The searches share this. What is left of two hours is for installing and for the replays. */
enum { WHOLE_MS = 100 * 60 * 1000 };

/* Lists of the bugs that one search can meet. */
static GPtrArray *group_by_release(const cJSON *bugs)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    JSON_EACH (bug, bugs) {
        GPtrArray *own = NULL;
        POINTERS_EACH (GPtrArray, group, groups)
            own = public_bugs_share_release(group->pdata[0], bug) ? group : own;
        if (!own)
            g_ptr_array_add(groups, own = g_ptr_array_new());
        g_ptr_array_add(own, bug);
    }
    return groups;
}

/* What one search leaves of its share goes to the later ones. */
bool bench_recall(const struct bench *bench, cJSON *figures, struct error *error)
{
    g_autoptr(cJSON) bugs = public_bugs_read(bench->bugs, error);
    if (!bugs)
        return false;
    g_autoptr(GPtrArray) groups = group_by_release(bugs);
    cJSON *rows = json_array_at(figures, "recall");
    int64_t end_us = clock_after_ms(WHOLE_MS);
    int64_t methods = bench->methods->len;
    int64_t count = bench->seeds * groups->len * methods;
    for (int64_t i = 0; i < count; i++) {
        const struct bench_method *method = bench->methods->pdata[i % methods];
        struct pursuit pursuit = {*bench->search, method->name, method->course,
                                  groups->pdata[i / methods % groups->len]};
        const cJSON *first = pursuit.bugs->pdata[0];
        g_autofree char *folder = g_strdup_printf("%s/recall/%" PRId64, bench->folder, i + 1);
        pursuit.search.folder = folder;
        pursuit.search.seed += (uint64_t)(i / methods / groups->len);
        pursuit.search.budget_ms =
            CLAMP((end_us - clock_now_us()) / 1000 / (count - i), 1, bench->search->budget_ms);
        progress_note("%s on %s %s, seed %" PRIu64 ", into %s", method->name,
                      json_text(first, "package"), json_text(first, "affected"),
                      pursuit.search.seed, folder);
        if (!pursuit_run(&pursuit, rows, error) || !bench_write(bench, figures, error))
            return false;
    }
    recall_table_print(bench->methods, bugs, rows, false);
    recall_table_print(bench->methods, bugs, rows, true);
    return true;
}
