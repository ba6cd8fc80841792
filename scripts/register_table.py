"""Turns logs of pipelines' statistics, each named after its device, into the table of registers.sh."""

import re
import sys
from pathlib import Path
from typing import NamedTuple

MOST_REGISTERS = 84
# What every pixel of a common material runs, with traced light and without.
COMMON = re.compile(r"(resolve|short)\.comp .* plain|surfaces\.comp \[0.* plain|first_hits|denoising/|anti_aliasing/|composite")


class Cost(NamedTuple):
    # Intel's driver gives none. AMD's rounds what a shader needs up to what costs no further waves.
    needed: int
    given: int
    spills: int

    def __str__(self) -> str:
        registers = f"{self.needed} ({self.given})" if self.given else ""
        return ", ".join(filter(None, [registers, f"{self.spills} spills" if self.spills else ""])) or "no spills"

    def is_heavy(self) -> bool:
        return self.needed > MOST_REGISTERS or self.spills > 0


def costs_in(log: Path) -> dict[str, Cost]:
    costs = {}
    for name, text in re.findall(r"statistics of (?:features/)?([^;]+); (.*)", log.read_text()):
        counts = {key: int(value) for key, value in (pair.split("=") for pair in text.split("; "))}
        spills = counts.get("Spilled VGPRs", 0) + counts.get("Spill Count", 0)
        costs[name] = Cost(counts.get("Pre-Sched VGPRs", 0), counts.get("VGPRs", 0), spills)
    return costs


def main() -> None:
    devices = {Path(log).name.replace("_", " "): costs_in(Path(log)) for log in sys.argv[1:]}
    heavy = {name for costs in devices.values() for name, cost in costs.items() if cost.is_heavy()}
    plain = {name for costs in devices.values() for name in costs if name.endswith("plain")}
    print("| Pipeline | " + " | ".join(devices) + " |\n" + "|---" * (len(devices) + 1) + "|")
    for name in sorted(heavy | plain):
        print(f"| {name} | " + " | ".join(str(costs.get(name, "")) for costs in devices.values()) + " |")
    if not all(devices.values()):
        sys.exit("a driver gave no statistics")
    if too_heavy := sorted(filter(COMMON.search, heavy)):
        sys.exit(f"too heavy for the common material: {', '.join(too_heavy)}")


main()
