#include "run/worker/folder.h"

#include "base/files.h"
#include "base/shape.h"
#include "reports/export/junit.h"
#include "reports/export/result_json.h"
#include "reports/export/summary_json.h"
#include "reports/pages/case_page.h"
#include "reports/pages/release_page.h"
#include "spec/plan/suite.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FILE_LIMIT_BYTES = 1 << 30 };

static const char default_parent[] = "lakequake-runs";
static const char claim_name[] = "claimed";

static char *make_default(const char *name, struct error *error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *stamp = g_date_time_format(now, "%Y%m%d-%H%M%S");
    g_autofree char *safe =
        g_strcanon(g_strndup(name, 64), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-');
    if (!files_make_folder(default_parent, error))
        return NULL;
    for (int attempt = 1;; attempt++) {
        g_autofree char *suffix = attempt > 1 ? g_strdup_printf("-%d", attempt) : g_strdup("");
        g_autofree char *path = g_strdup_printf("%s/%s-%s%s", default_parent, stamp, safe, suffix);
        if (mkdir(path, 0777) == 0)
            return g_steal_pointer(&path);
        if (errno != EEXIST) {
            error_errno(error, "cannot create %s", path);
            return NULL;
        }
    }
}

static bool stake_claim(const char *folder, const char *first_child, struct error *error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return error_input(error, "--out %s: %s", folder, g_strerror(errno));
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    g_autofree char *child = g_build_filename(folder, first_child, NULL);
    bool empty = entries && !g_dir_read_name(entries);
    if (empty && mkdir(child, 0777) == 0)
        return true;
    if (!entries || (empty && errno != EEXIST))
        return error_input(error, "--out %s: %s", folder, g_strerror(errno));
    return error_input(error,
                       "--out %s is not empty, and an earlier run is never overwritten; choose a "
                       "new folder",
                       folder);
}

char *folder_claim(const char *chosen, const char *name, const char *first_child,
                   struct error *error)
{
    g_autofree char *folder = chosen ? g_strdup(chosen) : make_default(name, error);
    return folder && stake_claim(folder, first_child, error) ? g_steal_pointer(&folder) : NULL;
}

char *folder_claim_for_reports(const char *chosen, const char *name, struct error *error)
{
    return folder_claim(chosen, name, claim_name, error);
}

static void drop_claim(const char *folder)
{
    g_autofree char *claim = g_build_filename(folder, claim_name, NULL);
    rmdir(claim);
}

bool folder_claim_empty(const char *folder, struct error *error)
{
    bool ok = stake_claim(folder, claim_name, error);
    if (ok)
        drop_claim(folder);
    return ok;
}

/* Takes `text`. */
static bool write_report(const char *folder, const char *name, char *text, struct error *error)
{
    g_autofree char *owned = text;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return owned && files_write(path, owned, error);
}

/* Takes `json`. */
static bool write_last(const char *folder, cJSON *json, struct error *error)
{
    g_autoptr(cJSON) owned = json;
    g_autofree char *path = g_build_filename(folder, "result.json", NULL);
    return json_write(path, owned, error);
}

bool folder_write_result(const char *folder, const struct result *result, const char *source,
                         struct error *error)
{
    bool ok = write_report(folder, "report.html", case_page_render(source, result, error), error) &&
              write_report(folder, "junit.xml", junit_of_case(result), error) &&
              write_last(folder, result_to_json(result), error);
    drop_claim(folder);
    return ok;
}

bool folder_write_summary(const char *folder, const struct summary *summary, struct error *error)
{
    bool ok =
        write_report(folder, "report.html", release_page_render(summary, PAGE_HTML), error) &&
        write_report(folder, "report.md", release_page_render(summary, PAGE_MARKDOWN), error) &&
        write_report(folder, "junit.xml", junit_of_summary(summary), error) &&
        write_last(folder, summary_to_json(summary), error);
    drop_claim(folder);
    return ok;
}

cJSON *folder_read_json(const char *folder, const char *name, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return json_read(path, FILE_LIMIT_BYTES, error);
}

struct stored_result *folder_read_result(const char *folder, struct error *error)
{
    if (!folder_has(folder, "result.json")) {
        error_input(error, "it has no result.json: it was cut off, or is still being written");
        return NULL;
    }
    g_autoptr(cJSON) result = folder_read_json(folder, "result.json", error);
    if (!result)
        return NULL;
    if (json_text(result, "verdict")
            ? json_check_version("result format", json_int(result, "format"), RESULT_FORMAT, error)
            : error_input(error, "it has no verdict"))
        return stored_result_from_json(result);
    error_prefix(error, "%s/result.json", folder);
    return NULL;
}

bool folder_has(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static const struct shape try_members[] = {
    {"case", SHAPE_TEXT, .required = true},
    {"reasons", SHAPE_TEXTS},
    {0},
};

static const struct shape case_members[] = {
    {"case", SHAPE_TEXT, .required = true},
    {"name", SHAPE_TEXT, .required = true},
    {"stack", SHAPE_TEXT, .required = true},
    {"seed", SHAPE_TEXT},
    {"expect", SHAPE_TEXTS, .min = 1},
    {"tries", SHAPE_LIST, .members = SHAPE_OF(.type = SHAPE_OBJECT, .members = try_members)},
    {0},
};

static const struct shape defined_members[] = {
    {"name", SHAPE_TEXT, .required = true},
    {"stack", SHAPE_TEXT},
    {"expect", SHAPE_TEXTS, .min = 1},
    {"scenario", SHAPE_ANY, .required = true},
    {"seeds", SHAPE_INT, .required = true, .min = 1, .max = SUITE_CASE_LIMIT},
    {0},
};

static const struct shape suite_members[] = {
    {"format", SHAPE_INT, .required = true, .min = 1, .max = LISTING_FORMAT},
    {"name", SHAPE_TEXT, .required = true},
    {"seed", SHAPE_TEXT, .required = true},
    {"writer", SHAPE_TEXT},
    {"set", SHAPE_ANY},
    {"definition", SHAPE_LIST,
     .members = SHAPE_OF(.type = SHAPE_OBJECT, .members = defined_members)},
    {"shards", SHAPE_TEXTS, .min = 1},
    {"whole", SHAPE_TEXT},
    {"search", SHAPE_MAP, .members = SHAPE_OF(.type = SHAPE_ANY)},
    {"cases", SHAPE_LIST, .required = true,
     .members = SHAPE_OF(.type = SHAPE_OBJECT, .members = case_members)},
    {0},
};

struct listing *folder_read_listing(const char *folder, struct error *error)
{
    g_autoptr(cJSON) suite = folder_read_json(folder, "suite.json", error);
    if (!suite)
        return NULL;
    if (shape_check_stored(suite, "suite format", LISTING_FORMAT, suite_members, error))
        return listing_from_json(suite);
    error_prefix(error, "%s/suite.json", folder);
    return NULL;
}

bool folder_check_one_case(const char *folder, struct error *error)
{
    return !folder_has(folder, "suite.json") ||
           error_input(error, "%s holds several cases; name one, such as %s/cases/0001", folder,
                       folder);
}

struct plan *folder_read_plan(const char *folder, struct error *error)
{
    if (!folder_check_one_case(folder, error))
        return NULL;
    bool is_file = g_file_test(folder, G_FILE_TEST_IS_REGULAR);
    g_autofree char *path = g_build_filename(folder, is_file ? NULL : "plan.json", NULL);
    return plan_read(path, error);
}
