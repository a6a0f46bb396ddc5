__global__ void uneven_arms(float *x, int limit) {
  int t = threadIdx.x;
  float v = x[t];
  if (t < limit) {
    v = sinf(v);  // A
    v = cosf(v);  // B
    v = sinf(v);  // C
  } else {
    v = tanf(v);  // D
  }
  x[t] = v;
}
