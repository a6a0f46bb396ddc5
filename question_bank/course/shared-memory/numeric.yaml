- id: bank-conflict-of-a-stride
  kind: numeric
  topic: shared-memory
  title: Bank conflicts from a stride
  level: 1
  variants: 12
  given:
    stride: [2, 3, 6, 10, 12, 20, 24, 28, 32, 40, 48, 64]
  source: |
    __global__ void spread(float *out, int stride) {
      __shared__ float s[2048];
      int t = threadIdx.x;
      s[t * stride] = t;
      __syncthreads();
      out[t] = s[t * stride];
    }
  run: spread<<<1, 32>>>(zeros(32), @{stride})
  prompt: |
    One warp of 32 threads runs this kernel with `stride` = @{stride}. Shared memory has 32 banks, each 4 bytes wide.

    @{kernel}

    What is the degree of the bank conflict when it reads `s`? That is the number of passes, so 1 means no conflict.
  answer: shared_loads.conflict_degree
  unit: count
  explanation: |
    The degree is $\gcd(\text{stride}, 32)$, so every odd stride is free of [conflicts](term:bank-conflict). An H100
    slows down almost exactly by the degree. See [Shared memory and barriers](lesson:shared-memory).

- id: bank-conflict-down-a-column
  kind: numeric
  topic: shared-memory
  title: A column of a tile, and padding
  level: 2
  variants: 12
  given:
    width: [12, 17, 18, 20, 24, 32, 33, 34, 36, 40, 48, 64]
  source: |
    __global__ void column(float *out) {
      __shared__ float tile[32][@{width}];
      int t = threadIdx.x;
      tile[t][5] = t;
      __syncthreads();
      out[t] = tile[t][5];
    }
  run: column<<<1, 32>>>(zeros(32))
  prompt: |
    One warp of 32 threads runs this kernel. Shared memory has 32 banks, each 4 bytes wide.

    @{kernel}

    How many passes through the banks does its read of `tile` take?
  answer: shared_loads.wavefronts
  explanation: |
    Going down a column steps by the width of a row. [Padding](term:padding) the rows to an odd width, as in
    `tile[32][33]`, puts every element of a column in a different bank. See
    [Shared memory and barriers](lesson:shared-memory).

- id: bank-conflict-with-shared-words
  kind: numeric
  topic: shared-memory
  title: The same word, or the same bank?
  level: 2
  variants: 12
  given:
    row:
      - {group: 32, stride: 32}
      - {group: 4, stride: 1}
      - {group: 8, stride: 33}
      - {group: 16, stride: 32}
      - {group: 11, stride: 32}
      - {group: 8, stride: 32}
      - {group: 4, stride: 32}
      - {group: 2, stride: 32}
      - {group: 4, stride: 16}
      - {group: 2, stride: 16}
      - {group: 2, stride: 4}
      - {group: 4, stride: 8}
  source: |
    __global__ void share(float *out, int group, int stride) {
      __shared__ float s[512];
      int t = threadIdx.x;
      if (t % group == 0) s[t / group * stride] = t;
      __syncthreads();
      out[t] = s[t / group * stride];
    }
  run: share<<<1, 32>>>(zeros(32), @{row.group}, @{row.stride})
  prompt: |
    One warp of 32 threads runs this kernel with `group` = @{row.group} and `stride` = @{row.stride}. Shared memory has 32
    banks, each 4 bytes wide.

    @{kernel}

    How many passes through the banks does the read of `s` in the last line take?
  answer: shared_loads.wavefronts
  explanation: |
    One word is [broadcast](term:broadcast) to any number of lanes in a single pass. A conflict takes *different*
    words in one bank. See [Shared memory and barriers](lesson:shared-memory).

- id: loads-saved-by-a-stencil-tile
  kind: numeric
  topic: shared-memory
  title: Loads that a tile saves
  level: 2
  variants: 12
  given:
    threads: [16, 32, 48, 64]
    taps: [3, 5, 7]
  source: |
    __global__ void blur(const float *in, float *out, int taps) {
      __shared__ float tile[80];
      int t = threadIdx.x;
      for (int i = t; i < blockDim.x + taps - 1; i += blockDim.x)
        tile[i] = in[i];
      __syncthreads();
      float sum = 0.0f;
      for (int k = 0; k < taps; k++) sum += tile[t + k];
      out[t] = sum;
    }
  run: blur<<<1, @{threads}>>>(iota(80), zeros(@{threads}), @{taps})
  prompt: |
    One block of @{threads} threads runs this kernel with `taps` = @{taps}.

    @{kernel}

    A version without the tile reads `in[t + k]` in the second loop. Counting one load for each float that a thread
    reads, how many fewer loads from global memory does the tiled version make?
  answer: tile.loads_saved
  mistakes:
    - name: forgot the halo
      answer: threads * taps - threads
      say: '@{yours} fills the tile with one float a thread. The last threads also need the @{taps - 1} floats past the block''s end.'
  explanation: |
    [Tiling](term:tiling) pays when several threads need the same data. The [barrier](term:barrier) makes sure that
    the tile is full before anyone reads it. See [Shared memory and barriers](lesson:shared-memory).

- id: loads-saved-by-a-matmul-tile
  kind: numeric
  topic: shared-memory
  title: Tiling a matrix product
  level: 3
  variants: 12
  given:
    T: [3, 4, 5, 6]
    rounds: [1, 2, 3]
  derive:
    k: T * rounds
  run: tiled_matmul<@{T}><<<1, dim3(@{T}, @{T})>>>(iota(@{T * k}), iota(@{T * k}), zeros(@{T * T}), @{k})
  prompt: |
    One block of `dim3(@{T}, @{T})` threads runs this kernel with `T` = @{T} and `k` = @{k}.

    @{kernel}

    Without the tiles, every read of `sa` or `sb` would be a load from global memory. Counting one load for each float
    that a thread reads, how many global loads do the tiles save in this block?
  answer: tile.loads_saved
  explanation: |
    Each float that is loaded is read by a whole row or column of @{T} threads, so global loads fall by a factor of
    @{tile.reuse}: the width of the tile. See [Shared memory and barriers](lesson:shared-memory).

- id: bank-conflict-in-a-reduction
  kind: numeric
  topic: shared-memory
  title: A reduction with a growing stride
  level: 3
  variants: 12
  given:
    step: [1, 2, 4, 8, 16, 32]
    n: [64, 128, 256, 512]
  require: n / (2 * step) <= 64 and n / (2 * step) >= 2
  source: |
    __global__ void fold(const float *in, int n, int step) {
      __shared__ float s[512];
      for (int j = threadIdx.x; j < n; j += 64) s[j] = in[j];
      __syncthreads();
      int i = 2 * step * threadIdx.x;
      if (i < n)
        s[i] += s[i + step];
    }
  run: fold<<<1, 64>>>(iota(@{n}), @{n}, @{step})
  prompt: |
    One block of 64 threads runs this round of a tree reduction with `n` = @{n} and `step` = @{step}. Shared memory has 32
    banks, each 4 bytes wide.

    @{kernel}

    How many passes through the banks does the *store* to `s[i]` in the last line take, over the whole block?
  answer: line(7).shared_stores.wavefronts
  explanation: |
    The active threads are neighbours, which avoids divergence, but their words are @{2 * step} apart. A
    [reduction](term:reduction) that uses `s[t] += s[t + step]` and halves `step` has neither fault. See
    [Shared memory and barriers](lesson:shared-memory).

- id: lane-efficiency-of-a-reduction-round
  kind: numeric
  topic: shared-memory
  title: Idle lanes in a reduction
  level: 3
  variants: 12
  given:
    step: [2, 4, 8, 16, 32, 64]
  source: |
    __global__ void fold(const float *in, int step) {
      __shared__ float s[128];
      int t = threadIdx.x;
      s[t] = in[t];
      __syncthreads();
      if (@{test})
        s[t] += s[t + step];
    }
  run: fold<<<1, 128>>>(iota(128), @{step})
  cases:
    - {name: interleaved, given: {test: 't % (2 * step) == 0'}}
    - {name: packed, given: {test: t < step}}
  prompt: |
    One block of 128 threads runs this round of a reduction with `step` = @{step}.

    @{kernel}

    Take only the warps that execute the addition. What share of their lanes is active while they do?
  answer: line(7).lane_efficiency
  explanation: |
    `t % (2 * step) == 0` scatters the active threads over the warps, while `t < step` packs them into as few as
    possible and lets the other warps skip the line. See [Shared memory and barriers](lesson:shared-memory).

- id: bank-passes-in-a-2d-block
  kind: numeric
  topic: shared-memory
  title: A transposed tile in a 2D block
  level: 3
  variants: 12
  given:
    x: [8, 16, 32]
    width: [32, 33, 36, 40, 48]
  derive:
    y: 32 / x
  source: |
    __global__ void flip(const float *in, float *out) {
      __shared__ float tile[32][@{width}];
      int x = threadIdx.x, y = threadIdx.y;
      tile[x][y] = in[y * 32 + x];
      __syncthreads();
      out[y * 32 + x] = tile[blockDim.x - 1 - x][y];
    }
  run: flip<<<1, dim3(@{x}, @{y})>>>(iota(128), zeros(128))
  prompt: |
    One block of shape `dim3(@{x}, @{y})`, which is one warp, runs this kernel. Shared memory has 32 banks, each 4 bytes
    wide.

    @{kernel}

    How many passes through the banks does its store to `tile` take?
  answer: shared_stores.wavefronts
  hints:
    - '`tile[x][y]` is word `x * width + y`, and its bank is that modulo 32.'
    - List the banks for each y in turn. Find the bank that gets the most words.
  explanation: |
    `tile[x][y]` is word $@{width}x + y$. The best [padding](term:padding) depends on the block's shape, because a warp
    may span several rows of the block. See [Shared memory and barriers](lesson:shared-memory).
