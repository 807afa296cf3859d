"""Bayesian specification inference (Shah, Kamath, Li and Shah, 2018), as Craven et al. use it for objectives."""
