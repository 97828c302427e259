#include "spec/cache/cache.h"

#include "base/each.h"
#include "base/files.h"
#include "base/names.h"
#include "spec/cache/inventory.h"
#include "spec/packages/modules.h"
#include "spec/packages/packages.h"
#include "spec/stack/digest.h"
#include "spec/stack/paths.h"
#include "spec/stack/stack.h"

#include <inttypes.h>
#include <xxhash.h>

/* pip also installs from a path. */
static bool add_required_files(GString *content, const cJSON *requirements, struct error *error)
{
    JSON_EACH (requirement, requirements) {
        g_autoptr(GArray) named = paths_find(requirement->valuestring, paths_is_own, NULL);
        ARRAY_EACH (struct found_path, found, named) {
            g_autofree char *hash = g_file_test(found->path, G_FILE_TEST_IS_DIR)
                                        ? digest_folder(found->path, NULL, error)
                                        : digest_file(found->path, error);
            if (!hash)
                return false;
            g_string_append(content, hash);
        }
    }
    return true;
}

/* Files count by content, not by path, so that two checkouts share a cache. */
static bool hash_request(const cJSON *request, uint64_t *hash, struct error *error)
{
    g_autoptr(GString) content = g_string_new(json_text(request, "installer"));
    g_autofree char *install = json_join(json_get(request, "install"));
    g_autofree char *lock = json_join(json_get(request, "lock"));
    g_string_append_printf(content, "\n%s\n%s\n", install, lock);
    for (const char *const *key = NAMES("exclude", "apart", "unpack", "unpack_only",
                                        "compiled_against", "compiled_by", "jar");
         *key; key++) {
        g_autofree char *text = cJSON_PrintUnformatted(json_get(request, *key));
        g_string_append(content, text ? text : "");
    }
    JSON_EACH (file, json_get(request, "local")) {
        g_autofree char *name = g_path_get_basename(json_text(file, "path"));
        const char *digest = json_text(file, "sha256");
        g_string_append_printf(content, "%s %s\n", name, digest ? digest : "");
    }
    JSON_EACH (source, json_get(request, "sources")) {
        g_autofree char *text = files_read(source->valuestring, DOCUMENT_LIMIT_BYTES, NULL, error);
        if (!text)
            return false;
        g_string_append(content, text);
    }
    if (!add_required_files(content, json_get(request, "install"), error) ||
        !add_required_files(content, json_get(request, "lock"), error))
        return false;
    *hash = XXH3_64bits(content->str, content->len);
    return true;
}

char *cache_folder_of_request(const cJSON *request, struct error *error)
{
    uint64_t hash = 0;
    if (!hash_request(request, &hash, error))
        return NULL;
    g_autofree char *root = cache_root();
    return g_strdup_printf("%s/%s-%016" PRIx64, root, json_text(request, "name"), hash);
}

static void clear_entry(void *data)
{
    struct cache_entry *entry = data;
    g_free(entry->folder);
    cJSON_Delete(entry->request);
}

static const char *find_folder(const GArray *entries, enum cache_content content)
{
    ARRAY_EACH (struct cache_entry, entry, entries) {
        if (entry->content == content)
            return entry->folder;
    }
    return NULL;
}

/* A request names another folder of the cache without its path, so that the cache can be moved. */
static void refer_to(cJSON *request, const char *key, const char *folder)
{
    g_autofree char *name = folder ? g_path_get_basename(folder) : NULL;
    if (name)
        json_set_text(request, key, name);
}

static bool add_entry(GArray *entries, enum cache_content content, const cJSON *request,
                      struct error *error)
{
    struct cache_entry entry = {content, NULL, cJSON_Duplicate(request, true)};
    if (json_first(json_get(request, "sources")))
        refer_to(entry.request, "compiled_by", find_folder(entries, CACHE_JDK));
    entry.folder = cache_folder_of_request(entry.request, error);
    g_array_append_val(entries, entry);
    return entry.folder != NULL;
}

static bool add_jdk(GArray *entries, const char *release, struct error *error)
{
    g_autoptr(cJSON) request = json_literal("{'name': 'jdk', 'installer': 'conda', 'lock': []}");
    json_set_text(json_object_at(request, "versions"), "jdk", release);
    json_push_format(json_array_at(request, "install"), "openjdk=%s", release);
    return add_entry(entries, CACHE_JDK, request, error);
}

static void add_sources(cJSON *request, const GPtrArray *sources)
{
    POINTERS_EACH (char, source, sources)
        json_push_text(json_array_at(request, "sources"), source);
}

static bool add_modules(GArray *entries, const char *name, const GPtrArray *sources,
                        struct error *error)
{
    g_autoptr(cJSON) request =
        json_literal("{'installer': 'javac', 'jar': '%s'}", CACHE_MODULES_JAR);
    g_autofree char *own_name = g_strconcat(name, "-modules", NULL);
    json_set_text(request, "name", own_name);
    refer_to(request, "compiled_against", find_folder(entries, CACHE_PACKAGES));
    add_sources(request, sources);
    return add_entry(entries, CACHE_MODULES, request, error);
}

static bool add_entries(GArray *entries, cJSON *resolved, struct error *error)
{
    g_autoptr(GPtrArray) sources = names_new();
    const char *jdk = json_text(resolved, "jdk");
    if (!modules_add_sources(json_get(resolved, "modules"), sources, error))
        return false;
    /* The user's own sources may use the modules. */
    if (json_first(json_get(resolved, "sources")))
        add_sources(resolved, sources);
    return (!jdk || add_jdk(entries, jdk, error)) &&
           add_entry(entries, CACHE_PACKAGES, resolved, error) &&
           (sources->len == 0 || add_modules(entries, json_text(resolved, "name"), sources, error));
}

GArray *cache_entries(const cJSON *program, struct error *error)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(struct cache_entry));
    g_array_set_clear_func(entries, clear_entry);
    const cJSON *packages = json_get(program, "packages");
    g_autoptr(cJSON) resolved = packages ? packages_resolve(packages, error) : NULL;
    if (packages && (!resolved || !add_entries(entries, resolved, error)))
        return NULL;
    return g_steal_pointer(&entries);
}

bool cache_set_variables(const cJSON *program, cJSON *variables, struct error *error)
{
    g_autoptr(GArray) entries = cache_entries(program, error);
    if (!entries)
        return false;
    const char *jdk = find_folder(entries, CACHE_JDK);
    const char *packages = find_folder(entries, CACHE_PACKAGES);
    const char *modules = find_folder(entries, CACHE_MODULES);
    g_autoptr(GString) classpath = g_string_new(NULL);
    if (modules)
        g_string_append_printf(classpath, "%s/" CACHE_MODULES_JAR ":", modules);
    if (packages)
        g_string_append_printf(classpath, "%s/classes:%s/lib/*", packages, packages);
    g_autofree char *java = jdk ? g_strconcat(jdk, "/lib/jvm/bin/java", NULL) : g_strdup("java");
    packages_add_variables(json_get(program, "packages"), variables);
    json_set_text(variables, "packages", packages ? packages : "");
    json_set_text(variables, "classpath", classpath->str);
    json_set_text(variables, "java", java);
    return true;
}

bool cache_is_finished(const char *folder)
{
    g_autofree char *marker = g_build_filename(folder, CACHE_MARKER, NULL);
    return g_file_test(marker, G_FILE_TEST_EXISTS);
}

/* A folder that was whole is not looked at again, since every case of a run asks. */
bool cache_is_whole(const char *folder, struct error *damage)
{
    static GHashTable *whole;
    if (!whole)
        whole = g_hash_table_new(g_str_hash, g_str_equal);
    if (g_hash_table_contains(whole, folder))
        return true;
    g_autofree char *marker = g_build_filename(folder, CACHE_MARKER, NULL);
    g_autoptr(cJSON) versions = json_read(marker, DOCUMENT_LIMIT_BYTES, damage);
    if (!versions || !inventory_check(folder, damage))
        return false;
    g_hash_table_add(whole, g_strdup(folder));
    return true;
}

bool cache_has_stack(const cJSON *stack)
{
    struct error ignored;
    g_autoptr(GPtrArray) programs = stack_programs(stack);
    POINTERS_EACH (cJSON, program, programs) {
        g_autoptr(GArray) entries = cache_entries(program, &ignored);
        if (!entries)
            return false;
        ARRAY_EACH (struct cache_entry, entry, entries) {
            if (!cache_is_finished(entry->folder) ||
                (inventory_exists(entry->folder) && !cache_is_whole(entry->folder, &ignored)))
                return false;
        }
    }
    return true;
}
