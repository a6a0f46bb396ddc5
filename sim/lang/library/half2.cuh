struct alignas(4) __half2 {
    half x, y;
    __half2() = default;
    __device__ __half2(half x, half y) : x(x), y(y) {}
};
typedef __half2 half2, __nv_half2, nv_half2;

__device__ half2 make_half2(half x, half y) { return half2(x, y); }
__device__ half2 __halves2half2(half x, half y) { return half2(x, y); }
__device__ half2 __half2half2(half x) { return half2(x, x); }
__device__ half2 __float2half2_rn(float x) { return half2(x, x); }
__device__ half2 __floats2half2_rn(float x, float y) { return half2(x, y); }
__device__ half2 __float22half2_rn(float2 v) { return half2(v.x, v.y); }
__device__ float2 __half22float2(half2 v) { return {v.x, v.y}; }
__device__ half __low2half(half2 v) { return v.x; }
__device__ half __high2half(half2 v) { return v.y; }
__device__ float __low2float(half2 v) { return v.x; }
__device__ float __high2float(half2 v) { return v.y; }
__device__ half2 __low2half2(half2 v) { return half2(v.x, v.x); }
__device__ half2 __high2half2(half2 v) { return half2(v.y, v.y); }
__device__ half2 __lows2half2(half2 a, half2 b) { return half2(a.x, b.x); }
__device__ half2 __highs2half2(half2 a, half2 b) { return half2(a.y, b.y); }
__device__ half2 __lowhigh2highlow(half2 v) { return half2(v.y, v.x); }

#define UNARY(name, f) __device__ half2 name(half2 a) { return half2(f(a.x), f(a.y)); }
#define BINARY(name, f) __device__ half2 name(half2 a, half2 b) { return half2(f(a.x, b.x), f(a.y, b.y)); }
#define MATHS(f) UNARY(h2##f, h##f)
#define OPERATOR(op, f) \
    BINARY(operator op, f) __device__ half2 &operator op##=(half2 &a, half2 b) { return a = a op b; }
#define ARITHMETIC(f, op) BINARY(__h##f##2, __h##f) BINARY(__h##f##2_rn, __h##f) OPERATOR(op, __h##f)
#define TEST(f) \
    BINARY(__h##f##2, __h##f) __device__ bool __hb##f##2(half2 a, half2 b) { return __h##f(a.x, b.x) && __h##f(a.y, b.y); }
#define COMPARISON(f, op) TEST(f) __device__ bool operator op(half2 a, half2 b) { return __hb##f##2(a, b); }

ARITHMETIC(add, +) ARITHMETIC(sub, -) ARITHMETIC(mul, *) OPERATOR(/, __hdiv)
COMPARISON(eq, ==) COMPARISON(neu, !=) COMPARISON(lt, <) COMPARISON(le, <=) COMPARISON(gt, >) COMPARISON(ge, >=)
TEST(ne) BINARY(__h2div, __hdiv) BINARY(__hmin2, __hmin) BINARY(__hmax2, __hmax)
UNARY(__hneg2, __hneg) UNARY(operator-, __hneg) UNARY(__habs2, __habs)
MATHS(sqrt) MATHS(rsqrt) MATHS(rcp) MATHS(exp) MATHS(exp2) MATHS(exp10) MATHS(log) MATHS(log2) MATHS(log10)
MATHS(sin) MATHS(cos) MATHS(tanh) MATHS(floor) MATHS(ceil) MATHS(trunc) MATHS(rint)

__device__ half2 __hfma2(half2 a, half2 b, half2 c) { return half2(__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)); }
