// Dispatches the kernel that `run` has compiled: one threadgroup after another, and a thread for each of its threads.

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

extern "C" void __metal_invoke();

namespace {
constexpr unsigned SLOTS = 31, MOST_THREADS = 1024, MOST_LANES = 64;

struct Place {
  unsigned thread[3], group[3], threads[3], groups[3];
  unsigned index, simd_width;
};

// A thread's part in a SIMD-group function.
struct Call {
  int line;
  const void* operand;
  unsigned size;
  char* all_operands;
  unsigned long active_lanes;
};

// Threads do not run in step. When none of a group is running, those that wait at the earliest line are the active ones.
struct SimdGroup {
  unsigned running;
  Call* waiting[MOST_LANES];
};

void* buffers[SLOTS];
pthread_barrier_t barrier;
SimdGroup simd_groups[MOST_THREADS];
pthread_mutex_t simd_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t simd_progress = PTHREAD_COND_INITIALIZER;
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

void* map(const char* path, void* address) {
  int file = open(path, O_RDWR);
  void* mapped = mmap(address, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  require(mapped != MAP_FAILED, "a buffer must be a file that can be written and is not empty");
  require(!address || mapped == address, "a buffer cannot be put at that address");
  return mapped;
}

void apply(const char* setting, Place& shared) {
  unsigned long number = 0;
  int path = 0;
  if (sscanf(setting, "address:%lu=%n", &number, &path) == 1 && path > 0) {
    map(setting + path, reinterpret_cast<void*>(number));
  } else if (sscanf(setting, "%lu=%n", &number, &path) == 1 && path > 0 && number < SLOTS) {
    buffers[number] = map(setting + path, nullptr);
  } else if (sscanf(setting, "simd:%lu", &number) == 1 && number <= MOST_LANES && __builtin_popcountl(number) == 1) {
    shared.simd_width = number;
  } else {
    require(strncmp(setting, "constant:", 9) == 0, "a setting has none of the forms that the head of the script lists");
  }
}

SimdGroup& own_group() { return simd_groups[current->index / current->simd_width]; }

// The caller holds `simd_lock`.
void stop_running(SimdGroup& group) {
  if (--group.running > 0) return;
  int earliest = __INT_MAX__;
  for (Call* call : group.waiting) {
    if (call && call->line < earliest) earliest = call->line;
  }
  Call* active[MOST_LANES] = {};
  for (unsigned lane = 0; lane < MOST_LANES; lane++) {
    if (!group.waiting[lane] || group.waiting[lane]->line != earliest) continue;
    active[lane] = group.waiting[lane];
    group.waiting[lane] = nullptr;
    group.running++;
  }
  for (Call* call : active) {
    for (unsigned lane = 0; call && lane < MOST_LANES; lane++) {
      if (!active[lane]) continue;
      memcpy(call->all_operands + lane * call->size, active[lane]->operand, call->size);
      call->active_lanes |= 1ul << lane;
    }
  }
  pthread_cond_broadcast(&simd_progress);
}

void leave_group() {
  pthread_mutex_lock(&simd_lock);
  stop_running(own_group());
  pthread_mutex_unlock(&simd_lock);
}

void* invoke(void* place) {
  current = static_cast<const Place*>(place);
  __metal_invoke();
  leave_group();
  return nullptr;
}
}  // namespace

extern "C" void* __metal_buffer(int slot) {
  require(buffers[slot], "the kernel takes a buffer that was not given");
  return buffers[slot];
}

extern "C" const void* __metal_place() { return current; }

extern "C" unsigned __metal_lane() { return current->index % current->simd_width; }

extern "C" unsigned __metal_simd_width() { return current->simd_width; }

// Fills `all_operands` with that of each active lane, and gives those lanes.
extern "C" unsigned long __metal_gather(int line, const void* operand, unsigned size, void* all_operands) {
  Call call = {line, operand, size, static_cast<char*>(all_operands), 0};
  pthread_mutex_lock(&simd_lock);
  own_group().waiting[__metal_lane()] = &call;
  stop_running(own_group());
  while (!call.active_lanes) pthread_cond_wait(&simd_progress, &simd_lock);
  pthread_mutex_unlock(&simd_lock);
  return call.active_lanes;
}

// Every thread counts as running again before any goes on.
extern "C" void __metal_barrier() {
  leave_group();
  pthread_barrier_wait(&barrier);
  __atomic_fetch_add(&own_group().running, 1, __ATOMIC_RELAXED);
  pthread_barrier_wait(&barrier);
}

int main(int count, char** arguments) {
  static Place places[MOST_THREADS];
  static pthread_t running[MOST_THREADS];
  Place shared = {.simd_width = 1};
  unsigned groups = read_counts(arguments[1], shared.groups), threads = read_counts(arguments[2], shared.threads);
  require(threads >= 1 && threads <= MOST_THREADS, "a threadgroup has 1 to 1024 threads");
  for (int index = 3; index < count; index++) apply(arguments[index], shared);
  pthread_barrier_init(&barrier, nullptr, threads);
  for (unsigned group = 0; group < groups; group++) {
    spread(group, shared.groups, shared.group);
    for (unsigned index = 0; index < threads; index++) simd_groups[index / shared.simd_width].running++;
    for (unsigned index = 0; index < threads; index++) {
      places[index] = shared;
      places[index].index = index;
      spread(index, shared.threads, places[index].thread);
      require(pthread_create(&running[index], nullptr, invoke, &places[index]) == 0, "a thread cannot be started");
    }
    for (unsigned index = 0; index < threads; index++) pthread_join(running[index], nullptr);
  }
}
