#include "release/exhibits.h"

#include "base/each.h"
#include "base/files.h"
#include "reports/pages/case_page.h"
#include "reports/result/result_of_case.h"
#include "run/worker/folder.h"

#include <stdlib.h>

enum { EXHIBIT_LIMIT = 100 };

/* A case that is damaged has been named as that, and gets no copy. */
static bool add_exhibit(struct finding *finding, const char *folder, int number,
                        struct error *error)
{
    struct error ignored;
    g_autofree char *source = g_canonicalize_filename(finding->cases->pdata[0], folder);
    g_autoptr(cJSON) plan = folder_read_json(source, "plan.json", &ignored);
    g_autoptr(result_t) result = plan ? result_of_case(source, &ignored) : NULL;
    g_autofree char *page = result ? case_page_render(source, result, &ignored) : NULL;
    if (!page)
        return true;
    finding->copy = g_strdup_printf("findings/%d", number);
    g_autofree char *copy = g_build_filename(folder, finding->copy, NULL);
    g_autofree char *page_path = g_build_filename(copy, "report.html", NULL);
    g_autofree char *plan_path = g_build_filename(copy, "plan.json", NULL);
    return files_make_folder(copy, error) && files_write(page_path, page, error) &&
           json_write(plan_path, plan, error);
}

/* `copies` lead from the folder of each case that has an exhibit to that. */
static bool add_exhibits(const GPtrArray *findings, const char *folder, GHashTable *copies,
                         struct error *error)
{
    POINTERS_EACH (struct finding, finding, findings) {
        int number = (int)g_hash_table_size(copies) + 1;
        finding->copy = g_strdup(g_hash_table_lookup(copies, finding->cases->pdata[0]));
        if (finding->copy || number > EXHIBIT_LIMIT)
            continue;
        if (!add_exhibit(finding, folder, number, error))
            return false;
        g_hash_table_insert(copies, finding->cases->pdata[0], finding->copy);
    }
    return true;
}

bool exhibits_add(struct summary *summary, const char *folder, struct error *error)
{
    g_autofree char *real = realpath(folder, NULL);
    g_autoptr(GHashTable) copies = g_hash_table_new(g_str_hash, g_str_equal);
    return add_exhibits(summary->causes, real, copies, error) &&
           add_exhibits(summary->findings, real, copies, error);
}
