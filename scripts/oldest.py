"""Prints pip constraints that pin each package to the lowest release that pyproject.toml allows."""

import re
import sys
import tomllib
from pathlib import Path

settings = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))
project = settings["project"]
for_users = re.findall(r"[\w-]+", project["optional-dependencies"]["all"][0])[1:]
requirements = [*settings["build-system"]["requires"], *project["dependencies"]]
requirements += [line for extra in for_users for line in project["optional-dependencies"][extra]]

for requirement in requirements:
    package, semicolon, marker = requirement.partition(";")
    if not (found := re.match(r"([\w.-]+).*?>=\s*([\w.]+)", package)):
        sys.exit(f"pyproject.toml: {requirement!r} has no lowest release; give it one with >=")
    print(f"{found[1]}=={found[2]}{semicolon}{marker}")
