// Runs one program of bytes on each input.
enum { PUSH, ADD, MULTIPLY, DIVIDE, SWAP, SHIFT, SKIP_IF_ODD, OPCODES };

typedef struct {
  int values[8];
  uint depth;
} Stack;

static void push(Stack *stack, int value) { stack->values[stack->depth++ % 8] = value; }
static int pop(Stack *stack) { return stack->values[--stack->depth % 8]; }

kernel void stack_machine(constant uchar *program, global int *values, uint length) {
  Stack stack = {{3, -1, 4, -1, 5, -9, 2, 6}, 0};
  uint uses[OPCODES] = {0};
  push(&stack, values[get_global_id(0)]);
  for (uint at = 0; at < length; at++) {
    int top = pop(&stack), below = pop(&stack);
    uses[program[at] % OPCODES]++;
    switch (program[at] % OPCODES) {
    case PUSH: push(&stack, below); push(&stack, top); push(&stack, (char)program[at]); break;
    case ADD: push(&stack, (uint)top + below); break;
    case MULTIPLY: push(&stack, (uint)top * below + 1); break;
    case DIVIDE: push(&stack, below / ((top & 7) + 2) + below % 5); break;
    case SHIFT: below >>= top & 3; // Falls through.
    case SWAP: push(&stack, top); push(&stack, below); break;
    default: at += top & 1; push(&stack, top ^ below);
    }
  }
  uint mixed = uses[get_global_id(0) % OPCODES];
  for (int i = 0; i < 8; i++)
    mixed = mixed * 31 + pop(&stack);
  values[get_global_id(0)] = mixed;
}
