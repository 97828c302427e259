#include "reports/pages/provenance_page.h"

#include "base/each.h"
#include "base/names.h"
#include "reports/pages/sections.h"

#include <inttypes.h>

/* A driver may import hundreds. result.json has them all. */
enum { FILE_LIMIT = 40 };

void provenance_page_add_line(struct page *page, const struct provenance *provenance)
{
    g_autoptr(GPtrArray) parts = names_new();
    if (g_strcmp0(provenance->first_began, provenance->last_began) != 0)
        names_push_format(parts, "Cases began from %s to %s", provenance->first_began,
                          provenance->last_began);
    else if (provenance->first_began)
        names_push_format(parts, "Began at %s", provenance->first_began);
    if (provenance->first_began && provenance->undated_cases > 0)
        names_push_format(parts, "cases with no date: %" PRId64, provenance->undated_cases);
    ARRAY_EACH (struct named_value, label, provenance->labels) {
        if (label->cases == provenance->cases)
            names_push_format(parts, "%s: %s", label->name, label->value);
        else
            names_push_format(parts, "%s: %s (%" PRId64 " of %" PRId64 " cases)", label->name,
                              label->value, label->cases, provenance->cases);
    }
    g_autofree char *line = names_join(parts, "; ");
    if (*line)
        page_text(page, "subject", "%s", line);
}

static void add_tables(struct page *page, const GArray *tables)
{
    page_table(page, NULL,
               NAMES("Table", "On", "Format", "Key", "Partitioned by", "Properties", "Cases"));
    ARRAY_EACH (struct tested_table, table, tables) {
        g_autoptr(GPtrArray) words = names_new();
        names_push(words, table->format);
        names_push(words, table->type);
        names_push(words, table->file_format);
        g_autofree char *format = names_join(words, ", ");
        page_text_cell(page, "name", table->name ? table->name : "made by lakequake");
        page_text_cell(page, NULL, table->stack);
        page_text_cell(page, NULL, format);
        page_text_cell(page, NULL, table->key);
        page_text_cell(page, NULL, table->partition_by);
        page_text_cell(page, "row", table->properties);
        sections_number_cell(page, table->cases);
    }
    page_end_table(page);
}

static void add_judgings(struct page *page, const GArray *tables)
{
    g_autoptr(GPtrArray) shown = names_new();
    ARRAY_EACH (struct tested_table, table, tables) {
        g_autofree char *row = g_strdup_printf("%s %p", table->name, (const void *)table->judging);
        if (!table->judging || names_have(shown, row))
            continue;
        if (shown->len == 0)
            page_table(page, NULL,
                       NAMES("Table", "Checked during the run", "Only after the drain"));
        names_add(shown, row);
        page_text_cell(page, "name", table->name);
        page_text_cell(page, NULL, table->judging->during);
        page_text_cell(page, NULL, table->judging->after);
    }
    if (shown->len > 0)
        page_end_table(page);
}

static void add_files(struct page *page, const GArray *files)
{
    page_table(page, "small", NAMES("Your file", "SHA-256", "Cases"));
    ARRAY_EACH (struct named_value, file, files) {
        if (file_at == FILE_LIMIT)
            break;
        g_autofree char *name = g_path_get_basename(file->name); /* pages get published */
        page_text_cell(page, "name", name);
        page_text_cell(page, "row", file->value);
        sections_number_cell(page, file->cases);
    }
    page_end_table(page);
    if (files->len > FILE_LIMIT)
        page_text(page, "note", "result.json has all %u files.", files->len);
}

void provenance_page_add(struct page *page, const struct provenance *provenance)
{
    if (provenance->tables->len == 0)
        return;
    page_heading(page, 2, NULL, provenance->files->len > 0 ? "Tables and files" : "Tables");
    add_tables(page, provenance->tables);
    add_judgings(page, provenance->tables);
    if (provenance->files->len > 0)
        add_files(page, provenance->files);
}
