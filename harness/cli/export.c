#include "reports/export/export.h"
#include "base/names.h"
#include "cli/command.h"
#include "reports/export/issue.h"
#include "run/worker/folder.h"

static bool print_issue(const char *folder, struct error *error)
{
    g_autofree char *text = issue_render(folder, error);
    if (text)
        fputs(text, stdout);
    return text != NULL;
}

static bool print_history(const char *folder, const char *format, struct error *error)
{
    g_autoptr(record_t) record = record_open_case(folder, error);
    return record &&
           (g_strcmp0(format, "elle") == 0 ? export_elle : export_jsonl)(record, stdout, error);
}

static bool export(const struct arguments *arguments, enum status *status, struct error *error)
{
    const char *folder = arguments->words->pdata[0];
    const char *format = command_value(arguments, OPTION_FORMAT);
    const char *const *formats = NAMES("jsonl", "elle", "issue");
    if (format && names_find(formats, format) < 0)
        return names_refuse(formats, "format", format, error);
    return folder_check_one_case(folder, error) &&
           (g_strcmp0(format, "issue") == 0 ? print_issue(folder, error)
                                            : print_history(folder, format, error)) &&
           ((fflush(stdout) == 0 && !ferror(stdout)) ||
            error_errno(error, "cannot write the export"));
}

const struct command export_command = {
    .name = "export",
    .operands = "DIR",
    .summary = "Print the history of a case for another checker, or a bug report",
    .examples = "  lakequake export lost > history.jsonl\n"
                "  lakequake export lists --format elle > history.json\n"
                "  lakequake export small --format issue > bug.md\n",
    .least_words = 1,
    .most_words = 1,
    .options = {OPTION_FORMAT},
    .run = export,
};
