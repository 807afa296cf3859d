"""Reading a route from GPX.

The first `<rte>` lists the gates in order. A later `<rte>` that has a gate's name and two points gives its posts.
"""

import math
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from skygram.engine.api import InputError, Location, Plane


class Waypoint(NamedTuple):
    name: str
    longitude: float
    latitude: float
    width: float | None
    """Between its posts, in metres."""


def read_route(path: Path) -> list[Waypoint]:
    try:
        routes = ElementTree.parse(path).findall("{*}rte")
        posts = {route.findtext("{*}name"): route.findall("{*}rtept") for route in routes[1:]}
        points = routes[0].findall("{*}rtept") if routes else []
        names = [(point.findtext("{*}name") or f"WP{number}").strip() for number, point in enumerate(points, 1)]
        waypoints = [
            Waypoint(name, *_position(point), _width(posts.get(name, [])))
            for name, point in zip(names, points, strict=True)
        ]
    except OSError as error:
        raise InputError(f"cannot read the route {path}: {error.strerror}") from None
    except ElementTree.ParseError as error:
        raise InputError("the route is not well-formed GPX", Location(str(path), error.position[0])) from None
    except (KeyError, ValueError):
        raise InputError("each <rtept> needs a lat and a lon, in degrees", Location(str(path))) from None
    if len(waypoints) < 2:
        raise InputError("the first <rte> must list two gates or more", Location(str(path)))
    return waypoints


def vector(plane: Plane, longitude: float, latitude: float) -> complex:
    """A point of the plane as kinematics write it: north plus `1j` times east."""
    east, north = plane.project(np.array([longitude]), np.array([latitude]))
    return complex(north[0], east[0])


def _position(point: ElementTree.Element) -> tuple[float, float]:
    longitude, latitude = float(point.attrib["lon"]), float(point.attrib["lat"])
    if not (math.isfinite(longitude) and abs(latitude) <= 90):
        raise ValueError(point.attrib)
    return longitude, latitude


def _width(posts: list[ElementTree.Element]) -> float | None:
    return abs(vector(Plane(_position(posts[0])), *_position(posts[1]))) if len(posts) == 2 else None
