- id: lines-of-a-strided-read
  kind: numeric
  topic: coalescing
  title: Lines that a warp touches
  level: 1
  variants: 12
  given:
    stride: [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 32, 64]
  run: strided_read<<<1, 32>>>(iota(2048), zeros(32), @{stride}, 0)
  prompt: |
    One warp of 32 threads runs this kernel with `stride` = @{stride} and `offset` = 0. `in` starts on a 128-byte
    boundary.

    @{kernel}

    How many 128-byte lines does its load of `in` touch?
  answer: loads.lines
  explanation: |
    The hardware looks at the addresses of a whole warp together, and makes one [transaction](term:transaction) for
    each [line](term:cache-line) among them. See [Coalescing](lesson:coalescing).

- id: efficiency-of-a-strided-read
  kind: numeric
  topic: coalescing
  title: η of a strided read
  level: 1
  variants: 16
  given:
    row:
      - {stride: 1, offset: 0}
      - {stride: 2, offset: 0}
      - {stride: 8, offset: 0}
      - {stride: 1, offset: 8}
      - {stride: 2, offset: 8}
      - {stride: 3, offset: 8}
      - {stride: 4, offset: 16}
      - {stride: 8, offset: 16}
      - {stride: 10, offset: 0}
      - {stride: 12, offset: 0}
      - {stride: 16, offset: 0}
      - {stride: 20, offset: 0}
      - {stride: 24, offset: 0}
      - {stride: 32, offset: 0}
      - {stride: 32, offset: 1}
      - {stride: 64, offset: 0}
  run: strided_read<<<1, 32>>>(iota(2048), zeros(32), @{row.stride}, @{row.offset})
  prompt: |
    One warp of 32 threads runs this kernel with `stride` = @{row.stride} and `offset` = @{row.offset}. `in` starts on a
    128-byte boundary.

    @{kernel}

    In the line model, where memory moves in whole 128-byte lines, what is the efficiency η of its load of `in`?
  answer: loads.line_efficiency
  explanation: |
    η has no unit: it is bytes over bytes. In the line model it is at its worst, 1/32, once every lane has a line to
    itself. See
    [Coalescing](lesson:coalescing).

- id: bytes-moved-by-a-strided-read
  kind: numeric
  topic: coalescing
  title: Bytes asked for and bytes moved
  level: 1
  variants: 12
  given:
    threads: [12, 20, 24, 32]
    stride: [3, 12, 16, 32, 40]
  run: strided_read<<<1, @{threads}>>>(iota(2048), zeros(32), @{stride}, 0)
  prompt: |
    One block of @{threads} threads runs this kernel with `stride` = @{stride} and `offset` = 0. `in` starts on a 128-byte
    boundary.

    @{kernel}

    In the line model, where memory moves in whole 128-byte lines, how many bytes does its load of `in` move?
  answer: loads.line_bytes
  explanation: |
    The threads asked for only @{4 * threads} bytes. See [Coalescing](lesson:coalescing).

- id: sectors-of-a-strided-read
  kind: numeric
  topic: coalescing
  title: Sectors that a warp touches
  level: 2
  variants: 12
  given:
    stride: [1, 2, 3, 4, 6, 16]
    offset: [0, 3, 6, 8]
  run: strided_read<<<1, 32>>>(iota(1024), zeros(32), @{stride}, @{offset})
  prompt: |
    One warp of 32 threads runs this kernel with `stride` = @{stride} and `offset` = @{offset}. `in` starts on a 128-byte
    boundary.

    @{kernel}

    How many 32-byte sectors does its load of `in` touch?
  answer: loads.sectors
  explanation: |
    A profiler reports this as sectors per request. For a full warp of floats, 4 is perfect and 32 is the worst. See
    [Coalescing](lesson:coalescing).

- id: sector-efficiency-of-a-strided-read
  kind: numeric
  topic: coalescing
  title: η in the sector model
  level: 2
  variants: 12
  given:
    row:
      - {stride: 1, offset: 1}
      - {stride: 1, offset: 8}
      - {stride: 2, offset: 0}
      - {stride: 2, offset: 3}
      - {stride: 3, offset: 4}
      - {stride: 3, offset: 16}
      - {stride: 4, offset: 8}
      - {stride: 4, offset: 6}
      - {stride: 5, offset: 8}
      - {stride: 6, offset: 16}
      - {stride: 16, offset: 0}
      - {stride: 32, offset: 0}
  run: strided_read<<<1, 32>>>(iota(1024), zeros(32), @{row.stride}, @{row.offset})
  prompt: |
    One warp of 32 threads runs this kernel with `stride` = @{row.stride} and `offset` = @{row.offset}. `in` starts on a
    128-byte boundary.

    @{kernel}

    In the sector model, where memory moves in whole 32-byte sectors, what is the efficiency η of its load of `in`?
  answer: loads.sector_efficiency
  explanation: |
    At stride 32 the line model gives 32× the traffic, and the sector model 8×. An H100 measures 18× the time,
    mostly because its DRAM sends sectors in pairs. See
    [Coalescing](lesson:coalescing).

- id: lines-of-a-misaligned-read
  kind: numeric
  topic: coalescing
  title: A read that starts off a boundary
  level: 2
  variants: 12
  given:
    threads: [32, 64, 96, 128, 160]
    offset: [1, 8, 20, 32, 33]
  run: strided_read<<<1, @{threads}>>>(iota(256), zeros(@{threads}), 1, @{offset})
  prompt: |
    One block of @{threads} threads runs this kernel with `stride` = 1 and `offset` = @{offset}. `in` starts on a 128-byte
    boundary.

    @{kernel}

    Each warp's load takes one transaction for every 128-byte line that it touches. How many transactions do the
    block's loads of `in` take in all?
  answer: loads.lines
  explanation: |
    Neighbouring addresses are not enough: [alignment](term:alignment) counts too. The line model overstates it,
    though. An offset costs each warp at most one more sector, and none if it is a multiple of 8 floats. See
    [Coalescing](lesson:coalescing).

- id: efficiency-of-a-shared-address
  kind: numeric
  topic: coalescing
  title: When lanes share an address
  level: 2
  variants: 12
  given:
    row:
      - {group: 32, stride: 1}
      - {group: 32, stride: 32}
      - {group: 4, stride: 1}
      - {group: 16, stride: 32}
      - {group: 11, stride: 32}
      - {group: 8, stride: 32}
      - {group: 8, stride: 16}
      - {group: 4, stride: 16}
      - {group: 4, stride: 32}
      - {group: 2, stride: 32}
      - {group: 3, stride: 32}
      - {group: 2, stride: 16}
  source: |
    __global__ void look_up(const float *in, float *out,
                            int group, int stride) {
      int t = threadIdx.x;
      out[t] = in[t / group * stride];
    }
  run: look_up<<<1, 32>>>(iota(512), zeros(32), @{row.group}, @{row.stride})
  prompt: |
    One warp of 32 threads runs this kernel with `group` = @{row.group} and `stride` = @{row.stride}. `in` starts on a
    128-byte boundary.

    @{kernel}

    In the line model (128-byte lines), what is the efficiency η of its load of `in`? Every lane's 4 bytes count as
    useful, even if another lane reads them too.
  answer: loads.line_efficiency
  explanation: |
    Reading one address in many lanes is a [broadcast](term:broadcast). It is not the same as coalescing, but it is
    just as cheap: what costs is the number of different lines. See [Coalescing](lesson:coalescing).

- id: efficiency-of-one-field-of-a-struct
  kind: numeric
  topic: coalescing
  title: One field of an array of structs
  level: 2
  variants: 12
  given:
    others: [1, 2, 3, 8, 9, 11, 13, 15, 19, 23, 31, 39]
  source: |
    struct Particle { float mass; float rest[@{others}]; };

    __global__ void masses(const Particle *p, float *out) {
      out[threadIdx.x] = p[threadIdx.x].mass;
    }
  run: masses<<<1, 32>>>(iota(@{32 * (others + 1)}), zeros(32))
  prompt: |
    One warp of 32 threads runs this kernel. `p` starts on a 128-byte boundary.

    @{kernel}

    In the line model (128-byte lines), what is the efficiency η of its load?
  answer: loads.line_efficiency
  explanation: |
    The index is just `threadIdx.x`, but a `Particle` is @{4 * (others + 1)} bytes, so this is a strided read. With the
    masses in an array of their own, a [structure of arrays](term:aos-and-soa), η would be 100%. See
    [Coalescing](lesson:coalescing).

- id: effective-bandwidth-of-a-strided-read
  kind: numeric
  topic: coalescing
  title: Effective bandwidth
  level: 2
  variants: 12
  given:
    gpu: [t4, v100, a100, rtx4090, h100]
    stride: [4, 9, 20, 24, 64]
  device: '@{gpu}'
  run: strided_read<<<1, 32>>>(iota(2048), zeros(32), @{stride}, 0)
  prompt: |
    The @{device(gpu).name}'s memory has a peak bandwidth of @{device(gpu).bandwidth} GB/s. In a large kernel, every warp
    reads 32 floats that are @{stride} elements apart, starting on a 128-byte boundary, and uses nothing else in those
    lines.

    In the sector model (32-byte sectors), what is the effective bandwidth of these loads, in GB/s?
  answer: loads.sector_bandwidth
  explanation: |
    Memory is as busy as ever, but mostly with bytes that nobody wants. η is the ratio, and effective bandwidth is the
    rate. Take it as an upper bound: an H100 comes within 6% of it at strides of 2, 4 and 8, and gets about half of it at
    16 and 32, because its DRAM sends sectors in pairs. See [Coalescing](lesson:coalescing).

- id: sectors-by-element-size
  kind: numeric
  topic: coalescing
  title: Elements that are not floats
  level: 2
  variants: 12
  given:
    element: [{type: char, size: 1}, {type: short, size: 2}, {type: double, size: 8}]
    stride: [1, 2, 3, 5, 6]
  source: |
    __global__ void pick(const @{element.type} *in, @{element.type} *out, int stride) {
      out[threadIdx.x] = in[threadIdx.x * stride];
    }
  run: pick<<<1, 32>>>(zeros(256), zeros(32), @{stride})
  prompt: |
    One warp of 32 threads runs this kernel with `stride` = @{stride}. `sizeof(@{element.type})` is @{element.size}, and
    `in` starts on a 128-byte boundary.

    @{kernel}

    How many 32-byte sectors does its load of `in` touch?
  answer: loads.sectors
  mistakes:
    - name: took every element for 4 bytes
      answer: 4 * stride
      say: '@{yours} would be right for floats. Addresses are in bytes, so the size of the element matters.'
  explanation: |
    A [stride](term:stride) is counted in elements, but sectors in bytes. See [Coalescing](lesson:coalescing).

- id: requests-of-a-guarded-kernel
  kind: numeric
  topic: coalescing
  title: Requests belong to warps
  level: 1
  variants: 12
  given:
    n: [20, 33, 70, 100, 130, 161, 200]
    threads: [128, 256]
  derive:
    blocks: ceil(n / threads)
  source: |
    __global__ void add(const float *a, const float *b,
                        float *sum, int n) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) sum[i] = a[i] + b[i];
    }
  run: add<<<@{blocks}, @{threads}>>>(iota(@{n}), iota(@{n}), zeros(@{n}), @{n})
  prompt: |
    This kernel is launched with `<<<@{blocks}, @{threads}>>>` and `n` = @{n}.

    @{kernel}

    The memory system gets one request each time that a warp executes a load. How many load requests does it get?
  answer: loads.requests
  mistakes:
    - name: charged warps that skip the code
      answer: 2 * launch.warps
      say: '@{yours} includes warps that lie wholly past `n`. They have no active lane, and skip the loads.'
    - name: counted one of the two loads
      answer: ceil(n / 32)
      say: '@{yours} counts one load for each warp. `a[i]` and `b[i]` are two.'
  pictures: [loads.lines]
  explanation: |
    [Coalescing](term:coalescing) happens within one request, so it is a property of a warp, and never of a single
    thread. See [Coalescing](lesson:coalescing).

- id: lines-of-a-transposed-store
  kind: numeric
  topic: coalescing
  title: Writing down the columns
  level: 3
  variants: 12
  given:
    x: [8, 16, 32]
    warps: [1, 2, 3, 4]
    height: [8, 16, 32]
  derive:
    y: 32 * warps / x
    each: x * height / 32
  # At a height of 32, lines and sectors are as many, so those variants are few. The loads must give another count.
  require: [y <= height, height < 32 or warps == 3, each > 32 / x]
  source: |
    __global__ void transpose(const float *in, float *out) {
      int x = threadIdx.x, y = threadIdx.y;
      out[x * @{height} + y] = in[y * 32 + x];
    }
  run: transpose<<<1, dim3(@{x}, @{y})>>>(iota(@{32 * height}), zeros(@{32 * height}))
  prompt: |
    One block of shape `dim3(@{x}, @{y})` runs this kernel on a corner of a matrix that is 32 floats wide and
    @{height} high. Both arrays start on a 128-byte boundary.

    @{kernel}

    Each warp's store takes one transaction for every 128-byte line that it touches. How many transactions do the
    block's stores to `out` take in all?
  answer: stores.lines
  hints:
    - A warp is 32 threads in a row, with x changing fastest. Which values of x and y does one warp hold?
    - Each value of x is a different row of `out`, and rows are @{4 * height} bytes apart. How many rows fit in a line?
  mistakes:
    - name: counted the loads
      answer: loads.lines
      say: '@{yours} is the count for the loads, which run along rows. In the store, x picks the row.'
  explanation: |
    A warp holds @{x} values of x, and so writes to @{x} rows of `out`, which lie in @{each} lines.
    The block's loads take only @{loads.lines}. A [tile in shared memory](lesson:shared-memory) lets both sides run
    along rows. See [Coalescing](lesson:coalescing).

- id: lines-when-each-thread-takes-a-chunk
  kind: numeric
  topic: coalescing
  title: Chunks or interleaving
  level: 3
  variants: 12
  given:
    row:
      - {count: 2, index: t * count + k}
      - {count: 3, index: t * count + k}
      - {count: 4, index: t * count + k}
      - {count: 5, index: t * count + k}
      - {count: 6, index: t * count + k}
      - {count: 7, index: t * count + k}
      - {count: 8, index: t * count + k}
      - {count: 10, index: t * count + k}
      - {count: 4, index: k * 32 + t}
      - {count: 6, index: k * 32 + t}
      - {count: 8, index: k * 32 + t}
      - {count: 10, index: k * 32 + t}
  source: |
    __global__ void sums(const float *in, float *out, int count) {
      int t = threadIdx.x;
      float sum = 0.0f;
      for (int k = 0; k < count; k++)
        sum += in[@{row.index}];
      out[t] = sum;
    }
  run: sums<<<1, 32>>>(iota(320), zeros(32), @{row.count})
  prompt: |
    One warp of 32 threads runs this kernel with `count` = @{row.count}. `in` starts on a 128-byte boundary.

    @{kernel}

    Each round's load takes one transaction for every 128-byte line that it touches, and nothing is cached. How many
    transactions do all the loads of `in` take?
  answer: loads.lines
  hints: ['Fix `k`, and compare the addresses of neighbouring lanes.', Count the lines for one round. Then add up the rounds.]
  explanation: |
    What counts is how far apart the *lanes* are in one round, not how one thread moves from round to round.
    `t * count + k` gives each thread a chunk, which suits a CPU. A warp wants `k * 32 + t`. See
    [Coalescing](lesson:coalescing).
