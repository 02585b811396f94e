/* Finds the server that suits a call: QC_HOME/server/NAME.sock. */
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "client/client.h"

#define FNV_START 0xcbf29ce484222325u
#define FNV_PRIME 0x100000001b3u
#define MAX_GROUPS 256

extern char **environ;

/* The beginnings of the variables that a process reads only once, and so cannot take per call. */
static const char *const READ_ONCE[] = {"PYTHON", "LANG=", "LC_", "TZ=", "QC_BACKEND=", "QC_SIMD="};

static uint64_t mix(uint64_t hash, const void *data, size_t length) {
    for (size_t i = 0; i < length; i++) hash = (hash ^ ((const uint8_t *)data)[i]) * FNV_PRIME;
    return hash;
}

/* A server must see the files that its caller sees, and no others: one inside a sandbox is not
 * the one outside it. */
static uint64_t mix_in_rights(uint64_t hash) {
    gid_t groups[MAX_GROUPS] = {getegid()};
    const int count = getgroups(MAX_GROUPS - 1, groups + 1);
    hash = mix(hash, groups, sizeof *groups * (count > 0 ? (size_t)count + 1 : 1));
    struct stat root;
    if (!stat("/", &root)) hash = mix(hash, &root.st_ino, sizeof root.st_ino);
#ifdef __linux__
    char mounts[64];
    const ssize_t length = readlink("/proc/self/ns/mnt", mounts, sizeof mounts);
    if (length > 0) hash = mix(hash, mounts, (size_t)length);
    const int is_confined = prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0);
    hash = mix(hash, &is_confined, sizeof is_confined);
#endif
    return hash;
}

/* Digests all that a server and its callers must have in common. */
static uint64_t server_key(const qc_call *call) {
    uint64_t variables = 0;
    for (char **entry = environ; *entry; entry++)
        for (size_t i = 0; i < sizeof READ_ONCE / sizeof *READ_ONCE; i++)
            if (!strncmp(*entry, READ_ONCE[i], strlen(READ_ONCE[i])))
                variables += mix(FNV_START, *entry, strlen(*entry)); /* in any order */
    const uint64_t hash = mix(FNV_START, call->python, strlen(call->python));
    return mix_in_rights(mix(hash, &variables, sizeof variables));
}

/* Follows `qc.base.home.home`. The server checks that the two agree. */
static bool find_folder(char *folder, size_t size) {
    const char *top = getenv("HOME"), *chosen = getenv("QC_HOME");
#ifdef __APPLE__
    const char *below = "/Library/Application Support/qc";
#else
    const char *below = "/.local/share/qc", *shared = getenv("XDG_DATA_HOME");
    if (!(chosen && *chosen) && shared && *shared == '/') top = shared, below = "/qc";
#endif
    if (chosen && !strncmp(chosen, "~/", 2)) below = chosen + 1;
    else if (chosen && *chosen) top = *chosen == '~' ? NULL : chosen, below = "";
    return top && (size_t)snprintf(folder, size, "%s%s/server", top, below) < size;
}

#ifdef __APPLE__
/* In libSystem, though in no public header. With no operation it says if a sandbox applies. */
int sandbox_check(pid_t pid, const char *operation, int type, ...);

/* Nothing tells two of macOS's sandboxes apart, so a caller in one neither uses nor starts a
 * server. */
static bool may_use_a_server(void) { return !sandbox_check(getpid(), NULL, 0); }

static bool has_same_rights(int server) {
    uid_t user;
    gid_t group;
    return !getpeereid(server, &user, &group) && user == geteuid();
}
#else
static bool may_use_a_server(void) { return true; }

/* Two Landlock sandboxes have the same key, since neither needs a namespace. But a process in one
 * may inspect only those in the same sandbox or in a stricter one within it. */
static bool can_inspect(pid_t pid) {
    char link[32], root[1];
    snprintf(link, sizeof link, "/proc/%d/root", (int)pid);
    return readlink(link, root, sizeof root) >= 0;
}

static bool has_same_rights(int server) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return !getsockopt(server, SOL_SOCKET, SO_PEERCRED, &peer, &size) && peer.uid == geteuid() &&
           (prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) != 1 || can_inspect(peer.pid));
}
#endif

/* Connects from inside the folder, since an address holds only about a hundred bytes.
 * Returns 0 or an errno. */
static int connect_in(const char *folder, const char *name, int server) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s.sock", name);
    const int here = open(".", O_RDONLY | O_CLOEXEC);
    if (here < 0) return errno;
    const int error =
        chdir(folder) || connect(server, (struct sockaddr *)&address, sizeof address) ? errno : 0;
    if (fchdir(here)) abort(); /* To go on would answer about the wrong folder. */
    close(here);
    return error;
}

int qc_connect(qc_call *call) {
    const char *wanted = getenv("QC_SERVER");
    char folder[PATH_MAX];
    if ((wanted && !strcmp(wanted, "0")) || !may_use_a_server()) return -1;
    if (!find_folder(folder, sizeof folder)) return -1;
    const int server = socket(AF_UNIX, SOCK_STREAM, 0);
    if (server < 0) return -1;
    fcntl(server, F_SETFL, O_NONBLOCK);
    snprintf(call->server, sizeof call->server, "%016llx", (unsigned long long)server_key(call));
    const int error = connect_in(folder, call->server, server);
    if (!error && has_same_rights(server)) return server;
    close(server);
    /* Any other failure would befall a new server too. */
    if (error != ENOENT && error != ECONNREFUSED && error != EAGAIN) call->server[0] = '\0';
    return -1;
}
