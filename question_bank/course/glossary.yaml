- id: cuda
  term: CUDA
  topic: cpu-and-gpu
  definition: >-
    NVIDIA's platform for general computing on its GPUs: a dialect of C++, a compiler, a runtime and libraries. The
    name began as Compute Unified Device Architecture.

- id: host
  term: Host
  topic: cpu-and-gpu
  definition: >-
    The CPU and its memory. Host code allocates buffers, copies data and launches [kernels](term:kernel).

- id: device
  term: Device
  topic: cpu-and-gpu
  definition: >-
    The GPU and its memory, as the [host](term:host) sees them.

- id: latency
  term: Latency
  topic: cpu-and-gpu
  definition: >-
    The time from the start of one operation to its result, in cycles or seconds. In a pipe, it is how long a drop
    takes to reach the far end.

- id: bandwidth
  term: Bandwidth
  topic: cpu-and-gpu
  definition: >-
    The most data that a link or a memory can move per second. In a pipe, it is set by the width, not the length.

- id: throughput
  term: Throughput
  topic: cpu-and-gpu
  definition: >-
    The rate at which work really completes: instructions per cycle, bytes or images per second. For bytes,
    [bandwidth](term:bandwidth) is its ceiling.

- id: bytes-in-flight
  term: Bytes in flight
  also: [Little's law]
  topic: cpu-and-gpu
  definition: >-
    Data that has been asked for and has not yet arrived. Keeping a memory busy takes bandwidth × latency of it
    (Little's law).

- id: amdahls-law
  term: Amdahl's law
  topic: cpu-and-gpu
  definition: >-
    If a share $s$ of the time stays serial and the rest gets $p$ times faster, the whole gets $1/(s + (1-s)/p)$
    times faster, which is always below $1/s$.

- id: sm
  term: Streaming multiprocessor (SM)
  also: [multiprocessor]
  topic: anatomy
  definition: >-
    One of the processors that a GPU is built from, and its nearest match to a CPU core. It has [warp
    schedulers](term:warp-scheduler), a [register file](term:register-file), 64 or 128 [CUDA cores](term:cuda-core),
    other execution units, and on-chip memory. An H100 SXM has 132.

- id: tpc
  term: Texture processing cluster (TPC)
  topic: anatomy
  definition: >-
    A pair of neighbouring [SMs](term:sm). It is a fact of the chip's layout, and ordinary kernels never see it.

- id: cuda-core
  term: CUDA core
  also: [ALU, FP32 lane]
  topic: anatomy
  definition: >-
    One arithmetic lane of an [SM](term:sm). It can start one scalar FP32 operation a cycle (on some GPUs, an
    integer one instead). It has no decoder, branch predictor or cache: a scheduler hands the same instruction to a
    whole group of them.

- id: tensor-core
  term: Tensor core
  topic: anatomy
  definition: >-
    A unit that multiplies small matrix tiles and adds the product to a third, usually from low-precision inputs.
    Its FLOP rate is many times that of the [CUDA cores](term:cuda-core), for that one job.

- id: sfu
  term: Special function unit (SFU)
  topic: anatomy
  definition: >-
    The unit for fast approximations of sine, cosine, exponential, logarithm and reciprocal square root. `__sinf`
    uses it; the accurate `sinf` is mostly a run of [FMAs](term:fma). An H100's SM has 16 SFU lanes beside 128 FP32
    lanes.

- id: lsu
  term: Load/store unit (LSU)
  topic: anatomy
  definition: >-
    The unit that takes a warp's loads and stores and sends them to the [L1 cache](term:l1-cache) or [shared
    memory](term:shared-memory). It reaches device memory only through the caches.

- id: tma
  term: Tensor Memory Accelerator (TMA)
  topic: anatomy
  definition: >-
    A copy unit in each SM of Hopper and Blackwell GPUs. One thread describes a tile of a multidimensional array,
    and the TMA works out the addresses and moves it between global and shared memory without using the threads'
    registers.

- id: register-file
  term: Register file
  topic: anatomy
  definition: >-
    An SM's fastest storage: 65,536 [registers](term:register) of 32 bits, a quarter for each scheduler, divided
    among the resident warps.

- id: fma
  term: Fused multiply-add (FMA)
  topic: anatomy
  definition: >-
    The instruction $a \times b + c$, rounded once. It counts as two [FLOPs](term:flop). It issues in one cycle, and
    its result is ready about four cycles later.

- id: flop
  term: FLOP
  topic: anatomy
  definition: >-
    One floating-point operation, such as an add or a multiply. FLOPs are an amount of work; FLOP/s is a rate.

- id: fp64
  term: FP64
  also: [double precision]
  topic: anatomy
  definition: >-
    Double precision, which runs on units of its own. Its rate is 1/2 of FP32's on V100, A100, H100 and B200, 1/32
    on T4, and 1/64 on RTX 3090, 4090 and 5090.

- id: kernel
  term: Kernel
  topic: launch
  definition: >-
    A `__global__` function. It is launched once and run by every [thread](term:thread) of the [grid](term:grid). It
    takes parameters, returns nothing, and leaves its results in memory.

- id: thread
  term: Thread
  topic: launch
  definition: >-
    One run of a kernel's body, with its own indices, registers and place in the code. It is the smallest unit of
    the programming model.

- id: block
  term: Block (CTA)
  also: [thread block, cooperative thread array]
  topic: launch
  definition: >-
    Up to 1,024 threads that live on one [SM](term:sm), where they can use [shared memory](term:shared-memory) and
    [barriers](term:barrier). PTX calls it a cooperative thread array (CTA).

- id: grid
  term: Grid
  topic: launch
  definition: >-
    All the [blocks](term:block) of one launch. They have the same shape, and are numbered in one, two or three
    dimensions.

- id: launch-configuration
  term: Launch configuration
  also: [execution configuration]
  topic: launch
  definition: >-
    The values in `kernel<<<grid, block, bytes, stream>>>`: blocks, threads per block and, optionally, bytes of
    dynamic shared memory per block and a [stream](term:stream).

- id: dim3
  term: dim3
  topic: launch
  definition: >-
    Three sizes, `x`, `y` and `z`, that give a grid or a block its shape. Those left out are 1. Write `dim3(3, 3)`:
    a bare `(3, 3)` is C's comma operator, and means 3. A block's `z` is at most 64.

- id: global-index
  term: Global index
  topic: launch
  definition: >-
    A thread's position in the whole grid. Along x it is `blockIdx.x * blockDim.x + threadIdx.x`.

- id: guard
  term: Guard
  topic: launch
  definition: >-
    A test such as `if (i < n)`. It keeps the spare threads of a rounded-up grid away from memory past the end of
    the data.

- id: grid-stride-loop
  term: Grid-stride loop
  topic: launch
  definition: >-
    A loop in which each thread starts at its [global index](term:global-index) and steps by the number of threads
    in the grid, so that any grid covers any amount of data.

- id: out-of-bounds
  term: Out-of-bounds access
  topic: launch
  definition: >-
    A read or write outside an allocation. A GPU often lets it pass, so it may corrupt other data rather than crash.

- id: warp
  term: Warp
  topic: warps
  definition: >-
    32 consecutive threads of one [block](term:block), to which a scheduler issues one instruction at a time. A
    block of $n$ threads has $\lceil n/32 \rceil$ warps.

- id: lane
  term: Lane
  topic: warps
  definition: >-
    One of the 32 positions in a [warp](term:warp). A thread's lane is its number within the block, modulo 32. An FP32
    or SFU lane is something else: the hardware that does one thread's operation.

- id: active-mask
  term: Active mask
  topic: warps
  definition: >-
    32 bits that say which lanes take part in an instruction. A masked lane executes nothing and touches no memory;
    only its share of the issue slot is spent.

- id: simt
  term: SIMT
  topic: warps
  definition: >-
    Single instruction, multiple threads. You write scalar code for one thread, which has its own registers and may
    branch; the hardware issues each instruction to a [warp](term:warp) and masks the lanes that are elsewhere.

- id: simd
  term: SIMD
  topic: warps
  definition: >-
    Single instruction, multiple data. One thread works on vectors whose width is visible in the code, and any
    per-lane choice is made with masks that the software manages.

- id: warp-group
  term: Warp group
  topic: warps
  definition: >-
    Four consecutive warps, starting at a multiple of four, that act together. On Hopper they issue a large matrix
    multiply, `wgmma`. On data-centre Blackwell one thread issues the multiply, and a warp group reads its result.

- id: independent-thread-scheduling
  term: Independent thread scheduling
  also: [lockstep]
  topic: warps
  definition: >-
    Since Volta, the GPU keeps a program counter for each thread, so the lanes of a warp may drift apart. Code may not rely
    on lockstep: lanes that exchange data through memory need [`__syncwarp`](term:syncwarp).

- id: shuffle
  term: Shuffle
  topic: warps
  definition: >-
    An instruction, such as `__shfl_down_sync`, by which the lanes of a warp read each other's registers without
    going through memory.

- id: warp-instruction
  term: Warp instruction
  topic: warps
  definition: >-
    One instruction issued to one warp, however many lanes are active. A warp is launched once, and then issues many
    of these.

- id: divergence
  term: Divergence
  also: [branch divergence]
  topic: divergence
  definition: >-
    Lanes of one warp taking different paths. The warp runs each path in turn with the other lanes masked, so the
    paths' times add up.

- id: uniform-branch
  term: Uniform branch
  topic: divergence
  definition: >-
    A branch on which all the active lanes of a warp agree. The warp runs one side only, whatever other warps do,
    unless the branch is short enough to be [predicated](term:predication).

- id: lane-efficiency
  term: Lane efficiency
  topic: divergence
  definition: >-
    Active lanes, summed over the instructions issued, divided by 32 × the number of those instructions.

- id: predication
  term: Predication
  topic: divergence
  definition: >-
    Compiling a short branch into instructions that each lane executes or skips by a flag, so that there is no jump.
    The warp still issues both sides.

- id: block-scheduler
  term: Block scheduler
  topic: scheduling
  definition: >-
    The one, device-wide unit that takes waiting blocks from a launch and places each, whole, on an SM that has
    room. It promises no order.

- id: warp-scheduler
  term: Warp scheduler
  topic: scheduling
  definition: >-
    A unit in an SM that, each cycle, picks one of its [eligible warps](term:eligible-warp) and issues an
    instruction for it. Recent SMs have four; older ones had one, two or four.

- id: resident-warp
  term: Resident warp
  also: [active warp]
  topic: scheduling
  definition: >-
    A warp that has been placed on an SM and has not finished. It keeps its registers there, whether it is running
    or waiting.

- id: eligible-warp
  term: Eligible warp
  topic: scheduling
  definition: >-
    A resident warp whose next instruction could issue now: its operands are ready, its unit is free, and no barrier
    holds it.

- id: stall
  term: Stall
  topic: scheduling
  definition: >-
    A cycle in which a resident warp cannot issue, because it waits for memory, an earlier result, a busy unit or a
    barrier.

- id: wave
  term: Wave
  topic: scheduling
  definition: >-
    As many blocks as the GPU holds at once: SMs × resident blocks per SM.

- id: tail-effect
  term: Tail effect
  topic: scheduling
  definition: >-
    The loss when a grid's last [wave](term:wave) is only partly full, so that some of the GPU idles until it ends.

- id: cluster
  term: Thread block cluster
  topic: scheduling
  definition: >-
    From compute capability 9.0, a few blocks that are resident at the same time, can synchronise, and can reach
    each other's shared memory.

- id: occupancy
  term: Occupancy
  topic: occupancy
  definition: >-
    [Resident warps](term:resident-warp) divided by the most that an SM can hold. The warp cap, the block cap,
    registers and shared memory can each be the limit.

- id: warp-cap
  term: Warp cap
  topic: occupancy
  definition: >-
    The most warps that an SM can hold: 64 on compute capability 7.0, 8.0, 9.0 and 10.0; 48 on 8.6, 8.9 and 12.0; 32
    on 7.5.

- id: register
  term: Register
  topic: occupancy
  definition: >-
    32 bits of a thread's private state; a `double` or a pointer takes two. A thread can have up to 255. They are
    allocated per warp, in units of 256.

- id: register-spill
  term: Register spill
  topic: occupancy
  definition: >-
    A value that the compiler moves to [local memory](term:local-memory) because the thread has run out of
    registers.

- id: latency-hiding
  term: Latency hiding
  topic: latency-hiding
  definition: >-
    Issuing other warps' instructions while one warp waits. With $S$ schedulers, a wait of $L$ cycles and $C$ cycles
    of work between waits, it takes about $T = S \cdot L / C$ warps.

- id: issue-slot
  term: Issue slot
  topic: latency-hiding
  definition: >-
    One scheduler's chance, in one cycle, to issue an instruction. Utilisation is the share of slots that are used.

- id: ilp
  term: Instruction-level parallelism (ILP)
  topic: latency-hiding
  definition: >-
    Instructions of one thread that do not depend on each other, so that the next can issue before the last has
    finished. It lets fewer warps hide the same latency.

- id: global-memory
  term: Global memory
  topic: memory
  definition: >-
    The memory that `cudaMalloc` hands out. It lies in the GPU's [DRAM](term:dram), every thread can reach it, and
    it outlives a kernel.

- id: dram
  term: DRAM (HBM, GDDR)
  also: [VRAM, device memory]
  topic: memory
  definition: >-
    The GPU's off-chip memory, also called VRAM: stacked high-bandwidth memory (HBM) on most data-centre GPUs, GDDR
    on graphics cards. A load from it takes about 686 cycles on an H100.

- id: local-memory
  term: Local memory
  topic: memory
  definition: >-
    Memory that is private to one thread but lies in device memory, behind the caches. It holds
    [spills](term:register-spill) and arrays that cannot stay in registers.

- id: l1-cache
  term: L1 cache
  topic: memory
  definition: >-
    A hardware-managed cache in each SM. It shares one SRAM with [shared memory](term:shared-memory), but the
    program does not choose what is in it. A hit takes about 40 cycles on an H100.

- id: l2-cache
  term: L2 cache
  topic: memory
  definition: >-
    The on-chip cache that all SMs share, in front of DRAM. An H100 has 50 MiB, and a hit takes about 284 cycles.

- id: shared-memory
  term: Shared memory
  topic: memory
  definition: >-
    On-chip memory that the kernel itself fills and reads. Each block gets its own copy, which starts with undefined
    contents and ends with the block. A block gets at most 48 KiB, unless its kernel opts in to more.

- id: tensor-memory
  term: Tensor memory
  topic: memory
  definition: >-
    On-chip storage for the operands and results of tensor cores, on data-centre Blackwell GPUs such as the B200. It
    is not the [TMA](term:tma), which moves data.

- id: uninitialised-read
  term: Uninitialised read
  also: [uninitialized read]
  topic: memory
  definition: >-
    Reading memory that nothing has written. Neither `cudaMalloc` nor `__shared__` clears what it hands out.

- id: coalescing
  term: Coalescing
  topic: coalescing
  definition: >-
    Merging the addresses that one warp asks for in one instruction into as few [transactions](term:transaction) as
    cover them. Neighbouring lanes on neighbouring elements is the usual way to get it.

- id: transaction
  term: Transaction
  topic: coalescing
  definition: >-
    One aligned piece of memory moved for a warp's request: a 128-byte [line](term:cache-line) in the line model, a
    32-byte [sector](term:sector) in the sector model.

- id: cache-line
  term: Line
  also: [cache line]
  topic: coalescing
  definition: >-
    128 bytes that start at a multiple of 128: room for 32 floats, and made of four [sectors](term:sector).

- id: sector
  term: Sector
  topic: coalescing
  definition: >-
    32 bytes that start at a multiple of 32. Today's caches move only the sectors of a line that were asked for, though
    an H100 fetches them from DRAM in pairs.

- id: efficiency
  term: Memory efficiency (η)
  also: [eta, line model, sector model]
  topic: coalescing
  definition: >-
    Useful bytes divided by bytes moved, a pure number up to 1. The course's default, the line model, counts 128
    bytes a transaction; the sector model counts 32. Useful bytes are those that lanes asked for, capped for each
    request at the bytes moved.

- id: effective-bandwidth
  term: Effective bandwidth
  topic: coalescing
  definition: >-
    Useful bytes per second. The course estimates it as the sector model's [η](term:efficiency) × the peak
    [bandwidth](term:bandwidth).

- id: stride
  term: Stride
  topic: coalescing
  definition: >-
    The distance between the elements that neighbouring lanes access. The course counts it in elements, which are 4
    bytes unless a question names another type.

- id: alignment
  term: Alignment
  topic: coalescing
  definition: >-
    An address is aligned to $n$ bytes if it is a multiple of $n$. An access must be aligned to its own size, and a
    warp that starts partway into a line or a [sector](term:sector) may touch one more of them.

- id: broadcast
  term: Broadcast
  topic: coalescing
  definition: >-
    Lanes of a warp reading the same word, which is fetched once and handed to them all. It costs one transaction in
    global memory, and causes no conflict in shared memory.

- id: aos-and-soa
  term: AoS and SoA
  topic: coalescing
  definition: >-
    An array of structures keeps each item's fields together; a structure of arrays keeps each field together. When
    a warp reads one field of 32 items, only the second is contiguous.

- id: bank
  term: Bank
  topic: shared-memory
  definition: >-
    One of the 32 slices of shared memory, each serving one 4-byte word a cycle. Word $w$ lies in bank $w \bmod 32$.

- id: bank-conflict
  term: Bank conflict
  also: [wavefront]
  topic: shared-memory
  definition: >-
    Lanes of one warp asking for different words of the same [bank](term:bank). The busiest bank sets the number of
    passes, or wavefronts, which is the conflict's degree.

- id: padding
  term: Padding
  topic: shared-memory
  definition: >-
    Unused elements that shift the rows of an array onto other banks, as in `tile[32][33]`.

- id: barrier
  term: Barrier
  also: [syncthreads]
  topic: shared-memory
  definition: >-
    `__syncthreads()`. No thread of the block passes it until all have arrived, and writes before it are visible to
    the block after it. It does nothing between blocks.

- id: syncwarp
  term: Warp barrier
  topic: shared-memory
  definition: >-
    `__syncwarp()`. It makes the lanes of one warp wait for each other, and orders their memory accesses.

- id: race
  term: Race
  also: [data race, hazard]
  topic: shared-memory
  definition: >-
    Two threads accessing one location, at least one of them writing, with nothing to order them and not both
    atomic. The result depends on timing.

- id: atomic
  term: Atomic
  topic: shared-memory
  definition: >-
    A read, change and write of one location that no other thread can come between, such as `atomicAdd`. Atomics on
    the same address take turns.

- id: tiling
  term: Tiling
  also: [halo]
  topic: shared-memory
  definition: >-
    Loading a piece of the data into shared memory once, so that the block can reuse or reorder it without going
    back to global memory.

- id: reduction
  term: Reduction
  topic: shared-memory
  definition: >-
    Combining many values into one, such as a sum or a maximum. In parallel it is a tree that halves the number of
    values at each step.

- id: command-queue
  term: Command queue
  topic: host-and-device
  definition: >-
    The list to which the driver adds launches and copies. The CPU signals the GPU through a control register, and
    carries on while the GPU works through the list.

- id: dma
  term: DMA and copy engines
  topic: host-and-device
  definition: >-
    Direct memory access: a copy engine on the GPU moves the bytes, leaving the CPU and the SMs free for other work.

- id: pinned-memory
  term: Pinned memory
  also: [page-locked memory]
  topic: host-and-device
  definition: >-
    Host memory whose pages the operating system may not move or swap, as from `cudaMallocHost`. A copy engine can
    use it directly, which overlapping a copy requires.

- id: pageable-memory
  term: Pageable memory
  topic: host-and-device
  definition: >-
    Ordinary host memory, as from `malloc`. The driver stages it through a pinned buffer, so copies are slower and
    may hold up the CPU.

- id: stream
  term: Stream
  topic: host-and-device
  definition: >-
    A sequence of GPU operations that run in the order given. Operations in different streams may overlap.

- id: interconnect
  term: PCIe and NVLink
  topic: host-and-device
  definition: >-
    The links that join a GPU to the host and to other GPUs. An H100 reads about 53 GB/s over PCIe 5.0, and about
    3,200 GB/s from its own DRAM.

- id: iommu
  term: IOMMU
  topic: host-and-device
  definition: >-
    The unit that translates and checks the addresses that devices use. Its mappings decide which memory a GPU may
    touch. On bare-metal Linux, a direct path between devices over PCIe needs its translation off, or memory can be
    silently corrupted.

- id: peer-to-peer
  term: Peer-to-peer (P2P)
  topic: host-and-device
  definition: >-
    One GPU reading or writing another's memory over PCIe or NVLink, without a stop in host memory.

- id: rdma
  term: GPUDirect RDMA
  topic: host-and-device
  definition: >-
    Another device, usually a network card, reading or writing GPU memory directly, without a stop in host memory.

- id: nvcc
  term: nvcc
  topic: toolchain
  definition: >-
    The CUDA compiler driver. It compiles device code to [PTX](term:ptx) and [SASS](term:sass), and hands host code
    to an ordinary C++ compiler.

- id: ptx
  term: PTX
  topic: toolchain
  definition: >-
    Parallel Thread Execution: the assembly language of a virtual GPU, for a target such as `compute_90`. No GPU
    runs it; it is first compiled to [SASS](term:sass).

- id: sass
  term: SASS
  also: [streaming assembly]
  topic: toolchain
  definition: >-
    The assembly language of the machine code that SMs really run, for a target such as `sm_90`. Code for X.y runs
    on X.z where z ≥ y, and on no other major version.

- id: jit
  term: Just-in-time (JIT) compilation
  topic: toolchain
  definition: >-
    The driver compiling embedded PTX when a program holds no SASS that suits the GPU. The result is cached.

- id: compute-capability
  term: Compute capability
  topic: toolchain
  definition: >-
    A GPU's hardware version, such as 9.0 (`sm_90`). It fixes the instructions and limits that the GPU has, and no
    software update changes it.

- id: cuda-version
  term: CUDA version
  topic: toolchain
  definition: >-
    The version of the software: compiler, runtime and libraries. One release supports many [compute
    capabilities](term:compute-capability), and adds features that are not tied to any.

- id: arithmetic-intensity
  term: Arithmetic intensity
  topic: workloads
  definition: >-
    [FLOPs](term:flop) done per byte moved to or from DRAM.

- id: roofline
  term: Roofline
  topic: workloads
  definition: >-
    A bound on a kernel's FLOP/s: the lesser of the peak FLOP/s and [arithmetic
    intensity](term:arithmetic-intensity) × bandwidth.

- id: ridge-point
  term: Ridge point
  topic: workloads
  definition: >-
    Peak FLOP/s ÷ bandwidth: the intensity at which the two roofs meet. It is about 20 FLOP/B for FP32 on an H100,
    and about 295 for its FP16 tensor cores.

- id: memory-bound
  term: Memory-bound
  topic: workloads
  definition: >-
    Left of the [ridge point](term:ridge-point): moving the bytes takes longer than the arithmetic.

- id: compute-bound
  term: Compute-bound
  topic: workloads
  definition: >-
    Right of the [ridge point](term:ridge-point): the arithmetic takes longer than moving the bytes.

- id: kernel-fusion
  term: Kernel fusion
  topic: workloads
  definition: >-
    Doing several steps in one kernel, so that the values between them stay on chip.

- id: convolution
  term: Convolution
  topic: workloads
  definition: >-
    Sliding a small filter over an image and taking a weighted sum at each position. Neighbouring outputs share most
    of their inputs.

- id: softmax
  term: Softmax
  topic: workloads
  definition: >-
    Turning a row of scores into weights that add up to 1: $e^{x_i} / \sum_j e^{x_j}$. Kernels subtract the row's
    maximum first, so that nothing overflows.

- id: attention
  term: Attention
  topic: workloads
  definition: >-
    The Transformer step that scores each query against every key, takes a [softmax](term:softmax), and uses the
    weights to average the values.

- id: prefill-and-decode
  term: Prefill and decode
  topic: workloads
  definition: >-
    A language model reads its prompt all at once (prefill), using each weight for many tokens. It then writes one
    token at a time (decode), reading the weights again for each.
