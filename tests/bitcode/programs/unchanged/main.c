// dlapy2 is not mgpu's, so it shows that the CPU's LAPACK is still there.
#ifdef __cplusplus
extern "C"
#endif
    double
    dlapy2_(double *, double *);
double solve(void);

int main(void) {
  double x = 3 * solve(), y = 4;
  return dlapy2_(&x, &y) != 5;
}
