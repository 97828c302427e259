#include "cli/command.h"
#include "reports/summary.h"
#include "reports/text.h"
#include "worker/folder.h"

#include <unistd.h>

static cJSON *check_suite(const char *folder, GString *lines, struct error *error)
{
    g_autoptr(cJSON) suite = folder_read_suite(folder, error);
    if (!suite)
        return NULL;
    cJSON *summary = summary_new(suite);
    JSON_EACH (listed, json_get(suite, "cases")) {
        g_autofree char *case_folder = g_build_filename(folder, json_text(listed, "case"), NULL);
        bool ran = folder_has(case_folder, ".");
        g_autoptr(cJSON) result = ran ? result_of_case(case_folder, error) : NULL;
        g_autofree char *line =
            text_entry(summary_add(summary, listed, result, ran ? error->message : NULL), result);
        if (!json_get(suite, "search") || !json_is(result, "verdict", "pass"))
            g_string_append(lines, line);
    }
    summary_finish(summary);
    return summary;
}

static bool store(const char *out, const cJSON *result, struct error *error)
{
    g_autofree char *folder = folder_claim(out, NULL, "claimed", error);
    g_autofree char *claim = g_build_filename(out, "claimed", NULL);
    return folder && folder_write_reports(folder, result, error) &&
           (rmdir(claim) == 0 || error_errno(error, "cannot remove %s", claim));
}

static bool check(const struct arguments *arguments, enum status *status, struct error *error)
{
    const char *folder = arguments->words->pdata[0];
    const char *out = command_value(arguments, OPTION_OUT);
    bool several = folder_has(folder, "suite.json");
    if (!several && !folder_has(folder, "history.sqlite"))
        return error_input(error, "%s is not a run folder: it has no history.sqlite or suite.json",
                           folder);
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autoptr(cJSON) result =
        several ? check_suite(folder, lines, error) : result_of_case(folder, error);
    if (!result || (out && !store(out, result, error)))
        return false;
    if (command_value(arguments, OPTION_JSON)) {
        g_autofree char *json = cJSON_Print(result);
        puts(json);
    } else {
        g_autofree char *text = several ? text_summary(result, folder) : text_case(result, folder);
        printf("%s%s", lines->str, text);
    }
    *status = command_status_of(result_verdict(result));
    return true;
}

const struct command check_command = {
    .name = "check",
    .operands = "DIR",
    .summary = "Judge a stored run again; starts no stack and changes nothing",
    .examples = "  lakequake check controls-run\n"
                "  lakequake check lost --out lost-judged\n",
    .least_words = 1,
    .most_words = 1,
    .options = {OPTION_OUT, OPTION_JSON},
    .run = check,
};
