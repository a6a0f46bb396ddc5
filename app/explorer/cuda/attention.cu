// One warp a query. Keys come 32 at a time, and the softmax
// is rescaled as it goes, so no score is ever stored.
// A warp with no query only helps to load the tiles.
__global__ void attention(const float *qkv, float *out,
                          int first, int tokens, int width) {
  __shared__ float ks[32][33], vs[32][32];
  int lane = threadIdx.x, col = blockIdx.y * 32 + lane;
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  bool idle = first + row >= tokens;
  float q = idle ? 0.0f : qkv[(first + row) * 3 * width + col];
  float top = -1e30f, total = 0.0f, sum = 0.0f;
  for (int base = 0; base < tokens; base += 32) {
    __syncthreads();
    for (int r = threadIdx.y; r < 32; r += blockDim.y) {
      int at = (base + r) * 3 * width + col;
      ks[r][lane] = qkv[at + width];
      vs[r][lane] = qkv[at + 2 * width];
    }
    __syncthreads();
    if (idle) continue;
    float s = 0.0f;
    for (int d = 0; d < 32; ++d)
      s += __shfl_sync(~0u, q, d) * ks[lane][d];
    s = base + lane <= first + row ? s * 0.17677670f : -1e30f;
    float peak = fmaxf(top, s);
    for (int gap = 16; gap > 0; gap /= 2)
      peak = fmaxf(peak, __shfl_xor_sync(~0u, peak, gap));
    float p = __expf(s - peak), fade = __expf(top - peak);
    top = peak;
    total = total * fade + p;
    sum *= fade;
    for (int t = 0; t < 32; ++t)
      sum += __shfl_sync(~0u, p, t) * vs[t][lane];
  }
  if (idle) return;
  for (int gap = 16; gap > 0; gap /= 2)
    total += __shfl_xor_sync(~0u, total, gap);
  out[row * width + col] = sum / total;
}
