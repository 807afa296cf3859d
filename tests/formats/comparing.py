import numpy as np


def by_id(recording):
    return {track.id: track for track in recording.tracks}


def assert_same_tracks(one, other, seconds=1e-6, across=1e-7, up=0.01):
    """The same ids, kinds, names, sides, instants and positions."""
    assert (one.geographic, one.epoch is None) == (other.geographic, other.epoch is None)
    theirs = by_id(other.counted_from(one.epoch) if one.epoch else other)
    assert by_id(one).keys() == theirs.keys()
    for track in one.tracks:
        twin = theirs[track.id]
        assert (track.kind, track.name, track.side) == (twin.kind, twin.name, twin.side)
        np.testing.assert_allclose(twin.time, track.time, rtol=0, atol=seconds)
        np.testing.assert_allclose(twin.position[:, :2], track.position[:, :2], rtol=0, atol=across)
        np.testing.assert_allclose(twin.position[:, 2], track.position[:, 2], rtol=0, atol=up)
