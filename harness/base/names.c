#include "base/names.h"

#include <stdint.h>
#include <string.h>

enum { COMPARED_BYTES = 64 };

int names_find(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++) {
        if (g_strcmp0(names[i], name) == 0)
            return i;
    }
    return -1;
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strnlen(a, COMPARED_BYTES);
    size_t b_length = strnlen(b, COMPARED_BYTES);
    size_t row[COMPARED_BYTES + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            size_t replace = diagonal + (differ ? 1 : 0);
            size_t insert = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replace, insert);
        }
    }
    return row[b_length];
}

/* NULL unless one is as near as a slip of the hand: a third of the letters, or two. */
static const char *find_near(const char *const *names, const char *name)
{
    const char *nearest = NULL;
    size_t least = MAX(strnlen(name, COMPARED_BYTES) / 3, 2) + 1;
    for (int i = 0; names[i]; i++) {
        bool begins = strlen(name) > 2 && g_str_has_prefix(names[i], name);
        size_t distance = edit_distance(names[i], name);
        if (begins)
            distance = MIN(distance, 2);
        if (distance < least && distance < MAX(strlen(name), 2)) {
            least = distance;
            nearest = names[i];
        }
    }
    return nearest;
}

bool names_refuse(const char *const *names, const char *noun, const char *name, struct error *error)
{
    if (!names[0])
        return error_input(error, "unknown %s \"%.200s\"; there is none here", noun, name);
    g_autofree char *all = g_strjoinv(", ", (char **)names);
    const char *nearest = find_near(names, name);
    if (!nearest)
        return error_input(error, "unknown %s \"%.200s\" (valid: %s)", noun, name, all);
    return error_input(error, "unknown %s \"%.200s\"; did you mean \"%s\"? (valid: %s)", noun, name,
                       nearest, all);
}

GPtrArray *names_new(void)
{
    return g_ptr_array_new_null_terminated(1, g_free, TRUE);
}

void names_add(GPtrArray *names, const char *name)
{
    if (!names_have(names, name))
        names_push(names, name);
}

void names_push(GPtrArray *names, const char *name)
{
    if (name)
        g_ptr_array_add(names, g_strdup(name));
}

const char *names_keep(GPtrArray *names, const char *name)
{
    names_push(names, name);
    return name ? names->pdata[names->len - 1] : NULL;
}

void names_push_format(GPtrArray *names, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(names, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

bool names_have(const GPtrArray *names, const char *name)
{
    return names && names_find(names_of(names), name) >= 0;
}

char *names_join(const GPtrArray *names, const char *separator)
{
    return names ? g_strjoinv(separator, (char **)names_of(names)) : g_strdup("");
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void names_sort(GPtrArray *names)
{
    g_ptr_array_sort(names, compare_names);
}

const char *const *names_of(const GPtrArray *names)
{
    return (const char *const *)names->pdata;
}
