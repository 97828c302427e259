#include "run/keep/prompt.h"

#include "base/channel.h"
#include "base/each.h"
#include "base/names.h"

#include <sys/socket.h>

enum { QUERY_LIMIT_MS = 600000 };

struct prompt {
    struct cluster *cluster;
    int listener_fd;
    struct channel *client; /* or NULL */
    cJSON *request;         /* that has no reply yet, or NULL */
    struct node *asked;     /* whose driver has it */
};

struct prompt *prompt_new(struct cluster *cluster, int listener_fd)
{
    struct prompt *prompt = g_new(struct prompt, 1);
    *prompt = (struct prompt){cluster, listener_fd};
    cluster_involve_waiting(cluster);
    return prompt;
}

void prompt_free(struct prompt *prompt)
{
    channel_close(prompt->client);
    cJSON_Delete(prompt->request);
    g_free(prompt);
}

/* Takes `reply`. */
static void answer(struct prompt *prompt, cJSON *reply)
{
    channel_send(prompt->client, reply);
    g_clear_pointer(&prompt->request, cJSON_Delete);
    prompt->asked = NULL;
}

static void refuse(struct prompt *prompt, const char *message)
{
    cJSON *reply = cJSON_CreateObject();
    json_set_text(json_object_at(reply, "error"), "message", message);
    answer(prompt, reply);
}

void prompt_note_failure(struct prompt *prompt, const struct node *node, const char *message)
{
    if (prompt->request && (!prompt->asked || prompt->asked == node))
        refuse(prompt, message);
}

/* "trino" for reader-trino, and its own name for a client of a table case. */
static const char *engine_of(const struct node *node)
{
    struct client_name name = role_parse_client(node->name);
    return node->cluster->plan->stream && name.role == ROLE_READER ? name.member : node->name;
}

/* Only a driver that runs can tell whether it takes SQL, so they start one after another. */
static struct node *choose_engine(const struct prompt *prompt, struct error *error)
{
    const char *wanted = json_text(prompt->request, "engine");
    g_autoptr(GPtrArray) engines = names_new();
    POINTERS_EACH (struct node, node, prompt->cluster->nodes) {
        if (node->role != NODE_ACTOR || !cluster_involves(prompt->cluster, node) ||
            (node->was_ready && !node_can(node, "sql")))
            continue;
        if (!wanted || g_str_equal(wanted, engine_of(node)))
            return node;
        names_push(engines, engine_of(node));
    }
    if (engines->len > 0)
        names_refuse(names_of(engines), "SQL engine", wanted, error);
    else
        error_input(error, "no engine of this case takes SQL; add one, as with --with trino");
    return NULL;
}

static void ask(struct prompt *prompt)
{
    struct error error;
    struct cluster *cluster = prompt->cluster;
    struct node *engine = choose_engine(prompt, &error);
    if (!engine) {
        refuse(prompt, error.message);
        return;
    }
    bool is_ready = node_is_free(engine);
    POINTERS_EACH (struct node, node, cluster->nodes) {
        bool is_needed = node->service && cluster_involves(cluster, node) && !node->was_ready;
        node->wanted |= is_needed || node == engine;
        is_ready &= !is_needed;
    }
    if (!is_ready)
        return;
    cJSON *call = cluster_new_call(cluster, "sql");
    json_set_any_text(call, "sql", json_text(prompt->request, "sql"));
    node_call(prompt->asked = engine, call, NULL, QUERY_LIMIT_MS);
}

static void take_request(struct prompt *prompt)
{
    int fd = prompt->client ? -1 : accept4(prompt->listener_fd, NULL, NULL, SOCK_CLOEXEC);
    if (fd >= 0)
        prompt->client = channel_open(prompt->cluster->base, fd, fd);
    prompt->request = prompt->client ? channel_receive(prompt->client) : NULL;
    if (!prompt->request && prompt->client && channel_ended(prompt->client))
        g_clear_pointer(&prompt->client, channel_close);
}

void prompt_step(struct prompt *prompt)
{
    POINTERS_EACH (struct node, node, prompt->cluster->nodes) {
        g_autoptr(reply_t) reply = node_take_reply(node); /* maybe to a call of the case */
        if (!reply || node != prompt->asked)
            continue;
        json_set_text(reply->header, "engine", engine_of(node));
        answer(prompt, g_steal_pointer(&reply->header));
    }
    if (!prompt->request)
        take_request(prompt);
    if (prompt->request && !prompt->asked)
        ask(prompt);
}
