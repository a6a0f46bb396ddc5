- id: many-small-copies
  kind: numeric
  topic: host-and-device
  title: Many small copies
  level: 1
  given:
    count: [10, 50, 100, 200]
    kilobytes: [50, 100, 200, 400]
    rate: [25, 50]
    start: [6, 10]
  prompt: |
    A program sends @{count} arrays of @{kilobytes} kB to the GPU, with one `cudaMemcpy` each, from pinned memory.
    Every copy takes @{start} µs to start, and then moves at @{rate} GB/s. How long do they take in all?
    (1 kB is 1,000 bytes.)
  answer: copies(count, kilobytes, rate, start).time
  explanation: |
    Packed into one array, the same bytes would take @{copies(1, count * kilobytes, rate, start).time} µs.
    See [Host and device](lesson:host-and-device).

- id: small-copy-bandwidth
  kind: numeric
  topic: host-and-device
  title: The bandwidth that a small copy reaches
  given:
    kilobytes: [50, 100, 200, 400, 1000]
    rate: [25, 50]
    start: [6, 8, 10]
  prompt: |
    A copy to the GPU takes @{start} µs to start, and then moves at @{rate} GB/s. What effective bandwidth does one copy
    of @{kilobytes} kB reach, from the call to its last byte? (1 kB is 1,000 bytes.)
  answer: copies(1, kilobytes, rate, start).bandwidth
  explanation: |
    A copy reaches half the link's rate when its bytes take as long as its start: here at @{rate * start} kB.
    See [Host and device](lesson:host-and-device).

- id: pageable-copy-time
  kind: numeric
  topic: host-and-device
  title: A copy from pageable memory
  given:
    megabytes: [100, 200, 400, 600, 1000]
    rate: [25, 50]
    staging: [8, 10, 20]
  prompt: |
    `cudaMemcpy` sends @{megabytes} MB to the GPU from a buffer that came from `malloc`. The link moves @{rate} GB/s, and
    the CPU copies within host memory at @{staging} GB/s. If the steps of the transfer do not overlap and fixed costs
    are too small to count, how long does it take? (1 MB is 10⁶ bytes.)
  answer: pageable_copy(megabytes, rate, staging).time
  mistakes:
    - name: counted only the CPU's copy
      answer: megabytes / staging
      say: That gets the bytes into the driver's pinned buffer. They still have to cross the link.
  explanation: |
    The operating system may move pageable memory, so the copy engine cannot be pointed at it. From `cudaMallocHost`
    memory the first step falls away, and the copy takes @{megabytes / rate} ms.
    See [Host and device](lesson:host-and-device).

- id: peer-copy-time
  kind: numeric
  topic: host-and-device
  title: A copy between two GPUs
  given:
    megabytes: [100, 300, 500, 800, 1200]
    rate: [12.5, 25, 50]
    iommu: [permits, blocks]  # peer access; stored answers find their variant by this name
  prompt: |
    `cudaMemcpyPeer` sends @{megabytes} MB from one GPU to another. Each has a PCIe link that moves @{rate} GB/s, and
    there is no NVLink. Peer access between them is **@{'enabled' if iommu == 'permits' else 'not enabled'}**. If the
    bytes travel in one piece and fixed costs are too small to count, how long does the copy take? (1 MB is 10⁶ bytes.)
  answer: peer_copy(megabytes, rate, iommu).time
  explanation: |
    The copy works with or without [peer access](term:peer-to-peer). Without it, the driver sends the bytes to host
    memory and out again, so a missing `cudaDeviceEnablePeerAccess` shows up as a slow copy and not as an error. With
    it, on bare-metal Linux, the [IOMMU](term:iommu) must be off, or device memory can be silently corrupted.
    See [Host and device](lesson:host-and-device).

- id: stream-pipeline-time
  kind: numeric
  topic: host-and-device
  title: A pipeline on several streams
  given:
    inward: [8, 16, 32]
    compute: [16, 24, 40]
    outward: [8, 16]
    chunks: [2, 4, 8]
  prompt: |
    Done in one piece, a job copies in for @{inward} ms, runs a kernel for @{compute} ms and copies out for @{outward} ms.
    It is cut into @{chunks} equal chunks, each in a stream of its own, with pinned memory. The GPU has one copy engine
    for each direction, and runs one of these kernels at a time. With no fixed costs, how long does the job take now?
  answer: pipeline(inward, compute, outward, chunks, chunks).time
  explanation: |
    No number of streams gets below the slowest stage, which is @{max(inward, compute, outward)} ms.
    See [Host and device](lesson:host-and-device).

- id: chunks-and-streams-time
  kind: numeric
  topic: host-and-device
  title: Which stream do the chunks go to?
  given:
    inward: [12, 24]
    compute: [12, 36, 48]
    outward: [12, 24]
    chunks: [3, 4, 6]
  prompt: |
    Done in one piece, a job copies in for @{inward} ms, runs a kernel for @{compute} ms and copies out for @{outward} ms.
    This loop does it in @{chunks} equal chunks, from pinned memory:

    ```cuda
    for (int i = 0; i < @{chunks}; i++) {
      cudaStream_t s = streams[@{index}];
      cudaMemcpyAsync(d[i], h[i], bytes, cudaMemcpyHostToDevice, s);
      work<<<grid, block, 0, s>>>(d[i]);
      cudaMemcpyAsync(r[i], d[i], result_bytes, cudaMemcpyDeviceToHost, s);
    }
    cudaDeviceSynchronize();
    ```

    The GPU has one copy engine for each direction, and runs one of these kernels at a time. With no fixed costs, how
    long does the code take?
  cases:
    - name: one stream
      given: {index: '0'}
      derive: {streams: 1}
    - name: a stream each
      given: {index: i}
      derive: {streams: chunks}
  answer: pipeline(inward, compute, outward, chunks, streams).time
  explanation: |
    `Async` frees the CPU. Overlap on the GPU takes more than that: commands in different streams.
    See [Host and device](lesson:host-and-device).

- id: stream-pipeline-speedup
  kind: numeric
  topic: host-and-device
  title: What streams can gain
  level: 3
  given:
    copying: [10, 20, 30]
    compute: [10, 20, 60]
    chunks: [2, 5, 10]
  prompt: |
    A job copies in for @{copying} ms, runs a kernel for @{compute} ms and copies out for @{copying} ms. You cut it into
    @{chunks} equal chunks, each in a stream of its own, with pinned memory. The GPU has one copy engine for each
    direction, and runs one of these kernels at a time. With no fixed costs, how many times faster is the job?
  answer: pipeline(copying, compute, copying, chunks, chunks).speedup
  explanation: |
    Three engines can give at most 3×, and only when the three stages are equally long.
    See [Host and device](lesson:host-and-device).

- id: offload-break-even
  kind: numeric
  topic: host-and-device
  title: The size at which the GPU pays off
  level: 3
  given:
    cpu: [4, 5, 8]
    gpu: [200, 500]
    rate: [25, 50]
    start: [5, 10]
  prompt: |
    The CPU can transform an array in place at @{cpu} GB/s. The GPU's kernel does it at @{gpu} GB/s, but the array must be
    copied in first and copied back afterwards, at @{rate} GB/s. Each copy and the launch also cost @{start} µs apiece,
    and nothing overlaps. At what array size do the two take equally long? (1 kB is 1,000 bytes.)
  answer: offload(cpu, gpu, rate, start).break_even
  explanation: |
    Below that size the CPU wins. Above it the link still takes most of the GPU's time, which is why data should stay
    on the device from one kernel to the next. See [Host and device](lesson:host-and-device).
