// Dispatches the kernel that `run` has compiled: one threadgroup after another, and a thread for each of its threads.

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

extern "C" void __metal_invoke();

namespace {
constexpr unsigned SLOTS = 31, MOST_THREADS = 1024;

struct Place {
  unsigned thread[3], group[3], threads[3], groups[3];
};

void* buffers[SLOTS];
pthread_barrier_t barrier;
thread_local const Place* current;

void require(bool holds, const char* message) {
  if (holds) return;
  fprintf(stderr, "run: %s\n", message);
  exit(2);
}

unsigned read_counts(const char* text, unsigned (&counts)[3]) {
  require(sscanf(text, "%u,%u,%u", &counts[0], &counts[1], &counts[2]) == 3, "counts are written as 4,1,1");
  return counts[0] * counts[1] * counts[2];
}

void spread(unsigned index, const unsigned (&counts)[3], unsigned (&place)[3]) {
  for (int axis = 0; axis < 3; index /= counts[axis++]) place[axis] = index % counts[axis];
}

void bind(const char* argument) {
  unsigned slot = SLOTS;
  int start = 0;
  sscanf(argument, "%u=%n", &slot, &start);
  require(slot < SLOTS && start > 0, "a buffer is written as SLOT=PATH");
  int file = open(argument + start, O_RDWR);
  buffers[slot] = mmap(nullptr, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  require(buffers[slot] != MAP_FAILED, "a buffer must be a file that can be written and is not empty");
}

void* invoke(void* place) {
  current = static_cast<const Place*>(place);
  __metal_invoke();
  return nullptr;
}
}  // namespace

extern "C" void* __metal_buffer(int slot) {
  require(buffers[slot], "the kernel takes a buffer that was not given");
  return buffers[slot];
}

extern "C" const void* __metal_place() { return current; }

extern "C" void __metal_barrier() { pthread_barrier_wait(&barrier); }

int main(int count, char** arguments) {
  static Place places[MOST_THREADS];
  static pthread_t running[MOST_THREADS];
  Place shared;
  unsigned groups = read_counts(arguments[1], shared.groups), threads = read_counts(arguments[2], shared.threads);
  require(threads >= 1 && threads <= MOST_THREADS, "a threadgroup has 1 to 1024 threads");
  for (int index = 3; index < count; index++) bind(arguments[index]);
  pthread_barrier_init(&barrier, nullptr, threads);
  for (unsigned group = 0; group < groups; group++) {
    spread(group, shared.groups, shared.group);
    for (unsigned index = 0; index < threads; index++) {
      places[index] = shared;
      spread(index, shared.threads, places[index].thread);
      require(pthread_create(&running[index], nullptr, invoke, &places[index]) == 0, "a thread cannot be started");
    }
    for (unsigned index = 0; index < threads; index++) pthread_join(running[index], nullptr);
  }
}
