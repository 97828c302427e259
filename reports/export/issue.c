#include "reports/export/issue.h"

#include "base/each.h"
#include "base/names.h"
#include "reports/export/issue_files.h"
#include "reports/export/issue_steps.h"
#include "reports/pages/evidence.h"
#include "reports/pages/sections.h"
#include "reports/result/result_of_case.h"

static void add_opening(struct page *page, const struct result *result,
                        const struct reported_anomaly *first)
{
    page_heading(page, 1, NULL, "%s: %s", anomaly_name(first->kind), first->explanation);
    page_text(page, NULL,
              "lakequake, a consistency tester, found this on its stack %s. Each writer and reader "
              "below is a process of its own, and a number after an operation is its id. %s",
              result->stack,
              result->is_exact ? "The calls took turns, so the result does not depend on timing."
                               : "The result depends on timing, and may not show every time.");
    page_heading(page, 2, NULL, "Versions");
    page_table(page, NULL, NAMES("Package", "Version"));
    JSON_EACH (version, result->versions) {
        page_text_cell(page, NULL, version->string);
        page_text_cell(page, NULL, cJSON_GetStringValue(version));
    }
    page_end_table(page);
}

static char *render(const char *folder, const struct record *record, const struct result *result)
{
    const struct conclusion *conclusion = &result->conclusion;
    g_autoptr(GPtrArray) findings = conclusion_findings(conclusion, ".");
    g_autoptr(cJSON) witnesses = evidence_operations(conclusion, findings);
    struct page page = page_begin(PAGE_MARKDOWN, NULL);
    add_opening(&page, result, findings->pdata[0]);
    page_heading(&page, 2, NULL, "What went wrong");
    POINTERS_EACH (struct reported_anomaly, first, findings)
        sections_story(&page, conclusion, first);
    issue_add_steps(&page, record, witnesses);
    POINTERS_EACH (struct reported_anomaly, first, findings) {
        evidence_add_rows(&page, conclusion, first);
        evidence_add_requests(&page, record->sql, first);
    }
    evidence_add_versions(&page, record->sql, result, witnesses);
    issue_add_files(&page, folder, record, witnesses);
    return page_end(&page);
}

char *issue_render(const char *folder, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, "history.sqlite", NULL);
    g_autoptr(result_t) result = result_of_case(folder, error);
    if (result && !result_is(result, VERDICT_VIOLATION)) {
        error_input(error, "%s has no bug to report: its verdict is \"%s\"", folder,
                    verdict_names[result->conclusion.verdict]);
        return NULL;
    }
    g_autoptr(record_t) record = result ? record_open(path, error) : NULL;
    g_autofree char *text = record ? render(folder, record, result) : NULL;
    return text && sql_check(record->sql, error) ? g_steal_pointer(&text) : NULL;
}
