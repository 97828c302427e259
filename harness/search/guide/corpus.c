#include "search/guide/corpus.h"

#include "base/each.h"
#include "base/files.h"
#include "base/names.h"
#include "history/identity.h"

#include <unistd.h>

enum { CORPUS_FORMAT = 1, FILE_LIMIT_BYTES = 64 << 20, ENTRY_LIMIT = 256, NAME_DIGITS = 12 };

static cJSON *find_by_energy(const cJSON *list, int sign)
{
    cJSON *found = NULL;
    JSON_EACH (entry, list) {
        if (!found || sign * json_int(entry, "energy") >= sign * json_int(found, "energy"))
            found = entry;
    }
    return found;
}

void corpus_keep(cJSON *list, cJSON *entry, int64_t energy)
{
    json_set_int(entry, "energy", energy);
    if (cJSON_GetArraySize(list) == ENTRY_LIMIT)
        cJSON_Delete(cJSON_DetachItemViaPointer(list, find_by_energy(list, -1)));
    cJSON_AddItemToArray(list, entry);
}

cJSON *corpus_spend(cJSON *list)
{
    cJSON *entry = find_by_energy(list, 1);
    if (!entry || json_int(entry, "energy") <= 1)
        return cJSON_DetachItemViaPointer(list, entry);
    json_add_int(entry, "energy", -1);
    return cJSON_Duplicate(entry, true);
}

/* The releases are no part of it, so a nightly job goes on with each new build. */
static char *name_hunt(const struct search *search)
{
    g_autoptr(cJSON) identity = search_identity(search);
    for (const char *const *key = NAMES("seed", "lakequake"); *key; key++)
        cJSON_DeleteItemFromObjectCaseSensitive(identity, *key);
    json_set_text(identity, "stack", search->stack_name);
    g_autofree char *digest = identity_of(identity);
    return g_strdup_printf("hunt-%.*s-", NAME_DIGITS, digest);
}

static void take_entries(cJSON *list, const cJSON *stored)
{
    JSON_EACH (entry, stored) {
        bool is_known = false;
        JSON_EACH (known, list)
            is_known |= cJSON_Compare(known, entry, true);
        if (!is_known)
            corpus_keep(list, cJSON_Duplicate(entry, true), json_int(entry, "energy"));
    }
}

/* Old counts are halved, so that they never all reach their limit. */
static void take(struct corpus *corpus, const cJSON *learnt)
{
    size_t length = 0;
    const char *text = json_text(learnt, "counts");
    g_autofree uint8_t *counts = g_base64_decode(text ? text : "", &length);
    for (size_t slot = 0; slot < MIN(length, NOVELTY_SLOTS); slot++)
        corpus->novelty->counts[slot] = MAX(corpus->novelty->counts[slot], (counts[slot] + 1) / 2);
    JSON_EACH (pattern, json_get(learnt, "patterns")) {
        if (cJSON_IsString(pattern))
            g_hash_table_add(corpus->patterns, g_strdup(pattern->valuestring));
    }
    JSON_EACH (cause, json_get(learnt, "repeats")) {
        if (cause->string)
            json_set_int(corpus->repeats, cause->string,
                         MAX(json_int(corpus->repeats, cause->string), cause->valueint / 2));
    }
    take_entries(corpus->faults, json_get(learnt, "faults"));
    take_entries(corpus->openings, json_get(learnt, "openings"));
}

static bool read_file(struct corpus *corpus, const char *path, struct error *error)
{
    g_autoptr(cJSON) file = json_read(path, FILE_LIMIT_BYTES, error);
    if (!file)
        return false;
    if (!json_check_version("corpus format", json_int(file, "format"), CORPUS_FORMAT, error))
        return error_prefix(error, "%s", path);
    const cJSON *learnt = json_get(file, "learnt");
    g_autofree char *digest = learnt ? identity_of(learnt) : NULL;
    if (!digest || !json_is(file, "digest", digest))
        return error_input(error, "%s is not as a hunt wrote it; delete it to begin anew", path);
    take(corpus, learnt);
    return true;
}

bool corpus_open(struct corpus *corpus, const struct search *search, struct error *error)
{
    *corpus = (struct corpus){g_new0(struct novelty, 1),
                              g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                              cJSON_CreateObject(), cJSON_CreateArray(), cJSON_CreateArray()};
    if (!search->corpus)
        return true;
    struct error unmade;
    if (!files_make_folder(search->corpus, &unmade) || access(search->corpus, W_OK | X_OK) != 0)
        return error_input(error, "--corpus %s: expected a folder that you can write to",
                           search->corpus);
    g_autofree char *prefix = name_hunt(search);
    g_autoptr(GPtrArray) names = files_list_tree(search->corpus);
    POINTERS_EACH (char, name, names) {
        g_autofree char *path = g_build_filename(search->corpus, name, NULL);
        if (g_str_has_prefix(name, prefix) && g_str_has_suffix(name, ".json") &&
            !read_file(corpus, path, error))
            return false;
    }
    return true;
}

void corpus_close(struct corpus *corpus)
{
    g_free(corpus->novelty);
    g_hash_table_unref(corpus->patterns);
    cJSON_Delete(corpus->repeats);
    cJSON_Delete(corpus->faults);
    cJSON_Delete(corpus->openings);
}

bool corpus_store(const struct corpus *corpus, const struct search *search, struct error *error)
{
    if (!search->corpus)
        return true;
    g_autoptr(cJSON) file = json_literal("{'format': %d}", CORPUS_FORMAT);
    json_set_text(file, "stack", search->stack_name);
    cJSON *learnt = json_object_at(file, "learnt");
    g_autofree const char **patterns =
        (const char **)g_hash_table_get_keys_as_array(corpus->patterns, NULL);
    json_set(learnt, "patterns",
             cJSON_CreateStringArray(patterns, (int)g_hash_table_size(corpus->patterns)));
    json_set_copy(learnt, "repeats", corpus->repeats);
    json_set_copy(learnt, "faults", corpus->faults);
    json_set_copy(learnt, "openings", corpus->openings);
    g_autofree char *counts = g_base64_encode(corpus->novelty->counts, NOVELTY_SLOTS);
    json_set_text(learnt, "counts", counts);
    g_autofree char *digest = identity_of(learnt);
    json_set_text(file, "digest", digest);
    g_autofree char *prefix = name_hunt(search);
    g_autofree char *path =
        g_strdup_printf("%s/%s%d.json", search->corpus, prefix, MAX(search->shard.index, 1));
    return json_write(path, file, error);
}
