"""Run online convex optimization algorithms, and check each run against its theorem."""

from importlib import import_module
from types import ModuleType

from .checks import Check, Claim, Report
from .domains import Ball, Box, ConvexHull, Domain, Simplex
from .experiments import datasets, scenarios
from .experiments.adversary import Duel, adversary
from .experiments.compare import SeedError, compare
from .experiments.comparison import Comparison
from .experiments.growth import Growth, growth
from .game.play import play
from .game.player import Player
from .game.run import Run
from .interval import Interval, at_most
from .learners import (
    OEGD,
    OGD,
    OMD,
    OMGD,
    Ader,
    BudgetOGD,
    DampedOGD,
    Greedy,
    Hedge,
    Learner,
    RestartedOGD,
    SmoothOGD,
    Sword,
    SwordPlusPlus,
)
from .losses import CustomLoss, Huber, Linear, Logistic, LogWealth, Loss, Quadratic, Squared
from .problem import Problem
from .proofs.best_constant import BestConstant, best_constant
from .proofs.proof import Proof
from .proofs.prove import prove
from .proofs.worst_case import WorstCase, worst_case
from .search import families
from .search.falsify import Finding, falsify
from .storage import load
from .theorems.catalogue import CLAIMS as claims
from .theorems.catalogue import verify


def __getattr__(name: str) -> ModuleType:
    """`dr.plots` is imported on first use, since matplotlib takes a while."""
    if name != "plots":
        raise AttributeError(f"module 'dynregret' has no attribute {name!r}")
    return import_module(".plots", __name__)


__all__ = [
    "OEGD",
    "OGD",
    "OMD",
    "OMGD",
    "Ader",
    "Ball",
    "BestConstant",
    "Box",
    "BudgetOGD",
    "Check",
    "Claim",
    "Comparison",
    "ConvexHull",
    "CustomLoss",
    "DampedOGD",
    "Domain",
    "Duel",
    "Finding",
    "Greedy",
    "Growth",
    "Hedge",
    "Huber",
    "Interval",
    "Learner",
    "Linear",
    "LogWealth",
    "Logistic",
    "Loss",
    "Player",
    "Problem",
    "Proof",
    "Quadratic",
    "Report",
    "RestartedOGD",
    "Run",
    "SeedError",
    "Simplex",
    "SmoothOGD",
    "Squared",
    "Sword",
    "SwordPlusPlus",
    "WorstCase",
    "adversary",
    "at_most",
    "best_constant",
    "claims",
    "compare",
    "datasets",
    "falsify",
    "families",
    "growth",
    "load",
    "play",
    "prove",
    "scenarios",
    "verify",
    "worst_case",
]
