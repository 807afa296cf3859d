"""Checking true samples against the limits of their types."""

from collections.abc import Iterator

import numpy as np

from skygram.engine.generator.sortie import Sortie


def breaches(sortie: Sortie) -> Iterator[str]:
    """A sentence for each limit that a mover exceeds. A jump in position or velocity exceeds one of them."""
    tracks, wind = sortie.scene.tracks, sortie.world.wind
    units = {member.id: unit for unit in sortie.world.units for member in unit.members}
    for index, mover in enumerate(tracks.movers):
        own, unit = tracks.samples(index), units[mover.ids[0]]
        velocity = np.diff(tracks.y[own] + 1j * tracks.x[own]) / tracks.step
        climb_rate, speed = np.diff(tracks.z[own]) / tracks.step, np.abs(velocity)
        change = np.diff(velocity) * np.exp(-1j * np.angle(velocity[1:] + velocity[:-1])) / tracks.step
        aloft = tracks.z[own][1:] > 1
        measures = {
            "max_speed": speed,
            "acceleration": np.abs(change.real),
            "max_load": np.hypot(change.imag, np.diff(climb_rate) / tracks.step),
            "max_climb_rate": np.abs(climb_rate),
        }
        excesses = {name: values - unit.number(name) for name, values in measures.items()}
        excesses["min_speed"] = np.where(aloft, unit.number("min_speed") - abs(wind) - speed, 0.0)
        excesses["ground"] = -tracks.z[own]
        for name, excess in excesses.items():
            if not (excess <= 1e-6).all():
                time = tracks.time[own][excess.argmax()]
                who = f"{mover.name or mover.ids[0]} of {unit.team.name}"
                yield f"{who} is {excess.max():.3g} past `{name}` at {time:g} s"
