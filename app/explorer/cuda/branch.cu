// sinf and cosf are long enough to stay a real branch.
__global__ void branch(const float *in, float *out,
                       int group) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = in[i];
  if (i / group % 2 == 0) {
    x = sinf(x);
  } else {
    x = cosf(x);
  }
  out[i] = x;
}
