"""Run the cases of one family, each size in a process of its own."""

from importlib import import_module

from benchmarks.measure import in_fresh_process, measure, print_table


def cases(family):
    return import_module(f"benchmarks.scale.{family}").CASES


def measure_case(family, index, factor):
    case = cases(family)[index]
    # A small run first loads word lists and compiled kernels.
    small = case.make(max(2, case.size // 5))
    case.run(small)
    data = case.make(factor * case.size)
    _, seconds, megabytes = measure(case.run, data)
    cell = f"{seconds:.3g} s, {megabytes:,.0f} MB"
    if factor * case.size > (case.peer_limit or float("inf")):
        return cell
    case.peer(small)
    return f"{cell}, {seconds / measure(case.peer, data).seconds:.2g}×"


def growth_part(family):
    def part():
        """Seconds, peak memory beyond the input, and time over the peer's."""
        rows = (
            (
                case.name,
                f"{case.size:,} {case.unit}",
                *(
                    in_fresh_process(measure_case, family, index, f)
                    for f in (1, 10, 100)
                ),
                case.peer_name,
            )
            for index, case in enumerate(cases(family))
        )
        print_table(["Estimator", "Usual size", "1×", "10×", "100×", "Peer"], rows)

    part.__name__ = family
    return part
