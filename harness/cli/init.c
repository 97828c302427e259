#include "base/each.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/names.h"
#include "base/progress.h"
#include "cli/command.h"
#include "reports/text/text.h"
#include "run/worker/folder.h"
#include "run/worker/job_reading.h"
#include "spec/stack/job_stack.h"
#include "spec/stack/stack.h"

#include <string.h>

enum { SQL_LIMIT_BYTES = 512 << 10 };

static char *read_sql(const char *path, struct error *error)
{
    size_t length = 0;
    g_autofree char *text = files_read(path, SQL_LIMIT_BYTES, &length, error);
    if (text && g_utf8_validate_len(text, length, NULL))
        return g_strdup(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0));
    if (text)
        error_input(error, "%s is not UTF-8 text; save it as that", path);
    return NULL;
}

/* A sink's name, to its query. */
static cJSON *read_expects(const struct arguments *arguments, struct error *error)
{
    g_autoptr(cJSON) expects = cJSON_CreateObject();
    POINTERS_EACH (char, value, arguments->values[OPTION_EXPECT]) {
        g_auto(GStrv) parts = g_strsplit(value, "=", 2);
        if (!*parts || !parts[1]) {
            error_input(error, "--expect %s: expected TABLE=FILE", value);
            return NULL;
        }
        g_autofree char *query = read_sql(parts[1], error);
        if (!query)
            return NULL;
        json_set_text(expects, parts[0], g_strstrip(query));
    }
    return g_steal_pointer(&expects);
}

static void print_remarks(FILE *out, const char *path, const cJSON *remarks)
{
    JSON_EACH (remark, remarks) {
        g_autofree char *text = text_printable(json_text(remark, "text"));
        fprintf(out, "%s:%d: %s\n", path, (int)json_int(remark, "line"), text);
    }
}

static void print_tables(const cJSON *tables)
{
    JSON_EACH (source, json_get(tables, "sources"))
        printf("  source  %s, as %s\n", json_text(source, "name"), json_text(source, "format"));
    JSON_EACH (sink, json_get(tables, "sinks"))
        printf("  sink    %s, judged by %s\n", json_text(sink, "name"),
               json_get(sink, "expect") ? "its expect" : "runs with no fault");
}

static bool write_json(const char *folder, const char *name, const cJSON *json, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = job_stack_print(json);
    return files_write(path, text, error);
}

static bool write_files(const char *folder, const cJSON *outcome, const cJSON *stack,
                        struct error *error)
{
    g_autofree char *sql_path = g_build_filename(folder, JOB_STACK_SQL, NULL);
    g_autofree char *stack_path = g_build_filename(folder, "stack.json", NULL);
    g_autofree char *quoted = g_shell_quote(stack_path);
    g_autoptr(cJSON) program = job_stack_program(outcome);
    if (!files_write(sql_path, json_text(outcome, "sql"), error) ||
        !write_json(folder, JOB_STACK_PROGRAM, program, error) ||
        !write_json(folder, "stack.json", stack, error))
        return false;
    printf("\nWrote %s, which runs %s:\n", stack_path, sql_path);
    print_tables(json_get(stack, "tables"));
    printf("\nNext: lakequake run ci --stack %s\n",
           strpbrk(stack_path, " '\"$") ? quoted : stack_path);
    return true;
}

static bool init(const struct arguments *arguments, enum status *status, struct error *error)
{
    const char *path = arguments->words->pdata[0];
    const char *out = command_value(arguments, OPTION_OUT);
    if (!out)
        return error_input(error, "init needs --out DIR, for the files that it writes");
    g_autofree char *sql = read_sql(path, error);
    g_autoptr(cJSON) expects = sql ? read_expects(arguments, error) : NULL;
    if (!expects || !folder_claim_empty(out, error))
        return false;
    interrupt_catch();
    progress_restart_clock();
    g_autoptr(cJSON) outcome = job_reading_run(sql, error);
    if (!outcome)
        return false;
    progress_clear();
    print_remarks(stderr, path, json_get(outcome, "refusals"));
    if (json_first(json_get(outcome, "refusals")))
        return error_input(error, "%s cannot be tested as it is, so nothing was written", path);
    g_autoptr(cJSON) stack = job_stack_make(outcome, expects, error);
    if (!stack)
        return error_prefix(error, "%s", path);
    print_remarks(stdout, path, json_get(outcome, "notes"));
    return write_files(out, outcome, stack, error);
}

const struct command init_command = {
    .name = "init",
    .operands = "JOB.sql",
    .summary = "Write the stack that tests a Flink SQL job",
    .examples = "  lakequake init payments.sql --out gate\n"
                "  lakequake init payments.sql --out gate --expect revenue=revenue.sql\n",
    .least_words = 1,
    .most_words = 1,
    .options = {OPTION_OUT, OPTION_EXPECT},
    .run = init,
};
