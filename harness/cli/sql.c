/* The user's side of a kept stack's SQL prompt (run/keep/prompt.h). */
#include "cli/command.h"
#include "reports/text/text.h"
#include "run/keep/doors.h"

#include <stdio.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* Without `sql`, it only starts the engine. NULL if the stack is gone. */
static cJSON *ask(FILE *stack, const char *engine, const char *sql, struct error *error)
{
    g_autoptr(cJSON) request = cJSON_CreateObject();
    json_set_any_text(request, "engine", engine);
    json_set_any_text(request, "sql", sql);
    g_autofree char *sent = cJSON_PrintUnformatted(request);
    g_autofree char *line = NULL;
    size_t room = 0;
    ssize_t length = dprintf(fileno(stack), "%s\n", sent) > 0 ? getline(&line, &room, stack) : -1;
    if (length > 0)
        return json_parse(line, (size_t)length, error);
    error_harness(error, "the stack has stopped");
    return NULL;
}

static const char *complaint_of(const cJSON *reply)
{
    return json_text(json_get(reply, "error"), "message");
}

static void print_text(FILE *out, const char *text, const char *end)
{
    g_autofree char *printable = text_printable(text ? text : "");
    fprintf(out, "%s%s", printable, end);
}

static void print_row(const cJSON *row)
{
    JSON_EACH (value, row)
        print_text(stdout, cJSON_GetStringValue(value), value->next ? "\t" : "\n");
}

static void print_reply(const cJSON *reply)
{
    print_row(json_get(reply, "names"));
    JSON_EACH (row, json_get(reply, "rows"))
        print_row(row);
    int shown = cJSON_GetArraySize(json_get(reply, "rows"));
    if (complaint_of(reply))
        print_text(stderr, complaint_of(reply), "\n");
    else if (json_int(reply, "count") > shown)
        fprintf(stderr, "these are the first %d of %d rows\n", shown,
                (int)json_int(reply, "count"));
}

/* Up to a line that ends with a semicolon, or to the end of the input. NULL after the last. */
static char *read_statement(const char *engine)
{
    g_autoptr(GString) statement = g_string_new(NULL);
    g_autofree char *line = NULL;
    size_t room = 0;
    for (bool has_ended = false; !has_ended;) {
        if (isatty(STDIN_FILENO))
            fprintf(stderr, "%s> ", statement->len > 0 ? "" : engine);
        if (getline(&line, &room, stdin) < 0)
            break;
        g_string_append(statement, line);
        has_ended = g_str_has_suffix(g_strchomp(line), ";");
    }
    if (!*g_strstrip(statement->str))
        return NULL;
    return g_strndup(statement->str,
                     strlen(statement->str) - g_str_has_suffix(statement->str, ";"));
}

static bool converse(FILE *stack, const char *engine, enum status *status, struct error *error)
{
    for (char *next; (next = read_statement(engine));) {
        g_autofree char *statement = next;
        if (!g_utf8_validate(statement, -1, NULL))
            return error_input(error, "the statement is not UTF-8");
        g_autoptr(cJSON) reply = ask(stack, engine, statement, error);
        if (!reply)
            return false;
        print_reply(reply);
        *status = complaint_of(reply) ? STATUS_USAGE : *status;
    }
    return true;
}

static bool sql(const struct arguments *arguments, enum status *status, struct error *error)
{
    int fd = doors_enter_prompt(arguments->words->pdata[0], error);
    if (fd < 0)
        return false;
    g_autoptr(FILE) stack = fdopen(fd, "r");
    if (!stack)
        return error_errno(error, "cannot read from the stack");
    g_autoptr(cJSON) greeting = ask(stack, command_value(arguments, OPTION_ENGINE), NULL, error);
    if (!greeting)
        return false;
    if (complaint_of(greeting))
        return error_input(error, "%s", complaint_of(greeting));
    fprintf(stderr, "%s calls the case's table ", json_text(greeting, "engine"));
    print_text(stderr, json_text(greeting, "table"), ". End each query with a semicolon.\n");
    return converse(stack, json_text(greeting, "engine"), status, error);
}

const struct command sql_command = {
    .name = "sql",
    .operands = "DIR",
    .summary = "Query the tables of a stack that --keep has left up",
    .examples = "  lakequake sql kept\n"
                "  echo 'SELECT count(*) FROM quake' | lakequake sql kept --engine trino\n",
    .least_words = 1,
    .most_words = 1,
    .options = {OPTION_ENGINE},
    .run = sql,
};
