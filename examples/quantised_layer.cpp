// Two layers of a network in int8. The first is a host call, which also quantises its output again.
// The second runs in the grid form, where an epilogue adds the residual connection.
#include <mgpu.h>
#include <mgpu.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

constexpr int samples = 256, width = 64, hidden = 192;

template <class T> using Rows = mgpu::matrix<T, mgpu::dynamic, mgpu::dynamic, mgpu::row_major>;

// A matrix by rows, in which each row has the scale that takes its largest element to 127.
struct Quantised {
  std::vector<float> exact, scales;
  std::vector<int8_t> codes;

  Quantised(int rows, int cols, float deviation) : exact(size_t(rows) * cols), codes(exact.size()) {
    static std::mt19937 random(1);
    std::generate(exact.begin(), exact.end(),
                  [&] { return std::normal_distribution(0.0F, deviation)(random); });
    for (size_t first = 0; first < exact.size(); first += cols) {
      const auto [least, most] = std::minmax_element(&exact[first], &exact[first] + cols);
      scales.push_back(std::max(-*least, *most) / 127);
      for (size_t at = first; at < first + cols; ++at)
        mgpu_store(codes.data(), MGPU_INT8, at, exact[at] / scales.back());
    }
  }
};

int main() {
  const Quantised input(samples, width, 1), up(hidden, width, 0.125), down(width, hidden, 0.07);
  const std::vector<float> biases(hidden, 0.1F);
  std::vector<int8_t> activations(size_t(samples) * hidden);
  std::vector<mgpu::bf16> output(size_t(samples) * width);
  constexpr float step = 6.0F / 127; // the activations stay below 6
  const float steps[] = {1 / step};

  const int8_t *x = input.codes.data(), *w1 = up.codes.data(), *w2 = down.codes.data();
  const float *x_scales = input.scales.data(), *w1_scales = up.scales.data(),
              *w2_scales = down.scales.data();
  const float *bias = biases.data(), *per_step = steps, *residual = input.exact.data();
  int8_t *h = activations.data();
  mgpu::bf16 *y = output.data();

#pragma omp target data map(alloc : h[ : activations.size()])
  {
#pragma omp target data map(to : x[ : input.codes.size()], w1[ : up.codes.size()],                 \
                                x_scales[ : samples], w1_scales[ : hidden], bias[ : hidden],       \
                                per_step[ : 1])
#pragma omp target data use_device_ptr(x, w1, x_scales, w1_scales, bias, per_step, h)
    mgpu::matmul(mgpu::automatic, 1, Rows<const int8_t>(x, samples, width),
                 transposed(Rows<const int8_t>(w1, hidden, width)), 0,
                 Rows<int8_t>(h, samples, hidden),
                 {{x_scales, MGPU_PER_ROW, 0},
                  {w1_scales, MGPU_PER_COLUMN, 0},
                  {bias, MGPU_PER_COLUMN, 0},
                  {per_step, MGPU_PER_TENSOR, 0},
                  MGPU_GELU});

#pragma omp target teams num_teams(4) thread_limit(128) map(from : y[ : output.size()])            \
    map(to : w2[ : down.codes.size()], w2_scales[ : width], residual[ : output.size()])
#pragma omp parallel
    mgpu::matmul(
        mgpu::grid, step, Rows<const int8_t>(h, samples, hidden),
        transposed(Rows<const int8_t>(w2, width, hidden)), 0, Rows<mgpu::bf16>(y, samples, width),
        {{}, {w2_scales, MGPU_PER_COLUMN, 0}, {}, {}, MGPU_NO_ACTIVATION},
        [=](float value, int row, int col) { return value + residual[row * width + col]; });
  }

  double error = 0, size = 0;
  for (int i = 0; i < samples; ++i) {
    std::vector<double> change(width);
    for (int l = 0; l < hidden; ++l) {
      double sum = biases[l];
      for (int j = 0; j < width; ++j)
        sum += input.exact[i * width + j] * up.exact[l * width + j];
      for (int j = 0; j < width; ++j)
        change[j] += sum * std::erfc(-sum / M_SQRT2) / 2 * down.exact[j * hidden + l];
    }
    for (int j = 0; j < width; ++j) {
      error += std::pow(output[i * width + j] - input.exact[i * width + j] - change[j], 2);
      size += change[j] * change[j];
    }
  }
  std::printf("Quantising changed the layers' result by %.1f%%\n", 100 * std::sqrt(error / size));
  return std::sqrt(error / size) < 0.04 ? 0 : 1;
}
