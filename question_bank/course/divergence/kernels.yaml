- id: fix-even-odd-branch
  kind: kernel
  topic: divergence
  title: Sort the work by warp
  level: 3
  run: alternate<<<1, 64>>>(iota(64), zeros(64))
  prompt: >-
    Each even-numbered element of `in` should be squared, and each odd-numbered one should have 1 added, into the same
    place in `out`. There is one thread for each element, in 1D blocks whose size is a multiple of 64. The starter is
    correct, but its branch splits each warp. You may change which thread takes which element.


    **Target:** no branch splits a warp. A `?:` that does floating-point arithmetic in its arms counts as a branch.
  starter: |
    __global__ void alternate(const float *in, float *out) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i % 2 == 0)
            out[i] = in[i] * in[i];
        else
            out[i] = in[i] + 1.0f;
    }
  solution: |
    __global__ void alternate(const float *in, float *out) {
        int thread = blockIdx.x * blockDim.x + threadIdx.x;
        int warp = thread / 32, lane = thread % 32;
        // Of each pair of warps, the first takes 32 even elements and the second the odd ones between them.
        int i = (warp / 2) * 64 + 2 * lane + warp % 2;
        if (i % 2 == 0)
            out[i] = in[i] * in[i];
        else
            out[i] = in[i] + 1.0f;
    }
  hidden:
    - alternate<<<3, 128>>>(hashed(384, 29), zeros(384))
    - alternate<<<2, 192>>>(hashed(384, 13), zeros(384))
  targets:
    - counters.divergent_branches == 0
  hints:
    - The branch can stay, if all the lanes of a warp get elements of the same kind.
    - 'Share each 64 elements between two warps: the even ones to one, and the odd ones to the other.'
  explanation: >-
    Once each warp holds one kind of element, the test is a [uniform branch](term:uniform-branch). The price is a stride
    of 2 in memory, so this pays when the two paths are long. For paths as short as these,
    [predication](term:predication) or branch-free arithmetic does better.
