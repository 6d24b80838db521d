"""On a GPU, flang leaves out the barrier at the end of `!$omp do`. Delete this when its
applyWorkshareLoopTarget heeds NeedsBarrier, as llvm-project 205325 proposes."""

from text import Builder, Module, indentation


def add_loop_barriers(module: Module) -> None:
    for number, _ in module.find(r"omp\.wsloop (?!.*\bnowait\b)"):
        depth = indentation(module.lines[number])
        end = next(n for n in module.rest_of_block(number) if indentation(module.lines[n]) == depth)
        # A parallel region ends with a barrier of its own.
        is_last = module.lines[end + 1].lstrip().startswith("omp.terminator")
        if not is_last and "omp.composite" not in module.lines[end]:
            new = Builder(module.lines[end])
            new.add("omp.barrier")
            module.lines[end + 1:end + 1] = new.lines
