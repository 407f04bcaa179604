// The tensor cores' interface. Each operation is one `wmma` instruction of PTX, whose text is made from the fragments'
// types.
#pragma once

#include "cuda_bf16.h"

#define __CUDA_MMA_H__

namespace nvcuda::wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

template <class Element>
struct __element;

#define __TURNSTILE_ELEMENT(Element, name, Storage, count) \
  template <>                                              \
  struct __element<Element> {                              \
    using element_type = Element;                          \
    using storage_element_type = Storage;                  \
    static constexpr const char* __name = name;            \
    static constexpr int __perStorage = count;             \
  };
__TURNSTILE_ELEMENT(double, ".f64", double, 1)
__TURNSTILE_ELEMENT(float, ".f32", float, 1)
__TURNSTILE_ELEMENT(precision::tf32, ".tf32", float, 1)
__TURNSTILE_ELEMENT(__half, ".f16", __half, 1)
__TURNSTILE_ELEMENT(__nv_bfloat16, ".bf16", __nv_bfloat16, 1)
__TURNSTILE_ELEMENT(int, ".s32", int, 1)
__TURNSTILE_ELEMENT(signed char, ".s8", signed char, 1)
__TURNSTILE_ELEMENT(unsigned char, ".u8", unsigned char, 1)
__TURNSTILE_ELEMENT(experimental::precision::s4, ".s4", int, 8)
__TURNSTILE_ELEMENT(experimental::precision::u4, ".u4", unsigned, 8)
__TURNSTILE_ELEMENT(experimental::precision::b1, ".b1", unsigned, 32)
#undef __TURNSTILE_ELEMENT

template <class Use, int m, int n, int k, class Element, class Layout = void>
struct __align__(8) fragment : __element<Element> {
  // The 32 lanes share the matrix evenly, except that an operand of __half always has 16 elements.
  enum {
    num_elements = __is_same(Use, accumulator)  ? m * n / 32
                   : __is_same(Element, __half) ? 16
                                                : (__is_same(Use, matrix_a) ? m : n) * k / 32,
    num_storage_elements = num_elements / __element<Element>::__perStorage
  };

  typename __element<Element>::storage_element_type x[num_storage_elements];

  // The registers that hold it.
  using __word = decltype(__builtin_choose_expr(__is_same(Element, double), 0ull, 0u));
  static constexpr int __words = sizeof(x) / sizeof(__word);
};

// The text of an `asm` statement.
class __text {
 public:
  constexpr __text(const char* start) { *this = *this + start; }

  constexpr __text operator+(const char* more) const {
    __text longer = *this;
    while (*more != 0) longer.__characters[longer.__size++] = *more++;
    return longer;
  }
  constexpr __text operator+(int number) const {
    const char digit[] = {char('0' + number % 10), 0};
    return (number < 10 ? *this : *this + number / 10) + digit;
  }
  constexpr __text __shape(int m, int n, int k) const { return *this + ".sync.aligned.m" + m + "n" + n + "k" + k; }
  constexpr __text __layout(bool isRowMajor) const { return *this + (isRowMajor ? ".row" : ".col"); }
  constexpr __text __registers(int first, int count) const {
    __text longer = *this;
    for (int i = 0; i < count; ++i) longer = longer + (i == 0 ? " {%" : ", %") + (first + i);
    return longer + "}";
  }

  constexpr const char* data() const { return __characters; }
  constexpr size_t size() const { return __size; }

 private:
  char __characters[320] = {};
  size_t __size = 0;
};

template <class Reference>
using __bare = __remove_cvref(Reference);

// A statement always has eight operands for a fragment, and its text names those that the fragment has.
#define __TURNSTILE_EIGHT(each, f) \
  each(f, 0), each(f, 1), each(f, 2), each(f, 3), each(f, 4), each(f, 5), each(f, 6), each(f, 7)
#define __TURNSTILE_INPUT(f, i) \
  "r"(i < __bare<decltype(f)>::__words ? ((const typename __bare<decltype(f)>::__word*)f.x)[i] : 0)
#define __TURNSTILE_OUTPUT(words, i) "=r"(words[i])
#define __TURNSTILE_SET(f, i) (i < Fragment::__words ? void(((typename Fragment::__word*)f.x)[i] = words[i]) : void())

template <class Fragment>
__TURNSTILE_DEVICE void __setWords(Fragment& f, const typename Fragment::__word (&words)[8]) {
  __TURNSTILE_EIGHT(__TURNSTILE_SET, f);
}

template <bool isRowMajor, class Use, int m, int n, int k, class Element, class Layout>
__TURNSTILE_DEVICE void __load(fragment<Use, m, n, k, Element, Layout>& f, const void* pointer, unsigned ldm) {
  using Fragment = fragment<Use, m, n, k, Element, Layout>;
  constexpr __text name = __is_same(Use, matrix_a)   ? "wmma.load.a"
                          : __is_same(Use, matrix_b) ? "wmma.load.b"
                                                     : "wmma.load.c";
  constexpr __text opcode = name.__shape(m, n, k).__layout(isRowMajor) + Fragment::__name;
  typename Fragment::__word words[8];
  asm volatile((opcode.__registers(0, Fragment::__words) + ", [%8], %9;")
               : __TURNSTILE_EIGHT(__TURNSTILE_OUTPUT, words)
               : "l"(pointer), "r"(ldm)
               : "memory");
  __setWords(f, words);
}

template <bool isRowMajor, int m, int n, int k, class Element>
__TURNSTILE_DEVICE void __store(void* pointer, const fragment<accumulator, m, n, k, Element>& f, unsigned ldm) {
  using Fragment = fragment<accumulator, m, n, k, Element>;
  constexpr __text opcode = __text("wmma.store.d").__shape(m, n, k).__layout(isRowMajor) + Fragment::__name;
  asm volatile(((opcode + " [%8],").__registers(0, Fragment::__words) + ", %9;")
               :
               : __TURNSTILE_EIGHT(__TURNSTILE_INPUT, f), "l"(pointer), "r"(ldm)
               : "memory");
}

enum class __product { __plain, __saturated, __xor, __and };

template <__product kind, int m, int n, int k, class D, class Element, class LayoutA, class LayoutB, class C>
__TURNSTILE_DEVICE void __multiply(fragment<accumulator, m, n, k, D>& d,
                                   const fragment<matrix_a, m, n, k, Element, LayoutA>& a,
                                   const fragment<matrix_b, m, n, k, Element, LayoutB>& b,
                                   const fragment<accumulator, m, n, k, C>& c) {
  using Sum = fragment<accumulator, m, n, k, D>;
  constexpr __text name = kind == __product::__xor   ? "wmma.mma.xor.popc"
                          : kind == __product::__and ? "wmma.mma.and.popc"
                                                     : "wmma.mma";
  constexpr const char* factor = __is_same(Element, __half) ? "" : __element<Element>::__name;
  constexpr __text opcode =
      name.__shape(m, n, k).__layout(__is_same(LayoutA, row_major)).__layout(__is_same(LayoutB, row_major)) +
      Sum::__name + factor + factor + __element<C>::__name + (kind == __product::__saturated ? ".satfinite" : "");
  constexpr __text withD = opcode.__registers(0, Sum::__words) + ",";
  constexpr __text withA = withD.__registers(8, fragment<matrix_a, m, n, k, Element, LayoutA>::__words) + ",";
  constexpr __text withB = withA.__registers(16, fragment<matrix_b, m, n, k, Element, LayoutB>::__words) + ",";
  typename Sum::__word words[8];
  asm volatile((withB.__registers(24, fragment<accumulator, m, n, k, C>::__words) + ";")
               : __TURNSTILE_EIGHT(__TURNSTILE_OUTPUT, words)
               : __TURNSTILE_EIGHT(__TURNSTILE_INPUT, a), __TURNSTILE_EIGHT(__TURNSTILE_INPUT, b),
                 __TURNSTILE_EIGHT(__TURNSTILE_INPUT, c));
  __setWords(d, words);
}

#undef __TURNSTILE_EIGHT
#undef __TURNSTILE_INPUT
#undef __TURNSTILE_OUTPUT
#undef __TURNSTILE_SET

template <class Use, int m, int n, int k, class Element, class Layout>
__TURNSTILE_DEVICE void fill_fragment(fragment<Use, m, n, k, Element, Layout>& f,
                                      const typename __element<Element>::storage_element_type& value) {
  auto stored = value;
  if constexpr (__element<Element>::__perStorage == 8) stored = (value & 0xF) * 0x11111111u;
  if constexpr (__element<Element>::__perStorage == 32) stored = (value & 1) * 0xFFFFFFFFu;
  for (int i = 0; i < f.num_storage_elements; ++i) f.x[i] = stored;
}

// A matrix of elements that are narrower than a byte has no type of its own.
template <class Element, bool isPacked = __element<Element>::__perStorage != 1>
struct __memory_of {
  using type = typename __element<Element>::storage_element_type;
};
template <class Element>
struct __memory_of<Element, true> {
  using type = void;
};

template <class Use, int m, int n, int k, class Element, class Layout>
  requires(!__is_same(Use, accumulator))
__TURNSTILE_DEVICE void load_matrix_sync(fragment<Use, m, n, k, Element, Layout>& f,
                                         const typename __memory_of<Element>::type* pointer, unsigned ldm) {
  __load<__is_same(Layout, row_major)>(f, pointer, ldm);
}

template <int m, int n, int k, class Element>
__TURNSTILE_DEVICE void load_matrix_sync(fragment<accumulator, m, n, k, Element>& f,
                                         const typename __memory_of<Element>::type* pointer, unsigned ldm,
                                         layout_t layout) {
  layout == mem_row_major ? __load<true>(f, pointer, ldm) : __load<false>(f, pointer, ldm);
}

template <int m, int n, int k, class Element>
__TURNSTILE_DEVICE void store_matrix_sync(typename __memory_of<Element>::type* pointer,
                                          const fragment<accumulator, m, n, k, Element>& f, unsigned ldm,
                                          layout_t layout) {
  layout == mem_row_major ? __store<true>(pointer, f, ldm) : __store<false>(pointer, f, ldm);
}

template <int m, int n, int k, class D, class A, class B, class C>
__TURNSTILE_DEVICE void mma_sync(fragment<accumulator, m, n, k, D>& d, const A& a, const B& b, const C& c) {
  __multiply<__product::__plain>(d, a, b, c);
}

template <int m, int n, int k, class D, class A, class B, class C>
__TURNSTILE_DEVICE void mma_sync(fragment<accumulator, m, n, k, D>& d, const A& a, const B& b, const C& c, bool satf) {
  satf ? __multiply<__product::__saturated>(d, a, b, c) : __multiply<__product::__plain>(d, a, b, c);
}

template <int m, int n, int k, class A, class B, class C>
__TURNSTILE_DEVICE void bmma_sync(fragment<accumulator, m, n, k, int>& d, const A& a, const B& b, const C& c,
                                  experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                                  experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  operation == experimental::bmmaBitOpXOR ? __multiply<__product::__xor>(d, a, b, c)
                                          : __multiply<__product::__and>(d, a, b, c);
}

__TURNSTILE_DEVICE float __float_to_tf32(float number) {
  unsigned rounded;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(rounded) : "f"(number));
  return __builtin_bit_cast(float, rounded);
}

}  // namespace nvcuda::wmma
