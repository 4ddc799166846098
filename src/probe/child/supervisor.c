// Stands between gfxcheck and the command of `gfxcheck run`, so that every process that the command starts can be
// found and ended: orphans become our children, and we outlive a gfxcheck that is killed.
//
// The command stays in gfxcheck's process group, which keeps the terminal and its Ctrl-C with it.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "probe/child/child.h"
#include "probe/decimal.h"

// How long processes get to end by themselves, before each stronger step.
enum { kLeftoverMilliseconds = 1000, kGraceMilliseconds = 3000, kKillMilliseconds = 100, kMostKillRounds = 50 };

static pid_t command;
static struct CommandEnding ending;
static int child_signals;

static pid_t parent_of(pid_t process) {
  char text[512];
  snprintf(text, sizeof text, "/proc/%d/stat", process);
  const int file = open(text, O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  const ssize_t size = read(file, text, sizeof text - 1);
  close(file);
  text[size > 0 ? size : 0] = '\0';
  // "pid (name) S parent", where the name may hold anything.
  const char* const name_end = strrchr(text, ')');
  return name_end != NULL && strlen(name_end) > 4 ? decimal(name_end + 4) : 0;
}

static bool is_descendant(pid_t process) {
  while (process > 1 && (process = parent_of(process)) != getpid()) continue;
  return process == getpid();
}

/// Returns how many there were.
static int signal_descendants(int number) {
  DIR* const processes = opendir("/proc");
  if (processes == NULL) return 0;
  int count = 0;
  for (const struct dirent* entry = NULL; (entry = readdir(processes)) != NULL;) {
    const pid_t process = decimal(entry->d_name);
    if (process != getpid() && is_descendant(process) && kill(process, number) == 0) ++count;
  }
  closedir(processes);
  return count;
}

/// Whether any child is left.
static bool reap(void) {
  struct signalfd_siginfo pending;
  while (read(child_signals, &pending, sizeof pending) > 0) continue;
  for (;;) {
    int status = 0;
    const pid_t ended = waitpid(-1, &status, WNOHANG);
    if (ended <= 0) return ended == 0;
    if (ended != command) continue;
    ending.status = status;
    command = 0;
  }
}

static long milliseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool all_end_within(int milliseconds) {
  const long deadline = milliseconds_now() + milliseconds;
  while (reap()) {
    const long left = deadline - milliseconds_now();
    if (left <= 0) return false;
    poll(&(struct pollfd){child_signals, POLLIN, 0}, 1, (int)left);
  }
  return true;
}

// A process that is stuck inside a GPU driver can't be killed; we don't hang with it.
static void kill_descendants(void) {
  for (int round = 0; round < kMostKillRounds; ++round) {
    signal_descendants(SIGKILL);
    if (all_end_within(kKillMilliseconds)) return;
  }
}

/// Waits until the command ends, or gfxcheck sends the signal to end it with, or has gone.
static void supervise(int channel) {
  struct pollfd watched[] = {{channel, POLLIN, 0}, {child_signals, POLLIN, 0}};
  while (reap() && command != 0 && watched[0].revents == 0) poll(watched, 2, -1);
  if (command == 0) {
    if (all_end_within(kLeftoverMilliseconds)) return;
    ending.leftovers = signal_descendants(SIGTERM);
  } else {
    unsigned char number = SIGTERM;
    recv(channel, &number, 1, 0);
    // 0 stands for a signal that the terminal has sent to all already.
    if (number != 0) signal_descendants(number);
    if (number != SIGTERM && !all_end_within(kGraceMilliseconds)) signal_descendants(SIGTERM);
  }
  if (!all_end_within(kGraceMilliseconds)) kill_descendants();
}

/// `words` are variables to set, "--", and the command. Returns 0 or why it could not be started.
static int start_command(char** words, const sigset_t* mask) {
  int failure[2];
  if (pipe2(failure, O_CLOEXEC) != 0) return errno;
  command = fork();
  if (command < 0) return errno;
  if (command == 0) {
    for (; strcmp(*words, "--") != 0; ++words) putenv(*words);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(words[1], words + 1);
    _exit(write(failure[1], &errno, sizeof errno) > 0 ? 127 : 126);
  }
  close(failure[1]);
  int error = 0;
  if (read(failure[0], &error, sizeof error) != sizeof error) error = 0;
  close(failure[0]);
  return error;
}

int supervise_command(char** words) {
  const int channel = decimal(words[0]);
  fcntl(channel, F_SETFD, FD_CLOEXEC);
  fcntl(decimal(words[1]), F_SETFD, FD_CLOEXEC);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // Ignoring it, which can be inherited, would throw the command's status away.
  signal(SIGCHLD, SIG_DFL);

  // Signals are blocked rather than ignored, so that the command inherits what gfxcheck was started with.
  sigset_t signals;
  sigset_t inherited;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  child_signals = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
  const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  for (size_t i = 0; i < sizeof endings / sizeof *endings; ++i) sigaddset(&signals, endings[i]);
  sigprocmask(SIG_BLOCK, &signals, &inherited);

  ending.status = SIGKILL;
  ending.start_error = child_signals < 0 ? errno : start_command(words + 2, &inherited);
  if (command > 0) supervise(channel);
  return send(channel, &ending, sizeof ending, MSG_NOSIGNAL) < 0;
}
