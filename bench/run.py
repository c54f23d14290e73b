"""Measures Lurelab beside its peers, on the same page and steps, and prints the ratios."""

import argparse
import sys

import arena
import choice
import maps
import memory
import page
import parallel
import peers
import report

PARTS = (*peers.REQUIREMENTS, "size", "parallel", "memory", "arena", "report", "choice", "maps")


def main() -> None:
    parser = argparse.ArgumentParser(prog="npm run bench --", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--rounds", type=page.positive, default=3, help="turns for each peer")
    args = parser.parse_intermixed_args()
    if unknown := [part for part in args.parts if part not in PARTS]:
        parser.error(f"unknown part: {', '.join(unknown)}")
    parts = args.parts or list(PARTS)

    targets = peers.compare(parts, args.rounds)
    if "parallel" in parts:
        targets += parallel.measure()
    if "memory" in parts:
        targets += memory.measure()
    if "arena" in parts:
        targets += arena.measure()
    if "report" in parts:
        targets += report.measure()
    if "choice" in parts:
        targets += choice.measure()
    if "maps" in parts:
        targets += maps.measure()
    print("", *targets, sep="\n")
    sys.exit(0 if all(target.met for target in targets) else 1)


if __name__ == "__main__":
    main()
