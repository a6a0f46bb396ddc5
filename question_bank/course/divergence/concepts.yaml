- id: threads-can-diverge
  kind: true-false
  topic: divergence
  title: Threads can diverge
  level: 1
  cases:
    - name: true-1
      prompt: Threads of one warp may take different sides of an `if` and still get correct results.
      answer: true
    - name: false-1
      prompt: Threads of one warp cannot get correct results if they take different sides of an `if`.
      answer: false
  reasons:
    - text: The warp runs each side in turn, masking the lanes that belong to the other.
      right: true
    - text: The warp takes a vote, and its lanes follow the side that most of them chose.
      say: That would give wrong results. Each thread gets its own path.
    - text: The two sides run in the same cycles, each on its own lanes.
      say: A warp is issued one instruction at a time.
    - text: The lanes that disagree move to a warp that is going their way.
      say: A thread stays in its warp for life.
  hints:
    - Is it forbidden, or only slow?
  explanation: >-
    Each thread has its own registers and program counter, so [divergence](term:divergence) is legal. It costs time, as
    each path is issued separately under an [active mask](term:active-mask).

- id: not-every-if-diverges
  kind: true-false
  topic: divergence
  title: Uniform branches
  level: 1
  cases:
    - name: true-1
      prompt: In a 1D block, `if (threadIdx.x < 64)` makes no warp diverge.
      answer: true
    - name: false-1
      prompt: In a 1D block, `if (threadIdx.x < 64)` makes the warps diverge, as does any test of `threadIdx.x`.
      answer: false
    - name: true-2
      prompt: A kernel can be full of `if` statements and have no divergence.
      answer: true
    - name: false-2
      prompt: Each `if` with an `else` makes a warp run both sides.
      answer: false
  reasons:
    - text: A warp diverges only when its own active lanes disagree.
      right: true
    - text: A warp issues both sides, however long, and picks a result afterwards.
      say: Only very short sides are run that way. A warp jumps over a long side that no lane wants.
    - text: A branch predictor guesses the side, so a regular pattern is free.
      say: An SM has no branch predictor. What matters is agreement within a warp.
    - text: A branch diverges when the threads of a block do not all agree.
      say: The unit is the warp. Warps of one block can go different ways freely.
  hints:
    - Take one warp, and ask whether its 32 threads get the same answer.
  explanation: >-
    A [uniform branch](term:uniform-branch) costs only the test. `threadIdx.x < 64` is true throughout warps 0 and 1 and
    false throughout the rest, so there is no [divergence](term:divergence). The compiler may still
    [predicate](term:predication) a very short branch, where issuing both sides is cheaper than jumping.

- id: warps-branch-independently
  kind: true-false
  topic: divergence
  title: Different warps, different paths
  level: 2
  cases:
    - name: true-1
      prompt: If warp 0 takes a long `if` and warp 1 its long `else`, neither issues the other's instructions.
      answer: true
    - name: false-1
      prompt: If warp 0 takes a long `if` and warp 1 its long `else`, each sits masked through the other's path.
      answer: false
  reasons:
    - text: Each warp has its own place in the code, and is scheduled separately.
      right: true
    - text: The warps of one block share a program counter.
      say: They do not. Warps of a block drift apart freely between barriers.
    - text: The two warps are moved to different SMs at the branch.
      say: A block's warps all stay on one SM.
    - text: The compiler builds a separate copy of the kernel for each warp.
      say: There is one copy of the code. Each warp keeps its own position in it.
  explanation: >-
    [Divergence](term:divergence) exists only inside a [warp](term:warp). So a common cure is to arrange the work so
    that the threads that go the same way are neighbours. That pays only for long paths: the compiler
    [predicates](term:predication) short ones, and then every warp issues both.

- id: why-branches-cost
  kind: choice
  topic: divergence
  title: Why divergence is slow
  level: 1
  prompt: >-
    Half of a warp's lanes take a long `if`, and half take an equally long `else`. Why does that take about twice as
    long as one side?
  options:
    - text: The warp is issued one instruction at a time, so the sides take turns.
      right: true
    - text: The branch is mispredicted, and the pipeline has to be refilled.
      say: That is a CPU's problem. An SM does not predict branches.
    - text: The idle lanes' registers are saved to memory, and later restored.
      say: Registers stay where they are. Only the mask changes.
    - text: Each lane computes both sides, and then keeps one of the results.
      say: Masked lanes compute nothing. It is the issue slots that are spent.
  hints:
    - How many different instructions can one warp be given in a cycle?
  explanation: >-
    Under [divergence](term:divergence) the paths' times add up. Here half the lanes are masked at any moment, so [lane
    efficiency](term:lane-efficiency) is 50%. Nested branches can halve it again at each level.

- id: masked-lanes
  kind: choice
  topic: divergence
  title: What masked lanes do
  level: 1
  given:
    active: [20, 12, 27]
  prompt: >-
    In a kernel's last warp, @{active} threads pass `if (i < n)`. What becomes of the remaining @{32 - active} lanes while the
    body runs?
  options:
    - text: They do nothing, and their share of each issue slot is lost.
      right: true
    - text: They run the body, loads and all, and their results are dropped.
      say: Then a guard could not prevent a bad access. Masked lanes execute nothing.
    - text: They are lent to another warp that has work to do.
      say: An issue slot goes to one warp, however few of its lanes are active.
    - text: They help the active lanes, so that the body ends sooner.
      say: A thread's work cannot be shared. The warp issues just as many instructions.
  explanation: >-
    The [active mask](term:active-mask) switches them off: they compute nothing and touch no memory. The warp still
    takes a whole [issue slot](term:issue-slot) for each instruction, with @{active} of 32 lanes in use.

- id: worst-case-divergence
  kind: choice
  topic: divergence
  title: The worst case
  level: 2
  given:
    warps: [4, 8]
  prompt: >-
    In a block of @{warps} warps, the 32 lanes of each warp take 32 different, equally long paths. About how much longer
    does that take than if all took one path?
  ordered: true
  options:
    - text: 2 times as long
      say: That is the cost of a two-way split. Each further path adds its own time.
    - text: 5 times as long
      say: Five levels of branching can make 32 paths, but it is the paths that take turns.
    - text: 32 times as long
      right: true
    - text: '@{32 * warps} times as long'
      say: Each warp had to run one path anyway. The factor is per warp, and does not multiply.
  hints:
    - How many lanes are active on each path?
  explanation: >-
    Each path is issued with one active lane, so [lane efficiency](term:lane-efficiency) is 1/32. An H100 measures 31
    times slower. That is the limit of [divergence](term:divergence), since a warp has only 32 lanes.

- id: which-conditions-diverge
  kind: choice
  topic: divergence
  title: Which conditions diverge
  level: 2
  prompt: >-
    Blocks are 1D, with 128 threads, and `t` is `threadIdx.x`. Which conditions split at least one warp? Pick all that
    do.
  many: true
  cases:
    - name: first
      options:
        - text: '`t % 2 == 0`'
          right: true
        - text: '`t < 48`'
          right: true
        - text: '`t < 96`'
          say: 96 is a multiple of 32, so the boundary falls between warps.
        - text: '`t / 32 == 1`'
          say: '`t / 32` is the warp''s number, the same in all its lanes.'
        - text: '`blockIdx.x % 2 == 0`'
          say: A whole block agrees on that.
    - name: second
      options:
        - text: '`t == 0`'
          right: true
        - text: '`t % 32 < 16`'
          right: true
        - text: '`t > 64`'
          right: true
        - text: '`t >= 64`'
          say: Thread 64 starts a warp, so the boundary falls between warps.
        - text: '`(t / 32) % 2 == 0`'
          say: Whole warps alternate, and each agrees within itself.
  hints:
    - The warps are threads 0–31, 32–63, 64–95 and 96–127.
  explanation: >-
    A condition causes [divergence](term:divergence) if it changes within some aligned run of 32 threads. One that
    depends only on the block, or on `t / 32`, is a [uniform branch](term:uniform-branch).

- id: ragged-loop-argument
  kind: error-spot
  topic: divergence
  title: A loop with ragged lengths
  level: 3
  given:
    longest: [34, 66, 98]
  prompt: >-
    In one warp, 31 lanes go round a loop twice, and one lane goes round it @{longest} times. Which step, if any, is the
    first to go wrong?
  cases:
    - name: mean
      argument:
        - The lanes need @{62 + longest} trips between them.
        - They share that work, so the warp issues the body @{(62 + longest) / 32} times.
        - Lane efficiency in the loop is the trips needed, divided by 32 × the trips issued.
      answer: 2
    - name: sum
      argument:
        - The lanes need @{62 + longest} trips between them.
        - Lane efficiency in the loop is the trips needed, divided by 32 × the trips issued.
        - The lanes diverge and run one by one, so the warp issues the body @{62 + longest} times.
      answer: 3
    - name: sound
      argument:
        - The lanes need @{62 + longest} trips between them.
        - Finished lanes are masked, so the warp issues the body @{longest} times.
        - Lane efficiency in the loop is the trips needed, divided by 32 × the trips issued.
      answer: none
  fixes:
    - text: Take the largest of the lanes' trip counts.
      right: true
    - text: Take the mean of the lanes' trip counts.
      say: A finished lane cannot take over another's trips.
    - text: Take the sum of the lanes' trip counts.
      say: Lanes on the same trip are issued together.
    - text: Take the commonest of the lanes' trip counts.
      say: The one slow lane still has to finish, and the warp issues its trips.
  hints:
    - When can the warp leave the loop?
  explanation: >-
    Lanes that are still looping are issued together, and the rest wait masked. So the warp makes as many trips as its
    longest lane, @{longest}, and [lane efficiency](term:lane-efficiency) in the loop is $@{62 + longest}/@{32 *
    longest}$, about @{100 * (62 + longest) / (32 * longest):0}%.
