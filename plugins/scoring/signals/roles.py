"""Sets of assets, and questions about a whole set."""

import numpy as np

from skygram.engine.api import FALSE, TRUE, Asset, Bools, Floats, Review, Subjects, Truths, UndecidableError


def own(subjects: Subjects) -> Subjects:
    """The aircraft of the side under review."""
    return subjects.review.own


def foes(subjects: Subjects) -> Subjects:
    """The aircraft of every other side that is not neutral."""
    review = subjects.review
    return review.subjects(lambda asset: asset.movers and _is_hostile(asset, review), "hostile aircraft")


def neutrals(subjects: Subjects) -> Subjects:
    """The neutral aircraft."""
    return subjects.review.subjects(lambda asset: asset.movers and asset.track.side == "neutral", "neutral aircraft")


def aircraft(subjects: Subjects) -> Subjects:
    """The aircraft of all sides."""
    return subjects.review.movers


def sam_sites(subjects: Subjects) -> Subjects:
    """The hostile anti-aircraft objects on the ground."""
    review = subjects.review
    return review.subjects(lambda asset: is_sam(asset) and _is_hostile(asset, review), "hostile SAM sites")


def foe_ground(subjects: Subjects) -> Subjects:
    """The hostile objects on the ground, of any type."""
    review = subjects.review
    return review.subjects(lambda asset: not asset.movers and _is_hostile(asset, review), "hostile ground objects")


def joined(subjects: Subjects, role: Subjects, other: Subjects) -> Subjects:
    """The members of either role."""
    return Subjects(subjects.review, tuple(sorted({*role.rows, *other.rows})), f"{role.name} and {other.name}")


def among(subjects: Subjects, role: Subjects) -> Bools:
    """The aircraft is a member of the role."""
    return np.isin(subjects.rows, role.rows)[:, None]


def any_(subjects: Subjects, role: Subjects, condition: Truths) -> Truths:
    """The condition holds of some member."""
    return np.broadcast_to(condition, role.shape).max(axis=0, initial=FALSE)


def all_(subjects: Subjects, role: Subjects, condition: Truths) -> Truths:
    """The condition holds of every member, the lost ones too."""
    return np.broadcast_to(condition, role.shape).min(axis=0, initial=TRUE)


def count(subjects: Subjects, role: Subjects, condition: Truths) -> Floats:
    """Of how many members the condition holds."""
    each = np.broadcast_to(condition, role.shape)
    least, most = (each == TRUE).sum(axis=0), (each != FALSE).sum(axis=0)
    return np.array([[least], [most]], float) if (least != most).any() else least.astype(float)


def share(subjects: Subjects, role: Subjects, condition: Truths) -> Floats:
    """Of what part of the members the condition holds."""
    if not role:
        raise UndecidableError(f"The recording holds no {role.name}.")
    return count(subjects, role, condition) / len(role)


def is_sam(asset: Asset) -> bool:
    return asset.track.kind == "ground" and "AntiAircraft" in asset.track.properties.get("Type", "")


def _is_hostile(asset: Asset, review: Review) -> bool:
    return asset.track.side not in (review.side, "neutral", None)
