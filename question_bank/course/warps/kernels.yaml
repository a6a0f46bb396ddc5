- id: write-warp-sum
  kind: kernel
  topic: warps
  title: Sum a warp with shuffles
  level: 3
  run: warp_sums<<<1, 64>>>(iota(64), zeros(2))
  prompt: >-
    `in` has one float for each thread of a 1D launch, whose blocks are whole warps and have up to 256 threads. Set
    `out[w]` to the sum of `in[32 * w]` to `in[32 * w + 31]`. The starter is correct, but leaves 31 lanes idle.


    `__shfl_down_sync(0xffffffff, v, d)` returns the `v` of the lane `d` places higher, and must be called by all 32
    lanes.


    **Target:** one global load request for each warp, and no atomics.
  starter: |
    __global__ void warp_sums(const float *in, float *out) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i % 32 == 0) {
            float sum = 0.0f;
            for (int k = 0; k < 32; k++)
                sum += in[i + k];
            out[i / 32] = sum;
        }
    }
  solution: |
    __global__ void warp_sums(const float *in, float *out) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        float sum = in[i];
        for (int distance = 16; distance > 0; distance /= 2)
            sum += __shfl_down_sync(0xffffffff, sum, distance);
        if (i % 32 == 0)
            out[i / 32] = sum;
    }
  hidden:
    - warp_sums<<<2, 96>>>(hashed(192, 37), hashed(6, 11))
    - warp_sums<<<3, 256>>>(hashed(768, 101), hashed(24, 11))
  targets:
    - loads.requests <= launch.warps
    - counters.global_atomic_requests + counters.shared_atomic_requests == 0
  hints:
    - Let each lane load its own element.
    - Add the value from 16 lanes up, then 8, 4, 2 and 1. Which lane ends with the whole sum?
  explanation: >-
    Five [shuffles](term:shuffle) make a [reduction](term:reduction) tree within the [warp](term:warp), from register to
    register. Lane 0 ends with the sum.
