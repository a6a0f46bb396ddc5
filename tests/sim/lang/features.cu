// Each `long long check_...(int t)` must give what g++ makes of it, for t from 0 to 31.
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <initializer_list>
#include <limits>
#include <type_traits>

#define CHECK(name) __device__ long long check_##name(int t)
#define STRING(x) #x
#define SPELL(x) STRING(x)
#define TWICE(f, ...) f(f(__VA_ARGS__))
#define SUM(first, ...) sum3(first, ##__VA_ARGS__)
#define LEVEL 3
#if defined(LEVEL) && LEVEL * 2 > 5 && !defined MISSING && (MISSING || 1 << 2 == 4)
#define PICKED 10
#elif 1 / 0
#error not reached
#else
#define PICKED don't
#endif
__device__ int sum3(int a, int b = 10, int c = 100) { return a + b + c; }
__device__ int self(int x) { return x + 1; }
#define self(x) self(2 * (x))
CHECK(macros) { return TWICE(self, t) + SUM(t) + SUM(t, 1) + PICKED + sizeof(SPELL(LEVEL + 1)) + STRING(a  "b")[t % 5]; }

CHECK(literals) {
    return 0b101 + 0x1F + 017 + 1'000 + '\n' + '\x41' + '\377' + sizeof(2147483648) + sizeof(0x80000000) +
           (long long)(0x1.8p3 + 1e2f + .5 + 5.) + sizeof "ab" "c" + (-1 < 0u) + (-1L < 0u) + INT_MIN / (t + 2);
}

CHECK(angle_brackets) {
    int N = 9, i = t, j = t / 2;
    return (i < N && j > (N - 7)) + 2 * (i < j >> 1) + 4 * (t >> 1 > 3);
}

CHECK(declarators) {
    int m[3][4] = {{1, 2}, {3}, 4, 5, 6}, (*row)[4] = m + 1, *each[2] = {m[0], &m[2][1]}, **pp = each;
    int(&same)[3][4] = m;
    typedef int Row[4];
    Row *last = &same[2];
    char word[] = "warp";
    short flat[][2] = {1, 2, 3, 4, 5};
    return row[1][t % 4] + 10 * pp[1][t % 2] + 100 * (*last)[0] + sizeof m + sizeof *row + word[t % 5] + sizeof flat + 1[m[0]];
}

CHECK(pointers) {
    int a[8] = {0, 1, 2, 3, 4, 5, 6, 7}, x = 1, y = 2, *p = a + t % 8, *q = t & 1 ? &x : &y, *none = 0;
    *q += 10;
    int &r = *p;
    p = a;
    r *= 3;
    (t & 2 ? x : y) += 100;
    long long sum = 0;
    for (const int *at = a; at != a + 8; ++at) sum = sum * 3 + *at;
    return sum + x * 7 + y + (&r - p) + !none + (q == &x) + (&r > a + 3) + ((char *)&a[2] - (char *)a) + ((uintptr_t)a & 3);
}

CHECK(sequencing) {
    int i = t % 3, a[4] = {}, b = i++, c = (i++, i * 2);
    a[--i] = i;
    int pair[2] = {i++, i};
    i = b = c += 2;
    return a[1] + 4 * a[2] + 16 * a[3] + 100 * pair[0] + 1000 * pair[1] + 10000 * (i + b + c);
}

struct Mixed { char c; double d; short s[3]; struct Inner { bool b; int i; } inner; };
struct alignas(32) Wide { char c; alignas(8) int i; };
struct Empty {};
struct AfterEmpty : Empty { int i; };
CHECK(layout) {
    size_t sizes[] = {sizeof(Mixed), offsetof(Mixed, s), offsetof(Mixed, inner.i), sizeof(Wide), alignof(Wide),
                      offsetof(Wide, i), sizeof(Empty), sizeof(AfterEmpty), sizeof(Mixed::Inner[3])};
    return sizes[t % 9];
}

typedef struct Link { int value; struct Link *next; } Link;
typedef struct { int w, h; } Size;
struct Defaults { int a = 4, b = a + 1; Size size{2, 3}; int rest[2]; };
CHECK(aggregates) {
    Link c = {3, nullptr}, b = {t, &c}, a = {1, &b};
    Size sizes[2] = {1, 2, {t, 4}}, copy = sizes[t & 1], named = {.w = 7, .h = t};
    Defaults d{t}, e = {};
    copy = {copy.h, copy.w};
    auto [w, h] = copy;
    long long sum = 0;
    for (Link *at = &a; at; at = at->next) sum = sum * 50 + at->value;
    return sum + w * 3 + h + named.h + d.b + d.size.h + e.b + e.rest[1] + (t & 4 ? copy : named).w;
}

struct Tagged { int kind; union { float real; int whole; }; struct { short low, high; } halves; };
CHECK(unions) {
    Tagged v;
    v.kind = 1, v.real = t, v.halves = {2, 3};
    Tagged w = v;
    union { unsigned u; unsigned char bytes[4]; };
    u = 0x01020304;
    int bits;
    float f = t * 0.5f;
    memcpy(&bits, &f, sizeof f);
    return w.whole + w.halves.high + bytes[t & 3] + bits + reinterpret_cast<int &>(f) % 7;
}

class Counter {
    int count, step;

  public:
    static constexpr int LIMIT = 20;
    __device__ explicit Counter(int start, int step = 1) : count(start), step(step) {}
    __device__ Counter() : Counter(0, 2) {}
    __device__ Counter(const Counter &other) : count(other.count + 1000), step(other.step) {}
    __device__ int next() { return count += step; }
    __device__ Counter &operator++() { this->count++; return *this; }
    __device__ int operator++(int) { return count++; }
    __device__ explicit operator bool() const { return count < LIMIT; }
    __device__ int peek() const { return 1; }
    __device__ int peek() { return 2; }
    __device__ static int twice(int x) { return 2 * x; }
    __device__ friend int operator-(const Counter &a, const Counter &b) { return a.count - b.count; }
};
CHECK(classes) {
    Counter a(t), b, many[3], c = a;
    const Counter &view = a;
    int first = a.next(), second = a.next();
    ++ ++b;
    many[t % 3]++;
    return first * second + (a ? 5 : 6) + view.peek() * 10 + a.peek() + Counter::twice(c - b) + (many[1] - b) + Counter::LIMIT;
}

struct Shape { int sides; __device__ Shape(int n) : sides(n) {} __device__ int twice() const { return 2 * sides; } };
struct Painted { int colour = 7; };
struct Square : Shape, Painted {
    int side;
    __device__ Square(int s) : Shape(4), side(s) {}
    __device__ int twice() const { return Shape::twice() * side + colour; }
};
__device__ int colour_of(const Painted *p) { return p->colour; }
__device__ int sides_of(Shape s) { return s.sides; }
CHECK(inheritance) {
    Square s = t;
    s.colour += t;
    return s.twice() + colour_of(&s) + sides_of(s) + sides_of(9);
}

__device__ int which(int) { return 1; }
__device__ int which(unsigned) { return 2; }
__device__ int which(double) { return 3; }
__device__ int which(const int *) { return 4; }
__device__ int which(int *) { return 5; }
template <class T> __device__ int which(T *) { return 6; }
template <class T> __device__ int which(T) { return 7; }
template <> __device__ int which<short>(short) { return 8; }
__device__ int plain(int) { return 1; }
__device__ int plain(double) { return 2; }
__device__ int plain(long long) { return 3; }
CHECK(overloads) {
    const int c = 1;
    float f = 0;
    int all[] = {which(t), which(1u), which(1.0), which(&c), which(&t), which(&f), which(f), which((short)1),
                 which<int>(1), plain('a'), plain(f), plain(true), plain(1LL)};
    return all[t % 13];
}

template <int N> struct Factorial { static const long long value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { enum { value = 1 }; };
template <class T> struct Depth { static constexpr int value = 0; using Base = T; };
template <class T> struct Depth<T *> { static constexpr int value = 1 + Depth<T>::value; using Base = typename Depth<T>::Base; };
template <class T, int N = 3> struct Pack {
    T items[N];
    __device__ T &operator[](int i) { return items[i]; }
    __device__ T total() const;
    template <int I> __device__ T get() const { return items[I]; }
};
template <class U, int M> __device__ U Pack<U, M>::total() const { U sum{}; for (const auto &item : items) sum += item; return sum; }
template <class T, int N> __device__ int length(const T (&)[N]) { return N; }
template <class T, int N> __device__ T last(const Pack<T, N> &p) { return p.template get<N - 1>(); }
template <int N> __device__ int unrolled(int x) { if constexpr (N == 0) return x; else return unrolled<N - 1>(x * 2 + N); }
template <class T> constexpr T THIRD = T(10) / 3;
template <class T> using Two = Pack<T, 2>;
CHECK(templates) {
    Pack<int> p = {{1, 2, t}};
    Pack<Two<char>, (4 > 2) + 1> nested{};
    p[0] += 5, nested[1][t & 1] = 3;
    return Factorial<12>::value + Depth<char **>::value + sizeof(Depth<short *>::Base) + p.total() + length(p.items) +
           last(p) + unrolled<4>(t) + nested[1].get<1>() + THIRD<int> + int(3 * THIRD<float>);
}

template <class T> __device__ typename std::enable_if<std::is_integral<T>::value, int>::type sort_of(T) { return 1; }
template <class T, std::enable_if_t<std::is_floating_point_v<T>, int> = 0> __device__ int sort_of(T) { return 2; }
CHECK(traits) {
    using Big = std::conditional_t<(sizeof(long) > 4), int64_t, int32_t>;
    static_assert(std::is_same<decltype(t + 1u), unsigned>::value && !std::is_same_v<float, double>, "types");
    return sort_of(t) + 10 * sort_of(1.f) + sizeof(Big) + std::numeric_limits<short>::max() +
           std::is_signed<char>::value + (std::numeric_limits<float>::lowest() < -1e38f) + std::abs(-t) + (int)std::sqrt(t);
}

constexpr __device__ int next_power(int n) { int p = 1; while (p < n) p *= 2; return p; }
constexpr __device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
struct Span { int low, high; constexpr __device__ int length() const { return high - low; } };
constexpr Span SPAN{2, 7};
__device__ constexpr int TABLE[] = {3, 1, 4, 1, 5};
const int TILE = next_power(TABLE[4]) + SPAN.length();
CHECK(constants) {
    int a[TILE], b[fib(7)];
    const int local = TILE * 2, late = t;
    char c[local];
    switch (t) { case fib(5): return -1; case TILE: return -2; }
    return sizeof a + sizeof b + sizeof c + next_power(t) + fib(t % 9) + late + TABLE[t % 5];
}

enum Colour { RED, GREEN = 5, BLUE, LAST = BLUE * 2 };
enum class Flag : unsigned char { A = 1, B = 2 };
__device__ Flag operator|(Flag a, Flag b) { return Flag(int(a) | static_cast<int>(b)); }
CHECK(enums) {
    Colour c = t & 1 ? GREEN : Colour::BLUE;
    Flag f = t & 2 ? Flag::A | Flag::B : Flag::A;
    switch (f) { case Flag::A: t += 100; break; default:; }
    return c * 2 + LAST + (int)f + sizeof f + (f == Flag::A) + t;
}

namespace outer {
constexpr int N = 1;
namespace inner {
constexpr int N = 2;
struct Thing { int v; };
__device__ int weigh(Thing thing) { return thing.v * N + outer::N; }
__device__ int later(int);
}
}
namespace outer::inner { __device__ int more() { return N; } }
__device__ int outer::inner::later(int x) { return x + N; }
namespace shorter = outer::inner;
namespace { constexpr int N = 30; }
CHECK(namespaces) {
    using shorter::Thing;
    int N = 400;
    { using namespace shorter; t += more(); }
    return weigh(Thing{t}) + shorter::later(N) + ::N;
}

__device__ int triple(int x) { return 3 * x; }
__device__ int apply(int (*f)(int), int x) { return f(x) + (*f)(1); }
template <class F> __device__ void repeat(int n, F &&f) { for (int i = 0; i < n; i++) f(i); }
CHECK(lambdas) {
    int sum = 0, seen = t;
    auto frozen = [=](int x) { return seen + x; };
    auto ticket = [seen]() mutable { return ++seen; };
    const auto square = [](auto x) -> long { return x * x; };
    seen = 1000;
    repeat(t % 5, [&](int i) { if (i == 2) return; sum += frozen(i); });
    ticket();
    return sum + ticket() + square(t) + square(1.5) + apply(triple, t) + apply([](int x) { return -x; }, t);
}

__device__ int &larger(int &a, int &b) { if (a > b) return a; return b; }
__device__ const int &smaller(const int &a, const int &b) { return a < b ? a : b; }
__device__ Size clipped(Size s) { if (s.w > 9) return {9, s.h}; s.h++; return s; }
CHECK(references) {
    int a = t, b = 16;
    larger(a, b) = 0;
    const double &widened = t;
    Size s{t, 1}, r = clipped(s);
    return a + 100 * b + smaller(t, 7) + (int)widened + r.w * r.h + s.h;
}

CHECK(jumps) {
    int n = t, sum = 0;
again:
    switch (n % 4) {
        case 0: do { sum += 1; [[fallthrough]];
        case 3: sum += 10;
        case 2: if (sum > 300) continue; sum += 100;
        case 1: sum += 1000; } while ((n -= 4) > 0);
    }
    if (int left = 20 - t; left > 0 && sum < 3000) { n = 4 * left + 1; goto again; }
    while (int bit = t & -t) t ^= bit, sum += bit;
    for (int k : {1, 2, 3}) sum += k;
    for (;;) if (++sum % 7 == 0) break;
    return sum;
}

__device__ bool odd(int n);
__device__ bool even(int n) { return n == 0 || odd(n - 1); }
__device__ bool odd(int n) { return n != 0 && even(n - 1); }
__device__ void hanoi(int n, int from, int to, long long &moves) {
    if (!n) return;
    hanoi(n - 1, from, 3 - from - to, moves);
    moves = moves * 3 % 1000003 + from * 2 + to;
    hanoi(n - 1, 3 - from - to, to, moves);
}
__device__ int ackermann(int m, int n) { return !m ? n + 1 : ackermann(m - 1, n ? ackermann(m, n - 1) : 1); }
__device__ Size grow(Size s, int n) { for (int i = 0; i < n; i++) s.w += grow({i, s.h}, n - 1).w + 1; return s; }
CHECK(recursion) {
    long long moves = 0;
    hanoi(t % 5, 0, 2, moves);
    return moves + even(t) + ackermann(t % 3, t % 4) + grow({1, 2}, t % 4).w;
}

template <class T> struct Ref {
    T *at;
    __device__ T &operator*() const { return *at; }
    __device__ T *operator->() const { return at; }
    __device__ operator T *() const { return at; }
};
struct Fixed {
    int raw;
    Fixed() = default;
    __device__ Fixed(float x) : raw(x * 16) {}
    __device__ operator float() const { return raw / 16.0f; }
    __device__ Fixed &operator=(int whole) { raw = whole * 16 + 1; return *this; }
};
CHECK(conversions) {
    Size sizes[2] = {{t, 2}, {3, 4}};
    Ref<Size> r{sizes};
    Fixed f = t * 0.3f, g;
    g = 2;
    return r->w + (*r).h + r[1].w + (long long)(16 * (f + g) * 2) + (f > 3);
}

CHECK(big_arrays) {
    int zeroed[300] = {1, 2};
    Counter counters[70];
    memset(zeroed + 4, 1, 4 * (t % 3));
    static const int primes[] = {2, 3, 5, 7};
    return zeroed[t] + zeroed[299 - t] + counters[2 * t].next() + primes[t & 3];
}

template <class T> struct Larger { __device__ T operator()(T a, T b) const { return a > b ? a : b; } };
template <class T> struct Both { __device__ T operator()(T a, T b) const { return a + b; } };
template <template <typename> class Op, class T> __device__ T twice(T x) { return Op<T>()(Op<T>()(x, 5), 9); }
template <template <class U> typename Op = Both> struct Passing {
    __device__ static long long on(int t) { return twice<Op, long long>(t); }
};
CHECK(templates_as_arguments) { return twice<Larger>(t) * 10000 + Passing<>::on(t) * 100 + Passing<Larger>::on(-t); }
