/* From a stack's name or file to the checked stack. */
#include "base/each.h"
#include "model/schema/trial.h"
#include "spec/parts/assembly.h"
#include "spec/stack/own_files.h"
#include "spec/stack/own_operations.h"
#include "spec/stack/stack.h"

#include <string.h>

/* Here, an error can name the stack's file. */
static bool check_tables(cJSON *declared, struct error *error)
{
    return !declared || trial_complete(declared, error) || error_prefix(error, "tables");
}

/* `additions` is what --with and --rival add to a stack's name. */
static void record_ancestors(cJSON *stack, const char *path, const char *additions)
{
    g_autoptr(GPtrArray) ancestors = document_ancestors(&stack_kind, path);
    cJSON_DeleteItemFromObjectCaseSensitive(stack, "ancestors");
    POINTERS_EACH (char, ancestor, ancestors)
        json_push_format(json_array_at(stack, "ancestors"), "%s%s", ancestor, additions);
}

cJSON *stack_load_against(const char *reference, const GPtrArray *with, const char *rival,
                          char **name, struct error *error)
{
    g_autofree char *path = document_find(&stack_kind, reference, NULL, error);
    if (!path)
        return NULL;
    g_autofree char *plain_name = document_name(&stack_kind, path);
    g_autoptr(GString) whole_name = g_string_new(plain_name);
    g_autoptr(cJSON) stack = assembly_load(path, with, rival, whole_name, error);
    if (!stack)
        return NULL;
    if (!own_operations_hand_over(stack, error) || !stack_check(stack, error) ||
        !check_tables(json_get(stack, "tables"), error) || !own_files_record(stack, error)) {
        error_prefix(error, "%s",
                     g_str_equal(whole_name->str, plain_name) ? path : whole_name->str);
        return NULL;
    }
    record_ancestors(stack, path, whole_name->str + strlen(plain_name));
    *name = g_strdup(whole_name->str);
    return g_steal_pointer(&stack);
}

cJSON *stack_load_with(const char *reference, const GPtrArray *with, char **name,
                       struct error *error)
{
    return stack_load_against(reference, with, NULL, name, error);
}

cJSON *stack_load(const char *reference, char **name, struct error *error)
{
    return stack_load_with(reference, NULL, name, error);
}
