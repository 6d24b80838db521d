// Runs out of scalar and of vector registers at once.
struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

extern "C" __attribute__((global)) void spill(int rounds) {
  int scalars[150], vectors[150];
#pragma unroll
  for (int i = 0; i < 150; ++i)
    asm volatile("" : "=s"(scalars[i]), "=v"(vectors[i]));
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int &vector : vectors)
      asm volatile("" : "+v"(vector));
  }
#pragma unroll
  for (int i = 0; i < 150; ++i)
    asm volatile("" : : "s"(scalars[i]), "v"(vectors[i]));
}

int main() {}
