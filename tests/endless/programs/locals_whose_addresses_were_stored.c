// expect: verified
// There are more calls than a thread has names for local variables, and each stores the address of its arguments.
#include <stdarg.h>

static va_list shared;

static int first(int count, ...) {
  va_start(shared, count);
  const int value = va_arg(shared, int);
  va_end(shared);
  return value;
}

int main(void) {
  int wrong = 0;
  for (int i = 0; i < 140000; ++i) wrong |= first(1, i) != i;
  return wrong;
}
