strided:
  title: A strided copy
  hint: Change the stride from 8 to 1, and watch the load's η.
  launch: strided_copy<<<64, 256>>>(iota(131072), zeros(16384), 8)
  source: |
    __global__ void strided_copy(const float *in, float *out, int stride) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        out[i] = in[i * stride];
    }

hello:
  title: Who am I?
  hint: Give the block 40 threads, and step through its second warp.
  launch: hello<<<2, 4>>>(zeros(128))
  source: |
    __global__ void hello(int *out) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        printf("block %d, thread %d: index %d\n", blockIdx.x, threadIdx.x, i);
        out[i] = i * i;
    }

transpose:
  title: Bank conflicts in a transpose
  hint: Pin this run, give each row of the tile 33 elements, and compare.
  launch: transpose<<<dim3(8, 8), dim3(32, 32)>>>(iota(65536), zeros(65536), 256)
  source: |
    __global__ void transpose(const float *in, float *out, int n) {
        __shared__ float tile[32][32];
        int x = threadIdx.x, y = threadIdx.y;
        int left = blockIdx.x * 32, top = blockIdx.y * 32;
        tile[y][x] = in[(top + y) * n + left + x];
        __syncthreads();
        out[(left + y) * n + top + x] = tile[x][y];
    }

reduction:
  title: A divergent reduction
  hint: Let the lowest threads do the adding, so that whole warps fall idle together.
  launch: block_sum<<<64, 256>>>(hashed(16384, 10), zeros(64))
  source: |
    __global__ void block_sum(const float *in, float *out) {
        __shared__ float part[256];
        int t = threadIdx.x;
        part[t] = in[blockIdx.x * 256 + t];
        for (int gap = 1; gap < 256; gap *= 2) {
            __syncthreads();
            if (t % (2 * gap) == 0)
                part[t] += part[t + gap];
        }
        if (t == 0)
            out[blockIdx.x] = part[0];
    }

particles:
  title: An array of structs
  hint: Pass x and vx as two arrays of floats instead.
  launch: drift<<<32, 256>>>(zeros(8192), 0.1f)
  source: |
    struct Particle { float x, y, z, vx, vy, vz; };

    __global__ void drift(Particle *particles, float dt) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        particles[i].x += particles[i].vx * dt;
    }

overrun:
  title: "Find the bug: the last block"
  hint: Four blocks of 256 threads cover more than 1,000 elements.
  launch: scale<<<4, 256>>>(iota(1000), 2.0f, 1000)
  source: |
    __global__ void scale(float *data, float factor, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        data[i] *= factor;
    }

race:
  title: "Find the bug: neighbours"
  hint: One line is missing.
  launch: smooth<<<4, 128>>>(hashed(512, 9), zeros(512))
  source: |
    __global__ void smooth(const float *in, float *out) {
        __shared__ float tile[128];
        int t = threadIdx.x, i = blockIdx.x * 128 + t;
        tile[t] = in[i];
        out[i] = 0.5f * (tile[t] + tile[(t + 1) % 128]);
    }
