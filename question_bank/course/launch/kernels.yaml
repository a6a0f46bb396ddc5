- id: write-vector-add
  kind: kernel
  topic: launch
  title: Add two vectors
  level: 1
  run: add<<<2, 64>>>(iota(100), hashed(100, 9), zeros(100), 100)
  prompt: >-
    Set `out[i] = a[i] + b[i]` for each `i` below `n`. The launch is 1D, with at least `n` threads in all, and each
    array holds exactly `n` floats. The number of blocks, their size and `n` vary between launches.
  starter: |
    __global__ void add(const float *a, const float *b, float *out, int n) {
        // Find this thread's element, and add it if it exists.
    }
  solution: |
    __global__ void add(const float *a, const float *b, float *out, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n)
            out[i] = a[i] + b[i];
    }
  hidden:
    - add<<<5, 32>>>(hashed(131, 53), hashed(131, 17), hashed(131, 7), 131)
    - add<<<2, 96>>>(hashed(192, 31), iota(192), hashed(192, 5), 192)
    - add<<<4, 128>>>(hashed(201, 97), hashed(201, 29), hashed(201, 3), 201)
  hints:
    - Skip the threads of all the earlier blocks, then add this thread's place in its own.
    - Some threads have no element. Keep them away from memory.
  explanation: >-
    Each thread works out its [global index](term:global-index), and a [guard](term:guard) turns away those past the
    end.

- id: write-grid-stride
  kind: kernel
  topic: launch
  title: More elements than threads
  level: 2
  run: scale<<<2, 32>>>(iota(2010), 3.0f, 2010)
  prompt: >-
    Multiply each of the `n` floats in `data` by `factor`, in place. The starter misses elements when the grid has fewer
    than `n` threads. Make it right for any `n`, and any 1D launch whose block size is a multiple of 32.


    **Target:** neighbouring threads take neighbouring elements, so that at least 80% of the bytes fetched are used
    ([η](term:efficiency) in the line model).
  starter: |
    __global__ void scale(float *data, float factor, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n)
            data[i] *= factor;
    }
  solution: |
    __global__ void scale(float *data, float factor, int n) {
        int step = gridDim.x * blockDim.x;
        for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += step)
            data[i] *= factor;
    }
  hidden:
    - scale<<<3, 64>>>(hashed(2100, 41), 0.5f, 2100)
    - scale<<<4, 64>>>(hashed(125, 23), 2.0f, 125)
  targets:
    - loads.line_efficiency >= 0.8
  hints:
    - Give each thread a loop.
    - If each thread steps by the number of threads in the grid, neighbours stay side by side.
  explanation: >-
    A [grid-stride loop](term:grid-stride-loop) covers any `n` with any grid. Giving each thread a contiguous chunk
    would be correct too, but would put neighbouring lanes far apart, and lose [coalescing](term:coalescing).

- id: write-image-flip
  kind: kernel
  topic: launch
  title: Flip an image
  level: 2
  run: flip<<<dim3(2, 2), dim3(8, 4)>>>(iota(60), zeros(60), 12, 5)
  prompt: >-
    `in` is an image of `width` × `height` floats, stored row after row. Write it to `out` upside down: row `y` of `out`
    is row `height - 1 - y` of `in`. Grid and blocks are 2D, with at least `width` threads along x and `height` along y.
    The sizes vary between launches.
  starter: |
    __global__ void flip(const float *in, float *out, int width, int height) {
        // Find this thread's pixel, and copy it if it exists.
    }
  solution: |
    __global__ void flip(const float *in, float *out, int width, int height) {
        int x = blockIdx.x * blockDim.x + threadIdx.x;
        int y = blockIdx.y * blockDim.y + threadIdx.y;
        if (x < width && y < height)
            out[y * width + x] = in[(height - 1 - y) * width + x];
    }
  hidden:
    - flip<<<dim3(1, 3), dim3(16, 4)>>>(hashed(77, 61), zeros(77), 7, 11)
    - flip<<<dim3(3, 1), dim3(8, 8)>>>(hashed(192, 89), zeros(192), 24, 8)
    - flip<<<dim3(3, 4), dim3(8, 4)>>>(hashed(90, 83), zeros(90), 10, 9)
  hints:
    - Work out a global index for each axis.
    - Pixel (`x`, `y`) is element `y * width + x`. The grid can overhang in both directions.
  explanation: Each axis has its own [global index](term:global-index), and its own half of the [guard](term:guard).
