// A HIP or CUDA kernel for -nogpuinc, with a problem for each thread.
#ifdef __AMDGCN__
#define THREAD __builtin_amdgcn_workitem_id_x()
#elif defined(__NVPTX__)
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#else
#define THREAD 0
#endif

struct dim3 {
  unsigned x, y, z;
};
extern "C" {
int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
int cudaLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
__attribute__((device)) void cblas_daxpy(int, double, const double *, int, double *, int);

__attribute__((global)) void each(const double *x, double *y) {
  const long first = 16L * THREAD;
  cblas_daxpy(16, 3, x + first, 1, y + first, 1);
}
}
