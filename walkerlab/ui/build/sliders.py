"""Sliders for the numbers of a world."""

from walkerlab.settings import ABOUT, World
from walkerlab.ui import links

# Each one's unit and step.
BODY = {
    "thigh_length": ("m", 0.01),
    "shin_length": ("m", 0.01),
    "leg_width": ("m", 0.01),
    "hull_mass": ("kg", 0.1),
    "max_torque": ("N·m", 1.0),
    "gravity": ("m/s²", 0.01),
}
GROUND = {"slope": ("°", 0.5), "roughness": ("×", 0.1), "grip": ("×", 0.01)}


def slider(name: str) -> float:
    """The step that is nearest the standard value stands for it, so that one can go back there."""
    about, standard, (unit, step) = ABOUT[name], getattr(World(), name), (BODY | GROUND)[name]
    assert about.low is not None and about.high is not None
    nearest = round(round(standard / step) * step, 2)
    look = {"step": step, "format": f"%g {unit}", "help": about.help}
    value = links.slider(about.label, about.low, about.high, nearest, name, **look)
    return float(standard if value == nearest else value)
