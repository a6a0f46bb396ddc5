// The counters of neighbouring bins are `gap` ints apart.
__global__ void histogram(const int *in, int *out,
                          int bins, int gap) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int bin = in[i] % bins;
  atomicAdd(&out[bin * gap], 1);
}
