"""Pictures of situations and recordings, as SVG files and in notebooks."""

from skygram.plots.derivations import derivation_plot
from skygram.plots.maps import map_plot
from skygram.plots.svg import Svg
from skygram.plots.trees import force_plot, temporal_plot, tree_plot
from skygram.plots.views import plot, sketch

__all__ = ["Svg", "derivation_plot", "force_plot", "map_plot", "plot", "sketch", "temporal_plot", "tree_plot"]
