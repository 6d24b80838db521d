// Device threads that allocate, directly and through the runtime. Together they ask for more than
// the heap has, so it must reuse what they free.
#include <stdio.h>
#include <stdlib.h>

enum { teams = 2, threads = 64, rounds = 3, length = 1 << 15, shared_length = 500 };

int main(void) {
  int wrong = 0;
#pragma omp target teams distribute num_teams(teams) thread_limit(threads) map(wrong)
  for (int team = 0; team < teams; ++team) {
    int marks[shared_length + team]; // too large for the runtime's stack in LDS
#pragma omp parallel for
    for (int i = 0; i < threads; ++i) {
      const int mark = team * threads + i;
      marks[i] = mark;
      for (int round = 0; round < rounds; ++round) {
        volatile double *block = malloc(length * sizeof(double));
        block[0] = block[length - 1] = mark;
        if (block[0] != mark || block[length - 1] != mark) {
#pragma omp atomic write
          wrong = 1;
        }
        free((void *)block);
      }
    }
    for (int i = 0; i < threads; ++i)
      if (marks[i] != team * threads + i) {
#pragma omp atomic write
        wrong = 1;
      }
  }
  puts(wrong ? "wrong" : "right");
  return wrong;
}
