#include "sandbox/firewall.h"

#include <inttypes.h>
#include <nftables/libnftables.h>
#include <string.h>

struct firewall {
    struct nft_ctx *nft; /* its netlink socket is in the host's namespace */
};

struct firewall *firewall_open(const struct host *hub, const struct host *host, struct error *error)
{
    if (!network_enter(host, error))
        return NULL;
    struct firewall *firewall = g_new(struct firewall, 1);
    firewall->nft = nft_ctx_new(NFT_CTX_DEFAULT);
    nft_ctx_buffer_output(firewall->nft);
    nft_ctx_buffer_error(firewall->nft);
    if (network_enter(hub, error))
        return firewall;
    firewall_close(firewall);
    return NULL;
}

void firewall_close(struct firewall *firewall)
{
    if (firewall)
        nft_ctx_free(firewall->nft);
    g_free(firewall);
}

static bool run(struct firewall *firewall, const char *commands, struct error *error)
{
    return nft_run_cmd_from_buffer(firewall->nft, commands) == 0 ||
           error_harness(error, "nftables: %s", nft_ctx_get_error_buffer(firewall->nft));
}

bool firewall_drop(struct firewall *firewall, int group, const char *match, int64_t percent,
                   struct error *error)
{
    g_autofree char *commands = g_strdup_printf(
        "add table ip fault%d\n"
        "add chain ip fault%d input { type filter hook input priority 0; }\n"
        "add rule ip fault%d input iifname != \"lo\" %s numgen random mod 100 <= %" PRId64
        " counter drop\n",
        group, group, group, match, percent - 1);
    return run(firewall, commands, error);
}

bool firewall_count(struct firewall *firewall, int group, int64_t *count, struct error *error)
{
    static const char label[] = "counter packets ";
    g_autofree char *command = g_strdup_printf("list table ip fault%d", group);
    if (!run(firewall, command, error))
        return false;
    const char *at = nft_ctx_get_output_buffer(firewall->nft);
    while ((at = strstr(at, label))) {
        at += strlen(label);
        *count += g_ascii_strtoll(at, NULL, 10);
    }
    return true;
}

bool firewall_remove(struct firewall *firewall, int group, struct error *error)
{
    g_autofree char *command = g_strdup_printf("delete table ip fault%d", group);
    return run(firewall, command, error);
}
