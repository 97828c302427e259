#include "reports/pages/sections.h"

#include "base/each.h"
#include "base/names.h"
#include "reports/text/text.h"

#include <inttypes.h>

/* A reason may end in the tail of a log. */
enum { LISTED_LIMIT = 20 };

static void list_sentences(struct page *page, const GPtrArray *sentences, const char *mark)
{
    int count = 0;
    POINTERS_EACH (char, sentence, sentences) {
        g_auto(GStrv) parts = g_strsplit(sentence, "\n", 2);
        if (++count > LISTED_LIMIT || !parts[0])
            continue;
        page_text(page, mark, "%s", parts[0]);
        if (parts[1])
            page_code(page, NULL, parts[1]);
    }
    if (count > LISTED_LIMIT)
        page_text(page, mark, "and %d more, which result.json has", count - LISTED_LIMIT);
}

struct page sections_begin(enum page_format format, const struct conclusion *conclusion,
                           const char *subject, const char *headline)
{
    g_autofree char *verdict = g_ascii_strup(verdict_names[conclusion->verdict], -1);
    g_autofree char *mark = g_strconcat("verdict ", verdict_names[conclusion->verdict], NULL);
    g_autofree char *title = g_strjoin(": ", verdict, subject, NULL);
    struct page page = page_begin(format, title);
    page_heading(&page, 1, mark, "%s: %s", verdict, headline);
    if (subject)
        page_text(&page, "subject", "%s", subject);
    return page;
}

void sections_remarks(struct page *page, const struct conclusion *conclusion)
{
    list_sentences(page, conclusion->reasons, "reason");
    list_sentences(page, conclusion->notes, "note");
}

static void add_story(struct page *page, const GArray *story)
{
    page_table(page, "story", NAMES("", "Who", "What"));
    ARRAY_EACH (struct story_line, line, story) {
        sections_number_cell(page, line_at + 1);
        page_text_cell(page, "name", line->actor);
        page_text_cell(page, NULL, line->text);
    }
    page_end_table(page);
}

void sections_story(struct page *page, const struct conclusion *conclusion,
                    const struct reported_anomaly *first)
{
    page_heading(page, 3, NULL, "%s: %s", anomaly_name(first->kind), first->explanation);
    g_autoptr(GPtrArray) kinds = conclusion_kinds_of(conclusion, first);
    g_autofree char *acceptance = text_acceptance(kinds);
    if (acceptance)
        page_text(page, "note", "%c%s", g_ascii_toupper(*acceptance), acceptance + 1);
    if (first->witness->story->len > 0)
        add_story(page, first->witness->story);
    POINTERS_EACH (struct reported_anomaly, other, kinds) {
        if (other != first)
            page_text(page, NULL, "Also %s: %s", anomaly_name(other->kind), other->explanation);
    }
    page_text(page, "faint", "Finding %s", first->finding);
    g_autoptr(GPtrArray) causes = conclusion_causes_of(conclusion, first);
    POINTERS_EACH (struct reported_anomaly, other, causes)
        page_text(page, "faint", "Cause %s (%s)", other->cause.name,
                  text_proof(other->cause.is_proved));
}

void sections_versions(struct page *page, const cJSON *versions)
{
    g_autoptr(cJSON) pairs = cJSON_CreateArray();
    JSON_EACH (version, versions) {
        if (cJSON_IsString(version) && version->string)
            json_push_format(pairs, "%s %s", version->string, version->valuestring);
    }
    g_autofree char *line = json_join(pairs);
    page_text(page, "faint", "%s", line);
}

void sections_time_cell(struct page *page, int64_t time_ms)
{
    if (!figure_is_known(time_ms))
        page_text_cell(page, NULL, NULL);
    else if (time_ms < 1000)
        page_cell(page, "number", "%" PRId64 " ms", time_ms);
    else
        page_cell(page, "number", "%.1f s", (double)time_ms / 1000);
}

void sections_number_cell(struct page *page, int64_t number)
{
    if (figure_is_known(number))
        page_cell(page, "number", "%" PRId64, number);
    else
        page_text_cell(page, NULL, NULL);
}
