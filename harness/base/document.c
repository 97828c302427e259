#include "base/document.h"

#include "base/files.h"
#include "base/names.h"

#include <string.h>

enum { DEPTH_LIMIT = 16 };

static const char suffix[] = ".json";

/* Where a name is looked up. */
struct place {
    const struct document_library *library;
    const char *folder; /* of the file that says it */
    int depth;
};

static cJSON *load(const struct document_kind *kind, const char *path, struct place place,
                   struct error *error);
static bool load_references(cJSON *object, const struct shape *shape, struct place place,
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

static char *find_file(const struct document_kind *kind, const char *reference, const char *folder,
                       const GPtrArray *bundled, struct error *error)
{
    bool as_given = !folder || g_path_is_absolute(reference);
    char *path = as_given ? g_strdup(reference) : g_build_filename(folder, reference, NULL);
    if (g_str_has_suffix(path, suffix) || g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return path;
    g_free(path);
    names_refuse(names_of(bundled), kind->noun, reference, error);
    return NULL;
}

char *document_find(const struct document_kind *kind, const char *reference, const char *folder,
                    struct error *error)
{
    g_autoptr(GPtrArray) names = document_list(kind);
    if (names_find(names_of(names), reference) < 0)
        return find_file(kind, reference, folder, names, error);
    g_autofree char *root = files_bundled(kind->folder);
    return g_strconcat(root, "/", reference, suffix, NULL);
}

char *document_name(const struct document_kind *kind, const char *path)
{
    g_autofree char *folder = kind->folder ? files_bundled(kind->folder) : NULL;
    g_autofree char *root = folder ? g_strconcat(folder, "/", NULL) : NULL;
    if (root && g_str_has_prefix(path, root))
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

static bool check_depth(int depth, struct error *error)
{
    return depth <= DEPTH_LIMIT ||
           error_input(error, "more than %d files deep; does a file extend itself?", DEPTH_LIMIT);
}

static cJSON *copy_from_library(const struct document_kind *kind, const cJSON *stored,
                                struct place place, struct error *error)
{
    g_autoptr(cJSON) document = cJSON_Duplicate(stored, true);
    place.depth++;
    return check_depth(place.depth, error) &&
                   shape_check(document, kind->shape, SHAPE_PARTIAL, error) &&
                   load_references(document, kind->shape, place, error)
               ? g_steal_pointer(&document)
               : NULL;
}

static cJSON *load_named(const struct document_kind *kind, const char *reference,
                         struct place place, struct error *error)
{
    const cJSON *named = kind->folder ? NULL : json_get(place.library->named, kind->key);
    if (json_get(named, reference)) {
        cJSON *document = copy_from_library(kind, json_get(named, reference), place, error);
        if (!document)
            error_prefix(error, "%s %s", kind->noun, reference);
        return document;
    }
    g_autoptr(GPtrArray) names = names_new();
    json_add_keys(named, names);
    names_sort(names);
    g_autofree char *path = kind->folder ? document_find(kind, reference, place.folder, error)
                                         : find_file(kind, reference, place.folder, names, error);
    place.depth++;
    return path ? load(kind, path, place, error) : NULL;
}

/* Replaces each name that stands for an object with that document's content. */
static bool load_references(cJSON *object, const struct shape *shape, struct place place,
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
            const struct document_library names = {place.library->named, NULL};
            cJSON *loaded = load_named(member->document, item->valuestring,
                                       (struct place){&names, place.folder, place.depth}, error);
            if (!loaded)
                return error_prefix(error, "%s", key);
            item = json_set(object, key, loaded);
        } else if (!load_references(item, member, place, error)) {
            return error_prefix(error, "%s", key);
        }
    }
    return true;
}

static bool inherit(const struct document_kind *kind, cJSON **document, struct place place,
                    struct error *error)
{
    g_autoptr(cJSON) extends = cJSON_DetachItemFromObjectCaseSensitive(*document, "extends");
    if (!cJSON_IsString(extends) && !place.library->base)
        return true;
    cJSON *parent = cJSON_IsString(extends)
                        ? load_named(kind, extends->valuestring, place, error)
                        : copy_from_library(kind, place.library->base, place, error);
    if (!parent)
        return error_prefix(error, "%s", extends ? "extends" : kind->base_key);
    json_merge(parent, *document);
    cJSON_Delete(*document);
    *document = parent;
    return true;
}

static bool check_alone(const struct document_kind *kind, cJSON *document, struct error *error)
{
    g_autofree char *what = g_strconcat(kind->noun, " format", NULL);
    bool inherits =
        json_text(document, "extends") || (kind->base_key && json_get(document, kind->base_key));
    if (cJSON_IsString(document))
        return error_input(error, "expected an object, found a string");
    return json_check_version(what, json_int(document, "format"), DOCUMENT_FORMAT, error) &&
           shape_check(document, kind->shape, inherits ? SHAPE_PATCH : SHAPE_PARTIAL, error);
}

cJSON *document_read(const struct document_kind *kind, const char *path, struct error *error)
{
    g_autoptr(cJSON) document = json_read(path, DOCUMENT_LIMIT_BYTES, error);
    if (!document)
        return NULL;
    if (json_text(document, "$schema")) /* it is for editors */
        cJSON_DeleteItemFromObjectCaseSensitive(document, "$schema");
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    if (expand_here(document, absolute, error) && check_alone(kind, document, error))
        return g_steal_pointer(&document);
    error_prefix(error, "%s", path);
    return NULL;
}

static cJSON *load(const struct document_kind *kind, const char *path, struct place place,
                   struct error *error)
{
    g_autoptr(cJSON) document =
        check_depth(place.depth, error) ? document_read(kind, path, error) : NULL;
    if (!document)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    place.folder = folder;
    if (inherit(kind, &document, place, error) &&
        load_references(document, kind->shape, place, error))
        return g_steal_pointer(&document);
    error_prefix(error, "%s", path);
    return NULL;
}

/* Takes `document`, which may be NULL. */
static cJSON *complete(const struct document_kind *kind, cJSON *document, const char *name,
                       struct error *error)
{
    if (!document || shape_check(document, kind->shape, SHAPE_COMPLETE, error))
        return document;
    cJSON_Delete(document);
    error_prefix(error, "%s", name);
    return NULL;
}

cJSON *document_load(const struct document_kind *kind, const char *path, const cJSON *patch,
                     struct error *error)
{
    cJSON *document = load(kind, path, (struct place){&(struct document_library){0}}, error);
    if (document)
        json_merge(document, patch);
    return complete(kind, document, path, error);
}

cJSON *document_load_from(const struct document_library *library, const struct document_kind *kind,
                          const char *path, struct error *error)
{
    return complete(kind, load(kind, path, (struct place){library}, error), path, error);
}

cJSON *document_load_named(const struct document_library *library, const struct document_kind *kind,
                           const char *name, struct error *error)
{
    return complete(kind, load_named(kind, name, (struct place){library}, error), name, error);
}

cJSON *document_load_base(const struct document_library *library, const struct document_kind *kind,
                          struct error *error)
{
    return complete(kind, copy_from_library(kind, library->base, (struct place){library}, error),
                    kind->base_key, error);
}

static cJSON *preview(const struct document_kind *kind, const char *path, char **base_folder,
                      int depth, struct error *error)
{
    g_autoptr(cJSON) document = check_depth(depth, error) ? document_read(kind, path, error) : NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    if (!*base_folder && json_get(document, kind->base_key))
        *base_folder = g_strdup(folder);
    if (!json_text(document, "extends"))
        return g_steal_pointer(&document);
    g_autofree char *found = document_find(kind, json_text(document, "extends"), folder, error);
    cJSON *parent = found ? preview(kind, found, base_folder, depth + 1, error) : NULL;
    if (parent)
        json_merge(parent, document);
    else
        error_prefix(error, "%s: extends", path);
    return parent;
}

cJSON *document_preview(const struct document_kind *kind, const char *path, char **base_folder,
                        struct error *error)
{
    *base_folder = NULL;
    return preview(kind, path, base_folder, 0, error);
}

GPtrArray *document_ancestors(const struct document_kind *kind, const char *path)
{
    struct error ignored;
    GPtrArray *names = names_new();
    g_autofree char *at = g_strdup(path);
    while (at && check_depth((int)names->len, &ignored)) {
        g_autofree char *folder = g_path_get_dirname(at);
        g_autoptr(cJSON) document = document_read(kind, at, &ignored);
        const char *parent = json_text(document, "extends");
        g_free(at);
        at = parent ? document_find(kind, parent, folder, &ignored) : NULL;
        if (at)
            g_ptr_array_add(names, document_name(kind, at));
    }
    return names;
}
