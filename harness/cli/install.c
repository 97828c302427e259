#include "base/each.h"
#include "base/interrupt.h"
#include "base/names.h"
#include "base/progress.h"
#include "cli/command.h"
#include "cli/pins.h"
#include "spec/cache/cache.h"
#include "spec/stack/stack.h"
#include "system/installer/class_archive.h"
#include "system/installer/installer.h"

static void print_folders(const cJSON *stack)
{
    struct error ignored;
    g_autoptr(GPtrArray) programs = stack_programs(stack);
    g_autoptr(GPtrArray) printed = names_new();
    POINTERS_EACH (cJSON, program, programs) {
        g_autoptr(GArray) entries = cache_entries(program, &ignored);
        ARRAY_EACH (struct cache_entry, entry, entries) {
            if (names_find(names_of(printed), entry->folder) < 0)
                printf("  %-24s %s\n", json_text(entry->request, "name"), entry->folder);
            names_add(printed, entry->folder);
        }
    }
}

static bool install(const struct arguments *arguments, enum status *status, struct error *error)
{
    g_autoptr(GPtrArray) references = names_new();
    POINTERS_EACH (char, word, arguments->words)
        names_add(references, word);
    POINTERS_EACH (char, value, arguments->values[OPTION_STACK])
        names_add(references, value);
    if (references->len == 0)
        names_add(references, STACK_DEFAULT);
    g_autoptr(GPtrArray) stacks = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
    POINTERS_EACH (char, reference, references) {
        g_autofree char *name = NULL;
        cJSON *stack = command_stack(arguments, reference, &name, error);
        if (!stack)
            return false;
        g_ptr_array_add(stacks, stack);
        if (json_text(stack, "unavailable"))
            return error_input(error, "%s is unavailable: %s", name,
                               json_text(stack, "unavailable"));
    }
    if (!pins_apply(arguments, stacks, error))
        return false;
    interrupt_catch();
    progress_restart_clock();
    for (guint i = 0; i < stacks->len; i++) {
        g_autoptr(cJSON) loaded = installer_install_stack(stacks->pdata[i], error);
        if (!loaded)
            return false;
        g_autoptr(GPtrArray) programs = stack_programs(stacks->pdata[i]);
        class_archive_make(programs);
        printf("%s is installed:\n", (char *)references->pdata[i]);
        print_folders(stacks->pdata[i]);
    }
    return true;
}

const struct command install_command = {
    .name = "install",
    .operands = "[STACK]...",
    .summary = "Fill the package cache ahead of time; run does this by itself",
    .examples = "  lakequake install pyiceberg delta-rs\n"
                "  lakequake install --stack delta-rs --pin deltalake=1.5.0\n",
    .most_words = G_MAXUINT,
    .options = {OPTION_STACK, OPTION_WITH, OPTION_RIVAL, OPTION_PIN},
    .run = install,
};
