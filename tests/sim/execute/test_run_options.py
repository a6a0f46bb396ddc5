import sim


def test_atomics_can_take_effect_in_reverse():
    source = "__global__ void k(int *out, int *next) { out[atomicAdd(next, 1)] = blockIdx.x * 32 + threadIdx.x; }"
    forward, backward = (
        sim.run(source, "k<<<2, 32>>>(zeros(64), zeros(1))", reverse_atomics=reverse) for reverse in (False, True)
    )
    assert forward.buffers["out"].tolist() == backward.buffers["out"].tolist()[::-1] == list(range(64))
    assert backward.buffers["next"].tolist() == [64]


def test_a_run_holds_its_device_variables():
    source = "__constant__ int step = 2; __device__ int total = 5; __global__ void k() { atomicAdd(&total, step); }"
    variables = sim.run(source, "k<<<1, 32>>>()").variables
    assert {name: values.tolist() for name, values in variables.items()} == {"total": [69]}


def test_garbage_that_reaches_only_a_device_variable_is_found():
    source = "__device__ int result; __global__ void k() { __shared__ int s[2]; result = s[1]; }"
    assert [finding.kind for finding in sim.run(source, "k<<<1, 1>>>()").findings] == ["uninitialised"]
