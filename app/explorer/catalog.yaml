# Every scene. `build` names a function of this package, which is called with the device and each option's value.
# An option lists its values, or maps them to labels. The first is the default, unless one is named.

- id: malloc
  group: From the host
  title: cudaMalloc
  about: Reserving device memory is bookkeeping. Nothing is copied, and nothing is cleared.
  build: host_scenes.malloc
  note: &allocation The model charges an allocation one call's time. A real one takes longer.
  options:
    mib: &sizes {label: Size, choices: {1: 1 MiB, 16: 16 MiB, 256: 256 MiB}, default: 16}

- id: malloc-host
  group: From the host
  title: cudaMallocHost
  about: Pinned pages cannot be moved or swapped out, so a copy engine can read them by itself.
  build: host_scenes.malloc_host
  note: *allocation
  options:
    mib: *sizes

- id: memcpy
  group: From the host
  title: cudaMemcpy
  about: A copy engine moves the bytes. If they go to or from the host, the CPU waits for them.
  build: host_scenes.memcpy
  note: Only a few kinds of CPU, such as NVIDIA's Grace, reach a GPU by NVLink.
  options:
    direction: {label: Direction, choices: {h2d: To device, d2h: To host, d2d: Within}}
    memory: &memory {label: Host memory, choices: {pinned: Pinned, pageable: Pageable}}
    mib: *sizes
    link: {label: Link, choices: {pcie: PCIe, nvlink: NVLink}}

- id: streams
  group: From the host
  title: cudaMemcpyAsync
  about: With pinned memory and a stream for each chunk, one chunk can go out while the next comes in.
  build: host_scenes.streams
  options:
    streams: {label: Streams, choices: [1, 2, 4], default: 2}
    memory: *memory

- id: peer
  group: From the host
  title: Peer copy and RDMA
  about: With direct access enabled, one device can write into another's memory with no stop in the host's.
  build: host_scenes.peer
  options:
    route: {label: Route, choices: {pcie: GPU by PCIe, nvlink: GPU by NVLink, rdma: Network}}
    access: {label: Direct access, choices: {enabled: Enabled, disabled: Disabled}}
    iommu: {label: IOMMU, choices: {permits: Passes through, blocks: Translates}}

- id: launch
  group: From the host
  title: Kernel launch
  about: One command becomes a grid of blocks, which are dealt to the SMs as places come free.
  build: kernel_scenes.launch
  options:
    blocks: {label: Blocks, choices: [8, 100, 500, 1200], default: 100}

- id: synchronize
  group: From the host
  title: cudaDeviceSynchronize
  about: A launch returns before its kernel has started. This call is where the CPU waits for it.
  build: host_scenes.synchronize
  options:
    launches: {label: Launches, choices: [1, 2, 4], default: 2}

- id: coalesced
  group: Inside a kernel
  title: Coalesced loads
  about: When neighbouring lanes read neighbouring floats, four or five 32-byte sectors serve the whole warp.
  build: kernel_scenes.gather
  options:
    offset: {label: Offset, choices: [0, 1, 8, 32]}

- id: strided
  group: Inside a kernel
  title: Strided loads
  about: Each lane wants 4 bytes, but memory moves in whole sectors. The further apart the lanes are, the more is wasted, up to a limit.
  build: kernel_scenes.gather
  options:
    stride: {label: Stride, choices: [2, 4, 8, 16, 32], default: 8}

- id: tiling
  group: Inside a kernel
  title: Shared-memory tiling
  about: In the tiled kernel, a block loads a tile of each matrix once, and its threads read it from shared memory many times.
  build: kernel_scenes.tiling
  options:
    kernel: {label: Kernel, choices: {tiled: Tiled, plain: Plain}}
    size: {label: Matrix side, choices: [32, 64, 128], default: 128}

- id: syncthreads
  group: Inside a kernel
  title: __syncthreads
  about: A thread may read what another warp wrote only after the whole block has met at a barrier.
  build: kernel_scenes.syncthreads
  options:
    barrier: {label: Barrier, choices: {with: With, without: Without}}

- id: divergence
  group: Inside a kernel
  title: A divergent branch
  about: A warp has one instruction at a time. If its lanes disagree at a branch, it runs both sides.
  build: kernel_scenes.divergence
  options:
    group: {label: Lanes that agree, choices: [1, 4, 16, 32], default: 4}

- id: atomic
  group: Inside a kernel
  title: An atomic add
  about: Updates to one address take turns in L2, and so do updates to addresses that lie close together.
  build: kernel_scenes.atomic
  options:
    bins: {label: Bins, choices: [1, 8, 64, 1024], default: 8}
    spacing: {label: Counters, choices: {apart: Far apart, packed: Side by side}}

- id: shuffle
  group: Inside a kernel
  title: A warp shuffle
  about: Lanes can read each other's registers. Five exchanges sum a warp, with no memory and no barrier.
  build: kernel_scenes.shuffle

- id: tensor-core
  group: Inside a kernel
  title: A tensor-core multiply
  about: One warp-wide call multiplies two small matrices.
  build: unit_scenes.tensor_core
  note: &modelled This code is not executed. The figures come from its shapes and the device's rates, and a dash marks what they do not give.
  options:
    side: {label: Matrix side, choices: [32, 64, 128], default: 64}

- id: tma
  group: Inside a kernel
  title: A TMA load
  about: From Hopper on, one thread can ask for a whole tile, and a unit of the SM fetches it.
  build: unit_scenes.tma
  note: *modelled
  options:
    side: {label: Tile side, choices: [16, 64, 128], default: 64}

- id: cnn
  group: Workloads
  title: A CNN
  about: Four kernels take an image to its class scores.
  build: workloads.cnn
  note: &small The stages are small, and each starts from empty caches. “Bottleneck” is what limits a stage at this size, and “Roof” is what would limit it at best.
  options:
    side: {label: Image side, choices: [16, 32, 64], default: 32}
    filters: {label: Filters, choices: [4, 8, 16], default: 8}

- id: transformer
  group: Workloads
  title: A Transformer block
  about: Prefill takes a whole prompt. Decode reads the same weights for one token.
  build: workloads.transformer
  note: *small
  options:
    phase: {label: Phase, choices: {prefill: Prefill, decode: Decode}}
    attention: {label: Attention, choices: {plain: Plain, fused: Fused}}
    tokens: {label: Tokens, choices: [32, 64, 128]}
    width: {label: Width, choices: [32, 64, 128], default: 64}
