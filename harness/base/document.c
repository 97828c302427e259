#include "base/document.h"

#include "base/files.h"
#include "base/names.h"

#include <string.h>

enum { DEPTH_LIMIT = 16 };

static const char suffix[] = ".json";

static cJSON *load(const struct document_kind *kind, const char *path, int depth,
                   struct error *error);

static char *without_suffix(const char *name)
{
    return g_strndup(name, strlen(name) - (g_str_has_suffix(name, suffix) ? strlen(suffix) : 0));
}

static void list_folder(GPtrArray *names, const char *root, const char *relative)
{
    g_autofree char *folder = g_build_filename(root, relative, NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *child = g_build_filename(relative, entry, NULL);
        if (g_str_has_suffix(entry, suffix))
            g_ptr_array_add(names, without_suffix(child));
        else
            list_folder(names, root, child);
    }
}

GPtrArray *document_list(const struct document_kind *kind)
{
    g_autofree char *root = files_bundled(kind->folder);
    GPtrArray *names = names_new();
    list_folder(names, root, "");
    names_sort(names);
    return names;
}

char *document_find(const struct document_kind *kind, const char *reference, const char *folder,
                    struct error *error)
{
    g_autoptr(GPtrArray) names = document_list(kind);
    if (names_find(names_of(names), reference) >= 0) {
        g_autofree char *root = files_bundled(kind->folder);
        return g_strconcat(root, "/", reference, suffix, NULL);
    }
    bool as_given = !folder || g_path_is_absolute(reference);
    char *path = as_given ? g_strdup(reference) : g_build_filename(folder, reference, NULL);
    if (g_str_has_suffix(path, suffix) || g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return path;
    g_free(path);
    names_refuse(names_of(names), kind->noun, reference, error);
    return NULL;
}

char *document_name(const struct document_kind *kind, const char *path)
{
    g_autofree char *folder = files_bundled(kind->folder);
    g_autofree char *root = g_strconcat(folder, "/", NULL);
    if (g_str_has_prefix(path, root))
        return without_suffix(path + strlen(root));
    g_autofree char *file = g_filename_display_basename(path);
    return without_suffix(file);
}

/* ${here} means the folder of the file that says it, so it cannot wait until files are merged. */
static bool expand_here(cJSON *value, const char *folder, struct error *error)
{
    if (cJSON_IsString(value) && strstr(value->valuestring, "${here}")) {
        if (!g_utf8_validate(folder, -1, NULL) || strstr(folder, "${"))
            return error_input(error,
                               "${here} needs a folder whose path is UTF-8 and has no \"${\"");
        g_autoptr(GString) text = g_string_new(value->valuestring);
        g_string_replace(text, "${here}", folder, 0);
        cJSON_SetValuestring(value, text->str);
    }
    JSON_EACH (item, value) {
        if (!expand_here(item, folder, error))
            return false;
    }
    return true;
}

static cJSON *load_named(const struct document_kind *kind, const char *reference,
                         const char *folder, int depth, struct error *error)
{
    g_autofree char *path = document_find(kind, reference, folder, error);
    return path ? load(kind, path, depth + 1, error) : NULL;
}

/* Replaces each name that stands for an object with that file's content. */
static bool load_references(cJSON *object, const struct shape *shape, const char *folder, int depth,
                            struct error *error)
{
    if (shape->type != SHAPE_OBJECT && shape->type != SHAPE_MAP)
        return true;
    JSON_EACH (item, object) {
        g_autofree char *key = g_strdup(item->string);
        const struct shape *member =
            shape->type == SHAPE_MAP ? shape->members : shape_member(shape->members, key);
        if (member->document && json_get(item, "extends"))
            return error_input(error, "%s.extends: only a whole file can extend another", key);
        if (member->document && cJSON_IsString(item)) {
            cJSON *loaded = load_named(member->document, item->valuestring, folder, depth, error);
            if (!loaded)
                return error_prefix(error, "%s", key);
            item = json_set(object, key, loaded);
        } else if (!load_references(item, member, folder, depth, error)) {
            return error_prefix(error, "%s", key);
        }
    }
    return true;
}

static bool inherit(const struct document_kind *kind, cJSON **document, const char *folder,
                    int depth, struct error *error)
{
    g_autoptr(cJSON) extends = cJSON_DetachItemFromObjectCaseSensitive(*document, "extends");
    if (!cJSON_IsString(extends))
        return true;
    cJSON *parent = load_named(kind, extends->valuestring, folder, depth, error);
    if (!parent)
        return error_prefix(error, "extends");
    json_merge(parent, *document);
    cJSON_Delete(*document);
    *document = parent;
    return true;
}

static bool check_alone(const struct document_kind *kind, cJSON *document, struct error *error)
{
    g_autofree char *what = g_strconcat(kind->noun, " format", NULL);
    enum shape_mode mode = json_text(document, "extends") ? SHAPE_PATCH : SHAPE_PARTIAL;
    if (cJSON_IsString(document))
        return error_input(error, "expected an object, found a string");
    return json_check_version(what, json_int(document, "format"), DOCUMENT_FORMAT, error) &&
           shape_check(document, kind->shape, mode, error);
}

static cJSON *load(const struct document_kind *kind, const char *path, int depth,
                   struct error *error)
{
    if (depth > DEPTH_LIMIT) {
        error_input(error, "more than %d files deep; does a file extend itself?", DEPTH_LIMIT);
        return NULL;
    }
    g_autoptr(cJSON) document = json_read(path, DOCUMENT_LIMIT_BYTES, error);
    if (!document)
        return NULL;
    if (json_text(document, "$schema")) /* it is for editors */
        cJSON_DeleteItemFromObjectCaseSensitive(document, "$schema");
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    if (expand_here(document, absolute, error) && check_alone(kind, document, error) &&
        inherit(kind, &document, folder, depth, error) &&
        load_references(document, kind->shape, folder, depth, error))
        return g_steal_pointer(&document);
    error_prefix(error, "%s", path);
    return NULL;
}

cJSON *document_load(const struct document_kind *kind, const char *path, const cJSON *patch,
                     struct error *error)
{
    g_autoptr(cJSON) document = load(kind, path, 0, error);
    if (!document)
        return NULL;
    json_merge(document, patch);
    if (shape_check(document, kind->shape, SHAPE_COMPLETE, error))
        return g_steal_pointer(&document);
    error_prefix(error, "%s", path);
    return NULL;
}
