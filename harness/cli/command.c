#include "cli/command.h"

#include "base/each.h"
#include "base/names.h"
#include "reports/text/text.h"
#include "spec/plan/scenario.h"
#include "spec/stack/stack.h"

#include <inttypes.h>
#include <string.h>

#define WITH_VALUE(id, name, value, help) [id] = {name, 0, POPT_ARG_STRING, NULL, id, help, value}
#define SWITCH(id, name, letter, help) [id] = {name, letter, POPT_ARG_NONE, NULL, id, help, NULL}

static const struct poptOption all_options[OPTION_COUNT] = {
    WITH_VALUE(OPTION_STACK, "stack", "NAME|FILE", "the stack (default: pyiceberg)"),
    WITH_VALUE(OPTION_WITH, "with", "PART", "swap that part in, or add a reader; may be repeated"),
    WITH_VALUE(OPTION_RIVAL, "rival", "PART", "that engine writes the table too, as " STACK_RIVAL),
    WITH_VALUE(OPTION_SEED, "seed", "N", "the seed (default: drawn and printed)"),
    WITH_VALUE(OPTION_OUT, "out", "DIR", "a new or empty folder for the results"),
    WITH_VALUE(OPTION_PIN, "pin", "PACKAGE=VERSION",
               "use that version, or a local file; may be repeated"),
    WITH_VALUE(OPTION_UPGRADE, "upgrade", "PACKAGE=A..B",
               "the releases that upgrade faults move between"),
    WITH_VALUE(OPTION_SET, "set", "KEY=VALUE", "change a scenario key; may be repeated"),
    WITH_VALUE(OPTION_TIMES, "times", "N", "run it that often"),
    SWITCH(OPTION_STOP_ON_FIRST, "stop-on-first", 0, "stop at the first violation"),
    WITH_VALUE(OPTION_JOBS, "jobs", "N", "run that many cases at once"),
    WITH_VALUE(OPTION_BUDGET, "budget", "TIME", "begin no case after 90s, 5m or 1h"),
    WITH_VALUE(OPTION_OPERATIONS, "operations", "A,B,...", "take only these as the subject"),
    WITH_VALUE(OPTION_CASES, "cases", "N", "run at most that many cases"),
    WITH_VALUE(OPTION_BEYOND, "beyond", "N", "end that many cells after the last class"),
    WITH_VALUE(OPTION_CORPUS, "corpus", "DIR",
               "go on from the hunts that were kept there, and keep this one"),
    SWITCH(OPTION_UNGUIDED, "unguided", 0, "draw each case without regard to the earlier ones"),
    SWITCH(OPTION_UNFAIR, "unfair", 0, "add the faults that break a server's contract"),
    WITH_VALUE(OPTION_KIND, "kind", "ANOMALY", "look for this kind alone; may be repeated"),
    WITH_VALUE(OPTION_PACKAGE, "package", "NAME", "the package whose versions are tried"),
    WITH_VALUE(OPTION_VERSIONS, "versions", "A,B,...", "its versions, oldest first"),
    WITH_VALUE(OPTION_REQUIRE, "require", "FAMILY,...", "fail unless these faults can be injected"),
    WITH_VALUE(OPTION_SHARD, "shard", "K/N", "run only the Kth of N parts"),
    WITH_VALUE(OPTION_ACCEPT, "accept", "FILE", "the file of accepted findings"),
    WITH_VALUE(OPTION_REVISION, "revision", "TEXT", "the revision of your work, for the reports"),
    WITH_VALUE(OPTION_LABEL, "label", "NAME=VALUE", "another fact for them; may be repeated"),
    WITH_VALUE(OPTION_REASON, "reason", "TEXT", "why the findings are accepted"),
    WITH_VALUE(OPTION_UNTIL, "until", "DATE", "accept them only up to that day, as 2027-03-31"),
    WITH_VALUE(OPTION_BUGS, "bugs", "FILE", "for recall: the bugs to look for"),
    WITH_VALUE(OPTION_SEEDS, "seeds", "N", "for recall: how many seeds to try (default: 3)"),
    WITH_VALUE(OPTION_SEARCHES, "searches", "A,B",
               "for recall: some of timer, unguided, hunt and sweep"),
    WITH_VALUE(OPTION_CAUSE, "cause", "NAME", "accept this one alone; may be repeated"),
    WITH_VALUE(OPTION_FINDING, "finding", "SIGNATURE", "the same for a finding or a gap"),
    WITH_VALUE(OPTION_COMPARE, "compare", "DIR", "an earlier run or report; may be repeated"),
    WITH_VALUE(OPTION_REQUIRE_SUITE, "require", "SUITE",
               "fail if a case of it is missing; may be repeated"),
    WITH_VALUE(OPTION_REQUIRE_STACK, "stack", "NAME|FILE",
               "require the suites on it too; may be repeated"),
    WITH_VALUE(OPTION_FORMAT, "format", "jsonl|elle|issue", "what to print (default: jsonl)"),
    WITH_VALUE(OPTION_TRANSACTIONS, "transactions", "N", "of the history (default: a million)"),
    SWITCH(OPTION_FLAWED, "flawed", 0, "let every read show a row twice"),
    SWITCH(OPTION_TRUST, "trust", 0, "run the plan even if its programs are not known here"),
    SWITCH(OPTION_KEEP, "keep", 0, "leave the stack up after the case, until Enter"),
    WITH_VALUE(OPTION_ENGINE, "engine", "NAME", "that engine runs the queries"),
    WITH_VALUE(OPTION_EXPECT, "expect", "TABLE=FILE",
               "the SQLite query in FILE gives what TABLE must hold; may be repeated"),
    SWITCH(OPTION_JSON, "json", 0, "print JSON"),
    SWITCH(OPTION_HELP, "help", 'h', "show this help"),
};

const struct poptOption *command_option(enum option option)
{
    return &all_options[option];
}

const char *command_value(const struct arguments *arguments, enum option option)
{
    const GPtrArray *values = arguments->values[option];
    return values->len ? values->pdata[values->len - 1] : NULL;
}

bool command_number(const struct arguments *arguments, enum option option, uint64_t least,
                    uint64_t most, uint64_t *number, struct error *error)
{
    const char *text = command_value(arguments, option);
    return !text || g_ascii_string_to_unsigned(text, 10, least, most, number, NULL) ||
           error_input(
               error, "--%s: expected a whole number from %" PRIu64 " to %" PRIu64 ", found \"%s\"",
               all_options[option].longName, least, most, text);
}

bool command_budget(const struct arguments *arguments, int64_t *budget_ms, struct error *error)
{
    const char *text = command_value(arguments, OPTION_BUDGET);
    if (!text)
        return true;
    if (!g_regex_match_simple("^[1-9][0-9]{0,6}[smh]\\z", text, 0, 0))
        return error_input(error, "--budget: expected a time such as 90s, 5m or 1h, found \"%s\"",
                           text);
    char *unit = NULL;
    *budget_ms = g_ascii_strtoll(text, &unit, 10) * 1000;
    *budget_ms *= *unit == 's' ? 1 : 60;
    *budget_ms *= *unit == 'h' ? 60 : 1;
    return true;
}

bool command_shard(const struct arguments *arguments, struct shard *shard, struct error *error)
{
    const char *text = command_value(arguments, OPTION_SHARD);
    g_auto(GStrv) sides = g_strsplit(text ? text : "", "/", 2);
    uint64_t index = 0;
    uint64_t count = 0;
    bool ok = !text || (g_strv_length(sides) == 2 &&
                        g_ascii_string_to_unsigned(sides[1], 10, 1, SHARD_LIMIT, &count, NULL) &&
                        g_ascii_string_to_unsigned(sides[0], 10, 1, count, &index, NULL));
    *shard = (struct shard){(int)index, (int)count};
    return ok || error_input(error,
                             "--shard: expected K/N with K from 1 to N and N at most %d, such as "
                             "2/4, found \"%s\"",
                             SHARD_LIMIT, text);
}

bool command_seed(const struct arguments *arguments, const cJSON *suite, uint64_t *seed,
                  struct error *error)
{
    *seed =
        json_int_or(suite, "seed",
                    command_value(arguments, OPTION_SHARD) ? SHARD_DEFAULT_SEED : g_random_int());
    return command_number(arguments, OPTION_SEED, 0, UINT64_MAX, seed, error);
}

bool command_accepted(const struct arguments *arguments, GPtrArray **accepted, struct error *error)
{
    POINTERS_EACH (char, path, arguments->values[OPTION_ACCEPT]) {
        *accepted = *accepted ? *accepted : accepted_new();
        if (!accepted_read(*accepted, path, error))
            return error_prefix(error, "--accept");
    }
    return true;
}

cJSON *command_stack(const struct arguments *arguments, const char *reference, char **name,
                     struct error *error)
{
    return stack_load_against(reference ? reference : STACK_DEFAULT, arguments->values[OPTION_WITH],
                              command_value(arguments, OPTION_RIVAL), name, error);
}

bool command_settings(const struct arguments *arguments, cJSON *patch, struct error *error)
{
    POINTERS_EACH (char, setting, arguments->values[OPTION_SET]) {
        if (!scenario_add_setting(patch, setting, error))
            return error_prefix(error, "--set %s", setting);
    }
    return true;
}

enum status command_status_of(enum verdict verdict)
{
    static const enum status statuses[] = {
        [VERDICT_UNSUPPORTED] = STATUS_INCONCLUSIVE,  [VERDICT_PASS] = STATUS_PASS,
        [VERDICT_INCONCLUSIVE] = STATUS_INCONCLUSIVE, [VERDICT_ERROR] = STATUS_ERROR,
        [VERDICT_VIOLATION] = STATUS_VIOLATION,
    };
    return statuses[verdict];
}

bool command_print_result(const struct result *result, const char *folder, enum status *status)
{
    g_autofree char *text = text_case(result, folder);
    fputs(text, stdout);
    *status = command_status_of(result->conclusion.verdict);
    return true;
}

bool command_print_summary(const struct summary *summary, const char *folder, enum status *status)
{
    g_autofree char *text = text_summary(summary, folder);
    fputs(text, stdout);
    *status = command_status_of(summary->conclusion.verdict);
    return true;
}

static bool refuse_option(poptContext parser, int code, const struct poptOption *table,
                          struct error *error)
{
    const char *word = poptBadOption(parser, POPT_BADOPTION_NOALIAS);
    if (code != POPT_ERROR_BADOPT)
        return error_input(error, "%s: %s", word, poptStrerror(code));
    g_autoptr(GPtrArray) names = names_new();
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    for (; table->longName; table++)
        g_ptr_array_add(names, g_strconcat("--", table->longName, NULL));
    return names_refuse(names_of(names), "option", name, error);
}

static bool parse(poptContext parser, const struct poptOption *table, struct arguments *arguments,
                  struct error *error)
{
    int code = 0;
    while ((code = poptGetNextOpt(parser)) > 0) {
        char *value = poptGetOptArg(parser);
        g_ptr_array_add(arguments->values[code], value ? value : g_strdup(""));
        if (value && !*value)
            return error_input(error, "--%s: the value is empty", all_options[code].longName);
    }
    if (code != -1)
        return refuse_option(parser, code, table, error);
    for (const char *word; (word = poptGetArg(parser));)
        g_ptr_array_add(arguments->words, g_strdup(word));
    return true;
}

static void print_help(const struct command *command, const struct poptOption *table)
{
    printf("Usage: lakequake %s %s%s[OPTION]...\n\n%s.\n\nOptions:\n", command->name,
           command->operands, *command->operands ? " " : "", command->summary);
    for (; table->longName; table++) {
        g_autofree char *name = g_strjoin(" ", table->longName, table->argDescrip, NULL);
        printf("  --%-22s%s\n", name, table->descrip);
    }
    printf("\nExamples:\n%s", command->examples);
}

static bool dispatch(const struct command *command, const struct poptOption *table,
                     const struct arguments *arguments, enum status *status, struct error *error)
{
    const GPtrArray *words = arguments->words;
    if (command_value(arguments, OPTION_HELP)) {
        print_help(command, table);
        return true;
    }
    if (words->len < command->least_words)
        return error_input(error, "%s needs %s; see \"lakequake %s --help\"", command->name,
                           command->operands, command->name);
    if (words->len > command->most_words)
        return error_input(error, "unexpected argument \"%s\"; see \"lakequake %s --help\"",
                           (char *)words->pdata[command->most_words], command->name);
    return command->run(arguments, status, error);
}

bool command_main(const struct command *command, int argc, const char **argv, enum status *status,
                  struct error *error)
{
    struct poptOption table[OPTION_COUNT + 1] = {0};
    int count = 0;
    for (; command->options[count]; count++)
        table[count] = all_options[command->options[count]];
    table[count] = all_options[OPTION_HELP];

    struct arguments arguments = {.words = names_new()};
    for (int option = 0; option < OPTION_COUNT; option++)
        arguments.values[option] = names_new();
    poptContext parser = poptGetContext(NULL, argc, argv, table, POPT_CONTEXT_NO_EXEC);
    bool ok = parse(parser, table, &arguments, error) &&
              dispatch(command, table, &arguments, status, error);
    poptFreeContext(parser);
    g_ptr_array_unref(arguments.words);
    for (int option = 0; option < OPTION_COUNT; option++)
        g_ptr_array_unref(arguments.values[option]);
    return ok;
}
