import re
from pathlib import Path

import holdover
from holdover.steps import STEPS


def test_the_table_lists_exactly_the_steps_that_the_modules_define():
    package = Path(holdover.__file__).parent
    defined = set()
    for path in package.glob("*/*.py"):
        lines = re.findall(r"(?m)^(?:def at_\w+|at_.* =)", path.read_text(encoding="utf-8"))
        occasions = re.findall(r"at_(\w+)", " ".join(lines))
        defined |= {(occasion, f"{path.parent.name}.{path.stem}") for occasion in occasions}
    listed = {(occasion, module) for occasion, modules in STEPS.items() for module in modules}
    assert listed == {step for step in defined if step[0] in STEPS}
