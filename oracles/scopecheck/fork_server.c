/* Preloaded into a program, to start it once and fork it for each run. See fork_server.py.
 *
 * A request is one message: the mark and the arguments, each ended by NUL, with four descriptors
 * (the three streams, and one to keep open). The answer is the pid of the run. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { DESCRIPTORS = 4, MOST_BYTES = 1 << 16, IDLE_MILLISECONDS = 20000, MOST_PAGES = 8192 };

static char request[MOST_BYTES];
static char *words[MOST_BYTES + 2];

/* LLVM asks dladdr for each frame of a crash, and each answer takes a search through all symbols of
 * a library. Runs have the same addresses, so they share their answers. */
enum { ANSWERS = 1 << 14 };
static struct Answer { const void *address; Dl_info info; } *answers;
static int libraries_before_forking;

int dladdr(const void *address, Dl_info *info) {
  int (*search)(const void *, Dl_info *) = dlsym(RTLD_NEXT, "dladdr");
  if (!answers || !address) return search(address, info);
  struct Answer *answer = &answers[(size_t)address % (ANSWERS - 3)];
  if (answer->address == address) return *info = answer->info, 1;
  if (!search(address, info)) return 0;
  struct link_map *library = _r_debug.r_map;
  for (int n = 0; library && n < libraries_before_forking; n++, library = library->l_next)
    if (library->l_addr == (size_t)info->dli_fbase && !answer->address)
      answer->info = *info, answer->address = address;
  return 1;
}

static void share_answers(void) {
  void *memory = mmap(0, ANSWERS * sizeof *answers, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  answers = memory == MAP_FAILED ? 0 : memory;
  for (struct link_map *library = _r_debug.r_map; library; library = library->l_next)
    libraries_before_forking++;
}

/* Returns only in a run, with its arguments and then NULL. */
char **scopefuzz_serve(void) {
  int channel = atoi(getenv("SCOPEFUZZ_SERVER")), descriptors[DESCRIPTORS];
  pid_t pid = getpid();
  ssize_t size;
  unsetenv("SCOPEFUZZ_SERVER");
  unsetenv("SCOPEFUZZ_SERVE_LATE");
  unsetenv("LD_PRELOAD");
  unsetenv("LD_BIND_NOW");
  share_answers();
  send(channel, &pid, sizeof pid, MSG_NOSIGNAL);
  while (pid) {
    union { struct cmsghdr header; char space[CMSG_SPACE(sizeof descriptors)]; } control;
    struct iovec part = {request, sizeof request};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    struct pollfd waiting = {channel, POLLIN, 0};
    if (poll(&waiting, 1, IDLE_MILLISECONDS) <= 0 || (size = recvmsg(channel, &message, 0)) <= 0 ||
        message.msg_flags & (MSG_TRUNC | MSG_CTRUNC))
      _exit(0);
    memcpy(descriptors, CMSG_DATA(&control.header), sizeof descriptors);
    /* The run becomes the client's own child, which it watches and waits for like any other. */
    if ((pid = syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0)) < 0) _exit(1);
    for (int n = 0; pid && n < DESCRIPTORS; n++) close(descriptors[n]);
  }
  pid = setsid();
  send(channel, &pid, sizeof pid, MSG_NOSIGNAL);
  close(channel);
  for (int n = 0; n < 3; n++) dup2(descriptors[n], n), close(descriptors[n]);
  /* A pass that orders by address must vary as it does between processes, so the heap moves. */
  unsigned short pages = 0;
  if (getrandom(&pages, sizeof pages, 0) > 0) sbrk(pages % MOST_PAGES * 4096L);
  char **next = words;
  for (char *word = request; word < request + size; word += strlen(word) + 1) *next++ = word;
  putenv(words[0]);
  return words + 1;
}

typedef int Main(int, char **, char **);
static Main *own_main;

/* Returns only in a run, with its own count and arguments. */
static void hold(int *count, char ***arguments) {
  char *name = **arguments;
  *arguments = scopefuzz_serve() - 1;
  **arguments = name;
  for (*count = 0; (*arguments)[*count]; ++*count) {}
}

static int waits_for_options;

#ifdef AT_OPTIONS
/* Half of a short run goes to registering passes and dialects, before the tool looks at its
 * arguments. So it is held in llvm::cl::ParseCommandLineOptions, if a shared library has that.
 * LLVM 22 has added a parameter; the rest are passed on as they came. */
#define OLDER _ZN4llvm2cl23ParseCommandLineOptionsEiPKPKcNS_9StringRefEPNS_11raw_ostreamES2_b
#define NEWER \
  _ZN4llvm2cl23ParseCommandLineOptionsEiPKPKcNS_9StringRefEPNS_11raw_ostreamEPNS_3vfs10FileSystemES2_b
#define PARSER(name)                                                                \
  _Bool name(int count, char **arguments, long a, long b, long c, long d, long e, long f) { \
    __typeof__(name) *parse = dlsym(RTLD_NEXT, __func__);                           \
    if (waits_for_options) waits_for_options = 0, hold(&count, &arguments);         \
    return parse(count, arguments, a, b, c, d, e, f);                               \
  }
PARSER(OLDER)
PARSER(NEWER)
#define TEXT(name) #name
#define IS_SHARED(name) dlsym(RTLD_NEXT, TEXT(name))
#else
#define IS_SHARED(name) 0
#endif

static int serving_main(int count, char **arguments, char **environment) {
  waits_for_options = IS_SHARED(OLDER) || IS_SHARED(NEWER);
  if (!waits_for_options) hold(&count, &arguments);
  return own_main(count, arguments, environ);
}

int __libc_start_main(Main *main, int count, char **given, void *a, void *b, void *c, void *d) {
  int (*start)(Main *, int, char **, void *, void *, void *, void *) =
      dlsym(RTLD_NEXT, "__libc_start_main");
  own_main = main;
  return start(getenv("SCOPEFUZZ_SERVE_LATE") ? main : serving_main, count, given, a, b, c, d);
}
