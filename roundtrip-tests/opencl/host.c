// Runs a kernel that has been compiled for this machine.
//
//     host GLOBAL_X GLOBAL_Y LOCAL_X LOCAL_Y ARGUMENT...
//
// An argument is `iN` for an integer, `fX` for a float, or `bN` for a buffer of the next N bytes of standard input.
// The buffers are written to standard output at the end. Work-items take turns, each up to its next barrier.
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

enum { MAX_ITEMS = 64, MAX_ARGUMENTS = 6, STACK = 1 << 18 };

// Integers and floats are passed in separate registers, so this one prototype fits every kernel.
void kernel_under_test(long, long, long, long, long, long, float);

static long words[MAX_ARGUMENTS], sizes[MAX_ARGUMENTS], global[3] = {1, 1, 1}, local[3] = {1, 1, 1}, group[3], item[3];
static float real;
static ucontext_t scheduler, contexts[MAX_ITEMS];
static _Alignas(64) char stacks[MAX_ITEMS][STACK];
static int current, is_done[MAX_ITEMS];

long host_global_size(unsigned axis) { return global[axis]; }
long host_local_size(unsigned axis) { return local[axis]; }
long host_group_id(unsigned axis) { return group[axis]; }
long host_local_id(unsigned axis) { return item[axis]; }
void host_barrier(void) { swapcontext(&contexts[current], &scheduler); }

// OpenCL C has no integer that holds the whole product.
long host_product(long x, long y, int is_signed, int shift) {
  return is_signed ? (__int128)x * y >> shift : (unsigned __int128)(unsigned long)x * (unsigned long)y >> shift;
}

static void run_item(void) {
  kernel_under_test(words[0], words[1], words[2], words[3], words[4], words[5], real);
  is_done[current] = 1;
}

static void run_group(void) {
  int count = local[0] * local[1];
  for (int i = 0; i < count; i++) {
    getcontext(&contexts[i]);
    contexts[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = STACK};
    contexts[i].uc_link = &scheduler;
    makecontext(&contexts[i], run_item, 0);
    is_done[i] = 0;
  }
  // Every work-item meets the same barriers, so all end in the same turn.
  while (!is_done[0]) {
    for (current = 0; current < count; current++) {
      item[0] = current % local[0];
      item[1] = current / local[0];
      swapcontext(&scheduler, &contexts[current]);
    }
  }
}

int main(int argc, char **argv) {
  for (int axis = 0; axis < 2; axis++) {
    global[axis] = atol(argv[1 + axis]);
    local[axis] = atol(argv[3 + axis]);
  }
  int count = 0;
  for (int i = 5; i < argc; i++) {
    if (argv[i][0] == 'f') {
      real = atof(argv[i] + 1);
    } else if (argv[i][0] == 'i') {
      words[count++] = atol(argv[i] + 1);
    } else {
      long size = sizes[count] = atol(argv[i] + 1);
      void *buffer = aligned_alloc(128, (size + 127) / 128 * 128);
      if (fread(buffer, size, 1, stdin) != 1)
        return 1;
      words[count++] = (long)buffer;
    }
  }
  for (group[1] = 0; group[1] < global[1] / local[1]; group[1]++)
    for (group[0] = 0; group[0] < global[0] / local[0]; group[0]++)
      run_group();
  for (int i = 0; i < count; i++)
    if (sizes[i] != 0)
      fwrite((void *)words[i], sizes[i], 1, stdout);
}
