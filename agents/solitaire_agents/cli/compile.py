"""`solitaire-gym compile`."""

import argparse
import warnings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workers", type=int, metavar="N", help="processes to compile in (default: every core)"
    )


def run(args: argparse.Namespace) -> None:
    from solitaire_agents.compiling import JOBS, compile_all, possible_jobs
    from solitaire_gym.kernels import cache_folder
    from solitaire_gym.support.checks import whole_number

    workers = None if args.workers is None else whole_number("--workers", args.workers, 1, 4096)
    folder, names = cache_folder(), possible_jobs()
    if folder is None:
        raise OSError("No cache folder can be written. Set NUMBA_CACHE_DIR to one that can.")
    # loky takes the memory that compiling needs for a leak, and harmlessly replaces the worker.
    warnings.filterwarnings("ignore", module="loky")
    print(f"Compiling for this CPU into {folder}, starting with {names[0]}", flush=True)
    for number, (name, seconds) in enumerate(compile_all(workers), 1):
        print(f"{number} of {len(names)}: {name}, {seconds:.0f} s", flush=True)
    if left_out := [name for name in JOBS if name not in names]:
        print(f'Left out, since the "train" extra is not installed: {", ".join(left_out)}')
