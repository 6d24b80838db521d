// Single elements of any format, in memory and as floats.
#pragma once

#include "backends/device/narrow/conversions.hpp"
#include "backends/device/recompute.hpp"
#include "kernels/matmul/matmul.hpp"
#include "kernels/matmul/sparse24/tile.hpp"

namespace mgpu::matmul_impl {

template <int Bytes> struct Access {
  typedef __type_pack_element<Bytes / 2, uint8_t, uint16_t, uint32_t> Code // NOLINT(*-use-using)
      __attribute__((may_alias));
};

template <int Bytes> __device__ uint32_t load_code(const char *from) {
  return *reinterpret_cast<const typename Access<Bytes>::Code *>(from);
}
template <int Bytes> __device__ void store_code(char *to, uint32_t code) {
  *reinterpret_cast<typename Access<Bytes>::Code *>(to) = code;
}

// One access to 1, 2 or 4 words, which must be aligned as a whole.
template <int Count> struct Words {
  typedef uint32_t Vector __attribute__((ext_vector_type(Count), may_alias)); // NOLINT(*-use-using)

  MGPU_EARLY_INLINE __device__ static void load(const char *from, uint32_t *words) {
    const Vector all = *reinterpret_cast<const Vector *>(from);
#pragma unroll
    for (int w = 0; w < Count; ++w)
      words[w] = all[w];
  }
  MGPU_EARLY_INLINE __device__ static void store(char *to, const uint32_t *words) {
    Vector all;
#pragma unroll
    for (int w = 0; w < Count; ++w)
      all[w] = words[w];
    *reinterpret_cast<Vector *>(to) = all;
  }
};

// Calls visit.operator()<Bytes>().
template <class Visit> MGPU_EARLY_INLINE __device__ void with_size(int bytes, Visit visit) {
  if (bytes == 2)
    visit.template operator()<2>();
  else if (bytes == 4)
    visit.template operator()<4>();
  else
    visit.template operator()<1>();
}

__device__ inline uint32_t load_code(const char *from, int bytes) {
  return bytes == 2 ? load_code<2>(from) : bytes == 4 ? load_code<4>(from) : load_code<1>(from);
}
__device__ inline void store_code(char *to, int bytes, uint32_t code) {
  with_size(bytes, [&]<int Bytes>() { store_code<Bytes>(to, code); });
}

// Element e of packed words.
template <int Bytes> constexpr uint32_t code_in(const uint32_t *words, int e) {
  return words[e * Bytes / 4] >> (e * Bytes % 4 * 8) & ~0U >> (32 - 8 * Bytes);
}

__device__ inline uint32_t code_at(const Factor &x, Offset line, Offset p) {
  if (!x.is_compressed())
    return load_code(x.data + line * x.line_stride() + p * x.depth_stride(), x.bytes());
  const CompressedTile tile{x.bytes()};
  const char *const start = x.data + tile.start(x.ld, line, p);
  const int own = int(line % CompressedTile::lines), group = (int(p) & (tile.depth() - 1)) / 4;
  const uint32_t kept = load_code<1>(start + tile.index_at(own, group / 2)) >> (group % 2 * 4);
  const bool is_first = (kept & 3) == (p & 3), is_second = (kept >> 2 & 3) == (p & 3);
  const int byte = (2 * group + is_second) * x.bytes();
  return is_first || is_second ? load_code(start + CompressedTile::value_at(own, byte), x.bytes())
                               : 0;
}

// A codec decodes an element, and encodes four of them into `bytes` words.
struct FloatCodec {
  static constexpr int bytes = 4;
  __device__ static float decode(uint32_t code) { return as_float(code); }
  __device__ static void encode(const float *x, uint32_t *words) {
#pragma unroll
    for (int e = 0; e < 4; ++e)
      words[e] = as_bits(x[e]);
  }
};

template <bool IsHalf> struct PairCodec {
  static constexpr int bytes = 2;
  __device__ static float decode(uint32_t code) {
    return IsHalf ? from_half(code) : as_float(code << 16);
  }
  __device__ static void encode(const float *x, uint32_t *words) {
    words[0] = IsHalf ? to_halves(x[0], x[1]) : to_bfloat16s(x[0], x[1]);
    words[1] = IsHalf ? to_halves(x[2], x[3]) : to_bfloat16s(x[2], x[3]);
  }
};

struct Fp8Codec {
  static constexpr int bytes = 1;
  Minifloat format;
  __device__ float decode(uint32_t code) const { return format.decode(code); }
  __device__ void encode(const float *x, uint32_t *words) const {
    words[0] = format.encode(x[0]) | format.encode(x[1]) << 8 | format.encode(x[2]) << 16 |
               format.encode(x[3]) << 24;
  }
};

template <Format F> struct OcpCodec : Fp8Codec {
  __device__ static void encode(const float *x, uint32_t *words) {
    words[0] = to_ocp_pair<F>(x[0], x[1]) | to_ocp_pair<F>(x[2], x[3]) << 16;
  }
};

// Integers saturate, round ties to even, and take NaN as 0.
template <int Bytes> struct IntegerCodec {
  static constexpr int bytes = Bytes;
  uint32_t sign; // its bit, or 0 for uint8

  __device__ float decode(uint32_t code) const { return float(int((code ^ sign) - sign)); }
  __device__ void encode(const float *x, uint32_t *words) const {
    if constexpr (Bytes == 1)
      words[0] = round(x[0]) | round(x[1]) << 8 | round(x[2]) << 16 | round(x[3]) << 24;
    else
#pragma unroll
      for (int e = 0; e < 4; ++e)
        words[e] = round(x[e]);
  }

private:
  // The addition rounds, and leaves the integer in the low bits.
  __device__ uint32_t round(float x) const {
    const float least = -float(sign), number = x == x ? x : 0;
    if constexpr (Bytes == 1)
      return as_bits(min(max(number, least), least + 255) + 0x1.8p23F) & 0xff;
    else
      return uint32_t(
          __builtin_bit_cast(uint64_t, min(max<double>(number, least), 0x1p31 - 1) + 0x1.8p52));
  }
};

template <class Visit> MGPU_EARLY_INLINE __device__ void with_codec(Format format, Visit visit) {
  if (format == Format::bfloat16)
    visit(PairCodec<false>{});
  else if (format == Format::half)
    visit(PairCodec<true>{});
  else if (format == Format::float32 || format == Format::tf32)
    visit(FloatCodec{});
  else if (is_fp8(format))
    visit(Fp8Codec{Minifloat::of(format)});
  else if (format == Format::int32)
    visit(IntegerCodec<4>{1U << 31});
  else
    visit(IntegerCodec<1>{format == Format::int8 ? 0x80U : 0});
}

// The same, where only `encode` is used.
template <class Visit> MGPU_EARLY_INLINE __device__ void with_encoder(Format format, Visit visit) {
  if (converts_to_ocp && format == Format::e4m3)
    visit(OcpCodec<Format::e4m3>{});
  else if (converts_to_ocp && format == Format::e5m2)
    visit(OcpCodec<Format::e5m2>{});
  else
    with_codec(format, visit);
}

__device__ inline float decode(Format format, uint32_t code) {
  float value = 0;
  with_codec(format, [&](auto codec) { value = codec.decode(code); });
  return value;
}

__device__ inline uint32_t integer_at(const Factor &x, Offset line, Offset p) {
  const uint32_t code = code_at(x, line, p);
  return uint32_t((x.format == Format::int8 ? int(int8_t(code)) : int(code)) + x.offset);
}

// Two fp8 codes as bfloat16, in which every one is exact and none is subnormal.
__device__ inline uint32_t widened_pair(Minifloat format, uint32_t codes) {
  return as_bits(format.decode(codes & 0xff)) >> 16 |
         (as_bits(format.decode(codes >> 8 & 0xff)) & 0xffff0000);
}

} // namespace mgpu::matmul_impl
