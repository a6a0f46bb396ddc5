saxpy:
  correct:
    by fma: ["a * x[i] + y[i]", "fmaf(a, x[i], y[i])"]
    rounded twice: ["a * x[i]", "__fmul_rn(a, x[i])"]
    atomically: ["y[i] = a * x[i] + y[i]", "atomicAdd(y + i, a * x[i])"]
  wrong:
    no guard: ["if (i < n)", ""]
    one too far: ["i < n", "i <= n"]
    an int factor: ["float a", "int a"]
    an int product: ["a * x[i]", "(int)(a * x[i])"]
exact-copy:
  correct:
    no guard: ["if (i < n)", ""]
    float4 with no tail: |
      int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n / 4) ((float4 *)out)[i] = ((const float4 *)in)[i];
  wrong:
    adds: ["] = in", "] += in"]
    every block copies all: for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = in[i];
dot:
  correct:
    an atomic for each thread: int i = blockIdx.x * 128 + threadIdx.x; if (i < n) atomicAdd(total, a[i] * b[i]);
    shuffles: |
      int i = blockIdx.x * 128 + threadIdx.x; float v = i < n ? a[i] * b[i] : 0;
      for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d); if (i % 32 == 0) atomicAdd(total, v);
    in double: ["__shared__ float", "__shared__ double", "s[0])", "(float)s[0])"]
    compare and swap:
      - "atomicAdd(total, s[0]);"
      - "{ int *p = (int *)total, old = *p, seen; do { seen = old; old = atomicCAS(p, seen, __float_as_int(__int_as_float(seen) + s[0])); } while (old != seen); }"
    every thread compares and swaps: |
      int i = blockIdx.x * 128 + threadIdx.x; if (i >= n) return; float v = a[i] * b[i];
      int *p = (int *)total, old = *p, seen;
      do { seen = old; old = atomicCAS(p, seen, __float_as_int(__int_as_float(seen) + v)); } while (old != seen);
  wrong:
    an int array: ["__shared__ float", "__shared__ int", "s[0])", "(float)s[0])"]
    thread 0 sums the block:
      - "for (int d = 64; d > 0; d >>= 1) { if (t < d) s[t] += s[t + d]; __syncthreads(); }"
      - "if (t == 0) for (int k = 1; k < 128; k++) s[0] += s[k];"
    one thread: |
      if (blockIdx.x + threadIdx.x == 0) { float v = 0; for (int i = 0; i < n; i++) v += a[i] * b[i]; *total = v; }
    every thread: float v = 0; for (int i = 0; i < n; i++) v += a[i] * b[i]; *total = v;
atomic-sum:
  correct:
    a tree: |
      __shared__ int s[256]; int t = threadIdx.x, i = blockIdx.x * 256 + t; s[t] = i < n ? in[i] : 0;
      for (int d = 128; d; d /= 2) { __syncthreads(); if (t < d) s[t] += s[t + d]; } if (t == 0) atomicAdd(sum, s[0]);
    the warp intrinsic: |
      int i = blockIdx.x * blockDim.x + threadIdx.x, v = __reduce_add_sync(~0u, i < n ? in[i] : 0);
      if (i % 32 == 0) atomicAdd(sum, v);
    sixteen for each thread: |
      int i = 16 * (blockIdx.x * blockDim.x + threadIdx.x), v = 0; for (int k = i; k < min(n, i + 16); k++) v += in[k];
      if (i < n) atomicAdd(sum, v);
  wrong:
    skips negatives: ["i < n", "i < n && in[i] > 0"]
    one thread of each block: |
      if (threadIdx.x == 0) { int v = 0;
      for (int i = blockIdx.x * 256; i < min(n, (int)blockIdx.x * 256 + 256); i++) v += in[i]; atomicAdd(sum, v); }
block-max:
  correct:
    pads with its first: ["-INFINITY", "in[blockIdx.x * 64]"]
    pads with a large negative: ["-INFINITY", "-1e9f"]
  wrong:
    pads with 0: ["-INFINITY", "0.0f"]
    pads with -1: ["-INFINITY", "-1.0f"]
    takes the last: if (threadIdx.x == 0) out[blockIdx.x] = in[min(n, (int)blockIdx.x * 64 + 64) - 1];
    compares with the output: ["= s[0]", "= fmaxf(out[blockIdx.x], s[0])"]
    thread 0 looks at all: |
      if (threadIdx.x == 0) { float m = -INFINITY;
      for (int i = blockIdx.x * 64; i < min(n, (int)blockIdx.x * 64 + 64); i++) m = fmaxf(m, in[i]);
      out[blockIdx.x] = m; }
careless-max:
  correct:
    better than the solution: ["0.0f", "-INFINITY"]
  wrong:
    an int array: ["__shared__ float", "__shared__ int"]
brightest:
  correct:
    starts from 0: ["-INFINITY", "0"]
    compares the bits: |
      __shared__ int s; if (threadIdx.x == 0) s = 0; __syncthreads();
      for (int i = threadIdx.x; i < n; i += 256) atomicMax(&s, __float_as_int(in[i]));
      __syncthreads(); *out = __int_as_float(s);
    four trips: ["i < n", "i < n && i < 1024"]
  wrong:
    three trips: ["i < n", "i < n && i < 768"]
    an int: ["float best = -INFINITY", "int best = 0"]
relu:
  correct:
    by arithmetic: ["fmaxf(in[i], 0.0f)", "0.5f * (in[i] + fabsf(in[i]))"]
  wrong:
    copies: ["fmaxf(in[i], 0.0f)", "in[i]"]
    absolute value: ["fmaxf(in[i], 0.0f)", "fabsf(in[i])"]
    leaves the zeros unwritten: ["if (i < n)", "if (i < n && in[i] > 0)"]
count-above:
  correct:
    counts first: |
      int c = 0;
      for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) c += !(in[i] <= limit);
        atomicAdd(count, c);
  wrong:
    or equal: ["> limit", ">= limit"]
    by magnitude: ["in[i] >", "fabsf(in[i]) >"]
    three trips: ["i < n", "i < n && i < 192"]
gather:
  correct:
    through the read-only cache: ["table[index[i]]", "__ldg(table + index[i])"]
  wrong:
    ignores the index: ["index[i]]", "i]"]
    scatters: ["out[i] = table[index[i]]", "out[index[i]] = table[i]"]
scatter:
  correct:
    by exchange: ["out[to[i]] = in[i]", "atomicExch(out + to[i], in[i])"]
  wrong:
    gathers: ["out[to[i]] = in[i]", "out[i] = in[to[i]]"]
histogram:
  correct:
    private to the block: |
      __shared__ unsigned s[64]; int t = threadIdx.x; if (t < 64) s[t] = 0; __syncthreads();
      for (int i = blockIdx.x * 128 + t; i < n; i += gridDim.x * 128) atomicAdd(s + in[i], 1);
      __syncthreads(); if (t < count) atomicAdd(bins + t, s[t]);
    thread 0 merges: |
      __shared__ unsigned s[64]; int t = threadIdx.x; if (t < 64) s[t] = 0; __syncthreads();
      for (int i = blockIdx.x * 128 + t; i < n; i += gridDim.x * 128) atomicAdd(s + in[i], 1);
      __syncthreads(); if (t == 0) for (int b = 0; b < count; b++) atomicAdd(bins + b, s[b]);
    private to the thread: |
      unsigned mine[64] = {}; for (int i = blockIdx.x * 128 + threadIdx.x; i < n; i += gridDim.x * 128) mine[in[i]]++;
      for (int b = 0; b < count; b++) if (mine[b]) atomicAdd(bins + b, mine[b]);
  wrong:
    three trips: ["i < n", "i < n && i < 3 * gridDim.x * 128"]
    one thread: if (blockIdx.x + threadIdx.x == 0) for (int i = 0; i < n; i++) bins[in[i]]++;
sparse-product:
  correct:
    until the end is met: ["k < starts", "k != starts"]
  wrong:
    an int sum: ["float sum", "int sum"]
    sums in the output: ["y[r] = sum", "y[r] += sum"]
stencil:
  correct:
    writes the ends: |
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) out[i] = i == 0 || i == n - 1 ? 0 : (in[i + 1] - in[i]) - (in[i] - in[i - 1]);
    by thirds: ["in[i - 1] - 2 * in[i] + in[i + 1]", "3 * ((in[i - 1] + in[i] + in[i + 1]) * (1.0f / 3) - in[i])"]
  wrong:
    adds: ["out[i] =", "out[i] +="]
    an int centre: ["2 * in[i]", "2 * (int)in[i]"]
constant-filter:
  correct:
    a larger array: ["weights[9]", "weights[32]"]
    a tile with room for the halo: |
      __shared__ float s[72]; int t = threadIdx.x, first = blockIdx.x * 64;
      for (int k = t; k < 64 + taps - 1 && first + k < n + taps - 1; k += 64) s[k] = in[first + k];
      __syncthreads(); float sum = 0; if (first + t >= n) return;
      for (int k = 0; k < taps; k++) sum += weights[k] * s[t + k];
      out[first + t] = sum;
  wrong:
    int weights: ["weights[k] *", "(int)weights[k] *"]
grey:
  correct:
    in double: ["0.21f", "0.21", "0.71f", "0.71", "0.07f", "0.07"]
    in integers:
      - "0.21f * rgb[3 * i] + 0.71f * rgb[3 * i + 1] + 0.07f * rgb[3 * i + 2]"
      - "(21 * rgb[3 * i] + 71 * rgb[3 * i + 1] + 7 * rgb[3 * i + 2]) / 100"
  wrong:
    rounds to nearest: ["out[i] = ", "out[i] = 0.5f + "]
    adds: ["out[i] =", "out[i] +="]
    guards both by the width: ["y < height", "y < width && y * width + x < width * height"]
layer-norm:
  correct:
    in one pass: ["(in[c] - mean) * (in[c] - mean)", "in[c] * in[c]", "/ cols + eps", "/ cols - mean * mean + eps"]
    divides: ["rsqrtf(", "1 / sqrtf("]
  wrong:
    an int mean: ["float mean", "int mean"]
    divides by one fewer: ["/ cols + eps", "/ (cols - 1) + eps"]
    four trips: ["c < cols", "c < cols && c < 128"]
roots:
  correct:
    by pow: ["sqrt(a[i])", "pow(a[i], 0.5)"]
  wrong:
    in float: ["sqrt(", "sqrtf("]
    loses the sign: ["sqrt(a[i]) * b[i]", "sqrt(a[i] * b[i] * b[i])"]
halves:
  correct:
    multiplies in half:
      - "__half2float(m[r * cols + c]) * __half2float(v[c])"
      - "__half2float(__hmul(m[r * cols + c], v[c]))"
    sums in half: |
      int r = blockIdx.x * blockDim.x + threadIdx.x; half sum = 0.0f;
      for (int c = 0; c < cols; c++) sum = __hfma(m[r * cols + c], v[c], sum); out[r] = sum;
  wrong:
    an int sum: ["float sum", "int sum"]
gemm:
  correct:
    another tile: ["TILE 8", "TILE 16"]
    sums in the output: ["float sum = 0;", "float &sum = c[row * n + col]; sum = 0;"]
  wrong:
    no guard: ["if (row >= m || col >= n) return;", ""]
    as if square: ["row * k + j", "row * n + j"]
    loops over the wrong size: ["j < k", "j < m"]
power-of-two-sum:
  correct:
    folds in half: |
      extern __shared__ float s[]; int t = threadIdx.x; s[t] = in[t]; for (int d = n / 2; d; d /= 2) { __syncthreads();
      if (t < d) s[t] += s[t + d]; } if (t == 0) *out = s[0];
    clears and adds: if (threadIdx.x == 0) *out = 0; __syncthreads(); atomicAdd(out, in[threadIdx.x]);
  wrong:
    adds to what is there: atomicAdd(out, in[threadIdx.x]);
    one thread: if (threadIdx.x == 0) { float v = 0; for (int i = 0; i < n; i++) v += in[i]; *out = v; }
search:
  correct:
    bit by bit: |
      int i = blockIdx.x * blockDim.x + threadIdx.x, at = 0;
      for (int b = 1 << 20; b; b >>= 1) if (at + b <= n && keys[at + b - 1] < queries[i]) at += b; out[i] = at;
  wrong:
    takes the keys to count up: int i = blockIdx.x * blockDim.x + threadIdx.x; out[i] = min(n, queries[i]);
    or equal: ["< q", "<= q"]
keep-odd:
  correct:
    from the last:
      - "int i = blockIdx.x * blockDim.x + threadIdx.x;"
      - "int i = gridDim.x * blockDim.x - 1 - (blockIdx.x * blockDim.x + threadIdx.x);"
    by the low bit: ["in[i] % 2 == 1", "in[i] & 1"]
  wrong:
    keeps the index: ["] = in[i]", "] = i"]
matrix-struct:
  correct:
    as floats: |
      for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < 4 * m.rows * m.quads; i += gridDim.x * blockDim.x) ((float
        *)m.data)[i] *= -1;
  wrong:
    makes all negative: ["-v.y", "-fabsf(v.y)"]
    index in a byte: ["int i", "unsigned char i"]
row-sums:
  correct:
    keeps the starter's atomics: |
      for (int k = 0; k < 4; k++) atomicAdd(&out[blockIdx.x], in[blockIdx.x * 128 + 32 * k + threadIdx.x]);
  wrong:
    an int sum: ["float v", "int v"]
integrate:
  correct:
    in double: ["float sum", "double sum", "float x", "double x", "sum / steps", "(float)(sum / steps)"]
    an atomic for each step: ["sum += 4 / (1 + x * x);", "atomicAdd(area, 4 / (1 + x * x) / steps);"]
  wrong:
    one thread: |
      if (blockIdx.x + threadIdx.x) return; float sum = 0; for (int i = 0; i < steps; i++) {
      float x = (i + 0.5f) / steps; sum += 4 / (1 + x * x); } *area = sum / steps;
escape:
  correct:
    in double: ["float cr", "double cr", "float t", "double t"]
  wrong:
    counts in the output: ["] = k", "] += k"]
    no guard on y: [" || y >= height", ""]
square:
  correct:
    by pow: ["x[i] *= x[i]", "x[i] = powf(x[i], 2)"]
  wrong:
    no guard: ["if (i < n)", ""]
    a fixed size: ["i < n", "i < 128"]
in-german:
  correct:
    no guard: ["if (i < n)", ""]
  wrong:
    shifts an int: ["x[i] *= 2", "x[i] = (int)x[i] << 1"]
block-scan:
  correct:
    shuffles and a loop over warps: |
      __shared__ int s[8]; int t = threadIdx.x, i = blockIdx.x * 256 + t, own = in[i], v = own;
      for (int d = 1; d < 32; d *= 2) { int u = __shfl_up_sync(~0u, v, d); if (t % 32 >= d) v += u; }
      if (t % 32 == 31) s[t / 32] = v;
      __syncthreads(); if (t == 0) for (int w = 1; w < 8; w++) s[w] += s[w - 1];
      __syncthreads(); out[i] = v - own + (t >= 32 ? s[t / 32 - 1] : 0);
    sixteen stretches of sixteen: |
      __shared__ int s[256], ends[16]; int t = threadIdx.x, i = blockIdx.x * 256 + t, own = s[t] = in[i];
      __syncthreads();
      if (t < 16) { int v = 0; for (int k = 16 * t; k < 16 * t + 16; k++) s[k] = v += s[k]; ends[t] = v; }
      __syncthreads(); int v = s[t] - own; for (int k = 0; k < t / 16; k++) v += ends[k];
      out[i] = v;
    up and down a tree: |
      __shared__ int s[256]; int t = threadIdx.x; s[t] = in[blockIdx.x * 256 + t];
      for (int d = 1; d < 256; d *= 2) { __syncthreads(); int k = 2 * d * (t + 1) - 1; if (k < 256) s[k] += s[k - d]; }
      if (t == 0) s[255] = 0;
      for (int d = 128; d; d /= 2) {
        __syncthreads(); int k = 2 * d * (t + 1) - 1; if (k < 256) { int u = s[k - d]; s[k - d] = s[k]; s[k] += u; }
      }
      __syncthreads(); out[blockIdx.x * 256 + t] = s[t];
  wrong:
    leaves the first unwritten: ["out[i] =", "if (t) out[i] ="]
    one thread: |
      if (threadIdx.x) return;
      for (int k = blockIdx.x * 256, v = 0; k < blockIdx.x * 256 + 256; v += in[k++]) out[k] = v;
    every thread sums its prefix: |
      int i = blockIdx.x * 256 + threadIdx.x, v = 0; for (int k = blockIdx.x * 256; k < i; k++) v += in[k];
      out[i] = v;
block-sort:
  correct:
    by rank: |
      int t = threadIdx.x, rank = 0; float v = x[t];
      for (int k = 0; k < 64; k++) { float u = x[k]; rank += u < v || (u == v && k < t); }
      __syncthreads(); x[rank] = v;
    odd and even pairs: |
      int t = threadIdx.x;
      for (int k = 0; k < 64; k++) {
        if (t % 2 == k % 2 && t < 63) { float a = x[t], b = x[t + 1]; if (a > b) { x[t] = b; x[t + 1] = a; } }
        __syncthreads();
      }
  wrong:
    ints: ["__shared__ float", "__shared__ int"]
    one thread: |
      if (threadIdx.x) return;
      for (int i = 1; i < 64; i++) for (int k = i; k && x[k - 1] > x[k]; k--) { float u = x[k]; x[k] = x[k - 1];
      x[k - 1] = u; }
row-argmax:
  correct:
    starts from the first: ["float best = -INFINITY", "float best = in[blockIdx.x * cols]"]
  wrong:
    starts from 0: ["float best = -INFINITY", "float best = 0"]
    the last of a lane's ties: ["if (v > best) {", "if (v >= best) {"]
    four trips: ["c < cols", "c < cols && c < 128"]
float-bins:
  correct:
    by a tenth: ["in[i] / width", "in[i] * 0.1f"]
    cut down first: ["(int)(in[i] / width)", "(int)in[i] / 10"]
  wrong:
    rounded first: ["(int)(in[i] / width)", "min(9, (int)roundf(in[i]) / 10)"]
blur:
  correct:
    by the reciprocal: ["sum / count", "sum * (1.0f / count)"]
  wrong:
    an int sum: ["float sum", "int sum", "sum / count", "(float)sum / count"]
    every thread does its row: |
      int y = blockIdx.y * blockDim.y + threadIdx.y; if (y >= h) return;
      for (int x = 0; x < w; x++) {
        float sum = 0; int count = 0;
        for (int j = max(y - 1, 0); j < min(y + 2, h); j++)
          for (int i = max(x - 1, 0); i < min(x + 2, w); i++) { sum += in[j * w + i]; count++; }
        out[y * w + x] = sum / count;
      }
matrix-vector:
  correct:
    one warp: |
      if (threadIdx.x >= 32) return; float v = 0;
      for (int c = threadIdx.x; c < cols; c += 32) v += A[blockIdx.x * cols + c] * x[c];
      for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
      if (threadIdx.x == 0) y[blockIdx.x] = v;
  wrong:
    four trips: ["c < cols", "c < cols && c < 512"]
    one thread: |
      if (threadIdx.x) return; float v = 0;
      for (int c = 0; c < cols; c++) v += A[blockIdx.x * cols + c] * x[c];
      y[blockIdx.x] = v;
two-for-each:
  correct:
    neighbours in pairs: ["* B + t", "* B + 2 * t", "i + B", "i + 1"]
  wrong:
    guards only the second: ["(i < n ? in[i] : 0)", "in[i]"]
any-block:
  correct:
    room for the author's block:
      - "if (i < n) x[i] += 1;"
      - "__shared__ float s[128]; s[threadIdx.x] = 1; if (i < n) x[i] += s[threadIdx.x];"
  wrong:
    a fixed block size: ["blockDim.x", "128"]
sigmoid:
  correct:
    by tanh: ["1 / (1 + expf(-x[i]))", "0.5f + 0.5f * tanhf(x[i] / 2)"]
    by fast intrinsics: ["1 / (1 + expf(-x[i]))", "__fdividef(__expf(x[i]), 1 + __expf(x[i]))"]
  wrong:
    loses the sign: ["-x[i]", "-fabsf(x[i])"]
contains:
  correct:
    sets a bit: ["*found = 1", "atomicOr(found, 1)"]
  wrong:
    by magnitude: ["in[i] ==", "abs(in[i]) =="]
careless-square:
  correct:
    better than the solution: ["int v", "float v"]
